"""Awkward contents: each gives the right frame, or a message with the cause and the cure."""

import io
import subprocess
import sys

import pandas as pd
import pytest

from collab_course.data.tables.questions import TableError
from collab_course.data.tables.ratings_file import read_ratings
from collab_course.models.fitting import fit
from collab_course.scoring.splits import split_ratings
from tests.data.tables import HEADER, ROWS, delimited, workbook, zipped

TOP = "user,item,rating\n"
TIMED = "user,item,rating,date\n"


def test_ids_are_kept_as_typed(read):
    ratings = read(TOP + "007,1,4\n7,2,3\nNA,3,2\nnull,4,1\n")
    assert ratings["user"].tolist() == ["007", "7", "NA", "null"]
    assert ratings["item"].tolist() == [1, 2, 3, 4]


def test_long_and_pointed_ids_lose_nothing(read):
    ratings = read(TOP + f"{10**20 + 1},12.0,4\n{10**20 + 2},13.0,3\n")
    assert ratings["user"].tolist() == [str(10**20 + 1), str(10**20 + 2)]
    assert ratings["item"].tolist() == [12, 13]


@pytest.mark.filterwarnings("ignore:With only")
@pytest.mark.parametrize(("other", "asked"), [("007", 7), ("8", "7")])
def test_an_id_of_the_wrong_type_is_named(read, other, asked):
    model = fit("bias", read(TOP + f"7,a,4\n{other},a,2\n"))
    with pytest.raises(TypeError, match=r"user ids are .* but the ids given are"):
        model.predict([asked], ["a"])


@pytest.mark.parametrize(("low", "high"), [(0, 10), (-10, 10), (0.5, 4)])
def test_the_range_follows_the_data(read, small_ratings, low, high):
    rescaled = small_ratings.assign(rating=low + (small_ratings["rating"] - 1) * (high - low) / 4)
    ratings = read(rescaled.to_csv(index=False))
    assert ratings["rating"].tolist() == rescaled["rating"].tolist()
    model = fit("mf", ratings)
    assert (model.scale.low, model.scale.high) == (low, high)
    predicted = model.predict(ratings["user"], ratings["item"])
    assert low <= predicted.min() < low + (high - low) / 3
    assert high - (high - low) / 3 < predicted.max() <= high


@pytest.mark.parametrize(
    "text",
    [
        TIMED + "a,x,5,2024-03-01\na,x,1,2023-12-31\nb,x,2,\n",
        TIMED + "a,x,5,1700000000900\na,x,1,1700000000100\nb,x,2,1700000000000\n",
        TOP + "a,x,1\na,x,5\nb,x,2\n",
    ],
)
def test_the_latest_of_a_pair_counts(read, text):
    with pytest.warns(UserWarning, match="1 row for a pair that is rated again"):
        assert read(text)["rating"].tolist() == [5, 2]


def test_no_pair_lands_on_both_sides_of_a_split(read, small_ratings):
    with pytest.warns(UserWarning, match=f"{len(small_ratings):,} rows for a pair"):
        ratings = read(pd.concat([small_ratings] * 2).to_csv(index=False))
    dealt = pd.concat(split_ratings(ratings))
    assert len(dealt) == len(small_ratings)
    assert not dealt.duplicated(["user", "item"]).any()


@pytest.mark.parametrize(
    ("rows", "note"),
    [
        ("b,x,\nc,x,N/A\nd,x\n", "3 rows with no rating; the first is line 3"),
        ("Total,,4\n", "1 row with no item; the first is line 3"),
    ],
)
def test_incomplete_rows_are_left_out_and_counted(read, rows, note):
    with pytest.warns(UserWarning, match=note):
        assert read(TOP + "a,x,4\n" + rows).to_numpy().tolist() == [["a", "x", 4]]


def test_near_twins_are_kept_and_pointed_out(read):
    with pytest.warns(UserWarning, match="'a' and 'A' are spelt differently"):
        assert len(read(TOP + "a,x,4\nb,x,5\nA,x,2\n")) == 3


@pytest.mark.parametrize(("typed", "date"), [("2019", "2019-01-01"), ("201905", "2019-05-01")])
def test_a_year_is_no_count_of_seconds(read, typed, date):
    assert read(TIMED + f"a,x,4,{typed}\n")["timestamp"].item() == pd.Timestamp(date).timestamp()


def test_a_comment_is_no_user(read):
    assert read("% 4 2 3\n1 1 5 100\n").to_numpy().tolist() == [[1, 1, 5, 100]]


def test_a_path_as_jupyters_browser_shows_it(tmp_path, monkeypatch):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks" / "00_start_here.ipynb").touch()
    (tmp_path / "notebooks" / "up.csv").write_text(TOP + "a,x,4\n")
    monkeypatch.chdir(tmp_path / "notebooks")
    assert len(read_ratings("notebooks/up.csv")) == 1


def test_thirty_ratings_train_with_a_caution(read, small_ratings):
    ratings = read(small_ratings.sample(30, random_state=0).to_csv(index=False))
    with pytest.warns(UserWarning, match="scores mean little"):
        assert len(fit("mf", ratings).recommend(ratings["user"][0], k=3)) == 3


REFUSED = {
    "line 3: 'four'": TOP + "a,x,4\nb,x,four\n",
    "line 2: 'inf'": TOP + "a,x,inf\n",
    "line 2: '1e999' is not a number": TOP + "a,x,1e999\n",
    "line 8: 'four'": "Title\n\n" + TOP + '"two\nlines",x,4\n\n\nb,x,four\n',
    "sheet 'S', row 4: 'four'": workbook(S=[[], HEADER, ROWS[0], ["a", "x", "four"]]),
    "row 2: '#DIV/0!'": workbook(S=[HEADER, ["a", "x", "#DIV/0!"]]),
    "line 3: 'x'": ",a,b,c\nAnn,1,,2\nBo,,x,3\nCy,4,5,\n",
    "line 3: this row has more than the 3": TOP + "a,x,4\nb,x,4,5\n",
    "line 3: this row has more than the 4": "user,item,rating,note\na,x,4,good\nb,x,4,5,\nc,x,1,\n",
    "line 2: this row has more than the 3": "a,x,4\nb,x,4,5\nc,x,2\n",
    "line 3: a field is missing": TIMED + "a,x,4,1700000000\nb,3,1700000000\n",
    "line 2: a field is missing": "user item rating price\na x  7\nb x 3 8\n",
    "Line 2 has a quotation mark": TOP + 'a,"x,4\nb,y,3\nc,"z",2\n',
    "line 2: the item '9.78031E+12' is a long id": TOP + "a,9.78031E+12,4\n",
    "line 3: '2024-13-01' is not a date": TIMED + "a,x,4,2024-01-01\nb,x,4,2024-13-01\n",
    "line 3: '01/31/2024' is not a date": TIMED + "a,x,4,31/01/2024\nb,x,4,01/31/2024\n",
    "whole rows lie inside it": ('user,item,rating,note\na,x,5,"Great\nb,y,4,ok\nc,z,3,fits 12"\n'),
    "row 2: the user '7.65611979602657E+16' is a long id": workbook(
        S=[HEADER[:3], [7.65611979602657e16, "x", 4]]
    ),
    "line 2: the user 4000123412341210 is a long id": (
        TOP + "".join(f"40001234123412{n}0,x,4\n" for n in (1, 2, 3))
    ),
    "It is a JSON list": '[{"user": 1, "item": 2, "rating": 3}]',
    "line 103: 'four'": TOP + "a,x,4\n" * 50 + "\n" + "a,x,4\n" * 50 + "b,x,four\n",
    "line 104: 'four'": TOP + "a,x,4\n" * 100 + '"two\nlines",x,4\nb,x,four\n',
    "it holds no ratings": TOP,
    "It is empty": "",
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_fault_is_named(read, message):
    with pytest.raises(TableError) as caught:
        read(REFUSED[message])
    assert message in str(caught.value)


TWO = [["a", "x", 4.0], ["b", "y", 2.0]]
SETTLED = [
    ("user,item,rating,score\na,x,1,4\nb,y,1,2\n", "'rating' or 'score'", {"rating": "score"}, TWO),
    ("user,item,rating,rating\na,x,4,1\nb,y,2,1\n", "could be", {"rating": 2}, TWO),
    (
        "Kunde;Ware;Note\na;x;4\nb;y;2\n",
        "Kunde | Ware | Note",
        {"user": "Kunde", "item": "Ware", "rating": "Note"},
        TWO,
    ),
    (
        "a,x,4,1\nb,y,2,1\n",
        "no header",
        {"user": 0, "item": 1, "rating": 2, "timestamp": False},
        TWO,
    ),
    (
        "user,item\na,x\nb,y\n",
        "name for the rating",
        {"rating": False},
        [["a", "x", 1], ["b", "y", 1]],
    ),
    ("0,1,2\na,x,4\n", "columns' numbers", {"header": False}, [["0", "1", 2], ["a", "x", 4]]),
    (TOP + 'a,x,"1,250"\n', "'1,250'", {"decimal": ","}, [["a", "x", 1.25]]),
    ("user;item;rating\na;x;1.250\n", "'1.250'", {"decimal": ","}, [["a", "x", 1250]]),
    (
        TIMED + "a,x,4,02/01/1971\n",
        "the day or the month",
        {"dayfirst": True},
        [["a", "x", 4, 31622400]],
    ),
    (TIMED + "a,x,4,today\nb,y,2,now\n", "'today'", {"timestamp": False}, TWO),
    ("film,a,b\nx,4,\ny,,2\n", "film | a | b", {"layout": "items down"}, TWO),
    ("Wer,x,y\na,4,\nb,,2\n", "Wer | x | y", {"layout": "users down"}, TWO),
    ("customer,product,quantity,value\na,x,4,9\nb,y,2,7\n", "rating", {"rating": "quantity"}, TWO),
    ("user,store_id,dish,rating\na,1,x,4\nb,1,y,2\n", "the item", {"item": "dish"}, TWO),
    ("user,item,rating,time\na,x,4,95\nb,y,2,120\n", "how long", {"timestamp": False}, TWO),
    ("user,artist_id,song,rating\na,1,x,4\nb,1,y,2\n", "the item", {"item": "song"}, TWO),
    ("user,item,imdb_rating\na,x,4\nb,y,2\n", "the rating", {"rating": "imdb_rating"}, TWO),
    (TOP + "a,x,4\nb,y,2\nc,z,-1\n", "line 4: the rating -1", {"unrated": -1}, TWO),
    (TOP + "a,x,4\nb,y,2\nc,z,45\n", "line 4: the rating 45", {"unrated": 45}, TWO),
    (TOP + "a,x,4\nb,y,2\nc,z,0\nd,z,0\ne,z,0\n", "the rating 0", {"unrated": 0}, TWO),
    (TOP + "a,x,4\nb,y,2\nc,9.78E+12,3\n", "leave out 1 row", {"drop_rounded": True}, TWO),
    ("user,item,rating,note\na,x,4,5\nb,y,2,ok\n", "half a star", {"decimal": "."}, TWO),
    (workbook(A=[HEADER[:3], *TWO], B=[HEADER, *ROWS]), "which sheet", {"sheet": "A"}, TWO),
    (zipped({"a.csv": delimited(TWO), "b.csv": ""}), "a.csv, b.csv", {"member": "a.csv"}, TWO),
    (delimited(TWO).encode("utf-16-le"), "not text", {"encoding": "utf-16-le"}, TWO),
]


@pytest.mark.parametrize(("content", "cause", "cure", "rows"), SETTLED, ids=[c[1] for c in SETTLED])
@pytest.mark.filterwarnings("ignore:.*Left out")
def test_the_call_in_the_message_settles_a_doubt(read, content, cause, cure, rows):
    with pytest.raises(TableError) as caught:
        read(content)
    assert cause in str(caught.value)
    ending = ", ".join(f"{name}={value!r}" for name, value in cure.items()) + ")"
    (call,) = [line for line in str(caught.value).splitlines() if line.endswith(ending)]
    assert eval(call.strip()).to_numpy().tolist() == rows


def test_a_second_question_keeps_the_answer_to_the_first(read):
    with pytest.raises(TableError, match=r"layout='users down', unrated=0\)"):
        read("user,x,y,z\na,4,0,0\nb,0,2,0\n", layout="users down")


@pytest.mark.parametrize(
    "text", ["4.5,1,20\n3,2,10\n", "4,310,2000\n3,220,1000\n", "4,a,x\n2,b,y\n"]
)
def test_without_a_header_ratings_elsewhere_are_not_misread(read, text):
    with pytest.raises(TableError, match="no header"):
        read(text)


def test_quotation_marks_in_a_tab_separated_file_swallow_no_rows(read):
    rows = ['a\t"Heroes" Live\t5\t"Great', 'b\t"12"" mix"\t4\tok', 'c\tz\t3\tfits 12"']
    ratings = read("\n".join(["Reviews", "user\titem\trating\tnote", *rows]))
    assert ratings["item"].tolist() == ['"Heroes" Live', '12" mix', "z"]


@pytest.mark.parametrize("separator", ",\t")
def test_a_note_may_still_span_lines(read, separator):
    rows = [[*HEADER[:3], "note"], [*TWO[0], "Good,\n\nbut long, slow, dark"], [*TWO[1], "ok"]]
    assert read(delimited(rows, separator)).to_numpy().tolist() == TWO


def test_a_line_break_in_the_middle_of_a_row_makes_no_two_rows(read):
    assert len(read('user,item,note,rating,shop\na,x,"two\nlines",4,York\n')) == 1


@pytest.mark.filterwarnings("error")
def test_the_largest_play_count_is_no_slip(read):
    assert read(TOP + "a,x,1\nb,x,300\nc,x,90000\n")["rating"].max() == 90000


def test_a_column_that_is_not_there_is_named(read):
    with pytest.raises(TableError, match=r"(?s)item='isbn' is not among.*user \| item \| rating"):
        read(TOP + "a,x,4\n", item="isbn")


def test_it_says_how_it_read_the_file(read, capsys):
    read("Zoë,x,4\n".encode("cp1252"))
    said = capsys.readouterr().out
    assert "as windows-1252" in said
    assert "user from column 0, item from column 1, rating from column 2" in said
    assert "the user 'Zoë' gives the item 'x' a rating of 4" in said


def test_an_id_that_the_console_cannot_show_is_no_error(read, monkeypatch):
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert read(TOP + "李,x,4\n")["user"].tolist() == ["李"]


def test_a_wrong_path_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.csv"):
        read_ratings(tmp_path / "absent.csv")
    with pytest.raises(TableError, match="is a folder"):
        read_ratings(tmp_path)
    with pytest.raises(TypeError, match="path of a file"):
        read_ratings(pd.DataFrame(ROWS))


def test_reading_needs_neither_torch_nor_matplotlib():
    code = "import sys, collab_course.data.tables.ratings_file; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"torch", "matplotlib"}.isdisjoint(loaded)
