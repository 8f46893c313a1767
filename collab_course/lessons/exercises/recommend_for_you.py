"""Checks for lesson 10."""

from typing import Any

import numpy as np
import pandas as pd

from collab_course.lessons.exercises import Exercise

check_bias_only = Exercise(
    lambda random: (
        random.normal(size=(n := random.integers(2, 7), 4)),
        random.normal(size=n),
        random.uniform(1, 9),
    ),
    lambda X, y, penalty: np.array([0, 0, 0, y.sum() / (len(y) + penalty)]),
    {
        "that is the plain mean. The penalty should pull it toward zero.": lambda X, y, penalty: (
            np.array([0, 0, 0, y.mean()])
        ),
        "the bias is the last number, not the first.": lambda X, y, penalty: np.array(
            [y.sum() / (len(y) + penalty), 0, 0, 0]
        ),
        "that is only the bias. Return a whole vector.": lambda X, y, penalty: (
            y.sum() / (len(y) + penalty)
        ),
        "that shrinks many ratings as much as one.": lambda X, y, penalty: np.array(
            [0, 0, 0, y.mean() / (1 + penalty)]
        ),
    },
)


def shares(X: np.ndarray, y: np.ndarray, pick: np.ndarray, penalty: float) -> np.ndarray:
    return X @ np.linalg.solve(X.T @ X + penalty * np.eye(X.shape[1]), pick)


check_rating_to_change = Exercise(
    lambda random: (*(random.normal(size=n) for n in ((9, 3), 9, 3)), random.uniform(2, 9)),
    lambda *given: np.abs(shares(*given)).argmax(),
    {
        "a large negative weight moves the pick too.": lambda *given: shares(*given).argmax(),
        "that is the largest credit, which depends on the rating as it is now. Use the weights.": (
            lambda X, y, *rest: np.abs(shares(X, y, *rest) * y).argmax()
        ),
        "that is the film most like the pick, which ignores the other ratings.": (
            lambda X, y, pick, penalty: np.abs(X @ pick).argmax()
        ),
        "that is the weight itself. Return the number of its row.": lambda *given: np.abs(
            shares(*given)
        ).max(),
    },
    trials=32,
)


def two_viewers(random: np.random.Generator) -> tuple[Any, ...]:
    mine, yours = (
        pd.Series(random.uniform(1, 5, 9), random.permutation(12)[:9] + 50) for _ in "ab"
    )
    return mine, yours, int(random.integers(2, 5))


def both(mine: pd.Series, yours: pd.Series) -> pd.DataFrame:
    return pd.concat([mine, yours], axis=1)


check_for_two = Exercise(
    two_viewers,
    lambda mine, yours, k: both(mine, yours).dropna().min(axis=1).nlargest(k).index,
    {
        "one of us has seen a film in that list. Keep the ids that are in both.": lambda a, b, k: (
            both(a, b).min(axis=1).nlargest(k).index
        ),
        "that ranks by the average. Use the lower of the two.": lambda a, b, k: (
            (a + b).dropna().nlargest(k).index
        ),
        "those are stars. Return their index, the ids.": lambda a, b, k: (
            both(a, b).dropna().min(axis=1).nlargest(k)
        ),
    },
)
