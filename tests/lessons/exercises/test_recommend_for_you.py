import numpy as np

from collab_course.lessons.exercises import recommend_for_you as checks
from collab_course.taught.least_squares_to_bayes import ridge
from tests.lessons.exercises import assert_sorts


def test_bias_only():
    right = [
        lambda X, y, penalty: np.eye(X.shape[1])[-1] * sum(y) / (y.size + penalty),
        lambda X, y, penalty: ridge(np.ones_like(X) * [0, 0, 0, 1], y, penalty),
    ]
    assert_sorts(checks, "bias_only", right, [(ridge, "random inputs")])


def test_rating_to_change():
    def by_trying(X, y, pick, penalty):
        moves = [
            pick @ (ridge(X, y + one, penalty) - ridge(X, y, penalty)) for one in np.eye(len(y))
        ]
        return int(np.argmax(np.square(moves)))

    right = [
        by_trying,
        lambda X, y, pick, penalty: abs(pick @ ridge(X, np.eye(len(y)), penalty)).argmax(),
    ]
    wrong = [(lambda X, y, pick, penalty: y.argmax(), "random inputs")]
    assert_sorts(checks, "rating_to_change", right, wrong)


def test_for_two():
    right = [
        lambda a, b, k: sorted({*a.index} & {*b.index}, key=lambda i: -min(a[i], b[i]))[:k],
        lambda a, b, k: np.minimum(*a.align(b, join="inner")).nlargest(k).index,
    ]
    wrong = [
        (lambda *given: right[0](*given)[::-1], "random inputs"),
        (lambda a, b, k: np.maximum(*a.align(b, join="inner")).nlargest(k).index, "random inputs"),
    ]
    assert_sorts(checks, "for_two", right, wrong)
