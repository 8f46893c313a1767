"""LightFM with the WARP loss, given the very columns that `fit("content")` builds."""

import os
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from lightfm import LightFM
from scipy import sparse

from tests.benchmarks.machine import threads
from tests.benchmarks.scores import LIKED

PACKAGES = ["lightfm-next"]


class Model:
    def __init__(self, network: Any, users: pd.Index, items: pd.Index, columns: Any) -> None:
        self.network, self.users, self.items, self.columns = network, users, items, columns

    def recommend(self, users: np.ndarray, k: int, among: np.ndarray) -> pd.DataFrame:
        columns = self.columns[self.items.get_indexer(among)]
        biases, vectors = self.network.get_item_representations(columns)
        scores = self.network.user_embeddings[self.users.get_indexer(users)] @ vectors.T + biases
        best = np.argsort(-scores, axis=1)[:, :k]
        return pd.DataFrame({"user": np.repeat(users, k), "item": among[best.ravel()]})


def climb(
    ratings: pd.DataFrame, *, limit: float, ids: bool = False, least: int = 2, **settings: Any
) -> Iterator[tuple[float, int, Model]]:
    """`ids` adds a column for each rated item. A column needs `least` items, or is dropped."""
    file = os.environ["ITEM_COLUMNS"]
    columns, items = sparse.csr_matrix(sparse.load_npz(file)), pd.Index(np.load(f"{file}.npy"))
    columns = columns[:, columns.getnnz(axis=0) >= least]
    started = time.perf_counter()
    users, liked = pd.Index(ratings["user"].unique()), ratings[ratings["rating"] >= LIKED]
    pairs = users.get_indexer(liked["user"]), items.get_indexer(liked["item"])
    rated = np.sort(items.get_indexer(ratings["item"].unique()))
    # Without the new items, which would otherwise be drawn as negatives.
    likes = sparse.csr_matrix((np.ones(len(liked)), pairs), (len(users), len(items)))[:, rated]
    if ids:
        columns = sparse.hstack([columns, sparse.eye(len(items), format="csr")[:, rated]], "csr")
    network, spent, epochs = LightFM(loss="warp", random_state=0, **settings), 0.0, 0
    while spent < limit:
        network.fit_partial(likes, item_features=columns[rated], num_threads=threads())
        spent, epochs = spent + time.perf_counter() - started, epochs + 1
        yield spent, epochs, Model(network, users, items, columns)
        started = time.perf_counter()
