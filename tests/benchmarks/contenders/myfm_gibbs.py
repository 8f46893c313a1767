"""myFM: a Bayesian factorization machine, plain or with dates and who-rated-what, on one thread."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from myfm import MyFMOrderedProbit, MyFMRegressor, RelationBlock
from scipy import sparse

PACKAGES = ["myfm"]
BURN_IN = 5  # myFM's own default
SECONDS_A_DAY = 86_400


def one_hot(known: pd.Index, values: Any) -> sparse.csr_matrix:
    """One row per value. A value that training never saw gets an empty row."""
    columns = known.get_indexer(values)
    rows = np.flatnonzero(columns >= 0)
    return sparse.csr_matrix(
        (np.ones(len(rows)), (rows, columns[rows])), shape=(len(columns), len(known))
    )


def unit_rows(matrix: sparse.csr_matrix) -> sparse.csr_matrix:
    """Scale each row of zeros and ones to length one."""
    return sparse.diags(1 / np.sqrt(matrix.getnnz(axis=1))) @ matrix


class Features:
    """myFM's inputs. With `rich`, these are the "timeSVD++ flipped" features of its own example."""

    def __init__(self, train: pd.DataFrame, rich: bool) -> None:
        self.rich = rich
        self.users, self.items = (
            pd.Index(np.unique(train["user"])),
            pd.Index(np.unique(train["item"])),
        )
        self.group_sizes = [len(self.users), len(self.items)]
        if rich:
            self.days = pd.Index(np.unique(train["timestamp"] // SECONDS_A_DAY))
            rated = (
                one_hot(self.users, train["user"]).T @ one_hot(self.items, train["item"])
            ).tocsr()
            self.user_table = sparse.hstack(
                [sparse.identity(len(self.users)), unit_rows(rated)], format="csr"
            )
            self.item_table = sparse.hstack(
                [sparse.identity(len(self.items)), unit_rows(rated.T.tocsr())], format="csr"
            )
            self.group_sizes = [
                len(self.days),
                len(self.users),
                len(self.items),
                len(self.items),
                len(self.users),
            ]

    def __call__(self, rows: pd.DataFrame) -> tuple[sparse.csr_matrix, list[RelationBlock]]:
        if not self.rich:
            sides = [one_hot(self.users, rows["user"]), one_hot(self.items, rows["item"])]
            return sparse.hstack(sides, format="csr"), []
        blocks = []
        for column, known, table in [
            ("user", self.users, self.user_table),
            ("item", self.items, self.item_table),
        ]:
            distinct, place = np.unique(rows[column], return_inverse=True)
            blocks.append(RelationBlock(place, one_hot(known, distinct) @ table))
        return one_hot(self.days, rows["timestamp"] // SECONDS_A_DAY), blocks


def run_chain(
    train: pd.DataFrame,
    test: pd.DataFrame,
    *,
    stops: Sequence[int],
    rich: bool,
    ordinal: bool = False,
    factors: int = 32,
) -> list[tuple[float, np.ndarray]]:
    """The training seconds and the mean prediction for `test`, at each stop along one chain.

    A short chain is the start of a long one. The clock stops during predictions.
    """
    started = time.perf_counter()
    features = Features(train, rich)
    main, blocks = features(train)
    paused = time.perf_counter()
    test_inputs = features(test)
    total = np.zeros(len(test))
    reached = []
    levels, grades = np.unique(train["rating"].to_numpy(float), return_inverse=True)
    started += time.perf_counter() - paused

    def predict(sample: Any) -> np.ndarray:
        if ordinal:
            return sample.oprobit_predict_proba(*test_inputs, 0) @ levels
        return sample.predict_score(*test_inputs)

    def after_sweep(index: int, sample: Any, hyper: Any, history: Any) -> tuple[bool, None]:
        nonlocal started, total
        paused, sweeps = time.perf_counter(), index + 1
        if sweeps > BURN_IN:
            total += predict(sample)
        if sweeps in stops:
            reached.append((paused - started, total / (sweeps - BURN_IN)))
        started += time.perf_counter() - paused
        return False, None

    (MyFMOrderedProbit if ordinal else MyFMRegressor)(rank=factors).fit(
        main,
        grades if ordinal else levels[grades],
        X_rel=blocks,
        group_shapes=features.group_sizes,
        n_iter=max(stops),
        n_kept_samples=1,
        callback=after_sweep,
    )
    return reached
