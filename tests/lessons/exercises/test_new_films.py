import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from collab_course.lessons.exercises import new_films as checks
from tests.lessons.exercises import assert_sorts


def test_nearest_scores():
    def by_rows(K, Y, k):
        return np.column_stack([Y[:, row.argsort()[-k:]] @ np.sort(row)[-k:] for row in K])

    right = [by_rows, lambda K, Y, k: Y @ np.where(np.partition(K, -k)[:, [-k]] <= K, K, 0).T]
    assert_sorts(checks, "nearest_scores", right, [(lambda K, Y, k: Y @ K.T, "random inputs")])


def test_new_tf_idf():
    right = [
        lambda old, new: TfidfTransformer().fit(old).transform(new).toarray(),
        lambda old, new: normalize(new * TfidfTransformer().fit(old).idf_),
    ]
    assert_sorts(checks, "new_tf_idf", right, [(lambda old, new: normalize(new), "random inputs")])


def test_word_weights():
    right = [
        lambda X, y, penalty: Ridge(penalty, fit_intercept=False).fit(X, y).coef_,
        lambda X, y, penalty: y @ np.linalg.inv(X @ X.T + penalty * np.eye(len(y))) @ X,
    ]
    wrong = [(lambda X, y, penalty: Ridge(penalty).fit(X, y).coef_, "random inputs")]
    assert_sorts(checks, "word_weights", right, wrong)
