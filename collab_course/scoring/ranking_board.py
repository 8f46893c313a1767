"""The table of results for lists: quality beside time, under the popularity baseline."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from collab_course.scoring.leaks import require_no_leak
from collab_course.scoring.scoreboard import Comparison, Entries, Part, Stopwatch, margin
from collab_course.scoring.splits import Split
from collab_course.taught.ranking import Popularity, coverage, like_counts, ndcg_at_k, recall_at_k

Recommend = Callable[[Any, int], pd.DataFrame]
PART_NAMES = {"valid": "validation", "test": "test"}


class ListEntry(NamedTuple):
    lists: dict[Part, pd.DataFrame]
    scores: dict[Part, pd.DataFrame]  # each user's nDCG and recall
    seconds: float

    @property
    def picks(self) -> pd.DataFrame:
        return self.lists["valid"]


class RankingBoard:
    """Scores top-`k` lists on `split.valid`, and keeps their test scores back until `final`.

    A held-out rating of `like` or more is a hit.
    """

    def __init__(self, split: Split, like: float = 4.0, k: int = 10) -> None:
        self.split, self.train, self.like, self.k = split, split.train, like, k
        self.ratings: dict[Part, pd.DataFrame] = {"valid": split.valid, "test": split.test}
        for part, ratings in self.ratings.items():
            if not (ratings["rating"] >= like).any():
                raise ValueError(f"No {PART_NAMES[part]} rating is {like:g} or more. Lower `like`.")
        self.users = like_counts(pd.concat(self.ratings.values()), like).index
        self.entries: dict[str, ListEntry] = Entries()
        self.add_baseline()

    def add_baseline(self) -> None:
        with Stopwatch() as clock:
            self.popularity = Popularity(self.train)
        self.add("Popularity", self.popularity.recommend, clock.seconds)

    def lists(self, recommend: Recommend) -> dict[Part, pd.DataFrame]:
        """What each part's rows are compared with."""
        return dict.fromkeys(self.ratings, recommend(self.users, self.k))

    def add(self, name: str, recommend: Recommend, seconds: float) -> pd.DataFrame:
        """Enter a model through its `recommend(users, k)`, and return the table so far."""
        require_no_leak(name, recommend, self.split)
        picks = self.lists(recommend)
        scores = {
            part: pd.DataFrame(
                {
                    "nDCG": ndcg_at_k(picks[part], ratings, self.k, self.like),
                    "recall": recall_at_k(picks[part], ratings, self.k, self.like),
                }
            )
            for part, ratings in self.ratings.items()
        }
        self.entries[name] = ListEntry(picks, scores, seconds)
        return self.table()

    def ndcg(self, name: str, on: Part = "valid") -> float:
        return float(self.entries[name].scores[on]["nDCG"].mean())

    def table(self, on: Part = "valid") -> pd.DataFrame:
        rows = {
            name: {
                f"nDCG@{self.k}": round(self.ndcg(name, on), 4),
                f"recall@{self.k}": round(entry.scores[on]["recall"].mean(), 4),
                **self.spread(name),
                "seconds": round(entry.seconds, 2),
            }
            for name, entry in self.entries.items()
        }
        return pd.DataFrame.from_dict(rows, "index").rename_axis(columns=f"{PART_NAMES[on]} rows")

    def spread(self, name: str) -> dict[str, float]:
        """How widely a model's picks range over the training items."""
        return {
            "coverage": round(coverage(self.entries[name].picks, self.train), 3),
            "ratings per pick": round(np.nan_to_num(self.pick_counts(name).mean())),
        }

    def pick_counts(self, name: str) -> pd.Series:
        """How many training ratings each of a model's picks has."""
        return self.popularity.counts.reindex(self.entries[name].picks["item"], fill_value=0)

    def final(self) -> pd.DataFrame:
        """The table of test scores. Look once, after every choice is made."""
        return self.table("test")

    def compare(self, first: str, second: str, on: Part = "valid") -> Comparison:
        gap = self.ndcg(first, on) - self.ndcg(second, on)
        reach = self.reach(first, second, on)
        return Comparison(first, second, gap, gap - reach, gap + reach, "nDCG")

    def reach(self, first: str, second: str, on: Part) -> float:
        """Half the width of the 95% interval for the gap between two models."""
        gaps = self.entries[first].scores[on]["nDCG"] - self.entries[second].scores[on]["nDCG"]
        return margin(gaps.to_numpy())
