"""Checks for lesson 14."""

import numpy as np

from collab_course.lessons.exercises import Exercise


def places(scores: np.ndarray) -> np.ndarray:
    return (-scores).argsort(axis=1).argsort(axis=1) + 1


def fused(places: np.ndarray, k: float) -> np.ndarray:
    return (1 / (k + places)).sum(axis=0)


check_fused_places = Exercise(
    lambda random: (random.random((2, 7), "float32"), int(random.integers(2, 11))),
    lambda scores, k: fused(places(scores), k),
    {
        "the places should start at 1.": lambda scores, k: fused(places(scores) - 1, k),
        "the lowest score has taken place 1.": lambda scores, k: fused(places(-scores), k),
        "one `argsort` says who is in each place. You need each one's place.": lambda scores, k: (
            fused((-scores).argsort(axis=1) + 1, k)
        ),
        "that is the mean. Take the sum.": lambda scores, k: fused(places(scores), k) / len(scores),
    },
)


def wins(labels: np.ndarray, scores: np.ndarray, tie: float = 0.5) -> np.ndarray:
    return np.heaviside(scores[labels][:, None] - scores[~labels], tie)


check_my_auc = Exercise(
    lambda random: (random.permutation(12) < 4, random.integers(0, 6, 12) / 6),
    lambda labels, scores: wins(labels, scores).mean(),
    {
        "a tie counts as a half, and not as a loss.": lambda y, s: wins(y, s, tie=0).mean(),
        "a tie counts as a half, and not as a win.": lambda y, s: wins(y, s, tie=1).mean(),
        "that is how often the false one is higher.": lambda *rows: 1 - wins(*rows).mean(),
        "divide by the number of pairs.": lambda *rows: wins(*rows).sum(),
    },
)


def with_odds_times(p: np.ndarray, factor: float) -> np.ndarray:
    return factor * p / (factor * p + 1 - p)


check_true_chances = Exercise(
    lambda random: (random.uniform(0.05, 0.9, 6), random.uniform(0.05, 0.5)),
    with_odds_times,
    {
        "that moves the odds the wrong way.": lambda p, kept: with_odds_times(p, 1 / kept),
        "that scales the chances. Scale the odds.": lambda p, kept: p * kept,
        "those are the odds. Turn them back into chances.": lambda p, kept: kept * p / (1 - p),
        "`kept` is the share that stayed.": lambda p, kept: with_odds_times(p, 1 - kept),
    },
)
