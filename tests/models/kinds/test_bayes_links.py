"""`bayes` on made-up sequels, which share a quirk that two factors have no room for."""

import numpy as np
import pandas as pd
import pytest

from lesson_utils import benchmark_split, fit, load_model, rmse

SERIES = 40  # items 2k and 2k + 1 are a film and its sequel
QUICK = {"factors": 2, "sweeps": 20}


def sequels(quirk):
    random = np.random.default_rng(0)
    users, series = np.nonzero(random.random((600, SERIES)) < 0.3)
    liking = 3 + quirk * random.normal(size=len(users))
    items = np.column_stack([2 * series, 2 * series + 1]).ravel()
    stars = liking.repeat(2) + 0.5 * random.normal(size=len(items))
    return benchmark_split(pd.DataFrame({"user": users.repeat(2), "item": items, "rating": stars}))


def error(model, rows):
    return rmse(model.predict(rows["user"], rows["item"]), rows["rating"])


@pytest.fixture(scope="module")
def model():
    return fit("bayes", sequels(0.4)[0], **QUICK)


@pytest.mark.parametrize(("quirk", "most"), [(0.4, 0.98), (0, 1.002)])
def test_links_help_where_sequels_agree_and_do_no_harm_elsewhere(quirk, most):
    train, test = sequels(quirk)
    linked, plain = (fit("bayes", train, links=count, **QUICK) for count in (10, 0))
    assert error(linked, test) < most * error(plain, test)


@pytest.mark.parametrize("by", ["rating", "appeal"])
def test_a_lists_scores_are_the_predictions(by, model):
    picks = model.recommend([3, 0, -1], k=2 * SERIES, by=by)
    assert picks["score"].to_numpy() == pytest.approx(
        model.predict(picks["user"], picks["item"]), abs=1e-4
    )


def test_a_newcomer_is_offered_the_sequel_because_of_the_film(model):
    best = model.recommend_for({10: 4.5, 20: 2, 30: 3, 40: 3}, k=1, by="rating").iloc[0]
    assert (best["item"], best["because_of"][0]) == (11, 10)
    assert len(model.recommend_for({}, k=3)) == 3


def test_the_links_are_saved(model, tmp_path):
    model.save(tmp_path / "model.safetensors")
    test = sequels(0.4)[1]
    assert error(load_model(tmp_path / "model.safetensors"), test) == error(model, test)


def test_a_pair_with_no_links_and_no_pairs_at_all(model):
    assert model.predict(0, -1) == pytest.approx(3, abs=0.5)
    assert len(model.predict([], [])) == 0
