"""Any table, written in any supported form, reads back the same."""

import contextlib
import csv
import unicodedata

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from collab_course.data.tables.questions import TableError
from tests.data.tables import HEADER, PACKINGS, ROWS, delimited, workbook

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
seeded = settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

AWKWARD = [
    "007",
    "7",
    "NA",
    "null",
    "=1+1",
    "<b>",
    "$x$",
    "€5",
    "a,b",
    "a;b",
    'say "hi"',
    "two\nlines",
]
words = st.sampled_from(AWKWARD) | st.text("abZ09 ,;|'\"-éß", min_size=1, max_size=8).map(
    lambda text: unicodedata.normalize("NFC", f"n{text}").strip()
)
stars = st.integers(-40, 400).map(lambda quarters: quarters / 4)


@st.composite
def frames(draw):
    ids = st.sampled_from([st.integers(0, 10**12), words])
    pairs = draw(st.lists(st.tuples(draw(ids), draw(ids)), min_size=1, max_size=8, unique=True))
    rows = [[*pair, draw(stars), draw(st.integers(10**9, 2 * 10**9))] for pair in pairs]
    frame = pd.DataFrame(rows, columns=HEADER)
    for role in ("user", "item"):  # a file cannot tell a column of nothing but "7" from numbers
        if (frame[role] == "7").all():
            frame[role] = 7
    return frame[HEADER[: draw(st.sampled_from([3, 4]))]]


@st.composite
def files(draw, rows):
    """The bytes of a file that holds the rows, and its separator."""
    separator = None
    if draw(st.integers(0, 4)) == 0:
        content = workbook(Sheet=rows)
    else:
        separator = draw(st.sampled_from([",", ";", "\t", "|", " ", "::"]))
        quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
        line_end, decimal = draw(st.sampled_from(["\n", "\r\n"])), draw(st.sampled_from(".,"))
        text = delimited(rows, separator, line_end, decimal, quoting)
        content = text.encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    return PACKINGS[draw(st.sampled_from(list(PACKINGS)))](content), separator


def as_rows(frame):
    return frame.astype(object).to_numpy().tolist()


@seeded
@given(frames(), st.data())
def test_with_a_header(read, frame, data):
    written = frame.assign(note="a note")
    if "timestamp" in frame and data.draw(st.booleans()):
        written["timestamp"] = pd.to_datetime(frame["timestamp"], unit="s").astype(str)
    written = written[data.draw(st.permutations(list(written)))]
    case = data.draw(st.sampled_from([str.lower, str.upper, str.title]))
    rows = [list(map(case, written)), *as_rows(written)]
    rows.insert(data.draw(st.integers(0, len(rows))), [])
    title = data.draw(st.sampled_from([[], [["Ratings"]], [["From", "the shop"], []]]))
    content, _ = data.draw(files(title + rows))
    assert_frame_equal(read(content, unrated=[]), frame)


@seeded
@given(frames(), st.data())
def test_without_a_header(read, frame, data):
    content, separator = data.draw(files(as_rows(frame)))
    told = read(content, separator=separator, header=False, user=0, item=1, rating=2, unrated=[])
    assert_frame_equal(told, frame)
    # A few rows of awkward text may be in doubt, but must never be misread.
    with contextlib.suppress(TableError):
        assert_frame_equal(read(content, unrated=[]), frame)


@settings(seeded, max_examples=30)
@given(frames())
def test_parquet(read, frame):
    assert_frame_equal(read(frame.to_parquet(), unrated=[]), frame)


@settings(seeded, max_examples=30)
@given(frames(), st.data())
def test_grids(read, frame, data):
    frame = frame[HEADER[:3]].sort_values(["user", "item"], ignore_index=True)
    grid = frame.pivot(index="user", columns="item", values="rating")
    grid = grid.astype(object).where(grid.notna(), "NA")  # spaces cannot mark a blank
    rows = [["user", *grid.columns], *as_rows(grid.reset_index())]
    content, separator = data.draw(files(rows))
    assert_frame_equal(read(content, separator=separator, layout="users down", unrated=[]), frame)


WHOLE_FILES = [
    delimited([HEADER, *ROWS]).encode(),
    delimited(ROWS, "::").encode(),
    b",a,b,c\nAnn,1,,2\nBo,,4,3\nCy,4,5,\n",
    workbook(Sheet=[HEADER, *ROWS]),
    pd.DataFrame(ROWS, columns=HEADER).to_parquet(),
]


@settings(seeded, max_examples=100)
@given(st.sampled_from(WHOLE_FILES), st.floats(0, 1), st.integers(0, 9), st.binary(max_size=4))
def test_a_damaged_file_never_crashes_the_reader(read, content, place, lost, inserted):
    start = int(place * len(content))
    try:
        ratings = read(content[:start] + inserted + content[start + lost :])
    except TableError as error:
        assert str(error).startswith("ratings")
    else:
        assert ratings["rating"].notna().all()
