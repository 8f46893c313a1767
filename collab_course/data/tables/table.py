"""`read_table`: the one way from a learner's file to columns of text, for every reader."""

import contextlib
import re
import unicodedata
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import multimode
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from collab_course.data.tables import typed_files
from collab_course.data.tables.archives import ZIP, unpack
from collab_course.data.tables.cells import PADDING, TEXT, Cells
from collab_course.data.tables.compact import WHOLE
from collab_course.data.tables.delimited import HeaderTest, decode, split_text
from collab_course.data.tables.questions import Cure, TableError
from collab_course.folders import learners_copy

SHOWN_ROWS, SHOWN_COLUMNS = 4, 10
# `write_table` puts this apostrophe before CSV text that a spreadsheet would run.
DISARMED = r"^'('*\s*[=+@-])"


@dataclass(frozen=True, eq=False)
class Table:
    source: str  # the file's name, and any sheet or unusual encoding
    cells: Cells
    separator: str | None = None  # only text has one
    is_sheet: bool = False
    start: int = 0  # the first row of the body
    names: tuple[str, ...] = ()  # the header, or blanks where there is none

    def body(self, start: int, names: list[str]) -> Self:
        """The rows from `start` on. None may have too many fields, or its cells have shifted."""
        table, widths = replace(self, start=start, names=tuple(names)), self.cells.widths[start:]
        if widths.max(initial=0) > len(names):
            beyond = pd.concat(map(table.column, range(len(names), widths.max())), axis=1)
            extra = (beyond != "").any(axis=1)
            # A separator after the last field is harmless, unless that field may be a blank one.
            if (table.column(len(names) - 1) == "").any():
                extra |= widths > max(len(names), pd.Series(widths).median())
            table.refuse(
                extra,
                f"this row has more than the {len(names)} fields expected. Put quotation marks "
                "around any value that holds the separator.",
            )
        return table

    def without_header(self, start: int) -> Self:
        return self.body(start, [""] * max(multimode(map(len, self.cells.top[start:]))))

    def column(self, place: int) -> pd.Series:
        """Trimmed text, indexed by line, with "" for blanks."""
        return self.coded(place).astype("string[pyarrow]")

    def coded(self, place: int) -> pd.Series:
        """The same as categories, so that each distinct text is worked on once."""
        return self.coded_from(self.cells.column(place, self.start), place)

    def coded_from(self, stored: pa.ChunkedArray, place: int) -> pd.Series:
        cells = stored.combine_chunks().dictionary_encode()
        text = pc.utf8_trim(cells.dictionary.cast(TEXT), PADDING)
        if self.separator:
            text = pc.replace_substring_regex(text, DISARMED, r"\1")
        if not pc.all(pc.string_is_ascii(text)).as_py():  # macOS and Windows differ in accents
            text = pa.array([unicodedata.normalize("NFC", each) for each in text.to_pylist()], TEXT)
        merged, distinct = pd.factorize(pd.Series(pd.arrays.ArrowStringArray(text)))
        codes = merged.astype(np.min_scalar_type(-len(merged) - 1)).take(cells.indices.to_numpy())
        return self.by_line(pd.Categorical.from_codes(codes, distinct, validate=False), place)

    def parsed(self, place: int, may_be_times: bool) -> pd.Series:
        """Whole numbers or ISO times if every cell plainly is one, which is quick. Or `coded`."""
        cells = self.cells.column(place, self.start)

        def as_type(type: pa.DataType) -> pd.Series:
            # pyarrow may lend its own memory, which the learner could not then edit.
            return self.by_line(np.require(cells.cast(type).to_numpy(), requirements="W"), place)

        if cells.type == WHOLE:
            return as_type(WHOLE)
        with contextlib.suppress(pa.ArrowInvalid):
            if cells.type == TEXT and pc.all(pc.ascii_is_decimal(cells)).as_py():
                if not pc.any(
                    pc.and_(pc.starts_with(cells, "0"), pc.not_equal(cells, "0"))
                ).as_py():
                    return as_type(WHOLE)
            elif may_be_times:
                cells = cells.cast(TEXT)
                return as_type(pa.timestamp("s"))
        return self.coded_from(cells, place)

    def by_line(self, values: Any, place: int) -> pd.Series:
        name = self.names[place] if place < len(self.names) else ""
        return pd.Series(values, self.lines, name=name, copy=False)

    @cached_property
    def lines(self) -> pd.Index:
        return pd.Index(self.cells.lines[self.start :], name="line", copy=False)

    def error(self, problem: str, *cures: Cure, line: Hashable | None = None) -> TableError:
        """With cures it is a question, and shows the first rows."""
        place = "" if line is None else f", {'line' if self.separator else 'row'} {line}"
        rows = self.cells.top[max(self.start - 1, 0) :][:SHOWN_ROWS] if cures else []
        shown = [" | ".join(cell[:24] for cell in row[:SHOWN_COLUMNS]) for row in rows]
        start = "".join(f"\n    {row}" for row in shown)
        return TableError(
            f"{self.source}{place}: {problem}{start and ' It starts:'}{start}", *cures
        )

    def refuse(self, faulty: pd.Series, problem: str, *cures: Cure) -> None:
        """Stop at the first line where `faulty` is true."""
        if faulty.any():
            raise self.error(problem, *cures, line=faulty.idxmax())


def find_file(path: str | Path) -> Path:
    """JupyterLab's browser shows paths from the course's folder, but a notebook runs below it."""
    if isinstance(path, pd.DataFrame):
        raise TypeError("Give the path of a file. A frame is already read, and can go to fit.")
    path = Path(path).expanduser()
    for place in path, (learners_copy() or Path()) / path:
        if place.exists():
            return place
    raise FileNotFoundError(f"There is no file {path.absolute()}")


def read_table(
    path: str | Path,
    is_header: HeaderTest,
    *,
    member: str | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a file by its content. `is_header` tests a row, to find the separator and the sheet."""
    path = find_file(path)
    try:
        if path.is_dir():
            raise TableError("It is a folder. Give the path of one file in it.")
        table = parse(path.name, unpack(path, member), is_header, sheet, separator, encoding)
        if not table.cells.top:
            raise TableError("It is empty.")
        if table.cells.widths.max() == 1 and (table.is_sheet or separator is None):
            # A CSV that was opened into one column, and saved from there.
            lines = (
                table.column(0).str.replace("\n", " ").reindex(range(1, table.cells.lines[-1] + 1))
            )
            cells, found = split_text("\n".join(lines.fillna("")).encode(), separator, is_header)
            table = replace(table, cells=cells, separator=found)
    except TableError as error:
        raise TableError(f"{path.name}: {error}", *error.cures) from None
    return table


def parse(
    name: str,
    content: bytes,
    is_header: HeaderTest,
    sheet: str | None,
    separator: str | None,
    encoding: str | None,
) -> Table:
    if not content:
        raise TableError("It is empty.")
    if content.startswith(typed_files.PARQUET):
        return Table(name, typed_files.read_parquet(content))
    if content.startswith((ZIP, typed_files.OLD_EXCEL)):
        sheets = typed_files.read_sheets(content, sheet)
        filled = [each for each, cells in sheets.items() if cells.top]
        wide = [each for each in filled if sheets[each].widths.max() > 1]
        likely = [each for each in wide if any(map(is_header, sheets[each].top))] or wide or filled
        if len(likely) != 1:
            problem = "It is not clear which sheet to read." if likely else "It is empty."
            raise TableError(problem, *({"sheet": each} for each in likely))
        return Table(f"{name}, sheet {likely[0]!r}", sheets[likely[0]], is_sheet=True)
    is_ascii = encoding is None and content.isascii()  # which is UTF-8 as it stands
    text, encoding = decode(content[:4096] if is_ascii else content, encoding)
    utf8 = content if is_ascii else text.encode()
    if re.match(r'\s*\{\s*"', text):
        return Table(name, typed_files.read_json_lines(utf8))
    if re.match(r'\s*\[\s*\{\s*"', text):
        raise TableError("It is a JSON list. Convert it with pd.read_json(...).to_csv(...).")
    name += "" if encoding.startswith("utf") else f" (as {encoding})"
    return Table(name, *split_text(utf8, separator, is_header))
