"""The kinds that know order."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
import torch

from collab_course.models.fitting import fit
from collab_course.models.recommender import load_model
from collab_course.scoring.splits import split_last
from collab_course.taught.fast_transformer import (
    LogSumExp,
    Negatives,
    Stream,
    WithClues,
    stream_of,
    windows,
    with_ties_shuffled,
)
from collab_course.taught.ranking import Popularity, ndcg_at_k
from tests.models import ORDERED

each_kind = pytest.mark.parametrize("kind", ORDERED)


def walks(n_items, steps, users=150):
    """Each user walks round a ring of items, one at a time, from a random start."""
    starts = np.random.default_rng(0).integers(n_items, size=users)
    user, step = np.indices((users, steps)).reshape(2, -1)
    item = (starts[user] + step) % n_items
    return pd.DataFrame({"user": user, "item": item, "rating": 4.0, "timestamp": 60 * step})


@cache
def ring(kind):
    return fit(kind, walks(30, 8).sample(frac=1, random_state=0))


@each_kind
def test_order_comes_from_the_times(kind):
    last = walks(30, 8).groupby("user")["item"].last()
    assert (ring(kind).recommend(last.index, k=1)["item"] == (last + 1) % 30).all()


@each_kind
def test_among_equal_times_order_comes_from_the_frame(kind):
    model = fit(kind, walks(30, 8)[::-1].assign(timestamp=0))
    assert model.recommend_for({12: 4, 11: 4}, k=1)["item"].item() == 10


@each_kind
def test_a_newcomers_list_follows_their_latest_item_and_says_so(kind):
    for first, last in (3, 20), (20, 3):
        pick = ring(kind).recommend_for({first: 4, last: 4}, k=1).iloc[0]
        assert (pick["item"], pick["because_of"][0]) == (last + 1, last)
    assert ring(kind).recommend_for({5: 4}, k=1)["because_of"].item() == (5,)


@each_kind
def test_in_a_shop_an_item_can_come_again(kind, tmp_path):
    log = walks(5, 12)
    fit(kind, log).save(tmp_path / "model")
    model = load_model(tmp_path / "model")
    assert model.recommend(0, k=1)["item"].item() == (log["item"][11] + 1) % 5
    assert model.recommend_for(pd.Series(4, [3, 4, 0, 1, 2, 3]), k=1)["item"].item() == 4
    assert fit(kind, log, repeats=False).recommend(0).empty


@each_kind
def test_a_table_with_no_times_is_refused(kind, small_ratings):
    for ratings in small_ratings, small_ratings.assign(timestamp=np.nan):
        with pytest.raises(ValueError, match="needs a `timestamp`"):
            fit(kind, ratings)


@each_kind
def test_some_blank_times_and_lone_ratings_do_no_harm(kind):
    log = walks(30, 8)
    log.loc[::8, "timestamp"] = np.nan
    lone = pd.DataFrame({"user": [900], "item": 7, "rating": 4.0, "timestamp": 0})
    assert fit(kind, pd.concat([log, lone])).recommend(900, k=1)["item"].item() == 8


@each_kind
def test_the_next_film_is_found_twice_as_well_as_by_popularity(kind, embedded):
    split = split_last(embedded.ratings)
    models = (
        fit(kind, split.train, **{"epochs": 3} if kind == "sequence" else {}),
        Popularity(split.train),
    )
    ours, theirs = (
        ndcg_at_k(m.recommend(split.valid["user"]), split.valid, like=0) for m in models
    )
    assert 2 < ours.mean() / theirs.mean() < 8


def test_no_position_can_see_a_later_one():
    torch.manual_seed(0)
    model = WithClues(50, width=8, heads=2, depth=2)
    torch.nn.init.normal_(model.gaps)
    films, clues = torch.randint(1, 49, (2, 3, 12))
    before = model(films, clues)
    for place in range(12):
        is_later = torch.arange(12) >= place
        after = model(films + is_later, clues + is_later)
        assert (after != before).any(dim=2).equal(is_later.expand(3, -1))


def test_a_window_stays_in_one_history_and_has_a_target_at_each_place():
    torch.manual_seed(0)
    users = torch.repeat_interleave(torch.tensor([0, 1, 2, 7, 300, 11]))
    batches = [each for _ in range(50) for each in windows(Stream(*[users] * 4), 10, 32)]
    for places, _ in batches:
        assert (users[places + 1] == users[places[:, :1]]).all()
    covered = torch.cat([places[real] for places, real in batches]).unique()
    assert len(covered) == 1 + 6 + 299 + 10


def test_only_earlier_films_and_the_target_are_barred_as_negatives():
    stream = Stream(torch.tensor([1, 1, 1, 2, 2]), torch.tensor([3, 1, 2, 4, 3]), None, None)
    places, drawn = torch.tensor([[0, 1]]), torch.tensor([1, 2, 3, 4])
    once, again = (
        Negatives(stream, 5, 4, repeats).barred(stream, places, drawn) for repeats in (False, True)
    )
    assert once[0].int().tolist() == [[1, 0, 1, 0], [1, 1, 1, 0]]
    assert again[0].int().tolist() == [[1, 0, 0, 0], [0, 1, 0, 0]]


def test_shuffling_ties_moves_stars_with_their_films_and_only_within_a_moment():
    torch.manual_seed(0)
    users, z = torch.tensor([1, 1, 1, 1, 2, 2]), torch.linspace(-1.5, 1, 6)
    stream = stream_of(users, torch.arange(6), z, np.array([0, 9, 9, 9, 9, 9.0]))
    dealt = [with_ties_shuffled(stream) for _ in range(100)]
    assert len({tuple(each.films.tolist()) for each in dealt}) == 6 * 2
    for each in dealt:
        assert stream.moments[each.films].equal(stream.moments)
        assert (each.clues % 10).equal(stream.clues[each.films] % 10)
        assert (each.clues // 10).equal(stream.clues // 10)


def test_the_quick_logsumexp_is_pytorchs():
    scores, weights = (30 * torch.randn(4, 9)).requires_grad_(), torch.randn(4)
    results = LogSumExp.apply(scores), scores.logsumexp(dim=1)
    torch.testing.assert_close(*results)
    torch.testing.assert_close(*(torch.autograd.grad(each @ weights, scores) for each in results))


def test_a_blend_scores_by_the_mean_of_its_networks_for_users_and_newcomers(tmp_path):
    fit("sequence", walks(30, 8), blend=2, epochs=4).save(tmp_path / "model")
    model = load_model(tmp_path / "model")
    scorer, users = model.scorer, torch.arange(3, device=model.device)
    halves = scorer.user_vectors[users].chunk(2, dim=1)
    first, second = (n.scores(half) for n, half in zip(scorer.networks, halves, strict=True))
    assert not torch.allclose(first, second, atol=0.1)
    torch.testing.assert_close(scorer.catalogue(users), (first + second) / 2)
    torch.testing.assert_close(scorer.predict(users, users), (first + second).diagonal() / 2)
    assert model.recommend_for({3: 4, 4: 4}, k=1)["item"].item() == 5
