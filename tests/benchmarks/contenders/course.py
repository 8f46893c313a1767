"""This course's `fit`, called as a learner would call it."""

import functools
from typing import Any

import pandas as pd

from collab_course.data.movielens.loading import load_movielens
from collab_course.models.fitting import fit
from collab_course.models.kinds import default_settings
from collab_course.models.recommender import Recommender

PACKAGES = ["torch"]
WARM_UP = {"briefly": True}

load = functools.cache(load_movielens)  # the warm-up reads the tables of facts, off the clock


def train(
    ratings: pd.DataFrame, *, kind: str, data: str | None, briefly: bool = False, **settings: Any
) -> Recommender:
    """`data` names the data set whose tables of films and users the model may use."""
    if briefly:
        offered = default_settings(kind)
        settings |= {name: 2 for name in ("epochs", "sweeps") if name in offered}
    movies, users = (load(data).movies, load(data).users) if data else (None, None)
    return fit(kind, ratings, movies=movies, users=users, **{"device": "cpu"} | settings)
