import numpy as np
import pandas as pd
from scipy.special import expit, logit
from scipy.stats import mannwhitneyu, rankdata
from sklearn.metrics import roc_auc_score

from collab_course.lessons.exercises import retrieve_and_rank as checks
from tests.lessons.exercises import assert_sorts


def test_fused_places():
    right = [
        lambda scores, k: sum(1 / (k + rankdata(-row)) for row in scores),
        lambda scores, k: (1 / (k + pd.DataFrame(scores.T).rank(ascending=False))).sum(axis=1),
    ]
    wrong = [(lambda scores, k: scores.sum(axis=0), "random inputs")]
    assert_sorts(checks, "fused_places", right, wrong)


def test_my_auc():
    right = [roc_auc_score, lambda y, s: mannwhitneyu(s[y], s[~y])[0] / y.sum() / (~y).sum()]
    assert_sorts(checks, "my_auc", right, [(lambda y, s: ((s > 0.5) == y).mean(), "random inputs")])


def test_true_chances():
    right = [
        lambda p, kept: expit(logit(p) + np.log(kept)),
        lambda p, kept: p / (p + (1 - p) / kept),
    ]
    assert_sorts(checks, "true_chances", right, [(lambda p, kept: p, "random inputs")])
