"""Every way of saving one table gives the frame that the clean CSV gives."""

import csv
import os
import re
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from collab_course.data.tables import delimited as splitting
from collab_course.data.tables.ratings_file import read_ratings
from tests.data.tables import CLEAN, HEADER, PACKINGS, ROWS, delimited, workbook, zipped

pytestmark = pytest.mark.filterwarnings("error")

TABLE = [HEADER, *ROWS]
TEXT = delimited(TABLE)
MOMENTS = pd.to_datetime(CLEAN["timestamp"], unit="s")


def with_times(times):
    return CLEAN.assign(timestamp=times).to_csv(index=False)


FORMS = {
    "comma": TEXT,
    "semicolon and decimal commas": delimited(TABLE, ";", decimal=","),
    "quoted decimal commas": delimited(TABLE, decimal=","),
    "tab": delimited(TABLE, "\t"),
    "pipe": delimited(TABLE, "|"),
    "double colon": delimited(TABLE, "::"),
    "spaces": delimited(TABLE, " "),
    "spaces under a long title": "Ratings of the film club in May\n" + delimited(TABLE, " "),
    "aligned with spaces": CLEAN.to_string(index=False),
    "space after commas": delimited(TABLE, ", ", quoting=csv.QUOTE_ALL),
    "hint for Excel": "sep=;\n" + delimited(TABLE, ";"),
    "no header": delimited(ROWS),
    "no header, semicolons": delimited(ROWS, ";", decimal=","),
    "no header, a title": "My ratings\n\n" + delimited(ROWS),
    "other names": delimited([["Customer ID", "MOVIE", "Book-Rating", "rated_at"], *ROWS]),
    "RecBole's names": delimited(
        [["user_id:token", "item_id:token", "rating:float", "timestamp:float"], *ROWS], "\t"
    ),
    "R's row numbers": delimited([HEADER, *([n, *r] for n, r in enumerate(ROWS, 1))], " "),
    "a column named by a number": CLEAN.assign(**{"2024": "x"}).to_csv(index=False),
    "another order": CLEAN[HEADER[::-1]].to_csv(index=False),
    "extra columns": CLEAN.assign(title="a|b", average_rating=3.3, imdb_id=9).to_csv(),
    "a title and details": "Ratings, spring\nUser:,Ann\nDate:,2024-01-31\n\n" + TEXT,
    "a title that names the roles": "User film ratings\n" + TEXT,
    "empty rows": TEXT.replace("\n", "\n\n,,,\n  \n"),
    "a separator ends each row": TEXT.replace("\n", ",\n"),
    "a separator ends one row": TEXT.replace("600\n", "600,\n"),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "UTF-16": delimited(TABLE, "\t", "\r\n").encode("utf-16"),
    "Windows-1252": TEXT.encode("cp1252"),
    "CRLF": delimited(TABLE, line_end="\r\n"),
    "CR": delimited(TABLE, line_end="\r"),
    "one accent decomposed": TEXT.replace("é", "e\u0301", 1),
    "full-width digits": TEXT.replace(",3,", ",３,"),
    "milliseconds": with_times(CLEAN["timestamp"] * 1000 + 999),
    "grouped seconds": with_times(CLEAN["timestamp"].map("{:,}".format)),
    "spreadsheet days": with_times(CLEAN["timestamp"] / 86_400 + 25_569),
    "time zone": with_times(MOMENTS.dt.tz_localize("UTC").dt.tz_convert("Europe/Paris")),
    **{
        f"dates as {layout}": with_times(MOMENTS.dt.strftime(layout))
        for layout in [
            "%Y-%m-%dT%H:%M:%SZ",
            "%Y/%m/%d %H:%M",
            "%Y%m%d%H%M%S",
            "%d/%m/%Y %H:%M",
            "%d.%m.%y %H:%M",
            "%m/%d/%Y %I:%M %p",
            "%d %b %Y %H:%M",
            "%B %d, %Y %H:%M",
        ]
    },
    "xlsx": workbook(Sheet=TABLE),
    "xlsx, indented under a title": workbook(S=[["Ratings"], [], *([None, *r] for r in TABLE)]),
    "xlsx with dates": workbook(S=[HEADER, *CLEAN.assign(timestamp=MOMENTS).to_numpy().tolist()]),
    "xlsx after a sheet of notes": workbook(Notes=[["Read me"], ["Stars"]], Data=TABLE),
    "Parquet": CLEAN.to_parquet(),
    "Parquet with types": CLEAN.astype({"item": "category", "rating": "float32"})
    .assign(timestamp=MOMENTS.dt.tz_localize("UTC"), tags=[[1]] * 5)
    .set_index("user")
    .to_parquet(),
    "JSON lines": CLEAN.to_json(orient="records", lines=True),
    "a CSV in one column of a workbook": workbook(S=[[line] for line in TEXT.splitlines()]),
    "each whole row in quotation marks": "".join(f'"{line}"\n' for line in TEXT.splitlines()),
    "comments": "% bip weighted\n% 5 3 3\n" + delimited(ROWS, " "),
    "a header in a comment": "# " + TEXT,
    "a scale in the header": TEXT.replace("rating", "Stars (out of 5)"),
    "gzip": PACKINGS["gzip"](TEXT.encode()),
    "zip": PACKINGS["zip"](TEXT.encode()),
    "zip of a release": zipped({"a/README": "", "a/ratings.csv": TEXT, "a/old/ratings.csv": ""}),
}


@pytest.mark.parametrize("form", FORMS)
def test_form(read, form):
    assert_frame_equal(read(FORMS[form]), CLEAN)


@pytest.mark.parametrize("form", [name for name in FORMS if isinstance(FORMS[name], str)])
def test_rows_below_the_top_read_as_those_in_it(read, monkeypatch, form):
    """They take another parser."""
    monkeypatch.setattr(splitting, "TOP_LINES", re.compile(rb"(?:\n*[^\n]+\n){0,5}"))
    if "title" in form or form == "comments":
        monkeypatch.setattr(splitting, "TOP_LINES", re.compile(rb"(?s).*\n(?=.+\n)"))
    assert_frame_equal(read(FORMS[form]), CLEAN)


@pytest.mark.parametrize(
    ("name", "file"),
    [("ml-100k", "u.data"), ("ml-1m", "ratings.dat"), ("ml-latest-small", "ratings.csv")],
)
def test_a_release_reads_as_its_own_loader_reads_it(real_data, name, file):
    path = Path(os.environ.get("MOVIELENS_DIR", "")) / name / file
    if not path.is_file():
        pytest.skip(f"{name} is not unpacked in MOVIELENS_DIR")
    assert_frame_equal(read_ratings(path), real_data(name).ratings)
