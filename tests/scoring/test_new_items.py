import pandas as pd
import pytest

from lesson_utils import NewItemBoard, split_new_items, table_recommender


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
