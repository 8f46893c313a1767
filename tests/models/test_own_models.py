"""`fit(MyModel, ratings)`, and kinds that are written outside the package."""

import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from torch import nn

from lesson_utils import (
    ModelFileError,
    Scorer,
    default_settings,
    fit,
    load_model,
    rmse,
    split_ratings,
    tune,
)
from lesson_utils import small_embedding as table
from tests.authoring.export import ROOT


def examples(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def test_the_manuals_svd_plus_plus_goes_on_both_boards_and_loads_in_a_new_process(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    definition, use = examples("your-model.md")
    assert len(definition.splitlines()) < 30
    names = {}
    exec(definition + use, names)
    assert names["stars"].compare("SVD++", "Biases only").winner == "SVD++"
    assert names["lists"].compare("SVD++", "Popularity").winner == "SVD++"
    model = names["model"]
    assert model.curve.iloc[-1, 0] == pytest.approx(names["stars"].rmse("SVD++"), abs=1e-4)

    script = (
        f"{definition}\nfrom lesson_utils import load_model\n"
        "print(load_model('mine.safetensors', SVDPlusPlus).recommend(15)['item'].tolist())"
    )
    said = subprocess.check_output([sys.executable, "-c", script])
    assert json.loads(said) == model.recommend(15)["item"].tolist()


class Machine(nn.Module):
    """A factorization machine: an item's vector is its own, plus one for each feature."""

    def __init__(self, n_users, n_items, item_features, factors=4):
        super().__init__()
        self.p, self.q = table(n_users, factors), table(n_items, factors)
        self.features = nn.Buffer(item_features)
        self.mix = nn.Linear(item_features.shape[1], factors, bias=False)

    def forward(self, users, items):
        q = self.q(items) + self.mix(self.features[items])
        return (self.p(users) * q).sum(dim=1, keepdim=True)


@pytest.fixture(scope="module")
def machine(camps):
    return fit(Machine, camps, movies=pd.DataFrame({"colour": ["red", "blue"] * 21}), factors=3)


def test_features_reach_an_own_model_and_every_parameter_is_trained(machine):
    assert machine.predict([0, 1], [40, 41]).min() > 4 > 2 > machine.predict(0, 41)[0]
    assert machine.scorer.network.p.embedding_dim == 3
    assert machine.recommend([0, 1], k=1)["item"].tolist() == [40, 41]
    assert list(default_settings(Machine)) == ["factors", "epochs", "lr", "penalty", "batch_size"]


def test_a_newcomer_is_served_by_their_ratings(machine):
    picks = machine.recommend_for({0: 5, 2: 5, 4: 5, 1: 1, 3: 1})
    assert (picks["item"] % 2 == 0).all() and (picks["score"] > 4).all()


def test_loading_asks_for_the_right_class(machine, small_ratings, tmp_path):
    machine.save(tmp_path / "own")
    fit("bias", small_ratings).save(tmp_path / "bias")
    loaded = load_model(tmp_path / "own", Machine, device="cpu")
    assert loaded.predict(0, range(42)) == pytest.approx(machine.predict(0, range(42)), abs=1e-4)
    for file, kind, advice in [
        ("own", None, r"load_model\(path, Machine\)"),
        ("own", Broadcasts, "does not fit that class"),
        ("bias", Machine, r"kind bias. Use load_model\(path\)"),
    ]:
        with pytest.raises(ModelFileError, match=advice):
            load_model(tmp_path / file, kind)


class Broadcasts(nn.Module):
    def __init__(self, n_users, n_items):
        super().__init__()
        self.bias = nn.Embedding(n_items, 1)

    def forward(self, users, items):
        return self.bias(items) + 0 * users


class NeedsMore(nn.Module):
    def __init__(self, n_users, n_items, width):
        super().__init__()


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        (Broadcasts, "squeeze"),
        (NeedsMore, "cannot supply 'width'"),
        (Broadcasts(2, 2), "class itself"),
    ],
)
def test_a_class_that_cannot_be_used_says_why(kind, message, small_ratings):
    with pytest.raises((TypeError, ValueError), match=message):
        fit(kind, small_ratings)


def test_tables_left_at_pytorchs_large_start_still_reach_the_biases(embedded):
    class Plain(nn.Module):
        def __init__(self, n_users, n_items):
            super().__init__()
            self.p, self.q = nn.Embedding(n_users, 33), nn.Embedding(n_items, 33)

        def forward(self, users, items):
            p, q = self.p(users), self.q(items)
            return (p[:, 1:] * q[:, 1:]).sum(dim=1) + p[:, 0] + q[:, 0]

    split = split_ratings(embedded.ratings)
    ours, biases = (tune(kind, split.train, {}, valid=split.valid) for kind in (Plain, "bias"))
    assert ours.trials["RMSE"][0] < biases.trials["RMSE"][0]


def test_the_manuals_new_kind_is_one_file(small_ratings, tmp_path, monkeypatch):
    from collab_course.models import kinds

    (tmp_path / "lately.py").write_text(examples("changing-lessons.md")[0])
    monkeypatch.setattr(kinds, "__path__", [*kinds.__path__, str(tmp_path)])
    lately = small_ratings.assign(timestamp=small_ratings["item"] == 55).astype({"timestamp": int})
    fit("lately", pd.concat([lately, lately.head(3)]), half_life=1e-6).save(tmp_path / "model")
    model = load_model(tmp_path / "model")
    assert (
        model.recommend([-1], k=1)["item"][0] == model.recommend_for({5: 4}, k=1)["item"][0] == 55
    )
    assert model.recommend_for({5: 4})["give_or_take"].isna().all()


@pytest.mark.filterwarnings("ignore:With only", "ignore:2 ratings repeat")
@pytest.mark.parametrize(("keeps", "expected"), [(True, "cabca"), (False, "bca")])
def test_a_kind_gets_order_times_and_the_repeats_that_it_asks_for(keeps, expected):
    tasks = []

    class Spy(Scorer):
        predicts_ratings, keeps_repeats = False, keeps

        @classmethod
        def learn(cls, task):
            tasks.append(task)
            return cls()

    days = ["2024-01-09", "2024-01-02", "2024-01-02", "2024-01-01", "2024-01-02"]
    fit(Spy, pd.DataFrame({"user": 1, "item": list("aabcc"), "rating": 1, "timestamp": days}))
    (task,) = tasks
    assert "".join(" abc"[row] for row in task.rows.items[task.in_order]) == expected
    assert np.ptp(task.times) == (8 if keeps else 7) * 86_400 and task.seen.nnz == 3


def test_the_fast_recipe_trains_an_added_table_and_leaves_no_hook(small_ratings):
    from lesson_utils import MF_DEFAULTS, Factorization, Table, Vocab, train_factorization

    class WithExtra(Factorization):
        def __init__(self, *sizes):
            super().__init__(*sizes, 2, (0, 6), 3)
            self.extra = Table(sizes[1], spread=0.0)

        def forward(self, users, items):
            return super().forward(users, items) + self.extra(items)

    vocab = Vocab(small_ratings, torch.device("cpu"))
    model, rows = WithExtra(*vocab.sizes), vocab.encode(small_ratings)
    train_factorization(model, rows, **{k: v for k, v in MF_DEFAULTS.items() if k != "factors"})
    assert model.extra.weight.std() > 0.05
    assert not model.user_factors.weight._backward_hooks
    assert rmse(model(*rows[:2]).detach(), rows.stars) < 0.8
