"""What every kind of model promises."""

import functools

import numpy as np
import pandas as pd
import pytest
import torch

from collab_course.models import lists, scorer
from collab_course.models.kinds import kind_names, scorer_class
from collab_course.models.top_k import top_k
from lesson_utils import fit, rmse, split_ratings
from tests.models import fit_any, timed

RATING_KINDS = [kind for kind in kind_names() if scorer_class(kind).predicts_ratings]


@pytest.fixture(scope="module")
def split(small_ratings):
    return split_ratings(timed(small_ratings))


@pytest.fixture(scope="module")
def trained(split):
    items = np.sort(split.train["item"].unique())
    movies = pd.DataFrame({"title": [f"Film {item}" for item in items]}, items)
    return functools.cache(lambda kind: fit(kind, split.train, movies=movies))


@pytest.mark.parametrize("kind", RATING_KINDS)
def test_predictions_beat_the_mean_and_stay_on_the_scale(kind, trained, split):
    predicted = trained(kind).predict(split.test["user"], split.test["item"])
    actual = split.test["rating"]
    assert isinstance(predicted, np.ndarray)
    assert predicted.min() >= 1 and predicted.max() <= 5
    # These ratings are mostly taste, which biases cannot learn. On so few, the network's usual
    # penalty leaves it only its biases under about one seed in four.
    share = 1 if kind in ("bias", "mlp") else 0.75
    assert rmse(predicted, actual) < share * rmse(split.train["rating"].mean(), actual)


def test_with_a_light_penalty_the_network_learns_taste_too(split):
    predicted = fit("mlp", split.train, penalty=8).predict(split.test["user"], split.test["item"])
    actual = split.test["rating"]
    assert rmse(predicted, actual) < 0.75 * rmse(split.train["rating"].mean(), actual)


@pytest.mark.parametrize("kind", RATING_KINDS)
def test_unknown_ids_get_a_fallback_that_the_caller_can_see(kind, trained):
    model, users, items = trained(kind), [100, -1, 100, -1], [5, 5, -1, -1]
    assert model.is_fallback(users, items).tolist() == [False, True, True, True]
    assert model.predict(users, items)[3] == pytest.approx(model.scale.mean, abs=0.5)
    assert len(model.recommend([-1], k=3)) == 3


@pytest.mark.parametrize("kind", kind_names())
def test_recommend_lists_unrated_items_best_first(kind, trained, split):
    picks = trained(kind).recommend([101, 100], k=5, by="rating")
    assert list(picks.columns) == ["user", "item", "score", "title"]
    assert picks["user"].tolist() == [101] * 5 + [100] * 5
    assert picks.groupby("user")["score"].is_monotonic_decreasing.all()
    assert picks.merge(split.train, on=["user", "item"]).empty
    assert picks["title"].tolist() == [f"Film {item}" for item in picks["item"]]


@pytest.mark.parametrize("kind", RATING_KINDS)
def test_recommend_agrees_with_predict(kind, trained, split):
    model = trained(kind)
    unrated = model.items.difference(split.train.query("user == 100")["item"])
    picks = model.recommend(100, k=5, by="rating")
    best = np.sort(model.predict(100, unrated))[::-1][:5]
    assert picks["score"].to_numpy() == pytest.approx(best, abs=1e-4)
    for each in picks, model.recommend(100, k=5):
        assert model.predict(100, each["item"]) == pytest.approx(each["score"], abs=1e-4)


# content treats a barely rated item as a new one, and may offer it for its features.
@pytest.mark.parametrize("kind", [kind for kind in kind_names() if kind != "content"])
def test_two_delighted_raters_do_not_make_a_recommendation(kind, split):
    cult = pd.DataFrame({"user": [100, 101] * 20, "item": np.arange(40) // 2 + 9000, "rating": 5.0})
    model = fit(kind, timed(pd.concat([split.train, cult])))
    assert model.recommend(model.users)["item"].max() < 9000


@pytest.mark.parametrize("kind", kind_names())
def test_thirty_ratings_train_with_a_warning(kind, small_ratings):
    few = small_ratings.query("user < 106").groupby("user").sample(5, random_state=0)
    with pytest.warns(UserWarning, match="30 ratings, the scores mean little"):
        model = fit_any(kind, timed(few))
    picks = model.recommend(100, k=1000)
    assert len(picks) == few["item"].nunique() - 5
    assert np.isfinite(picks["score"]).all()


@pytest.mark.parametrize("kind", RATING_KINDS)
def test_text_ids_and_another_scale_give_the_same_model(kind, trained, split):
    def disguised(ratings):
        return pd.DataFrame(
            {
                "user": ratings["user"].map("u{:04}".format).astype("category"),
                "item": ratings["item"].map("{:04}".format),
                "rating": ratings["rating"] * 5 - 15,
            }
        )

    test, movies = disguised(split.test), trained(kind).movies.rename("{:04}".format)
    predicted = fit(kind, disguised(split.train), movies=movies).predict(test["user"], test["item"])
    expected = trained(kind).predict(split.test["user"], split.test["item"])
    assert rmse((predicted + 15) / 5, expected) < 0.02


def test_chunks_change_nothing(trained, monkeypatch):
    model = trained("mf")
    picks, stars = model.recommend(model.users), model.predict(100, model.items)
    monkeypatch.setattr(lists, "SCORES_PER_CHUNK", 200)
    monkeypatch.setattr(scorer, "PAIRS_PER_CHUNK", 7)
    pd.testing.assert_frame_equal(model.recommend(model.users), picks)
    assert model.predict(100, model.items) == pytest.approx(stars)


@pytest.mark.parametrize("width", [11, 50, 704, 1009])
def test_top_k_equals_a_stable_sort(width):
    scores = torch.randn(30, width, generator=torch.Generator().manual_seed(0))
    scores[0, -1], scores[1], scores[10:] = 9, 0, scores[10:].round(decimals=1)
    values, places = scores.sort(descending=True, stable=True)
    found = top_k(scores, 10, precedence=-torch.arange(float(width)))
    assert all(map(torch.equal, found, (values[:, :10], places[:, :10])))


@pytest.mark.parametrize("kind", ["bias", "ease"])
def test_equal_scores_go_to_the_most_rated_and_then_the_lowest_id(kind, small_ratings):
    model = fit(kind, small_ratings.assign(rating=1.0))
    expected = small_ratings.groupby("item").size().sort_values(ascending=False, kind="stable")
    assert expected.head(20).duplicated().any()
    for picks in model.recommend([-1], 20, by="rating"), model.recommend_for({}, 20, by="rating"):
        assert picks["item"].tolist() == expected.index[:20].tolist()


def test_ids_of_the_wrong_type_are_an_error(trained, split):
    with pytest.raises(TypeError, match=r"user ids are numbers, such as 100, .* text"):
        trained("bias").predict(["100"], [5])
    with pytest.raises(TypeError, match="item ids are text"):
        fit("bias", split.train.astype({"item": str})).predict([100], [5])


def test_empty_and_mismatched_requests(trained):
    model = trained("mf")
    assert model.predict([], []).shape == (0,)
    assert model.recommend([]).empty
    with pytest.raises(ValueError, match="2 users with 3 items"):
        model.predict([100, 101], [5, 15, 25])
    with pytest.raises(ValueError, match="at least 1"):
        model.recommend([100], k=0)
    with pytest.raises(ValueError, match="k must be a whole number"):
        model.recommend([100], k=2.5)
    with pytest.raises(ValueError, match="k must be at least 1"):
        model.similar(5, k=-1)
    with pytest.raises(ValueError, match="'appeal' or 'rating'"):
        model.recommend([100], by="stars")
    with pytest.raises(TypeError, match="predicts no ratings"):
        trained("ease").predict([100], [5])


@pytest.mark.parametrize("kind", ["mf", "als", "bayes"])
def test_vectors_and_biases_add_up_to_the_prediction(kind, split):
    model = fit(kind, split.train, **({"links": 0} if kind == "bayes" else {}))
    total = model.vectors("item") @ model.vectors("user").loc[100]
    total += model.biases("item")["bias"] + model.biases("user").loc[100, "bias"]
    assert model.to_stars(total) == pytest.approx(model.predict(100, total.index), abs=1e-4)


def test_biases_are_labelled(trained, split):
    biases = trained("bias").biases()
    assert biases["ratings"].to_dict() == split.train["item"].value_counts().to_dict()
    assert biases.loc[15, "title"] == "Film 15"
    with pytest.raises(TypeError, match="no item vectors"):
        trained("bias").vectors()


def test_a_copy_of_an_item_is_the_most_similar(split):
    copy = split.train.query("item == 5").assign(item=9999)
    model = fit("mf", pd.concat([split.train, copy]), penalty=2)
    nearest = model.similar(5, k=3)
    assert nearest["item"].iloc[0] == 9999 and 5 not in nearest["item"].tolist()
    with pytest.raises(KeyError, match="never seen"):
        model.similar(6)
