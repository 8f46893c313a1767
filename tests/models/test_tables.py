"""The `movies` and `users` tables, as people really bring them."""

import numpy as np
import pandas as pd
import pytest

from collab_course.models.features import MOST_LABELS, feature_of
from lesson_utils import fit

ODD_AND_EVEN = {
    "Category": ["toys", "tools"],
    "type": [["red", "small"], ["blue"]],
    "size.cm": np.array([[10.0, 90.0]] * 21).ravel() + np.arange(42) / 10,
    "description": [f"A {word} thing, number {n}" for n in range(21) for word in ("soft", "hard")],
    "added": pd.to_datetime(["2001-01-01", "2020-01-01"]).tolist(),
    "in stock": [True, False],
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("column", ODD_AND_EVEN)
@pytest.mark.parametrize("role", ["movies", "users"])
@pytest.mark.parametrize("kind", ["fused", "bayes"])
def test_each_type_of_feature_tells_of_an_id_with_next_to_no_ratings(kind, role, column, camps):
    table = pd.DataFrame({column: (list(ODD_AND_EVEN[column]) * 21)[:42]})
    own, other = ("item", "user") if role == "movies" else ("user", "item")
    # bayes has rows only for rated ids, so each gets one rating that favours neither camp.
    bland = pd.DataFrame({own: [40, 41], other: 99, "rating": 3.0})
    small = (
        {"factors": 3, "sweeps": 400, "directions": 0} if kind == "bayes" else {"batch_size": 200}
    )
    model = fit(kind, pd.concat([camps, bland]), **{role: table}, **small)
    pairs = {own: [40, 41, 40, 41], other: [0, 1, 1, 0]}
    stars = model.predict(pairs["user"], pairs["item"])
    assert stars[:2].min() > 3.15 > 2.85 > stars[2:].max()


@pytest.mark.parametrize("kind", ["fused", "bayes"])
def test_unused_columns_are_named(kind, camps):
    table = pd.DataFrame({"shop": "ours", "url": [f"u{n}" for n in range(40)], "blank": np.nan})
    quick = {"epochs": 1} if kind == "fused" else {"sweeps": 2}
    with pytest.warns(UserWarning, match="`movies` are not used: shop, url, blank") as caught:
        fit(kind, camps, movies=table.assign(colour=["red", "blue"] * 20), **quick)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (["19", "23", "40", "unknown"], "number"),
        (["18-24", "56+"] * 2, "category"),
        ([["War", "Drama"], "War | Drama", None, "War"], "labels"),
        ([f"The day {n}" for n in range(9)], "text"),
    ],
)
def test_a_columns_type(values, kind):
    assert feature_of("any", pd.Series(values)).type == kind


def test_only_the_commonest_labels_are_kept():
    tags = feature_of("tags", pd.Series([f"tag {n}|War" for n in range(2 * MOST_LABELS)])).values
    assert tags.str.get_dummies("|").shape[1] == MOST_LABELS
    assert tags.str.contains("War").all()


@pytest.mark.parametrize("name", ["movieId", "item", "ID", "product_id", "SKU"])
def test_a_column_of_ids_is_used_and_positions_are_not(name, small_ratings):
    items = np.arange(5, 700, 10)[::-1]
    table = pd.DataFrame({"price": items / 7, name: items, "Title": [f"#{n}" for n in items]})
    for movies in table, table[table["price"] < 90]:
        titles = fit("bias", small_ratings, movies=movies).biases()["title"]
        assert titles.tolist() == [f"#{item}" for item in titles.index]


@pytest.mark.parametrize("columns", [{"nr": range(5, 700, 10)}, {"colour": ["red"] * 60}])
def test_a_table_whose_ids_are_unclear_is_refused(columns, small_ratings):
    with pytest.raises(ValueError, match=r"which column.*item ids.*set_index"):
        fit("bias", small_ratings, movies=pd.DataFrame(columns))
