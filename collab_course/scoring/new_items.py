"""The board for items that training never saw, and lists from a plain table of scores."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import torch

from collab_course.data.frames import is_among
from collab_course.scoring.ranking_board import RankingBoard
from collab_course.scoring.scoreboard import Part, margin
from collab_course.taught.ranking import ndcg_at_k

ITEM_GROUPS = 10


class NewItemBoard(RankingBoard):
    """For `split_new_items`. An entry is a `recommend(users, k, among=ids)`."""

    def add_baseline(self) -> None:
        items = pd.Index(pd.concat(self.ratings.values())["item"].unique())
        random = np.random.default_rng(0)

        def at_random(users: Any, k: int, among: Any) -> pd.DataFrame:
            ids = items[is_among(items, among)]
            size = min(k, len(ids))
            places = np.concatenate([random.choice(len(ids), size, False) for _ in users])
            return pd.DataFrame({"user": np.repeat(users, size), "item": ids[places]})

        self.add("Random order", at_random, 0)  # type: ignore[arg-type]

    def lists(self, recommend: Callable[..., pd.DataFrame]) -> dict[Part, pd.DataFrame]:
        """With spare picks, which move up when `jackknife` takes some items away."""
        return {
            part: recommend(self.users, 2 * self.k, among=ratings["item"].unique())
            for part, ratings in self.ratings.items()
        }

    def reach(self, first: str, second: str, on: Part) -> float:
        """Most of the luck usually lies in which items were hidden."""
        by_items = margin(self.jackknife(first, on) - self.jackknife(second, on))
        return max(by_items, super().reach(first, second, on))

    def jackknife(self, name: str, on: Part) -> np.ndarray:
        """A reading of the nDCG for each group of items, from how it moves without them."""
        picks, held_out = self.entries[name].lists[on], self.ratings[on]
        items = np.random.default_rng(0).permutation(np.asarray(held_out["item"].unique()))
        groups = np.array_split(items, min(ITEM_GROUPS, len(items)))
        without = []
        for group in groups:
            lists, rows = (each[~is_among(each["item"], group)] for each in (picks, held_out))
            scores = ndcg_at_k(lists, rows, self.k, self.like)
            without.append(scores.mean() if len(scores) else 0.0)
        return len(groups) * self.ndcg(name, on) - (len(groups) - 1) * np.array(without)

    def spread(self, name: str) -> dict[str, float]:
        return {}


def table_recommender(scores: Any, users: Any, items: Any) -> Callable[..., pd.DataFrame]:
    """A `recommend` for a (users, items) table. A user whom it lacks gets the mean row."""
    values = scores.detach().cpu() if isinstance(scores, torch.Tensor) else scores
    table, users, items = (
        torch.tensor(np.asarray(values, "float32")),
        *map(pd.Index, (users, items)),
    )

    def recommend(ids: Any, k: int, among: Any = items) -> pd.DataFrame:
        allowed = is_among(items, list(among)).nonzero()[0]
        some = table[:, allowed]
        rows = torch.cat([some, some.mean(dim=0, keepdim=True)])[users.get_indexer(ids)]
        best = rows.topk(min(k, len(allowed))).indices.numpy()
        return pd.DataFrame(
            {"user": np.repeat(ids, best.shape[1]), "item": items[allowed[best.ravel()]]}
        )

    return recommend
