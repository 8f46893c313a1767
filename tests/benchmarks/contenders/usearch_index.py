"""Lesson 14's index on generated items, beside an exact search."""

from collections.abc import Callable

import numpy as np
from usearch.index import Index

from lesson_utils import fit, load_movielens, unit_rows
from tests.benchmarks.machine import threads

PACKAGES = ["usearch"]


def vectors(data: str, items: int, requests: int) -> tuple[np.ndarray, ...]:
    """Items from one bell curve, shaped like a real model's films, and that model's users."""
    model = fit("bpr", load_movielens(data).ratings, device="cpu")
    films, random = unit_rows(model.vectors().to_numpy()), np.random.default_rng(0)
    made_up = random.multivariate_normal(films.mean(axis=0), np.cov(films.T), items)
    users = model.vectors("user").sample(requests, random_state=0).to_numpy()
    # With a request in 64 bits, the exact search would convert every item each time.
    return tuple(np.ascontiguousarray(unit_rows(each), "float32") for each in (made_up, users))


def exact(items: np.ndarray, wish: np.ndarray, k: int) -> np.ndarray:
    return np.argpartition(items @ wish, -k)[-k:]


def build(items: np.ndarray) -> Callable[[np.ndarray, int, int], np.ndarray]:
    index = Index(ndim=items.shape[1], metric="ip", dtype="f16")
    index.add(np.arange(len(items)), items, threads=threads())

    def search(wish: np.ndarray, k: int, trails: int) -> np.ndarray:
        index.expansion_search = trails
        return index.search(wish, k).keys

    return search
