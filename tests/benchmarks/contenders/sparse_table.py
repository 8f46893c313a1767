"""`bayes` on a table where most users have one rating, beside its time on a dense one."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from lesson_utils import fit, load_movielens

PACKAGES = ["torch"]
RATINGS, USERS, ITEMS = 270_000, 200_000, 10_000


def sparse_ratings() -> pd.DataFrame:
    random = np.random.default_rng(0)
    returning = (USERS * random.random(2 * (RATINGS - USERS)) ** 3).astype(int)
    users = np.concatenate([np.arange(USERS), returning])
    items = (ITEMS * random.random(len(users)) ** 3).astype(int)
    biases = random.normal(0, 0.5, USERS)[users] + random.normal(0, 0.5, ITEMS)[items]
    stars = random.normal(3.5 + biases, 0.8).round().clip(1, 5)
    table = pd.DataFrame({"user": users, "item": items, "rating": stars})
    return table.drop_duplicates(["user", "item"]).head(RATINGS)


def calls(data: str, folder: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    dense = load_movielens(data).ratings
    fit("bayes", dense.head(20_000), sweeps=2)
    for ratings in dense, sparse_ratings():
        size = f"{len(ratings):,} ratings by {ratings['user'].nunique():,} users"
        yield size, partial(fit, "bayes", ratings)
