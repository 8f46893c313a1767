"""Checks for lesson 15."""

import numpy as np

from collab_course.lessons.exercises import Exercise


def visitors_and_beliefs(random: np.random.Generator) -> tuple[object, ...]:
    roots = random.normal(0, 0.4, (6, 5, 5))
    centres, covariances = random.normal(0, 0.3, (6, 5)), roots @ roots.transpose(0, 2, 1)
    return random.normal(size=(12, 5)), centres, covariances, random.uniform(1.5, 3)


def bounds(
    X: np.ndarray, centres: np.ndarray, covariances: np.ndarray, boldness: float, power: float = 0.5
) -> np.ndarray:
    return X @ centres.T + boldness * (X @ covariances * X).sum(axis=2).T ** power


check_optimist = Exercise(
    visitors_and_beliefs,
    lambda *given: bounds(*given).argmax(axis=1),
    {
        "take the root of the variance.": lambda X, m, S, b: bounds(X, m, S, b, 1).argmax(axis=1),
        "that is greedy. Add the spread.": lambda X, m, S, b: bounds(X, m, S, 0).argmax(axis=1),
        "`boldness` is not used.": lambda X, m, S, b: bounds(X, m, S, 1).argmax(axis=1),
        "return the film, and not its bound.": lambda *given: bounds(*given).max(axis=1),
    },
)

check_visitors_needed = Exercise(
    lambda random: (random.uniform(0.01, 0.3), random.uniform(0.02, 0.2)),
    lambda rate, lift: 16 * rate * (1 - rate) / (rate * lift) ** 2,
    {
        "`lift` is a fraction of the rate.": lambda rate, lift: 16 * rate * (1 - rate) / lift**2,
        "square the gain.": lambda rate, lift: 16 * (1 - rate) / lift,
        "the variance is a square already.": lambda rate, lift: 16 * ((1 - rate) / lift) ** 2,
        "that is both groups together.": lambda rate, lift: 32 * (1 - rate) / rate / lift**2,
    },
)

check_effective_size = Exercise(
    lambda random: (random.uniform(0.01, 0.8, 9),),
    lambda p: (1 / p).sum() ** 2 / (p**-2).sum(),
    {
        "a weight is 1 over the propensity.": lambda p: p.sum() ** 2 / (p**2).sum(),
        "square the sum of the weights.": lambda p: (1 / p).sum() / (p**-2).sum(),
        "that is upside down.": lambda p: (p**-2).sum() / (1 / p).sum() ** 2,
        "use sums, and not means.": lambda p: (1 / p).mean() ** 2 / (p**-2).mean(),
    },
)
