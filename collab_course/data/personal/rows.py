"""One person's ratings file as tidy rows, before any film is looked up."""

import contextlib
import re
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from collab_course.data.personal.columns import LETTERBOXD, SHEET, TYPED, Columns, read_columns
from collab_course.data.personal.stars import read_shares
from collab_course.data.personal.titles import YEAR, Wanted, name_of, split_year
from collab_course.data.tables.column_names import Given
from collab_course.data.tables.questions import TableError
from collab_course.data.tables.table import Table, find_file
from collab_course.data.tables.times import read_times
from collab_course.data.tables.values import BLANKS

MAX_BYTES, MAX_ROWS, MAX_TITLE = 50_000_000, 50_000, 300
EXPORTED, WATCHED = "ratings.csv", "watched.csv"

# IMDb translates its types, so films are known by a word of theirs, in the site's languages.
FILM_WORDS = (
    "movie film filme pelicula telefilm telefilme fernsehfilm tvmovie short video tvshort "
    "kurzfilm metrage corto cortometraje cortometraggio curta"
)
HINDI_FOR_FILM = ("फ़िल्म", "फिल्म", "मूवी")


class Row(NamedTuple):
    line: int | str  # with the file's name before it, if there are several
    film: Wanted
    share: float  # the rating as a share of the top rating; NaN for none
    item: int | None
    imdb: int | None
    is_film: bool
    time: float


class MyFile(NamedTuple):
    rows: list[Row]
    description: str
    # Dates only settle repeats, so a doubtful one is no fault until then.
    doubt_about_dates: TableError | None


def read_my_file(
    path: str | Path,
    given: Given,
    out_of: float | None,
    lowest_is_best: bool | None,
    decimal: str | None,
    dayfirst: bool | None,
    options: dict[str, Any],
) -> MyFile:
    path = find_file(path)
    path = path / EXPORTED if (path / EXPORTED).is_file() else path  # Safari unpacks a zip
    if path.stat().st_size > MAX_BYTES:
        raise TableError(f"{path.name} is over {MAX_BYTES:,} bytes, too large for one person.")
    columns = read_columns(path, given, decimal, options)
    table, cells = columns.table, columns.cells
    if len(cells) > MAX_ROWS:
        raise table.error(f"it has over {MAX_ROWS:,} rows, too many for one person.")
    shares, out_of = read_shares(columns, out_of, lowest_is_best, decimal)
    if "year" in cells:
        strays = cells["year"][shares.isna()].str.fullmatch(r"(?:\d|10)(?:[.,]\d)?")
        table.refuse(strays, "a rating is in the year's place. Leave that empty, as in Heat,,4.")
    times, doubt = pd.Series(float("nan"), cells.index), None
    try:
        times = read_times(table, cells["timestamp"], dayfirst) if "timestamp" in cells else times
    except TableError as error:
        doubt = error
    # The sheet comes with films to choose from, so there a blank does not mean "watched".
    rows = tidy_rows(columns, shares.dropna() if columns.source == SHEET else shares, times)
    if columns.source == LETTERBOXD and not options.get("member"):
        listed = {row.film for row in rows}
        rows += [row for row in watched_beside(path) if row.film not in listed]
    how = [columns.source]
    if columns.source == TYPED and columns.rating_name:
        how.append(f"from the column {columns.rating_name!r}")
    return MyFile(rows, ", ".join(how + [f"out of {out_of or 0:g}"] * bool(out_of)), doubt)


def watched_beside(path: Path) -> list[Row]:
    """Letterboxd lists the films that were watched, rated or not, in a file of their own."""
    path = path.with_name(WATCHED) if path.suffix == ".csv" else path
    given = dict.fromkeys(["title", "rating", "year"])
    with contextlib.suppress(TableError, FileNotFoundError):
        columns = read_columns(path, given, None, {"member": WATCHED})
        blanks = pd.Series(float("nan"), columns.cells.index)
        return [r._replace(line=f"{WATCHED}:{r.line}") for r in tidy_rows(columns, blanks, blanks)]
    return []


def tidy_rows(columns: Columns, shares: pd.Series, times: pd.Series) -> list[Row]:
    rows = []
    records = columns.cells.loc[shares.index].to_dict("records")
    for line, share, time, cells in zip(
        shares.index, shares, times[shares.index], records, strict=True
    ):
        if not any(cells.values()):
            continue
        typed = [
            " ".join(cells.get(role, "").split())[:MAX_TITLE] for role in ("title", "original")
        ]
        names = [split_year(title) for title in typed if title] or [("", None)]
        year = read_year(columns.table, line, cells.get("year", "")) or names[0][1]
        film = Wanted(tuple(dict.fromkeys(title for title, _ in names)), year)
        item = read_id(r"([0-9]{1,12})(?:[.,]0+)?", cells.get("movielens", ""))
        imdb = read_id(r"(?:.*tt|(?=\d{3}))([0-9]{1,12})(?:[.,]0+|/.*)?", cells.get("imdb", ""))
        rows.append(Row(line, film, share, item, imdb, is_film(cells.get("kind")), time))
    return rows


def read_year(table: Table, line: int, cell: str) -> int | None:
    """From "1999", a date, a span of years, or "1,999" as a spreadsheet may show it."""
    digits = re.sub(r"^(\d)[,.'’\s](\d{3})\b", r"\1\2", cell)
    if found := re.search(rf"(?<!\d){YEAR}(?!\d)", digits):
        return int(found[0])
    if cell.lower() not in BLANKS:
        raise table.error(f"the year {cell[:60]!r} is not a year. Mend it or clear it.", line=line)
    return None


def read_id(pattern: str, cell: str) -> int | None:
    return int(found[1]) if (found := re.fullmatch(pattern, cell, re.I)) else None


def is_film(title_type: str | None) -> bool:
    """True unless the file gives a type, and it is not one that we know to mean a film."""
    if title_type is None:
        return True
    words = set(name_of(title_type).words)
    if words & {"game", "jeu", "music"}:  # a video game or music video is no "video"
        return False
    return bool(words & set(FILM_WORDS.split())) or any(w in title_type for w in HINDI_FOR_FILM)
