"""A trained model that speaks in the caller's ids and rating scale."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from torch import Tensor

from collab_course.device import choose_device
from collab_course.models.ids import rows_of
from collab_course.models.item_filters import Years
from collab_course.models.lists import Order, Request, lists_for_users
from collab_course.models.newcomers import list_for_newcomer
from collab_course.models.settings import whole_number
from collab_course.models.storage import read_model, save_model
from collab_course.models.tables import table_of_new_ids
from collab_course.models.trained import Trained
from collab_course.taught.reading_embeddings import cosines
from collab_course.taught.watch_and_like import MIN_RATINGS

Role = Literal["user", "item"]


class Recommender(Trained):
    """What `fit` and `load_model` return."""

    def __repr__(self) -> str:
        return (
            f"<{self.kind} model: {len(self.users):,} users, {len(self.items):,} items, "
            f"ratings from {self.scale.low:g} to {self.scale.high:g}, on {self.device}>"
        )

    @torch.no_grad()
    def predict(self, users: Any, items: Any) -> np.ndarray:
        """The rating that `users[i]` would give `items[i]`. A single id pairs with all the others.

        An id that training never saw counts as an average user or item; see `is_fallback`.
        """
        if not self.scorer.predicts_ratings:
            raise TypeError(f"{self.kind} ranks items and predicts no ratings. Use recommend.")
        rows = (rows.to(self.device) for rows in self.pair_rows(users, items))
        return self.scale.restore(self.scorer.predict_in_chunks(*rows).cpu().numpy())

    def give_or_take(self, users: Any, items: Any) -> np.ndarray:
        """The RMSE to expect of each of `predict`'s answers. Only `bayes` has it."""
        rows = (rows.to(self.device) for rows in self.pair_rows(users, items))
        misses = self.scorer.give_or_take(*rows).cpu().numpy()
        return self.scale.restore_miss(misses, self.predict(users, items))

    def is_fallback(self, users: Any, items: Any) -> np.ndarray:
        """True for each pair whose user or item had no training rating."""
        user_rows, item_rows = (rows.numpy() for rows in self.pair_rows(users, items))
        return (np.diff(self.seen.indptr)[user_rows] == 0) | (self.item_counts[item_rows] == 0)

    def trained_on(self, users: Any, items: Any) -> np.ndarray:
        """True for each pair that had a training rating."""
        user_rows, item_rows = (rows.numpy().copy() for rows in self.pair_rows(users, items))
        return self.seen[user_rows, item_rows] if len(user_rows) else np.zeros(0, bool)

    def pair_rows(self, users: Any, items: Any) -> tuple[Tensor, Tensor]:
        user_rows, item_rows = rows_of(self.users, users), rows_of(self.items, items)
        if len(user_rows) != len(item_rows) and 1 not in (len(user_rows), len(item_rows)):
            raise ValueError(f"Cannot pair {len(user_rows)} users with {len(item_rows)} items.")
        return torch.broadcast_tensors(user_rows, item_rows)

    def recommend(
        self,
        users: Any,
        k: int = 10,
        min_ratings: int | None = None,
        *,
        genre: str | Iterable[str] | None = None,
        years: Years | None = None,
        among: Iterable[Any] | None = None,
        by: Order = "appeal",
    ) -> pd.DataFrame:
        """Each user's `k` best items among those they have not rated, best first.

        A model of ratings weighs whether they would watch an item with whether they would like it.
        `by="rating"` orders by the predicted rating alone, which is what `score` holds.

        Picks have any one `genre`, lie within `years` (first, last) and are `among` the ids given.
        Items with fewer than `min_ratings` ratings only fill a list that would otherwise be short.
        That is 5, or 0 for a model that knows new items by their features.
        """
        request = Request.of(self, k, min_ratings, genre, years, among, by)
        return lists_for_users(self, users, request)

    def recommend_for(
        self,
        ratings: Mapping[Any, float],
        k: int = 10,
        min_ratings: int | None = None,
        *,
        genre: str | Iterable[str] | None = None,
        years: Years | None = None,
        among: Iterable[Any] | None = None,
        by: Order = "appeal",
    ) -> pd.DataFrame:
        """As `recommend`, for the person whose ratings are `{item: rating}`, oldest first.

        Beside `item`, `score` and `title` come `give_or_take` (the likely miss; blank for a model
        that only ranks), `ratings` (how many the item has), and the person's ratings that did most
        to raise the pick, as text in `because` and as ids in `because_of`.
        """
        request = Request.of(self, k, min_ratings, genre, years, among, by)
        return list_for_newcomer(self, ratings, request)

    def with_items(
        self, table: pd.DataFrame, *, encoder: Any = None, vectors: pd.DataFrame | None = None
    ) -> "Recommender":
        """A copy of a `content` model that also scores the table's items, with no retraining.

        If the model was fitted with an `encoder` or `vectors`, give the same again.
        """
        table = table_of_new_ids(table, self.items)
        if not len(table):
            return replace(self)
        scorer = self.scorer.with_items(table, encoder, vectors)
        shape = len(self.users) + 1, len(self.items) + len(table) + 1
        seen = sparse.csr_array((self.seen.data, self.seen.indices, self.seen.indptr), shape)
        movies = pd.concat([self.movies, table])[self.movies.columns]  # type: ignore[union-attr]
        return replace(self, scorer=scorer, items=movies.index, seen=seen, movies=movies)

    def vectors(self, role: Role = "item") -> pd.DataFrame:
        """Each item's or user's factors, indexed by id."""
        ids, vectors = self.learned(role, "vectors")
        return pd.DataFrame(vectors, ids).rename_axis(columns="factor")

    def biases(self, role: Role = "item") -> pd.DataFrame:
        """Each item's or user's `bias` and count of `ratings`, indexed by id."""
        ids, biases = self.learned(role, "biases")
        counts = self.item_counts if role == "item" else np.diff(self.seen.indptr)
        frame = pd.DataFrame({"bias": biases, "ratings": counts[1:]}, ids)
        if role == "item" and self.titles is not None:
            frame["title"] = self.titles
        return frame

    def learned(self, role: Role, part: Literal["vectors", "biases"]) -> tuple[pd.Index, Any]:
        if role not in ("user", "item"):
            raise ValueError(f"role must be 'user' or 'item', not {role!r}.")
        vectors, biases = self.scorer.item_parts() if role == "item" else self.scorer.user_parts()
        weights = vectors if part == "vectors" else biases
        if weights is None:
            raise TypeError(f"A model of kind {self.kind} has no {role} {part}.")
        return self.items if role == "item" else self.users, weights[1:].cpu().numpy().astype(float)

    def to_stars(self, total: Any) -> np.ndarray:
        """The rating for a sum of `biases` and dot products of `vectors`."""
        scores = torch.tensor(np.asarray(total), dtype=torch.float32, device=self.device)
        return self.scale.restore(self.scorer.to_stars(scores).cpu().numpy())

    def similar(self, item: Any, k: int = 10, min_ratings: int = MIN_RATINGS) -> pd.DataFrame:
        """The `k` items whose vectors point most nearly the way that `item`'s does."""
        if not rows_of(self.items, item).item():
            raise KeyError(f"The model has never seen the item {item!r}.")
        k, vectors = whole_number("k", k), self.vectors()
        likeness = cosines(vectors, vectors.loc[item])[self.item_counts[1:] >= min_ratings]
        nearest = likeness.drop(item, errors="ignore").nlargest(k).to_frame("similarity")
        if self.titles is not None:
            nearest["title"] = self.titles
        return nearest.reset_index()

    def save(self, path: str | Path) -> None:
        """Write the model to one file, which `load_model` reads."""
        save_model(self, path)


def load_model(
    path: str | Path, kind: Any = None, device: str | torch.device | None = None
) -> Recommender:
    """Read what `model.save` wrote, onto `device` or the best one there is.

    For a model of your own, `kind` is its class. Otherwise the device may come second.
    """
    if isinstance(kind, str | torch.device):
        kind, device = None, kind
    return Recommender(**vars(read_model(path, kind, choose_device(device))))
