"""The table of results that every lesson keeps: error beside time, under two baselines."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from collab_course.data.frames import is_among
from collab_course.device import choose_device, wait_for
from collab_course.scoring.leaks import require_no_leak
from collab_course.scoring.splits import Split
from collab_course.taught.start_here import fit_biases, rmse

Predict = Callable[[pd.Series, pd.Series], Any]
Part = Literal["valid", "test"]

# With fewer draws than this, their spread says too little for an interval.
LEAST_DRAWS = 5
DIVERGED = "“{}” diverged: its predictions are not numbers. Lower the learning rate."


class Stopwatch:
    """`with Stopwatch() as clock: ...`, then read `clock.seconds`."""

    seconds: float

    def __enter__(self) -> Self:
        wait_for(choose_device())
        self.started = time.perf_counter()
        return self

    def __exit__(self, *error: object) -> None:
        wait_for(choose_device())
        self.seconds = time.perf_counter() - self.started


@dataclass(frozen=True, repr=False)
class Comparison:
    """`first`'s score less `second`'s, with a 95% interval."""

    first: str
    second: str
    difference: float
    low: float
    high: float
    mark: Literal["RMSE", "nDCG"] = "RMSE"
    diverged: tuple[str, ...] = ()

    @property
    def winner(self) -> str | None:
        if self.diverged:
            return next((n for n in (self.first, self.second) if n not in self.diverged), None)
        if self.high < 0 or self.low > 0:
            return self.first if (self.high < 0) == (self.mark == "RMSE") else self.second
        return None

    def __repr__(self) -> str:
        if self.diverged:
            return "\n".join(DIVERGED.format(name) for name in self.diverged)
        way = "lower" if self.difference < 0 else "higher"
        gap = f"“{self.first}” is {abs(self.difference):.4f} {way} than “{self.second}”"
        if np.isinf(self.low):
            why = "Too few users or items have held-out rows to tell that from noise."
            return f"{gap} in {self.mark}.\n{why}"
        low, high = (-self.high, -self.low) if self.difference < 0 else (self.low, self.high)
        verdict = f"“{self.winner}” wins by more than noise." if self.winner else "It is a tie."
        return f"{gap} in {self.mark} (95% interval {low:.4f} to {high:.4f}).\n{verdict}"


def margin(draws: np.ndarray) -> float:
    """Half the width of a 95% interval for the mean of independent values."""
    if len(draws) < LEAST_DRAWS:
        return np.inf
    return float(stdtrit(len(draws) - 1, 0.975) * draws.std(ddof=1) / np.sqrt(len(draws)))


def rmse_difference(
    first: np.ndarray, second: np.ndarray, ratings: pd.DataFrame, by: str = "user"
) -> tuple[float, float, float]:
    """The gap in RMSE between two sets of predictions, and the ends of its 95% interval.

    One user's errors are alike, so users, not ratings, count as the independent draws. So are
    one new item's, and `by="item"` counts those.
    """
    actual = ratings["rating"].to_numpy()
    total = rmse(first, actual) + rmse(second, actual)
    # a - b = (a² - b²) / (a + b) turns the gap between two roots into a plain mean.
    gaps = ((first - actual) ** 2 - (second - actual) ** 2) / (total or 1.0)
    gap = float(gaps.mean())
    sums = np.bincount(pd.factorize(ratings[by])[0], gaps - gap)
    reach = margin(sums * len(sums) / len(gaps))
    return gap, gap - reach, gap + reach


class Entries(dict[str, Any]):
    """A board's models by name. Rerunning the cell that made the board empties it."""

    def __missing__(self, name: str) -> Any:
        raise LookupError(
            f"“{name}” is not on this board, which has {', '.join(self)}. Run the cell that adds "
            "it, or choose Run → Run All Above Selected Cell."
        )


class RatingEntry(NamedTuple):
    predict: Predict
    predictions: dict[Part, np.ndarray]
    seconds: float

    @property
    def diverged(self) -> bool:
        return any(np.isnan(values).any() for values in self.predictions.values())


class Scoreboard:
    """Scores models on `split.valid`, and keeps their test scores back until `final`."""

    def __init__(self, split: Split) -> None:
        self.ratings: dict[Part, pd.DataFrame] = {"valid": split.valid, "test": split.test}
        self.split = split
        self.scale = split.train["rating"].min(), split.train["rating"].max()
        self.entries: dict[str, RatingEntry] = Entries()
        with Stopwatch() as clock:
            mean = split.train["rating"].mean()
        self.add("Mean", lambda users, items: np.full(len(users), mean), clock.seconds)
        with Stopwatch() as clock:
            # As categories, the ids are hashed once, and not in every round.
            biases = fit_biases(split.train.astype({"user": "category", "item": "category"}))
        self.add("Biases only", biases.predict, clock.seconds)

    def add(self, name: str, predict: Predict, seconds: float) -> pd.DataFrame:
        """Enter a model through its `predict(users, items)`, and return the table so far.

        Predictions are clipped to the rating scale, for every model alike.
        """
        require_no_leak(name, predict, self.split)
        predictions = {}
        for part, ratings in self.ratings.items():
            predicted = np.asarray(predict(ratings["user"], ratings["item"]), dtype=float)
            if predicted.shape != (len(ratings),):
                raise ValueError(f"{len(ratings)} pairs gave predictions of {predicted.shape}.")
            predictions[part] = np.where(np.isinf(predicted), np.nan, predicted).clip(*self.scale)
        self.entries[name] = RatingEntry(predict, predictions, seconds)
        if self.entries[name].diverged:
            print(DIVERGED.format(name))
        return self.table()

    def rmse(self, name: str, on: Part = "valid") -> float:
        return rmse(self.entries[name].predictions[on], self.ratings[on]["rating"])

    def table(self) -> pd.DataFrame:
        rows = {name: (self.rmse(name), entry.seconds) for name, entry in self.entries.items()}
        table = pd.DataFrame.from_dict(rows, "index", columns=["validation RMSE", "seconds"])
        return table.round({"validation RMSE": 4, "seconds": 2})

    def final(self) -> pd.DataFrame:
        """The table with test scores. Look once, after every choice is made."""
        table = self.table()
        table.insert(1, "test RMSE", [round(self.rmse(name, "test"), 4) for name in table.index])
        return table

    def compare(self, first: str, second: str, on: Part = "valid") -> Comparison:
        ours, theirs = (self.entries[name].predictions[on] for name in (first, second))
        diverged = tuple(name for name in (first, second) if self.entries[name].diverged)
        known = is_among(self.ratings[on]["item"], self.split.train["item"].unique())
        roles = ["user"] if known.mean() >= 0.5 else ["user", "item"]
        intervals = (rmse_difference(ours, theirs, self.ratings[on], by) for by in roles)
        widest = max(intervals, key=lambda interval: interval[2])
        return Comparison(first, second, *widest, diverged=diverged)
