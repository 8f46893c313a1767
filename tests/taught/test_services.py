"""The exported code of lessons 14 and 15."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import torch

from lesson_utils import FactorizationMachine, ab_test, inverse_propensity


def test_the_factorization_machine_equals_its_sum_over_pairs():
    torch.manual_seed(0)
    model, x = FactorizationMachine(6, factors=3).requires_grad_(False), torch.randn(20, 6)
    v = model.v.normal_()
    pairs = sum(v[i] @ v[j] * x[:, i] * x[:, j] for i, j in combinations(range(6), 2))
    torch.testing.assert_close(model(x), model.linear(x) + pairs[:, None], atol=1e-4, rtol=0)


@pytest.mark.parametrize("sizes", [(500, 500), (200, 2000)])
def test_an_a_a_test_raises_a_false_alarm_one_time_in_twenty(sizes):
    random = np.random.default_rng(0)
    tests = [ab_test(*(random.integers(1, 6, n) for n in sizes)) for _ in range(4000)]
    assert 0.04 < np.mean([abs(gap) > margin for gap, margin in tests]) < 0.06


def test_the_gap_is_the_second_group_less_the_first():
    assert ab_test(np.array([1, 3]), np.array([4, 6])) == pytest.approx((3, 1.96 * 2**0.5))


def test_the_propensity_interval_covers_the_truth_that_a_plain_mean_misses():
    random = np.random.default_rng(0)
    truth, policy = random.normal(3, 1, (50, 4)), np.zeros(50, int)
    covered, plain = [], []
    for _ in range(500):
        users = random.integers(0, 50, 3000)
        favourites = truth.argmax(axis=1)[users]
        films = np.where(random.random(3000) < 0.4, random.integers(0, 4, 3000), favourites)
        stars = random.normal(truth[users, films])
        log = pd.DataFrame({"user": users, "film": films, "stars": stars})
        log["propensity"] = 0.1 + 0.6 * (films == favourites)
        value, margin = inverse_propensity(log, policy)
        covered.append(abs(value - truth[:, 0].mean()) < margin)
        plain.append(stars[films == 0].mean())
    assert 0.925 < np.mean(covered) < 0.975
    assert min(plain) > truth[:, 0].mean() + 0.2
