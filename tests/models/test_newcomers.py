import numpy as np
import pandas as pd
import pytest
import torch

from collab_course.models.factors import FactorScorer
from collab_course.models.fitting import fit
from collab_course.models.kinds import kind_names
from collab_course.models.recommender import load_model
from collab_course.taught.folding_in import Belief, fold_in, update
from tests.models import ORDERED, timed

ITEMS = np.arange(1, 41)
ODD, EVEN = ITEMS[::2], ITEMS[1::2]
LIKES_ODD = {1: 5, 3: 5, 5: 4, 7: 5, 2: 1, 4: 2, 6: 1, 8: 1}
MOVIES = pd.DataFrame(
    {
        "title": [f"Film {item}" for item in ITEMS],
        "year": pd.array([None, *(1980 + ITEMS[1:])], "Int64"),
        "genres": np.where(ITEMS % 4 < 2, "Comedy|Sci-Fi", "Drama"),
    },
    pd.Index(ITEMS, name="item"),
)


@pytest.fixture(scope="module")
def two_camps():
    """Two in three like and mostly watch odd items; the rest, even. Item 39 has two ratings."""
    random = np.random.default_rng(0)
    users, items = (each.ravel() for each in np.meshgrid(np.arange(300), ITEMS))
    agree = (users % 3 > 0) == (items % 2 > 0)
    stars = (np.where(agree, 4.3, 1.9) + random.normal(0, 0.5, len(users))).round().clip(1, 5)
    ratings = pd.DataFrame({"user": users, "item": items, "rating": stars})
    ratings = ratings[(random.random(len(users)) < np.where(agree, 0.7, 0.3)) & (items != 39)]
    rare = pd.DataFrame({"user": [1, 2], "item": 39, "rating": 5.0})
    return pd.concat([ratings, rare], ignore_index=True)


@pytest.fixture(scope="module", params=kind_names())
def model(request, two_camps):
    return fit(request.param, timed(two_camps), movies=MOVIES)


@pytest.fixture(scope="module")
def mf(two_camps):
    return fit("mf", two_camps, movies=MOVIES)


def test_picks_follow_the_newcomers_taste(model):
    if model.kind in ORDERED:
        pytest.skip("these follow what was watched, and have tests of their own")
    # By default content may offer a barely rated item, as it would a new one.
    least = 5 if model.kind == "content" else None
    picks = model.recommend_for(LIKES_ODD, k=8, min_ratings=least, by="rating")
    assert len(picks) == 8
    assert picks["score"].is_monotonic_decreasing
    assert not set(picks["item"]) & {*LIKES_ODD, 39}
    assert picks["title"].tolist() == [f"Film {item}" for item in picks["item"]]
    if model.kind == "bias":
        assert not picks["because"].any()
        return
    likes_even = {item: 6 - stars for item, stars in LIKES_ODD.items()}
    mirrored = model.recommend_for(likes_even, k=8, min_ratings=least)
    assert picks["item"].isin(ODD).all()
    assert model.recommend_for(LIKES_ODD, k=8)["item"].isin(ODD).all()
    assert mirrored["item"].isin(EVEN).all()
    assert all(causes and set(causes) <= set(LIKES_ODD) for causes in picks["because_of"])


def test_stars_and_their_give_or_take_are_about_right(model):
    picks = model.recommend_for(LIKES_ODD, k=8)
    if not model.scorer.predicts_ratings:
        assert picks["give_or_take"].isna().all()
    elif model.kind == "bias":
        assert picks["give_or_take"].between(1.2, 1.8).all()
    else:
        assert picks["score"].between(3.9, 5).all()
        assert picks["give_or_take"].between(0.4, 0.9).all()  # the noise is 0.5


def test_no_ratings_gives_a_strangers_list(model):
    picks, strangers = model.recommend_for({}), model.recommend([-1])
    assert picks["score"].to_numpy() == pytest.approx(strangers["score"], abs=1e-3)
    assert not picks["because"].any()


def test_a_loaded_model_answers_alike_and_nothing_is_retrained(model, tmp_path):
    model.save(tmp_path / "model")
    picks = model.recommend_for(LIKES_ODD, genre="Drama", years=(1990, None))
    loaded = load_model(tmp_path / "model")
    again = loaded.recommend_for(LIKES_ODD, genre="Drama", years=(1990, None))
    pd.testing.assert_frame_equal(picks, again, check_dtype=False)
    before, after = loaded.scorer.state_dict(), model.scorer.state_dict()
    assert all(torch.equal(before[name], after[name]) for name in before)


def test_nothing_left_to_pick(model):
    picks = model.recommend_for(dict.fromkeys(ITEMS, 3))
    assert picks.empty
    assert picks.columns.equals(model.recommend_for({}).columns)


def test_rare_items_only_fill_a_short_list(mf):
    assert mf.recommend_for(LIKES_ODD, k=2, among=[10, 12, 39])["item"].isin([10, 12]).all()
    assert mf.recommend_for(LIKES_ODD, k=3, among=[10, 12, 39], by="rating")["item"][0] == 39
    assert (
        mf.recommend_for(LIKES_ODD, k=1, among=[10, 39], min_ratings=0, by="rating")["item"][0]
        == 39
    )


def test_it_is_less_sure_of_a_rare_item_and_of_an_unknown_person(mf):
    sure = mf.recommend_for(LIKES_ODD, among=[10, 39]).set_index("item")["give_or_take"]
    assert sure[39] > sure[10]
    assert mf.recommend_for({}, among=[10])["give_or_take"][0] > 1.5 * sure[10]


def test_a_rating_that_held_a_pick_back_is_no_cause(mf):
    picks = mf.recommend_for({1: 5, 3: 1, 5: 5}, among=[9])
    assert set(picks["because_of"][0]) == {1, 5}
    assert "Film 5: 5" in picks["because"][0]


@pytest.mark.parametrize(
    ("filters", "items"),
    [
        ({"genre": "sci-fi", "years": (2010, 2014)}, {32, 33}),
        ({"genre": ["Drama", "Comedy"], "years": (None, 1983)}, {2, 3}),
        ({"years": 2000}, {20}),
        ({"among": [5, 6, 999]}, {5, 6}),
        ({"among": []}, set()),
    ],
)
def test_filters(mf, filters, items):
    assert set(mf.recommend_for({40: 3}, **filters)["item"]) == items


@pytest.mark.parametrize(
    ("ratings", "options", "error", "message"),
    [
        ({"1": 5}, {}, TypeError, "ids given are text"),
        ([1, 3], {}, TypeError, "not a list"),
        ({1: 9}, {}, ValueError, "Item 1 is rated 9.*from 1 to 5"),
        ({1: float("nan")}, {}, ValueError, "rated nan"),
        ({1: "4"}, {}, ValueError, "rated '4'"),
        ({}, {"k": 0}, ValueError, "at least 1"),
        ({}, {"genre": "Com"}, ValueError, "Comedy, Drama, Sci-Fi"),
        ({}, {"years": (2000, 1990)}, ValueError, "first, last"),
    ],
)
def test_bad_requests(mf, ratings, options, error, message):
    with pytest.raises(error, match=message):
        mf.recommend_for(ratings, **options)


def test_unknown_items_are_reported_and_change_nothing(mf):
    with pytest.warns(UserWarning, match="1 of the 9 rated items, such as 999") as caught:
        picks = mf.recommend_for({999: 1, **LIKES_ODD})
    assert caught[0].filename == __file__
    pd.testing.assert_frame_equal(picks, mf.recommend_for(pd.Series(LIKES_ODD)))


def test_text_ids_on_another_scale_with_no_table_of_items(two_camps, mf):
    ratings = two_camps.assign(item=two_camps["item"].map("{:03}".format))
    model = fit("mf", ratings.assign(rating=ratings["rating"] * 5 - 15))
    picks = model.recommend_for({f"{item:03}": 5 * r - 15 for item, r in LIKES_ODD.items()})
    usual = mf.recommend_for(LIKES_ODD)
    assert picks["score"].to_numpy() == pytest.approx(usual["score"] * 5 - 15, abs=0.01)
    assert picks["give_or_take"].to_numpy() == pytest.approx(usual["give_or_take"] * 5, abs=0.01)
    assert picks["because"][0].startswith("00")
    with pytest.raises(ValueError, match="give fit a `movies` table"):
        model.recommend_for({}, genre="Drama")


def test_update_is_the_gaussian_posterior():
    generator = torch.Generator().manual_seed(0)
    root, slopes, mean = (torch.randn(n, 3, generator=generator) for n in (5, 7, 1))
    surprises, covariance = torch.randn(7, generator=generator), root.T @ root
    belief = update(Belief(mean[0], covariance), slopes, surprises, noise=0.5)
    gain = covariance @ slopes.T @ (slopes @ covariance @ slopes.T + 0.5 * torch.eye(7)).inverse()
    assert torch.allclose(belief.mean, mean[0] + gain @ surprises, atol=1e-3)
    assert torch.allclose(belief.covariance, covariance - gain @ slopes @ covariance, atol=1e-3)


def test_fold_in_through_a_sigmoid_finds_the_likeliest_vector():
    generator = torch.Generator().manual_seed(0)
    factors, stars = torch.randn(12, 2, generator=generator), torch.linspace(-1.5, 1.5, 12)
    scorer = FactorScorer.of(factors[:1], factors, stars[:1], stars / 2, y_range=(-2.5, 2.0))
    prior, items = Belief(torch.full((3,), 0.3), 0.5 * torch.eye(3)), torch.arange(12)
    belief, pulls = fold_in(scorer, prior, 0.4, items, stars, rounds=100)
    vector = belief.mean.clone().requires_grad_()
    misses = scorer(vector.expand(12, -1), items) - stars
    cost = (misses**2).sum() / 0.4 + ((vector - prior.mean) ** 2).sum() / 0.5
    assert torch.autograd.grad(cost, vector)[0].abs().max() < 1e-2
    assert torch.allclose(pulls.sum(dim=0), belief.mean - prior.mean, atol=1e-5)
