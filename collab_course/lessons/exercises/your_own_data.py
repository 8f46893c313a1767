"""Checks for lesson 11."""

from typing import Any

import numpy as np
import pandas as pd

from collab_course.lessons.exercises import Answer, Exercise, Mistake, call
from collab_course.lessons.exercises.probing import ratings_frame
from collab_course.scoring.scoreboard import Part, Scoreboard
from collab_course.scoring.splits import Split

COLUMNS = ["user", "item", "rating"]


def sorted_rows(answer: Answer, *arguments: Any) -> pd.DataFrame:
    got = call(answer, *arguments)
    if not isinstance(got, pd.DataFrame) or not set(COLUMNS) <= set(got.columns):
        raise Mistake("return a frame with the columns user, item and rating. Try `reset_index`.")
    return got[COLUMNS].sort_values(COLUMNS)


def halving(combine: str = "sum", base: float = 0.5, since: str = "max") -> Answer:
    def weigh(rows: pd.DataFrame, half_life: float) -> pd.Series:
        age = (rows["timestamp"] - rows["timestamp"].agg(since)).abs()
        weights = base ** (age / half_life)
        return weights.groupby(rows["item"]).agg(combine)

    return weigh


check_heat = Exercise(
    lambda random: (
        ratings_frame(random, 40, items=5).assign(timestamp=random.integers(0, 900, 40)),
        random.uniform(50, 300),
    ),
    halving(),
    {
        "that is the mean weight, so one new row would beat a hundred. Add them up.": halving(
            "mean"
        ),
        "a weight should halve with each half-life, and yours falls by e.": halving(base=1 / np.e),
        "ages count back from the latest row, not on from the first.": halving(since="min"),
        "that only counts the rows.": halving(base=1),
    },
    observe=lambda answer, *arguments: call(answer, *arguments).sort_index(),
)


def trimmed(roles: list[str], rounds: int, spare: int = 0) -> Answer:
    def trim(ratings: pd.DataFrame, least: int) -> pd.DataFrame:
        for role in roles * rounds:
            ratings = ratings[ratings.groupby(role)[role].transform("size") >= least + spare]
        return ratings

    return trim


def sparse_ratings(random: np.random.Generator) -> tuple[Any, ...]:
    ratings = ratings_frame(random, 70, items=25).assign(user=random.integers(1, 25, 70))
    return ratings.drop_duplicates(["user", "item"]), int(random.integers(2, 4))


check_core = Exercise(
    sparse_ratings,
    trimmed(["user", "item"], rounds=25),
    {
        "dropping rows left others short. Repeat until nothing changes.": trimmed(COLUMNS[:2], 1),
        "items with too few ratings are still there.": trimmed(["user"], 1),
        "a user or item with exactly `least` ratings may stay.": trimmed(COLUMNS[:2], 25, spare=1),
    },
    observe=sorted_rows,
)


def board_of_four(random: np.random.Generator) -> tuple[Any, ...]:
    rows = pd.DataFrame({"user": range(42), "item": 0, "rating": [-50.0, 50.0] + [0.0] * 40})
    board, names = Scoreboard(Split(rows, rows.iloc[2:], rows.iloc[2:])), list("ABCD")
    for name in names:
        board.add(name, lambda users, _: random.normal(0, random.uniform(1, 2.5), 40), seconds=0)
    return board, names


def simplest(board: Scoreboard, names: list[str], on: Part = "valid") -> str:
    best = min(names, key=lambda name: board.rmse(name, on))
    return next(name for name in names if board.compare(name, best, on).winner != best)


check_simplest_good = Exercise(
    board_of_four,
    simplest,
    {
        "that has the best score, but a simpler model may tie with it.": lambda board, names: min(
            names, key=board.rmse
        ),
        "that is always the first, even when it loses.": lambda board, names: names[0],
        "that chooses on the test rows.": lambda board, names: simplest(board, names, "test"),
    },
    trials=16,
)
