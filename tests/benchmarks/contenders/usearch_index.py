"""Lesson 14's index on generated items, beside an exact search."""

from collections.abc import Callable

import numpy as np
from usearch.index import Index

from lesson_utils import fit, load_movielens, unit_rows
from tests.benchmarks.machine import threads

PACKAGES = ["usearch"]


def vectors(data: str, items: int, requests: int) -> tuple[np.ndarray, np.ndarray]:
    """Items from one bell curve, shaped like a real model's films, and that model's users."""
    model = fit("bpr", load_movielens(data).ratings, device="cpu")
    films, random = unit_rows(model.vectors().to_numpy()), np.random.default_rng(0)
    made_up = random.multivariate_normal(films.mean(axis=0), np.cov(films.T), items)
    users = model.vectors("user").sample(requests, random_state=0).to_numpy()
    return unit_rows(made_up).astype("float32"), unit_rows(users)


def exact(items: np.ndarray, wish: np.ndarray, k: int) -> np.ndarray:
    return np.argpartition(items @ wish, -k)[-k:]


def build(items: np.ndarray) -> Callable[[np.ndarray, int, int], np.ndarray]:
    index = Index(ndim=items.shape[1], metric="cos", dtype="f32")
    index.add(np.arange(len(items)), items, threads=threads())

    def search(wish: np.ndarray, k: int, trails: int) -> np.ndarray:
        index.expansion_search = trails
        return index.search(wish, k).keys

    return search
