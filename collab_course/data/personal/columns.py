"""Telling where one person's ratings file came from, and which column is which."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from collab_course.data.personal.titles import YEAR
from collab_course.data.tables.column_names import (
    Given,
    find_columns,
    header_row,
    name_key,
    roles_named,
    under_header,
)
from collab_course.data.tables.delimited import STAND_IN
from collab_course.data.tables.table import Table, read_table
from collab_course.data.tables.values import is_blank, require_no_split_half

IMDB, LETTERBOXD, MOVIELENS, NETFLIX = "IMDb", "Letterboxd", "movielens.org", "Netflix"
TYPED, SHEET = "typed by hand", "the course's sheet"
EXPORT_MARKS = {"const": IMDB, "letterboxduri": LETTERBOXD, "thumbsvalue": NETFLIX}
SHEET_FORMAT = 1
FORMAT_MARK = "my_ratings format"
OTHER_ROLES = dict.fromkeys(["original", "kind", "imdb", "movielens"])
WHEN_SEEN = re.compile("watch|seen|saw|view|rated|added|logged", re.I)

NUMBER = r"\d{1,3}(?:[.,]\d\d?)?"
GAP = r"(?: [-–—=]|[:,])"
# "Rocky 2" is a title, so after a mere space a rating must say that it is one.
MARKED = rf"{NUMBER} ?(?:(?:/|out of) ?\d{{1,3}}|%|stars?|[★*])|\d?[★⭐*½][★⭐*½☆\ufe0f]*"
TYPED_LINE = re.compile(
    r"^(?:\d+[.)] |[-•*] )?(?P<title>(?:[^\t;|]|[;|](?=[^\W\d]))+?)"
    rf"(?:{GAP} (?P<plain>{NUMBER})|{GAP}? (?P<marked>{MARKED}))(?: \([^()\d]*\))?$",
    re.I,
)


class Columns(NamedTuple):
    table: Table
    cells: pd.DataFrame  # a column for each role that the file has
    source: str
    heading: str  # all that stands above the table
    rating_name: str = ""


def read_columns(path: Path, given: Given, decimal: str | None, options: dict[str, Any]) -> Columns:
    """From a table with a header, or lines such as "Heat - 4", or a table in the plain order."""
    given = {**given, **OTHER_ROLES}
    table = read_table(path, lambda row: roles_named(given, row) > 1, **options)
    full = [at for at, row in enumerate(table.cells.top) if sum(map(bool, row)) > 1]
    row = header_row(table, given)
    if row is None and full and roles_named(given, table.cells.top[full[0]]):
        row = None if table.separator == " " else full[0]
    if row is not None:
        return by_header(under_header(table, row), given, decimal)
    if table.separator and not options.get("separator"):
        lines = read_table(path, lambda row: False, **options | {"separator": STAND_IN})
        if found := typed_list(lines):
            return found
    return in_plain_order(table, given, full[0] if full else 0)


def heading_of(body: Table) -> str:
    above = body.cells.top[: body.start - any(body.names)]
    return " ".join(cell for row in above for cell in row)


def by_header(body: Table, given: Given, decimal: str | None) -> Columns:
    keys, heading = set(map(name_key, body.names)), heading_of(body)
    if keys & {"bookid", "isbn", "isbn13"}:
        raise body.error(
            "this is a list of books, as Goodreads exports. One reader's books cannot use a film "
            "model. With many readers' ratings, lesson 11 can train a model of books."
        )
    source = next((name for key, name in EXPORT_MARKS.items() if key in keys), TYPED)
    source = MOVIELENS if "movieid" in keys and keys & {"tmdbid", "averagerating"} else source
    if version := re.search(rf"{FORMAT_MARK} (\d+)", heading):
        if int(version[1]) > SHEET_FORMAT:
            raise body.error(f"it is in format {version[1]}, which is too new. Update the course.")
        source = SHEET
    for at, name in enumerate(body.names):
        is_user = name_key(name) in ("user", "userid", "username", "profilename")
        if is_user and len(set(body.column(at)) - {""}) > 1:
            raise body.error("it holds many people's ratings. Keep your rows, or see lesson 11.")
        if name and body.names.count(name) > 1 and name_key(name) in ("title", "film", "movie"):
            raise body.error("it has lists side by side. Put one below the other.")
    has_ids = keys & {"const", "tconst", "imdbid", "imdb", "movieid"}
    needed = [*([] if has_ids else ["title"]), *([] if source == LETTERBOXD else ["rating"])]
    places = find_columns(body, given, needed)
    cells = pd.DataFrame({role: body.column(at) for role, at in places.items()})
    # Two exports pasted together repeat the header.
    cells = cells[(cells != [body.names[at] for at in places.values()]).any(axis=1)]
    if source == TYPED and "title" in cells:  # beside typed titles, ids may be anyone's numbering
        cells = cells.drop(columns="movielens", errors="ignore")
    if "rating" not in places:  # Letterboxd's list of watched films
        return Columns(body, cells.assign(rating=cells["title"].str[:0]), source, heading)
    require_no_split_half(body, places["rating"], decimal)
    if len(cells) and (body.cells.widths[body.start :] <= places["rating"]).all():
        raise body.error(f"no row reaches the column {body.names[places['rating']]!r}.")
    for at, name in enumerate(body.names if given["year"] is None and "year" not in places else []):
        if (
            at not in places.values()
            and holds_years(body.column(at))
            and not WHEN_SEEN.search(name)
        ):
            raise body.error(f"is {name!r} the films' year?", {"year": name or at}, {"year": False})
    return Columns(body, cells, source, heading, body.names[places["rating"]])


def holds_years(cells: pd.Series) -> bool:
    filled = cells[~is_blank(cells)]
    return len(filled) > 0 and bool(filled.str.fullmatch(YEAR).all())


def typed_list(lines: Table) -> Columns | None:
    """Each line's title and rating, if half of them fit. The others are titles with no rating."""
    typed = lines.column(0).str[:400].str.replace("\xa0", " ")
    parts = typed.str.extract(TYPED_LINE).astype(typed.dtype)
    rated = parts["title"].notna()
    if rated.mean() < 0.5:
        return None
    stars = parts["plain"].fillna(parts["marked"]).fillna("")
    cells = pd.DataFrame({"title": parts["title"].fillna(typed), "rating": stars})
    return Columns(lines, cells, TYPED, " ".join(typed[~rated.cummax().astype(bool)]))


def in_plain_order(table: Table, given: Given, start: int) -> Columns:
    """With no header: a title, then a rating and perhaps a year, in either order."""
    top = table.cells.top[start:]
    body = table.without_header(start)
    titles, *others = [c for c in map(body.column, range(len(body.names))) if (c != "").any()]
    roles = {"year" if holds_years(column) else "rating": column for column in others}
    is_header = any(re.fullmatch(r"[^\d★½*]*[^\W\d_]{4}\D*", cell) for cell in top[0][1:])
    said = [column for column in given.values() if column is not None and column is not False]
    if (is_header or any(isinstance(column, str) for column in said)) and table.separator != " ":
        return by_header(under_header(table, start), given, None)
    # Split on spaces, a bare list of titles would give "Rocky 2" two stars.
    if said or table.separator == " " or "rating" not in roles or len(roles) < len(others):
        raise body.error(
            f"found no columns for a title and a rating; it starts {top[0][:8]}. Head them Title "
            "and Rating, or write each line as 'Heat (1995) - 4'."
        )
    halves = (titles.str.contains(r" \d$") & (roles["rating"] == "5"))[roles["rating"] != ""]
    if table.separator == "," and len(others) == 1 and halves.all():
        problem = "this may end in a half star, or in a sequel's number. Write it as 'Heat - 4,5'."
        body.refuse(halves, problem)
    return Columns(body, pd.DataFrame({"title": titles, **roles}), TYPED, heading_of(body))
