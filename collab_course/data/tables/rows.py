"""The steps that a table of ratings and a log of events share: from columns to typed rows."""

import re
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from collab_course.data.tables.column_names import Given, find_columns, header_row, under_header
from collab_course.data.tables.questions import Cure
from collab_course.data.tables.table import Table
from collab_course.data.tables.times import read_times
from collab_course.data.tables.values import NUMBER, near_twins, read_ids, rounded_ids, to_floats

GRIDS: list[Cure] = [{"layout": "users down"}, {"layout": "items down"}]
COMMENT = re.compile(r"[%#]( |$)")


def row_cells(
    table: Table, given: Given, header: bool | None, needed: list[str], *others: Cure
) -> tuple[Table, dict[str, int]]:
    """The body, and each role's place. `others` are further ways to read a table in doubt."""
    row = None if header is False else header_row(table, given)
    if row is None:
        filled = [0 if COMMENT.match(r[0]) else sum(map(bool, r)) for r in table.cells.top]
        row = next(at for at, count in enumerate(filled) if count >= min(3, max(filled)))
        if not (may_be_names(table, row, given) if header is None else header):
            return in_plain_order(table, row, given, needed, *others)
        others = (*others, {"header": False})
    body = under_header(table, row)
    places = find_columns(body, given, needed, *others)
    if given["timestamp"] is None and (at := places.get("timestamp")) is not None:
        name, top = body.names[at], [cells[at:][:1] for cells in table.cells.top[row + 1 :]]
        is_small = all(re.fullmatch(r"\d{0,3}(\.\d+)?", "".join(cell)) for cell in top)
        if is_small and any(map(any, top)) and "stamp" not in name.lower():
            problem = f"{name!r} holds small numbers. Do they say when, or how long?"
            raise body.error(problem, {"timestamp": name}, {"timestamp": False})
    return body, places


def may_be_names(table: Table, row: int, given: Given) -> bool:
    first = table.cells.top[row]
    if first[:3] == ["0", "1", "2"]:
        problem = "the first row may be a rating, or the columns' numbers."
        raise table.error(problem, {"header": False}, {"header": True})
    has_names = table.cells.lines[0] == 0  # as Parquet and JSON always do
    named = any(isinstance(column, str) for column in given.values())
    return has_names or named or not any(re.fullmatch(NUMBER, cell) for cell in first)


def in_plain_order(
    table: Table, start: int, given: Given, needed: list[str], *others: Cure
) -> tuple[Table, dict[str, int]]:
    body = table.without_header(start)
    places = find_columns(body, given, [])
    used = {at for row in table.cells.top[start:] for at, cell in enumerate(row) if cell}
    free = sorted(used - set(places.values()))
    assumed = [role for role in given if given[role] is None and role != "title"]
    places |= dict(zip(assumed, free, strict=False))
    places = {role: places[role] for role in given if role in places}
    if any(role not in places and given[role] is not False for role in needed):
        raise body.error("it has no header, and too few columns.", *others)
    if assumed and (len(free) > len(assumed) or is_out_of_order(body, places, assumed)):
        problem = "it has no header, so it is not clear which column is which. They count from 0."
        untimed = [places | {"timestamp": False}] if "timestamp" in places else []
        raise body.error(problem, places, *untimed, *others)
    return body, places


def is_out_of_order(body: Table, places: dict[str, int], assumed: list[str]) -> bool:
    """Whether the values contradict the plain order. They can only raise a question."""
    samples = {role: body.column(at) for role, at in places.items()}
    sizes = {
        role: to_floats(cells.iloc[:: len(cells) // 1000 + 1]).abs()
        for role, cells in samples.items()
    }
    small = {role for role, numbers in sizes.items() if numbers.count() and numbers.max() <= 10}
    if "rating" in assumed and (
        sizes["rating"].count() < len(sizes["rating"]) / 2
        or sizes["rating"].min() > 1e8
        or (small and "rating" not in small)
    ):
        return True
    fractions = {role for role in ("user", "item") if (sizes[role] % 1 > 0).any()}
    return not (fractions | (small & {"timestamp"})).isdisjoint(assumed)


def columns_of(body: Table, places: dict[str, int]) -> pd.DataFrame:
    """Refuses a short row whose missing field may have been in the middle."""
    with ThreadPoolExecutor() as pool:
        columns = pool.map(lambda role: body.parsed(places[role], role == "timestamp"), places)
    cells = pd.DataFrame(dict(zip(places, columns, strict=True)), copy=False)
    widths, last = body.cells.widths[body.start :], max(places.values())
    if body.separator == " ":  # spaces cannot mark a blank field
        last = len(body.names) - 1 - (body.names[-1] == "" and any(body.names))
    if (widths <= last).any():
        problem = "a field is missing, so the others may have shifted. Write NA for a blank one."
        has_more = widths > (2 if body.separator == " " else places.get("rating", 2))
        body.refuse(pd.Series((widths <= last) & has_more, cells.index), problem)
    return cells


def typed_rows(
    body: Table, cells: pd.DataFrame, dayfirst: bool | None, drop_rounded: bool
) -> tuple[pd.DataFrame, list[str]]:
    """The complete rows, with their ids and times read, and a note on each kind left out."""
    notes = []

    def leave_out(lacking: np.ndarray, what: str) -> pd.DataFrame:
        if lacking.any():
            line = cells.index[lacking.argmax()]
            notes.append(f"Left out {count(lacking.sum())} with {what}; the first is line {line}.")
        return cells[~lacking] if lacking.any() else cells

    blank = {role: (cells[role] == "").to_numpy(bool) for role in ("user", "item")}
    if (empty := blank["user"] & blank["item"]).any():
        cells = cells[~empty]
    cells = leave_out(cells["rating"].isna().to_numpy(), "no rating")
    for role in blank:
        cells = leave_out((cells[role] == "").to_numpy(bool), f"no {role}")
    for role in blank:
        ids = read_ids(cells[role])
        if rounded := rounded_ids(ids):
            lost = ids.isin(rounded)
            if not drop_rounded:
                problem = (
                    f"the {role} {rounded[0]!r} is a long id that a spreadsheet has rounded, so "
                    f"ids may have merged. Export them as text, or leave out {count(lost.sum())}."
                )
                body.refuse(lost, problem, {"drop_rounded": True})
            cells = leave_out(lost.to_numpy(), f"a rounded {role}")
            ids = read_ids(cells[role])
        cells = cells.assign(**{role: ids})
        notes += near_twins(cells[role])
    if cells.empty:
        raise body.error(" ".join(["it holds no ratings.", *notes]))
    if "timestamp" in cells:
        cells = cells.assign(timestamp=read_times(body, cells["timestamp"], dayfirst))
    return cells, notes


def finished(rows: pd.DataFrame) -> pd.DataFrame:
    """With ids as plain text, and times in whole seconds."""
    for role in rows.select_dtypes("category"):
        rows = rows.assign(**{role: rows[role].cat.categories.array.take(rows[role].cat.codes)})
    if "timestamp" not in rows or rows["timestamp"].isna().all():
        return rows.drop(columns="timestamp", errors="ignore").reset_index(drop=True)
    if (seconds := rows["timestamp"]).dtype.kind == "f":
        seconds = np.floor(seconds).astype("Int64" if seconds.hasnans else "int64")
    return rows.assign(timestamp=seconds).reset_index(drop=True)


def report(body: Table, places: dict[str, int], rows: pd.DataFrame, notes: list[str]) -> None:
    """Say how the file was read, since all else rests on that."""
    names = {role: repr(body.names[at] or at) for role, at in places.items()}
    how = ", ".join(f"{role} from column {name}" for role, name in names.items()) or "a grid"
    who, what, stars = (rows[role].head(1).tolist()[0] for role in ("user", "item", "rating"))
    text = (
        f"Read {count(len(rows))} from {body.source}: {how}.\n"
        f"In the first, the user {who!r} gives the item {what!r} a rating of {stars:g}."
    )
    # A Windows pipe has no way to write some letters.
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))
    for note in notes:
        warnings.warn(f"{body.source}: {note}", stacklevel=4)


def count(rows: int) -> str:
    return "1 row" if rows == 1 else f"{rows:,} rows"
