"""A file's cells as text, whatever its format."""

import contextlib
from collections.abc import Callable, Iterable
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from collab_course.data.tables.limits import require_shape

TOP_ROWS = 50  # a header is looked for among these
BATCH = 2**14
TEXT = pa.large_string()
PADDING = " \t\n\r\0\x1a\xa0\u200b\u202f\u3000\ufeff"


class Cells(NamedTuple):
    top: list[list[str]]  # the first rows, trimmed
    # By place and first row, and made only when asked for. Casting it to TEXT gives the cells.
    column: Callable[[int, int], pa.ChunkedArray]
    lines: np.ndarray  # where each row starts in the file
    widths: np.ndarray  # how many fields each row had, before short ones were padded


def from_rows(rows: Iterable[tuple[int, list[str]]]) -> Cells:
    """From each line's number and fields. Empty rows are left out."""
    filled = (row for row in rows if "".join(row[1]).strip(PADDING))
    top: list[list[str]] = []
    lines: list[int] = []
    widths: list[int] = []
    parts, widest = [], 0
    while batch := list(islice(filled, BATCH)):
        numbers, fields = zip(*batch, strict=True)
        top = top or [[cell.strip(PADDING) for cell in row] for row in fields[:TOP_ROWS]]
        lines += numbers
        widths += map(len, fields)
        require_shape(len(lines), widest := max(widest, *widths[-len(batch) :]))
        parts.append([pa.array(each, TEXT) for each in zip_longest(*fields, fillvalue="")])

    def column(place: int, start: int) -> pa.ChunkedArray:
        chunks = (p[place] if place < len(p) else pa.array([""] * len(p[0]), TEXT) for p in parts)
        return pa.chunked_array(list(chunks), TEXT)[start:]

    return Cells(top, column, np.array(lines, int), np.array(widths, int))


def followed_by(
    first: Cells, column: Callable[[int], pa.ChunkedArray], line: int, shape: tuple[int, int]
) -> Cells:
    """`first`, and then a block of rows of one width, which starts at `line`."""
    require_shape(*shape)

    def joined(place: int, start: int) -> pa.ChunkedArray:
        head = first.column(place, start)
        rest = column(place) if place < shape[1] else pa.chunked_array([[""] * shape[0]], TEXT)
        rest = rest[max(start - len(first.lines), 0) :]
        with contextlib.suppress(pa.ArrowInvalid):
            if (alike := head.cast(rest.type)).cast(TEXT).equals(head):
                return pa.chunked_array(alike.chunks + rest.chunks, rest.type)
        return pa.chunked_array(head.chunks + rest.cast(TEXT).chunks, TEXT)

    above = len(first.lines)
    lines, widths = np.arange(line - above, line + shape[0]), np.full(above + shape[0], shape[1])
    lines[:above], widths[:above] = first.lines, first.widths
    return Cells(first.top, joined, lines, widths)
