"""`fit("content")` on the films that have a description."""

import functools
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from collab_course.data.encoders import load_encoder
from collab_course.data.movielens.descriptions import load_descriptions, with_descriptions
from collab_course.data.movielens.loading import load_movielens
from collab_course.models.content_columns import columns_of, groups_for
from collab_course.models.fitting import fit
from collab_course.models.recommender import Recommender

PACKAGES = ["torch", "scikit-learn"]
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
WARM_UP = {"encoder": True}


@functools.cache
def films(data: str) -> pd.DataFrame:
    loaded = load_movielens(data)
    return with_descriptions(loaded.movies.loc[loaded.tallies.index], load_descriptions())


@functools.cache
def vectors(data: str) -> pd.DataFrame:
    return pd.DataFrame(load_encoder(ENCODER)(films(data)["description"]), films(data).index)


def save_columns(data: str, path: Path) -> None:
    """What the model reads of each film, for a peer to read too."""
    table = films(data)
    sparse.save_npz(path, columns_of(table, groups_for(table), None))
    np.save(f"{path}.npy", table.index.to_numpy())


def train(
    ratings: pd.DataFrame, *, data: str, only: list[str] | None = None, encoder: bool = False
) -> Recommender:
    """The warm-up reads the files and runs the encoder, off the clock."""
    movies = films(data) if only is None else films(data)[only]
    given = vectors(data) if encoder else None
    return fit("content", ratings, movies=movies, vectors=given, device="cpu")
