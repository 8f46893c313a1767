"""Lesson 08's solver and sampler, against plain formulas and data whose truth is known."""

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import sparse

from collab_course.taught.batched_least_squares import Prior, Side, quick_als, sides, solve
from collab_course.taught.record_sampler import leading_directions
from lesson_utils import Vocab, benchmark_split, fit, rmse


# A row with few ratings for its factors is solved in another way.
@pytest.fixture(params=[3, 63], ids="{} factors".format)
def problem(small_ratings, request):
    torch.manual_seed(0)
    vocab = Vocab(small_ratings, torch.device("cpu"))
    rows = vocab.encode(small_ratings.assign(rating=small_ratings["rating"] - 3))
    return rows, *sides(rows, vocab.sizes, factors=request.param)


def test_the_batched_solve_equals_one_regression_at_a_time(problem):
    rows, users, films = problem
    films.trust, trust = torch.rand_like(films.trust) + 0.5, torch.rand_like(users.trust) + 0.5
    prior = Prior(torch.randn_like(users.vectors), torch.eye(users.vectors.shape[1]) + 0.3)
    best, _ = solve(users, films, prior, trust)
    for user in range(len(best)):
        items, stars = rows.items[rows.users == user], rows.stars[rows.users == user]
        x = torch.column_stack([films.vectors[items, :-1], torch.ones(len(items))])
        weighted = x.T * trust[user] * films.trust[items]
        pull = prior.precision @ prior.mean[user] + weighted @ (stars - films.vectors[items, -1])
        expected = torch.linalg.solve(prior.precision + weighted @ x, pull)
        assert torch.allclose(best[user], expected, atol=1e-4)


def test_the_jitter_has_the_posteriors_covariance(problem):
    _, _, films = problem
    films.vectors *= 5
    copies = torch.arange(1, 20_001).repeat_interleave(3)
    size, items = films.vectors.shape[1], torch.tensor([1, 2, 3]).repeat(20_000)
    users = Side(copies, items, torch.zeros(60_000), 20_001, size - 1)
    prior = Prior(torch.ones_like(users.vectors), torch.eye(size) + 0.3)
    _, jitter = solve(users, films, prior, users.trust / 20, noisy=True)
    x = torch.column_stack([films.vectors[1:4, :-1], torch.ones(3)])
    second_moments = jitter[1:].T @ jitter[1:] / 20_000
    assert torch.allclose(second_moments, (prior.precision + x.T @ x / 20).inverse(), atol=0.04)
    along_x = x @ second_moments @ x.T  # where the ratings narrow it most
    exact = x @ (prior.precision + x.T @ x / 20).inverse() @ x.T
    assert torch.allclose(along_x.diag(), exact.diag(), rtol=0.05)


@pytest.mark.parametrize("shape", [(200, 40), (40, 200), (3, 200)])
def test_the_leading_directions_are_the_svds(shape):
    random = np.random.default_rng(0)
    table = random.normal(size=(shape[0], 5)) @ random.normal(size=(5, shape[1]))
    table = (table + 0.1 * random.normal(size=shape)).astype("float32")
    left, lengths, _ = np.linalg.svd(table, full_matrices=False)
    found = leading_directions(sparse.csr_array(table), 4)
    np.testing.assert_allclose(abs(found), abs(left * lengths)[:, :4], atol=0.01)


def test_each_sweep_of_plain_als_lowers_the_loss(problem, monkeypatch):
    monkeypatch.setattr("collab_course.taught.batched_least_squares.LEAST_HUMAN_MISS", 1e-6)
    rows, users, films = problem
    losses = []
    for p, q in quick_als(users, films, 6, penalty=2, per_rating=0, bias_penalty=2, overshoot=0):
        own, other = p[rows.users], q[rows.items]
        predicted = (own[:, :-1] * other[:, :-1]).sum(dim=1) + own[:, -1] + other[:, -1]
        size = p.square().sum() + q.square().sum()
        losses.append(((predicted - rows.stars).square().sum() + 2 * size).item())
    assert losses == sorted(losses, reverse=True) and losses[-1] < 0.8 * losses[0]


def test_give_or_take_finds_the_noisy_users():
    random = np.random.default_rng(0)
    users, items = np.divmod(np.arange(60 * 150), 150)
    truth = random.normal(size=(60, 2)) @ random.normal(size=(2, 150))
    noise = np.where(users < 30, 0.5, 1.5)
    stars = truth[users, items] + noise * random.normal(size=len(users))
    train, test = benchmark_split(pd.DataFrame({"user": users, "item": items, "rating": stars}))
    model = fit("bayes", train, factors=7, steadiness=10)
    for _, group in test.groupby(test["user"] < 30):
        pairs = group["user"], group["item"]
        real = rmse(model.predict(*pairs), group["rating"])
        assert rmse(model.give_or_take(*pairs), 0) == pytest.approx(real, rel=0.2)
    assert model.give_or_take(0, -1) > model.give_or_take(0, 0)
    with pytest.raises(TypeError, match="Only a model of kind bayes"):
        fit("bias", train).give_or_take(0, 0)


@pytest.mark.parametrize("kind", ["als", "bayes"])
def test_ratings_with_no_noise_at_all(kind, small_ratings):
    model = fit(kind, small_ratings.assign(rating=1.0), sweeps=300, factors=3)
    assert model.predict(100, 5).tolist() == [1.0]


def test_bayes_reads_untidy_tables(small_ratings):
    movies = pd.DataFrame({"genres": ["A|B", None, ["B"]], "year": [1990, None, "?"]}, [5, 15, 25])
    users = pd.DataFrame({"age": ["18-24", "25-34"], "shoe": [7, 8]}, [100, 101])
    model = fit("bayes", small_ratings, movies=movies, users=users, sweeps=20)
    predicted = model.predict(small_ratings["user"], small_ratings["item"])
    assert rmse(predicted, small_ratings["rating"]) < 0.6


@pytest.mark.parametrize(
    ("name", "floor", "target"), [("embedded", 0.815, 0.830), ("ml-1m", 0.803, 0.8115)]
)
def test_bayes_reaches_its_target(name, floor, target, real_data):
    data = real_data(name)
    train, test = benchmark_split(data.ratings)
    model = fit("bayes", train, movies=data.movies, users=data.users)
    assert floor < rmse(model.predict(test["user"], test["item"]), test["rating"]) <= target
