import numpy as np
import pandas as pd
import pytest

from collab_course.scoring.splits import split_by_time, split_last


def rated_at(times):
    rows = np.arange(len(times))
    return pd.DataFrame({"user": rows % 7, "item": rows, "rating": 3.0, "timestamp": times})


@pytest.mark.parametrize("convert", [np.asarray, lambda times: pd.to_datetime(times, unit="s")])
def test_parts_follow_one_another_in_time(convert):
    train, valid, test = split_by_time(rated_at(convert(np.random.default_rng(0).permutation(100))))
    assert (len(train), len(valid), len(test)) == (80, 10, 10)
    assert train["timestamp"].max() < valid["timestamp"].min()
    assert valid["timestamp"].max() < test["timestamp"].min()


def test_ratings_made_together_stay_together():
    assert [len(part) for part in split_by_time(rated_at(np.arange(100) // 7))] == [84, 7, 9]


@pytest.mark.parametrize(
    ("ratings", "message"),
    [
        (rated_at(range(50)).drop(columns="timestamp"), "needs a timestamp"),
        (rated_at([None, *range(50)]), "needs a timestamp"),
        (rated_at([5] * 50), "too few"),
        (rated_at(range(9)), "too few"),
    ],
)
def test_unusable_times_are_refused(ratings, message):
    with pytest.raises(ValueError, match=message):
        split_by_time(ratings)


def test_times_as_text_are_parsed_or_refused(small_ratings):
    days = pd.date_range("2023-06-01", periods=len(small_ratings), freq="4h").to_series()
    as_dates = split_by_time(small_ratings.assign(timestamp=days.to_numpy()))
    written = split_by_time(small_ratings.assign(timestamp=days.astype(str).tolist()))
    assert written.test.index.equals(as_dates.test.index)
    with pytest.raises(ValueError, match=r"text, such as '06/01/2023'.*pd.to_datetime"):
        split_by_time(small_ratings.assign(timestamp=days.dt.strftime("%m/%d/%Y").tolist()))


def test_the_last_rows_are_held_out_and_ties_are_shuffled_by_the_seed(embedded):
    ratings = embedded.ratings
    split = split_last(ratings, seed=1)
    shuffled = ratings.iloc[np.random.default_rng(1).permutation(len(ratings))]
    by_user = shuffled.sort_values(["user", "timestamp"], kind="stable").groupby("user")
    assert split.test.equals(by_user.nth(-1)) and split.valid.equals(by_user.nth(-2))
    assert len(split.train) == len(ratings) - 2 * 671
    assert not split.test.equals(split_last(ratings, seed=0).test)


def test_a_short_history_only_trains():
    rows = {"user": list("aabbb"), "item": [1, 2, 1, 1, 1], "rating": 1, "timestamp": range(5)}
    assert [list(part.index) for part in split_last(pd.DataFrame(rows))] == [[0, 1, 2], [3], [4]]


def test_several_last_rows_can_be_held_out():
    rows = {"user": list("aaaabbbbbb"), "item": range(10), "rating": 1, "timestamp": range(10)}
    split = split_last(pd.DataFrame(rows), rows=2)
    assert [list(part.index) for part in split] == [[0, 1, 2, 3, 4, 5], [6, 7], [8, 9]]
    with pytest.raises(ValueError, match="the 7 ratings"):
        split_last(pd.DataFrame(rows), rows=3)
