"""`read_my_ratings`: one person's exports or typed lists, matched to a data set's films."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from collab_course.data.movielens.films import Films
from collab_course.data.personal.my_ratings import MyRatings
from collab_course.data.personal.rows import Row, read_my_file
from collab_course.data.personal.titles import (
    BY_ID,
    DOUBTFUL,
    NOT_A_FILM,
    OTHER_ID,
    TITLE_AND_YEAR,
    Found,
    catalogue_of,
)
from collab_course.data.tables.column_names import Column
from collab_course.data.tables.questions import with_ready_calls

MADE_UP_RATINGS = Path(__file__).with_name("made_up_ratings.csv")


@with_ready_calls
def read_my_ratings(
    path: str | Path | Sequence[str | Path],
    data: Films,
    *,
    out_of: float | None = None,
    lowest_is_best: bool | None = None,
    title: Column = None,
    rating: Column = None,
    year: Column = None,
    timestamp: Column = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    **options: Any,
) -> MyRatings:
    """Read a Letterboxd, IMDb, Netflix or movielens.org export, a typed list, or several.

    `out_of` is the top rating, and `title`, `rating` and `year` name columns with unusual
    headers. Dates say which of a film's ratings is the latest, unless `timestamp` is false.
    `options` are `member`, `sheet`, `separator` and `encoding`.
    """
    if out_of is not None and not 0 < out_of < math.inf:
        raise ValueError(f"out_of must be the top rating, such as 5 or 10, not {out_of!r}.")
    timestamp = None if timestamp is True else timestamp
    given = {"title": title, "rating": rating, "year": year, "timestamp": timestamp}
    paths = path if isinstance(path, list | tuple) else [path]
    files = [
        read_my_file(each, given, out_of, lowest_is_best, decimal, dayfirst, options)  # type: ignore[arg-type]
        for each in paths
    ]
    rows = [
        row._replace(line=f"file {number}:{row.line}") if len(files) > 1 else row
        for number, file in enumerate(files, 1)
        for row in file.rows
    ]
    return MyRatings(data, files, rows, match(rows, data))


def match(rows: list[Row], data: Films) -> list[Found]:
    items = set(data.movies.index.tolist())
    imdb_ids = {} if data.imdb_ids is None else data.imdb_ids.to_dict()
    by_imdb = {imdb: item for item, imdb in imdb_ids.items() if item in items}
    found = {}
    for row in rows:
        if row.item in items and data.has_usual_ids:
            found[row.line] = Found(row.item, BY_ID)
        elif row.imdb in by_imdb:
            found[row.line] = Found(by_imdb[row.imdb], BY_ID)
        elif not row.is_film:
            found[row.line] = Found(None, NOT_A_FILM)
    if rest := [row for row in rows if row.line not in found]:
        by_title = catalogue_of(data).find([row.film for row in rest])
        for row, film in zip(rest, by_title, strict=True):
            other_imdb_id = row.imdb is not None and film.item in imdb_ids
            other_id = other_imdb_id or (row.item is not None and data.has_usual_ids)
            found[row.line] = despite_id(film) if other_id else film
    return [found[row.line] for row in rows]


def despite_id(film: Found) -> Found:
    """Sites merge ids, so a differing id need not mean another film. With the year out, it does."""
    if film.item is None or film.verdict == BY_ID:
        return film
    if film.verdict == TITLE_AND_YEAR:
        return Found(film.item, OTHER_ID)
    return Found(None, DOUBTFUL, (film.item,))
