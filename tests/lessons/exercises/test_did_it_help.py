import numpy as np

from collab_course.lessons.exercises import did_it_help as checks
from tests.lessons.exercises import assert_sorts


def test_optimist():
    def by_loops(X, centres, covariances, boldness):
        films = list(zip(centres, covariances, strict=True))
        return [np.argmax([x @ m + boldness * (x @ S @ x) ** 0.5 for m, S in films]) for x in X]

    def by_roots(X, centres, covariances, boldness):
        spreads = np.linalg.norm(X @ np.linalg.cholesky(covariances), axis=2)
        return (centres @ X.T + boldness * spreads).argmax(axis=0)

    wrong = [(lambda X, m, S, boldness: by_loops(X, m, S, -boldness), "random inputs")]
    assert_sorts(checks, "optimist", [by_loops, by_roots], wrong)


def test_visitors_needed():
    right = [
        lambda rate, lift: 16 * (1 / rate - 1) / lift**2,
        lambda rate, lift: (4 * np.sqrt(rate - rate**2) / (rate * lift)) ** 2,
    ]
    wrong = [(lambda rate, lift: 16 / (rate * lift) ** 2, "random inputs")]
    assert_sorts(checks, "visitors_needed", right, wrong)


def test_effective_size():
    right = [
        lambda p: 1 / sum((1 / p / sum(1 / p)) ** 2),
        lambda p: len(p) / (1 + np.var(1 / p) / np.mean(1 / p) ** 2),
    ]
    assert_sorts(checks, "effective_size", right, [(len, "random inputs")])
