import numpy as np
import torch

from collab_course.lessons.exercises import what_next as checks
from tests.lessons.exercises import assert_sorts


def test_blended():
    def running(follows, histories, decay):
        total = 0
        for films in histories.T:
            total = decay * total + follows[films]
        return total

    right = [
        running,
        lambda f, h, d: np.einsum("ukf,k->uf", f[h], d ** np.arange(h.shape[1])[::-1]),
    ]
    assert_sorts(checks, "blended", right, [(lambda f, h, d: f[h].sum(axis=1), "random inputs")])


def test_window_mask():
    right = [
        lambda n, reach: torch.ones(n, n).tril().triu(-reach).log(),
        lambda n, reach: torch.tensor(
            [[0 if 0 <= i - j <= reach else -np.inf for j in range(n)] for i in range(n)]
        ),
    ]
    wrong = [(lambda n, reach: torch.full((n, n), -torch.inf).triu(1), "random inputs")]
    assert_sorts(checks, "window_mask", right, wrong)


def test_my_cross_entropy():
    right = [
        lambda s, t: (s.logsumexp(1) - s.gather(1, t[:, None])[:, 0]).mean(),
        lambda s, t: sum(-row.softmax(0)[at].log() for row, at in zip(s, t, strict=True)) / len(t),
    ]
    wrong = [(lambda s, t: -s.log_softmax(1)[:, t].mean(), "random inputs")]
    assert_sorts(checks, "my_cross_entropy", right, wrong)
