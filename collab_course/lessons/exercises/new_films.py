"""Checks for lesson 13."""

import numpy as np

from collab_course.lessons.exercises import Exercise
from collab_course.taught.least_squares_to_bayes import ridge


def largest(K: np.ndarray, k: int, axis: int = 1) -> np.ndarray:
    return (-K).argsort(axis).argsort(axis) < k


check_nearest_scores = Exercise(
    lambda random: (
        random.random((9, 6)),
        random.integers(0, 2, (4, 6)).astype("float32"),
        int(random.integers(2, 5)),
    ),
    lambda K, Y, k: Y @ (K * largest(K, k)).T,
    {
        "that keeps the largest in each column. Go by rows.": lambda K, Y, k: (
            Y @ (K * largest(K, k, 0)).T
        ),
        "that keeps the smallest values.": lambda K, Y, k: Y @ (K * largest(-K, k)).T,
        "keep the values themselves, and not ones.": lambda K, Y, k: Y @ largest(K, k).T,
        "that is films by users. Turn it round.": lambda K, Y, k: K * largest(K, k) @ Y.T,
    },
)


def idf_of(counts: np.ndarray) -> np.ndarray:
    return 1 + np.log((1 + len(counts)) / (1 + (counts > 0).sum(axis=0)))


def scaled(table: np.ndarray, power: int = 2) -> np.ndarray:
    return table / np.linalg.norm(table, power, axis=1, keepdims=True)


def two_tables_of_counts(random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    old, new = random.poisson(0.8, (7, 6)), random.poisson(0.8, (3, 6))
    new[:, 0] += 1  # so that no text is empty
    return old, new


check_new_tf_idf = Exercise(
    two_tables_of_counts,
    lambda old, new: scaled(new * idf_of(old)),
    {
        "that takes the IDF from the new texts.": lambda old, new: scaled(new * idf_of(new)),
        "scale each row to a length of 1.": lambda old, new: new * idf_of(old),
        "each row adds up to 1, but its length should be 1.": lambda old, new: scaled(
            new * idf_of(old), 1
        ),
        "count the texts that have a word, and not its uses.": lambda old, new: scaled(
            new * (1 + np.log((1 + len(old)) / (1 + old.sum(axis=0))))
        ),
    },
)

check_word_weights = Exercise(
    lambda random: (
        random.random((4, 9)),
        random.permutation([0.0, 1.0, 1.0, 0.0]),
        random.uniform(1.5, 3),
    ),
    ridge,
    {
        "that is α. One more product gives the weights.": lambda X, y, penalty: np.linalg.solve(
            X @ X.T + penalty * np.eye(len(X)), y
        ),
        "the penalty belongs on the diagonal only.": lambda X, y, penalty: (
            X.T @ np.linalg.solve(X @ X.T + penalty, y)
        ),
        "the penalty is missing.": lambda X, y, penalty: X.T @ np.linalg.solve(X @ X.T, y),
        "that is plain likeness, with y in place of α.": lambda X, y, penalty: X.T @ y,
    },
)
