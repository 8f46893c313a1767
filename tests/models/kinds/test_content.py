import numpy as np
import pandas as pd
import pytest

from lesson_utils import (
    NewItemBoard,
    Split,
    fit,
    load_descriptions,
    load_model,
    split_new_items,
    with_descriptions,
)

IDS = pd.Index(range(42), name="item")
ODD = IDS % 2 > 0
BLURBS = [f"{'Gentle love story' if item % 2 else 'Loud space battle'}, no. {item}" for item in IDS]
COLUMNS = {
    "text": BLURBS,
    "Chinese": [("爱情故事" if item % 2 else "太空战争") + chr(0x5E00 + item) for item in IDS],
    "Hindi": [f"{'किताब' if item % 2 else 'सिपाही'} {item}" for item in IDS],
    "text with bars": [f"{blurb} | {item}" for item, blurb in enumerate(BLURBS)],
    "category": np.where(ODD, "soft", "hard"),
    "labels": [["new", "soft" if odd else "hard"] for odd in ODD],
    "number": 100 * ODD + IDS,
    "date": pd.to_datetime(100 * ODD + IDS, unit="D"),
}
VECTORS = pd.DataFrame({"x": ODD * 1.0, "y": ~ODD * 1.0}, IDS)


def encoder(texts):
    return [["love" in text, "space" in text] for text in texts]


def best_new(model):
    """For an even user and an odd one, who should get 40 and 41."""
    return model.recommend([0, 1], k=1, among=[40, 41])["item"].tolist()


@pytest.mark.parametrize("name", COLUMNS)
def test_any_column_places_an_unrated_item_whenever_it_is_added(name, camps, tmp_path):
    table = pd.DataFrame({name: COLUMNS[name]}, IDS)
    assert best_new(fit("content", camps, movies=table)) == [40, 41]

    fit("content", camps, movies=table[:40]).save(tmp_path / "model")
    model = load_model(tmp_path / "model")
    model.with_items(table[40:41]).with_items(table[41:].reset_index()).save(tmp_path / "grown")
    grown = load_model(tmp_path / "grown")
    assert best_new(grown) == [40, 41] and len(model.items) == 40
    assert grown.recommend_for({1: 5, 2: 1}, k=1, among=[40, 41])["item"].tolist() == [41]
    assert grown.vectors().loc[:39].equals(model.vectors())


def test_vectors_or_an_encoder_can_say_what_the_table_does_not(camps):
    table = pd.DataFrame({"blurb": [f"{'love' if i % 2 else 'space'}{i}" for i in IDS]}, IDS)
    for given in {"vectors": VECTORS[::-1]}, {"encoder": encoder}:
        model = fit("content", camps, movies=table[:40], **given)
        assert best_new(model.with_items(table[40:], **given)) == [40, 41]
        with pytest.raises(ValueError, match="vectors of 2 numbers"):
            model.with_items(table[40:])


def test_new_items_may_have_lower_ids_and_blanks(camps):
    table = pd.DataFrame({"title": BLURBS, "size": IDS}, IDS)
    model = fit("content", camps, movies=table[:40])
    new = pd.DataFrame({"movieId": [-1, -2], "title": [BLURBS[1], None], "size": None}, [70, 71])
    picks = model.with_items(new).recommend(1, among=[-1, -2, 3])
    assert picks["item"].tolist() == [-1, -2] and picks["title"][0] == BLURBS[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"movies": None}, "Pass it as movies="),
        ({"encoder": "a-name"}, "load_encoder"),
        ({"encoder": encoder, "vectors": VECTORS}, "not both"),
        ({"vectors": VECTORS[1:]}, "1 items, such as 0, have no vector"),
        ({"vectors": VECTORS.to_numpy()}, "as a frame"),
    ],
)
def test_a_mistake_is_named(options, message, camps):
    with pytest.raises((TypeError, ValueError), match=message):
        fit("content", camps, **{"movies": pd.DataFrame({"blurb": BLURBS}, IDS)} | options)


def test_new_items_need_new_ids_and_the_same_columns(camps):
    table = pd.DataFrame({"blurb": BLURBS}, IDS)
    model = fit("content", camps, movies=table[:40])
    for new, message in [
        (table[39:], "39 is there already"),
        (table[40:].rename_axis(None), "mere positions"),
        (table[40:].rename(columns={"blurb": "plot"}), "column 'blurb'"),
        (table[40:].rename(str), "ids are numbers"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            model.with_items(new)
    with pytest.raises(TypeError, match="kind content"):
        fit("als", camps).with_items(table[40:])


def test_words_lift_the_score_on_real_new_films(real_data):
    data = real_data("ml-1m")
    films = with_descriptions(data.movies.loc[data.tallies.index], load_descriptions())
    ratings, facts, words = data.ratings[data.ratings["item"].isin(films.index)], 0, 0
    for seed in range(3):
        train, valid, test = split_new_items(ratings, seed)
        board = NewItemBoard(Split(pd.concat([train, valid]), test, test))
        for name, table in {"facts": films[["genres", "year"]], "words": films}.items():
            board.add(name, fit("content", board.train, movies=table).recommend, 0)
        facts, words = facts + board.ndcg("facts"), words + board.ndcg("words")
    assert 1.45 < words / facts < 2
