"""One person's ratings as they typed them, on any scale, as shares of the top rating."""

import re

import pandas as pd

from collab_course.data.personal.columns import IMDB, LETTERBOXD, MOVIELENS, NETFLIX, Columns
from collab_course.data.tables.column_names import SCALE_NOTE
from collab_course.data.tables.values import read_numbers

TOP_RATINGS = {IMDB: 10.0, LETTERBOXD: 5.0, MOVIELENS: 5.0}
THUMBS = {1: 0.3, 2: 0.8, 3: 1.0}  # Netflix's down, up and double; 0 is none
WITH_SCALE = re.compile(r"([\d.,]+) ?(?:(?:/|out of) ?([1-9]\d*)(?: stars)?|(%)|stars?|[★*])", re.I)
DRAWN_STARS = re.compile(r"([★⭐*]*|\d) ?(½?)(☆*)")
SCALE_IN_HEADING = re.compile(r"\bout of (100|20|10|[3-9])\b(?! films| movies)", re.I)
ONE_IS_BEST = re.compile(
    r"\b1 ?(?:=|:|is|being|for) ?(?:the )?(?:best|top)|\brank(?:ed|ing)?\b", re.I
)


def read_shares(
    columns: Columns, out_of: float | None, lowest_is_best: bool | None, decimal: str | None
) -> tuple[pd.Series, float | None]:
    """Each rating over its top rating, and the top rating of the rows that state none."""
    table, typed = columns.table, columns.cells["rating"]
    parts = [split_rating(cell) for cell in typed]
    numbers = pd.Series([number for number, _ in parts], typed.index, typed.dtype)
    ratings = read_numbers(table, numbers, decimal)
    if columns.source == NETFLIX and "thumbs" in columns.rating_name.lower():
        return ratings.map(THUMBS), None
    stated = SCALE_NOTE.search(columns.rating_name) or SCALE_IN_HEADING.search(columns.heading)
    out_of = out_of or TOP_RATINGS.get(columns.source) or (float(stated[1]) if stated else None)
    tops = pd.Series([top for _, top in parts], typed.index, float)
    bare = ratings[tops.isna()].dropna()
    if bare.empty:
        return on_scale(columns, ratings, tops), out_of
    counts_off = not columns.rating_name and sorted(bare) == list(range(1, max(len(bare), 2) + 1))
    if lowest_is_best is None and (
        (counts_off and out_of is None)
        or ONE_IS_BEST.search(f"{columns.rating_name} {columns.heading}")
    ):
        top = int(out_of or max(bare.max(), 0 if counts_off else 5))
        cures = {"out_of": top, "lowest_is_best": True}, {"lowest_is_best": False}
        raise table.error("is 1 the best rating, or the worst?", *cures)
    if table.is_sheet and out_of == 100 and bare.max() <= 1:  # a workbook holds 90% as 0.9
        return on_scale(columns, ratings, tops.fillna(1)), out_of
    if out_of is None and (not 1 < bare.max() <= 5 or (tops.dropna() != 5).any()):
        likely = [top for top in (1, 5, 10, 20, 100) if top >= bare.max()][:3]
        problem = f"the rating {typed[bare.idxmax()]!r} leaves the scale unclear."
        raise table.error(problem, *({"out_of": top} for top in likely), line=bare.idxmax())
    out_of = out_of or 5.0
    shares = on_scale(columns, ratings, tops.fillna(out_of))
    return (1 + 1 / out_of - shares).clip(upper=1) if lowest_is_best else shares, out_of


def on_scale(columns: Columns, ratings: pd.Series, tops: pd.Series) -> pd.Series:
    if (off_scale := (ratings < 0) | (ratings > tops)).any():
        line = off_scale.idxmax()
        problem = f"the rating {columns.cells['rating'][line]!r} is not from 0 to {tops[line]:g}."
        raise columns.table.error(problem, line=line)
    return ratings / tops


def split_rating(cell: str) -> tuple[str, float | None]:
    """The number in "8/10", "85%", "4 stars" or "★★★½", and any top rating that it states."""
    if found := WITH_SCALE.fullmatch(cell):
        return found[1], 100 if found[3] else float(found[2]) if found[2] else None
    found = DRAWN_STARS.fullmatch(cell.replace("\ufe0f", "").replace(" 1/2", "½"))
    if not found or not (found[1] or found[2]):
        return cell, None
    whole = int(found[1]) if found[1].isdigit() else len(found[1])
    drawn = whole + len(found[2]) + len(found[3])
    return str(whole + 0.5 * bool(found[2])), drawn if found[3] and drawn in (5, 10) else None
