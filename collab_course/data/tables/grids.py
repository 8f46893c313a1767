"""A grid of ratings, as a row for each filled cell, without its averages and notes."""

import re

import numpy as np
import pandas as pd

from collab_course.data.tables.column_names import Column, best_named, places_of, under_header
from collab_course.data.tables.table import Table
from collab_course.data.tables.values import BLANKS, NUMBER, is_blank, to_floats

ROLES = ("user", "item")
SUMMING = "total|totals|sum|average|averages|avg|mean|median|overall|count|number|read|seen|watched"
BESIDE = "grand|club|group|our|of|per|ratings?|scores?|stars|votes|users?|items?|books?|films?"
# Every word must be one of these, so that "Mean Girls" and "Total Recall" stay films.
SUMMARY = re.compile(rf"all|(?:(?:{BESIDE})\W+)*(?:{SUMMING})(?:\W+(?:{SUMMING}|{BESIDE}))*\W*")
FROM_FORMS = "|timestamp|e-?mail(?: address)?"  # and pandas' unnamed row numbers
NOTES = re.compile(f"{FROM_FORMS}|notes?|comments?|date")
# How many cells must agree before a coincidence is unlikely, and how far a mean may be rounded.
LEAST_EVIDENCE, ROUNDING = 4, 0.051


def first_full_row(table: Table, spare: int = 0) -> int:
    """The first row below any titles: the first that fills all but `spare` of the columns."""
    filled = [sum(map(bool, row)) for row in table.cells.top]
    least = min(max(2, max(filled) - spare), max(filled))
    return next(at for at, count in enumerate(filled) if count >= least)


def side_of(top: list[list[str]], down: str, given: Column = None) -> int:
    """The column of labels: one that is named for its role, or else the first in use."""
    used = [at for row in top for at, cell in enumerate(row) if cell]
    return next(iter(places_of(down, given, top[0])), min(used))


def is_grid(table: Table) -> bool:
    """As in lesson 01: people down the side, once each, and blanks among the numbers between."""
    names, *rows = table.cells.top[first_full_row(table, spare=1) :]
    side = side_of([names, *rows], "user")
    if (names[side] and not best_named("user", names)) or best_named("item", names):
        return False
    rows = [row + [""] * (len(names) - len(row)) for row in rows]
    labels, *columns = ([row[at] for row in rows] for at in (side, *range(len(names))))
    gappy = [cells for cells in columns if any(cell.lower() in BLANKS for cell in cells)]
    numeric = [cells for cells in gappy if any(re.fullmatch(NUMBER, cell) for cell in cells)]
    return len(set(labels)) == len(labels) and len(numeric) > 1


def grid_cells(table: Table, down: str, side: Column, labelled: bool) -> tuple[Table, pd.DataFrame]:
    """With no labels, rows go by their line, and columns by their place."""
    start = first_full_row(table, spare=1) if labelled else 0
    if labelled:
        grid = under_header(table, start)
        top = pd.Series(grid.names[1:], dtype="string[pyarrow]")
        if to_floats(top).notna().all() and top.duplicated().any():
            raise grid.error("the top row holds repeated numbers, not labels.", {"header": False})
    else:
        grid = table.body(0, [str(place) for place in range(table.cells.widths.max())])
    if side is not None and not places_of(down, side, grid.names):
        raise grid.error(f"{down}={side!r} is not among the columns.", {down: None})
    columns = [grid.column(place) for place in range(len(grid.names))]
    labels = columns[0].index.to_series().astype(columns[0].dtype)
    if labelled or side is not None:
        labels = columns.pop(side_of([list(grid.names), *table.cells.top[start + 1 :]], down, side))
    filled = [column[column != ""] for column in columns]
    cells = pd.concat(filled or [labels[:0]]).to_frame("rating")
    cells[down] = labels.loc[cells.index].array
    names = pd.array([column.name for column in columns], labels.dtype)
    cells["item" if down == "user" else "user"] = names.repeat(list(map(len, filled)))
    return grid, cells[["user", "item", "rating"]].sort_index(kind="stable")


def labelled_extras(cells: pd.DataFrame, across: str) -> list[str]:
    """The rows and columns whose labels say that they are summaries or notes."""
    extras = [label for label in cells[across].unique() if NOTES.fullmatch(label.casefold())]
    for role, other in ROLES, ROLES[::-1]:
        filled = cells[role].value_counts(sort=False)
        # A user called "mean" has rated few of the items, but a summary covers them.
        covering = filled.index[2 * filled >= cells[other].nunique()]
        extras += [label for label in covering if SUMMARY.fullmatch(label.casefold())]
    return list(dict.fromkeys(extras))


def require_only_ratings(
    grid: Table, cells: pd.DataFrame, across: str, ignore: list[str], keep: list[str]
) -> None:
    """Ask about a row or column whose label says nothing, but whose values look like no ratings."""
    codes, distinct = pd.factorize(cells["rating"])
    stars = to_floats(pd.Series(distinct)).to_numpy()[codes]
    filled, known = ~is_blank(pd.Series(distinct)).to_numpy(bool)[codes], np.isfinite(stars)
    worded = set(cells.loc[filled & ~known, across]) - set(cells.loc[known, across].unique())
    found = [(sorted(worded), "holds no numbers")]
    if known.any():
        places, labels = zip(*(pd.factorize(cells.loc[known, r]) for r in ROLES), strict=True)
        for own, other in (1, 0), (0, 1):
            odd = oddities(stars[known], places[own], places[other])
            found += [(list(labels[own][suspects]), look) for suspects, look in odd]
    for suspects, look in found:
        if new := [label for label in suspects if label not in keep]:
            cures = {"ignore": ignore + new}, {"keep": keep + new}
            raise grid.error(f"{new[0]!r} {look}. Does it hold ratings?", *cures)


def oddities(stars: np.ndarray, own: np.ndarray, other: np.ndarray) -> list[tuple[np.ndarray, str]]:
    """Which lines of the grid are odd in each way. A cell is on line `own`, and crosses `other`."""
    by_line, crossings = pd.Series(stars).groupby(own), other.max() + 1
    nearly_full = by_line.size() >= max(3, 0.9 * crossings)
    towering = by_line.median() > 2 * by_line.max().abs().median()
    found = [((nearly_full & towering).to_numpy(), "holds far larger numbers than the rest")]
    varied = (by_line.std() > 0).to_numpy()
    count, total = np.bincount(other)[other] - 1, np.bincount(other, stars)[other] - stars
    for name, summary in {"mean": total / count.clip(min=1), "sum": total, "count": count}.items():
        agreeing = np.bincount(own, (np.abs(stars - summary) < ROUNDING) & (count > 1))
        # The corner, where two summaries meet, may disagree.
        sums_up = varied & (agreeing >= max(LEAST_EVIDENCE, crossings - 1))
        found.append((sums_up, f"looks like the {name} of the rest"))
    return found
