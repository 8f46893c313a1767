import numpy as np
import pandas as pd
import pytest

from lesson_utils import NewItemBoard, Scoreboard, split_new_items, table_recommender


def test_each_item_lands_whole_in_one_part(small_ratings):
    split = split_new_items(small_ratings)
    assert [part["item"].nunique() for part in split] == [36, 12, 12]
    assert pd.concat(split).sort_index().equals(small_ratings)
    assert set(split.test["item"]) == set(split_new_items(small_ratings[::-1]).test["item"])
    assert set(split.test["item"]) != set(split_new_items(small_ratings, seed=1).test["item"])
    with pytest.raises(ValueError, match="at least 5 items"):
        split_new_items(small_ratings.query("item < 40"))


def test_each_part_is_ranked_among_its_own_items_alone(small_ratings):
    board = NewItemBoard(split_new_items(small_ratings), k=3)
    stars = small_ratings.pivot(index="user", columns="item", values="rating").fillna(0)
    board.add("Oracle", table_recommender(stars, list(stars.index), stars.columns), 0)
    for part in "valid", "test":
        assert board.ndcg("Oracle", part) == pytest.approx(1)
        assert 0.1 < board.ndcg("Random order", part) < 0.35


def noisy_guessers(seed, noises):
    """Everyone agrees on each item's quality, and each model misjudges it by its own noise."""
    random = np.random.default_rng(seed)
    users, quality = np.arange(100), random.normal(3, 1, 250)
    ratings = pd.MultiIndex.from_product([users, range(250)], names=["user", "item"]).to_frame(
        False
    )
    ratings["rating"] = quality[ratings["item"]] + random.normal(0, 0.3, len(ratings))
    split = split_new_items(ratings, seed)
    lists, stars = NewItemBoard(split), Scoreboard(split)
    for name, noise in zip("AB", noises, strict=True):
        guess = quality + random.normal(0, noise, 250)
        lists.add(name, table_recommender(np.tile(guess, (100, 1)), users, range(250)), 0)
        stars.add(name, lambda _, items, guess=guess: guess[items], 0)
    return lists.compare("A", "B").winner, stars.compare("A", "B").winner


def test_luck_in_which_items_were_hidden_is_not_called_a_win():
    winners = pd.DataFrame([noisy_guessers(seed, (1, 1)) for seed in range(10)])
    assert winners.count().max() <= 2
    assert noisy_guessers(0, (0.1, 5)) == ("A", "A")


@pytest.mark.parametrize("items", [5, 15])
def test_a_few_new_items_give_no_verdict(items, small_ratings):
    few = small_ratings[small_ratings["item"].isin(small_ratings["item"].unique()[:items])]
    board = NewItemBoard(split_new_items(few), like=0)
    assert "Too few users or items" in repr(board.compare("Random order", "Random order"))
