"""A grid gives the frame that the clean CSV gives, whatever else its owner keeps in it."""

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from collab_course.data.tables.questions import TableError
from tests.data.tables import CLEAN, HEADER, delimited, workbook

pytestmark = pytest.mark.filterwarnings("error")

GRID = [["", "Heat", "Amélie", "300"], ["Ann", 4.5, 3, ""], ["Zoë", 0, "", 5], ["Bo", "", 2.5, ""]]
GRIDS = {
    "blank corner": delimited(GRID),
    "named corner": "name" + delimited(GRID, ";", decimal=","),
    "title": "Film club\n\n" + delimited(GRID),
    "NA for blanks": delimited([GRID[0], *([c if c != "" else "NA" for c in r] for r in GRID[1:])]),
    "xlsx": workbook(Grid=[["Film club"], [], *([None, *row] for row in GRID)]),
}


@pytest.mark.parametrize("form", GRIDS)
def test_grid(read, form):
    assert_frame_equal(read(GRIDS[form]), CLEAN[HEADER[:3]])


def test_grid_of_numbered_users_and_items(read, small_ratings):
    grid = small_ratings.pivot(index="user", columns="item", values="rating")
    parquet = grid.rename(columns=str).reset_index().to_parquet()
    for content in (grid.to_csv(), grid.to_csv(index_label=""), parquet):
        assert_frame_equal(read(content), small_ratings)


def test_grid_with_an_item_named_like_a_column(read):
    ratings = read("user,Time,Up,Heat\nAnn,4,,1\nBo,,2,3\nCy,5,1,\n")
    assert ratings["item"].tolist() == ["Time", "Heat", "Up", "Heat", "Time", "Up"]


CLUB = pd.DataFrame(
    [[5, None, 4, 2], [3, 2, None, None], [None, 4, 1, 5], [2, 2, 5, 1], [4, None, None, 3]],
    pd.Index(["Ann", "Bo", "Cy", "Di", "Ed"], name="Name"),
    ["Emma", "Mean Girls", "Total Recall", "Kim"],
)
MEANS, COUNTS = CLUB.mean(axis=1).round(1), CLUB.count(axis=1)


def with_margins(label, how):
    grid = CLUB.assign(**{label: CLUB.agg(how, axis=1)})
    grid.loc[label] = grid.agg(how)
    return grid.round(2)


@pytest.fixture
def club(read):
    ratings = read(CLUB.to_csv())
    assert len(ratings) == COUNTS.sum()
    return ratings


@pytest.mark.parametrize(
    ("label", "grid"),
    [
        ("Club average", with_margins("Club average", "mean")),
        ("All", with_margins("All", "mean")),
        ("Grand Total", with_margins("Grand Total", "sum")),
        ("Avg.", pd.concat([MEANS.rename("Avg."), CLUB], axis=1)),
        ("Books read", CLUB.assign(**{"Books read": COUNTS})),
        ("Notes", CLUB.assign(Notes=["2 to go", "", "", "", ""])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_summary_or_note_is_left_out_and_named(read, club, label, grid):
    with pytest.warns(UserWarning, match=f"Left out '{label}', a summary or note"):
        assert_frame_equal(read(grid.to_csv()), club)


@pytest.mark.parametrize(
    ("label", "look", "grid"),
    [
        ("Age", "far larger numbers", CLUB.assign(Age=[31, 18, 45, 27, 60])),
        ("Moyenne", "the mean", with_margins("Moyenne", "mean")),
        ("Gelesen", "the count", CLUB.assign(Gelesen=COUNTS)),
        ("Town", "no numbers", CLUB.assign(Town=["York", "York", "", "", ""])),
    ],
    ids=["age", "mean", "count", "words"],
)
def test_odd_numbers_are_asked_about(read, club, label, look, grid):
    with pytest.raises(TableError, match=rf"(?s)'{label}' .*{look}.*ignore=\['{label}'\]"):
        read(grid.to_csv())
    assert_frame_equal(read(grid.to_csv(), ignore=[label]), club)
    assert look == "no numbers" or label in read(grid.to_csv(), keep=[label])["item"].tolist()


def test_ignoring_one_column_still_leaves_out_a_summary(read, club):
    with pytest.warns(UserWarning, match="Left out 'Average'"):
        assert_frame_equal(read(CLUB.assign(Age=30, Average=MEANS).to_csv(), ignore="Age"), club)


def test_a_summary_word_can_be_a_real_name(read):
    grid = CLUB.rename(columns={"Kim": "Overall"})
    assert "Overall" in read(grid.to_csv(), keep=["Overall"])["item"].tolist()
    grid = pd.concat([CLUB, pd.DataFrame({"Emma": 4}, ["mean"])])
    assert "mean" in read(grid.to_csv())["user"].tolist()


def test_columns_before_the_names(read, club):
    assert_frame_equal(read(CLUB.reset_index().to_csv()), club)
    form = CLUB.rename_axis("Your name").reset_index()
    form.insert(0, "Timestamp", [f"3/14/2024 10:0{n}:00" for n in range(5)])
    assert_frame_equal(read(form.to_csv(index=False)), club)
    form = form.rename(columns={"Your name": "Wer"}).to_csv(index=False)
    assert_frame_equal(read(form, layout="users down", user="Wer"), club)


def test_numbered_users_after_row_numbers(read):
    grid = CLUB.set_axis(pd.Index([3, 5, 6, 8, 9], name="user"))
    assert_frame_equal(read(grid.reset_index().to_csv()), read(grid.to_csv()))


@pytest.mark.parametrize("place", [1, 4])
def test_ratings_before_the_names_count(read, club, place):
    grid = CLUB.copy()
    grid.insert(place, "Name", CLUB.index)
    assert_frame_equal(read(grid.to_csv(index=False)), club)


def test_a_grid_with_no_labels_is_numbered(read):
    text = "3,4,99,4,1\n2,99,2,99,5\n4,1,1,3,2\n2,5,99,99,3\n"
    options = {"layout": "users down", "unrated": 99}
    with pytest.raises(TableError, match="header=False"):
        read(text, **options)
    with pytest.raises(TableError, match="'0' looks like the count"):
        read(text, header=False, **options)
    ratings = read(text, header=False, ignore=[0], **options)
    assert ratings.head(4).to_numpy().tolist() == [[1, 1, 4], [1, 3, 4], [1, 4, 1], [2, 2, 2]]
    assert len(ratings) == 11


def test_ignore_must_name_part_of_a_grid(read):
    with pytest.raises(TableError, match="labelled 'Aeg'"):
        read(CLUB.to_csv(), ignore=["Aeg"])
    with pytest.raises(TableError, match="for a grid"):
        read(CLEAN.to_csv(), ignore=["Ann"])
