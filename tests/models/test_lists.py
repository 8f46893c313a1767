"""With its defaults, every kind must give a good list."""

import functools

import numpy as np
import pandas as pd
import pytest

from lesson_utils import Popularity, fit, ndcg_at_k, split_ratings
from tests.models import UNORDERED

STAR_WARS, EMPIRE, TOY_STORY, TOY_STORY_2 = 260, 1196, 1, 3114
ACTION = [STAR_WARS, EMPIRE, 2571, 589, 1200]
ROMANCE = [597, 539, 357, 587, 1721]


@pytest.fixture(scope="module")
def split(embedded):
    return split_ratings(embedded.ratings)


@pytest.fixture(scope="module")
def trained(embedded, split):
    def train(kind):
        quicker = {"sweeps": 15} if kind == "bayes" else {}
        return fit(kind, split.train, movies=embedded.movies, **quicker)

    return functools.cache(train)


def lead_over_popularity(model, split, like=4):
    users = split.valid["user"].unique()
    ours, theirs = (each.recommend(users) for each in (model, Popularity(split.train)))
    return np.divide(*(ndcg_at_k(picks, split.valid, like=like).mean() for picks in (ours, theirs)))


@pytest.mark.parametrize("kind", UNORDERED)
def test_lists_beat_popularity_by_half_and_no_obscure_film_fills_them(kind, trained, split):
    model = trained(kind)
    assert 1.5 < lead_over_popularity(model, split) < 2.5
    picks = model.recommend(model.users)["item"]
    obscure = picks[picks.map(split.train["item"].value_counts()).fillna(0) < 20]
    assert max(obscure.value_counts(), default=0) < len(model.users) / 4


@pytest.mark.parametrize("kind", UNORDERED)
def test_newcomers_with_opposite_tastes_share_at_most_four(kind, trained):
    lists = [
        set(trained(kind).recommend_for(dict.fromkeys(loved, 5) | dict.fromkeys(hated, 1))["item"])
        for loved, hated in [(ACTION, ROMANCE), (ROMANCE, ACTION)]
    ]
    assert len(lists[0] & lists[1]) <= 4


@pytest.mark.real_data
@pytest.mark.parametrize("kind", ["bias", "mf", "als", "ease", "neighbours", "bpr"])
def test_lists_keep_up_with_popularity_on_sparse_data(kind, movietweetings):
    split = split_ratings(movietweetings)
    assert lead_over_popularity(fit(kind, split.train), split, like=8) > 0.95


def test_ratings_that_are_all_one_give_a_useful_list(split):
    assert lead_over_popularity(fit("mf", split.train.assign(rating=1)), split) > 1.4


@pytest.mark.parametrize("kind", ["ease", "neighbours"])
def test_a_dislike_does_not_bring_the_sequel(kind, trained, split):
    thumbs = fit(kind, split.train.assign(rating=np.where(split.train["rating"] >= 3.5, 1, -1)))
    for model, film, sequel, good, bad in [
        (thumbs, STAR_WARS, EMPIRE, 1, -1),
        (trained(kind), TOY_STORY, TOY_STORY_2, 5, 2),
    ]:
        assert sequel in model.recommend_for({film: good})["item"].tolist()
        assert sequel not in model.recommend_for({film: bad})["item"].tolist()


def test_new_films_can_appear_in_fuseds_lists(embedded, split):
    new = embedded.movies.sample(frac=0.2, random_state=0).index
    model = fit("fused", split.train[~split.train["item"].isin(new)], movies=embedded.movies)
    picks = model.recommend(model.users)
    assert 0 < picks["item"].isin(new).mean() < 0.2
    assert not model.recommend(model.users, min_ratings=1)["item"].isin(new).any()


@pytest.mark.parametrize("kind", ["mf", "ease"])
def test_both_calls_take_the_same_filters(kind, trained, embedded):
    among = embedded.movies.index[::2]
    filters = {"k": 5, "genre": ["western", "War"], "years": (1960, 1999), "among": among}
    for picks in (
        trained(kind).recommend([15, 73], **filters),
        trained(kind).recommend_for({1: 5}, **filters),
    ):
        films = embedded.movies.loc[picks["item"]]
        assert len(films) >= 5 and films.index.isin(among).all()
        assert films["genres"].str.contains("Western|War").all()
        assert films["year"].between(1960, 1999).all()


def test_genres_may_be_lists_and_columns_may_have_other_names(small_ratings):
    items = np.unique(small_ratings["item"])
    tags = [["Odd", "Any"] if item % 20 == 5 else ["Any"] for item in items]
    movies = pd.DataFrame({"Product Name": [f"#{item}" for item in items], "Tags": tags}, items)
    picks = fit("bias", small_ratings, movies=movies).recommend(100, genre="odd")
    assert len(picks) and (picks["item"] % 20 == 5).all()
    assert picks["title"].tolist() == [f"#{item}" for item in picks["item"]]
