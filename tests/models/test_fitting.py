"""What `fit` accepts and refuses, and the scores that its defaults must reach."""

import numpy as np
import pandas as pd
import pytest
import torch

from collab_course.models.kinds import kind_names
from lesson_utils import benchmark_split, fit, fit_biases, rmse
from tests.models import fit_any, timed


# The floors catch test rows leaking into training.
@pytest.mark.parametrize(
    ("name", "kind", "floor", "target"),
    [
        ("embedded", "bias", 0.885, 0.890),
        ("embedded", "mf", 0.855, 0.875),
        ("embedded", "mlp", 0.870, 0.885),
        ("ml-1m", "mf", 0.830, 0.845),
    ],
)
def test_defaults_reach_their_targets(name, kind, floor, target, real_data):
    train, test = benchmark_split(real_data(name).ratings)
    predicted = fit(kind, train).predict(test["user"], test["item"])
    assert floor < rmse(predicted, test["rating"]) <= target


def test_bias_is_the_baseline_of_the_scoreboard(small_ratings):
    pairs = small_ratings["user"], small_ratings["item"]
    expected = fit_biases(small_ratings).predict(*pairs).clip(1, 5)
    assert fit("bias", small_ratings).predict(*pairs) == pytest.approx(expected, abs=1e-4)


def test_the_seed_decides_the_model_and_leaves_the_callers_numbers_alone(small_ratings):
    state = torch.get_rng_state()
    first, again, other = (fit("mf", small_ratings, seed=s, device="cpu") for s in (1, 1, 2))
    assert first.vectors().equals(again.vectors())
    assert not first.vectors().equals(other.vectors())
    assert torch.equal(torch.get_rng_state(), state)


def test_the_latest_of_a_repeated_pair_counts(small_ratings):
    stale = small_ratings.head(7).assign(rating=-50.0, timestamp=0)
    with pytest.warns(UserWarning, match="7 ratings repeat"):
        model = fit("bias", pd.concat([small_ratings.assign(timestamp=1), stale]))
    assert model.scale.low == 1


def test_ratings_that_are_all_the_same(small_ratings):
    assert fit("mf", small_ratings.assign(rating=1.0)).predict(100, 5).tolist() == [1.0]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda r: r.rename(columns={"item": "movieId"}), "no column item"),
        (lambda r: r.head(0), "no ratings"),
        (lambda r: r.astype({"rating": str}), "must be numbers"),
        (lambda r: r.assign(rating=r["rating"].mask(r.index == 3, np.inf)), "first is row 3"),
        (lambda r: r.assign(user=r["user"].mask(r.index == 4)), "first is row 4"),
        (lambda r: r.assign(user=["a", *r["user"][1:]]), "all numbers or all text"),
    ],
)
def test_a_bad_frame_is_refused_with_its_cause(spoil, message, small_ratings):
    with pytest.raises((ValueError, TypeError), match=message):
        fit("bias", spoil(small_ratings))


@pytest.mark.parametrize(
    ("kind", "settings", "message"),
    [
        ("svd", {}, "Choose from als, bayes, bias"),
        ("mf", {"epoch": 3}, "no setting 'epoch'. It has factors, epochs"),
        ("mf", {"epochs": 0}, "epochs must be at least 1"),
        ("mf", {"factors": 8.5}, "factors must be a whole number"),
        ("mf", {"lr": "0.1"}, "lr must be a number"),
        ("mf", {"movies": pd.DataFrame({"title": ["A"]}, ["5"])}, "ids are numbers"),
        ("mf", {"movies": pd.DataFrame({"title": ["A", "B"]}, [5, 5])}, "item 5 more than once"),
    ],
)
def test_a_bad_argument_is_refused_with_its_cause(kind, settings, message, small_ratings):
    with pytest.raises((ValueError, TypeError), match=message):
        fit(kind, small_ratings, **settings)


def test_a_whole_number_may_come_as_a_float(small_ratings):
    assert fit("als", small_ratings, factors=8.0, sweeps=np.int64(2)).vectors().shape[1] == 8


def test_a_wild_rate_is_an_error_and_not_a_bad_model(small_ratings):
    with pytest.raises(FloatingPointError, match=r"diverged.*lower lr"):
        fit("mf", small_ratings, lr=10)


@pytest.mark.parametrize("kind", kind_names())
def test_a_learning_curve_ends_at_the_models_score_and_changes_nothing(kind, small_ratings):
    train, valid = benchmark_split(timed(small_ratings))
    watched, plain = (fit_any(kind, train, valid=each, device="cpu") for each in (valid, None))
    assert plain.curve is None and watched.recommend(100).equals(plain.recommend(100))
    steps = {"als": 8, "bayes": 40, "bpr": 20, "fused": 12, "mf": 10, "mlp": 10, "sequence": 10}
    steps = steps.get(kind, 1)
    assert watched.curve.index.tolist() == list(range(1, steps + 1))
    if watched.scorer.predicts_ratings:
        final = rmse(watched.predict(valid["user"], valid["item"]), valid["rating"])
        assert watched.curve["validation RMSE"][steps] == pytest.approx(final)
    else:
        assert 0 < watched.curve["validation nDCG"][steps] < 1
