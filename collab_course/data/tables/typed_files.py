"""Workbooks, Parquet and JSON lines, with each value as the text that a CSV would hold."""

import contextlib
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from openpyxl.utils import column_index_from_string
from pyarrow import json, parquet
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from collab_course.data.tables.archives import DAMAGE, ZIP
from collab_course.data.tables.cells import TEXT, TOP_ROWS, Cells, followed_by, from_rows
from collab_course.data.tables.limits import require_shape, require_size
from collab_course.data.tables.questions import TableError

PARQUET, OLD_EXCEL = b"PAR1", b"\xd0\xcf\x11\xe0"
SHEET_RANGE = re.compile(rb'dimension ref="\w+:([A-X]?[A-Z]{1,2})(\d+)"')


def read_sheets(content: bytes, name: str | None) -> dict[str, Cells]:
    """The named sheet, or all that are visible."""
    with explaining_damage("workbook"):
        if content.startswith(ZIP):
            require_no_stray_cell(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if name is not None and name not in book.sheet_names:
            raise TableError(f"It has no sheet {name!r}.", *({"sheet": each} for each in shown))
        sheets = {}
        for each in [name] if name else shown:
            sheet = book.get_sheet_by_name(each, load_merged_cells=False)
            rows = sheet.to_python(preserve_errors=True)
            first = (sheet.start or (0, 0))[0] + 1
            sheets[each] = from_rows(enumerate((list(map(cell_text, r)) for r in rows), first))
        return sheets


def require_no_stray_cell(archive: zipfile.ZipFile) -> None:
    """A sheet is held whole, blanks and all, so one cell in a far corner can take gigabytes."""
    for part in archive.infolist():
        if part.filename.startswith("xl/worksheets/") and not part.is_dir():
            with archive.open(part) as file:
                if not (found := SHEET_RANGE.search(file.read(4096))):
                    continue
            column, row = found[1].decode(), int(found[2])
            if row * column_index_from_string(column) > 2e6 + 100 * part.file_size:
                raise TableError(
                    f"A sheet reaches {column}{row}, yet is nearly empty. Delete the stray cell "
                    "(Ctrl+End finds it), or copy the table to a new workbook."
                )
            require_shape(row, column_index_from_string(column))


def cell_text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        # Past 2**53 a float's last digits are made up, so it is written as a spreadsheet shows it.
        return str(int(cell)) if abs(cell) <= 2**53 else f"{cell:.14E}"
    return cell.value if isinstance(cell, CellError) else str(cell)


def read_parquet(content: bytes) -> Cells:
    with explaining_damage("Parquet file"):
        file = parquet.ParquetFile(pa.BufferReader(content))
        names = file.schema_arrow.names
        top = pa.Table.from_batches(islice(file.iter_batches(TOP_ROWS), 1), file.schema_arrow)
        top.validate(full=True)

    def column(place: int) -> pa.ChunkedArray:
        batches, size = [], 0
        with explaining_damage("Parquet file"):
            for batch in file.iter_batches(2**13, columns=[names[place]]):
                require_size(size := size + batch.nbytes, f"The column {names[place]!r} so far")
                batch.validate(full=True)
                batches.append(batch.column(0))
            return pa.chunked_array(batches, file.schema_arrow.types[place])

    return named_columns(top, column, file.metadata.num_rows)


def read_json_lines(text: bytes) -> Cells:
    with explaining_damage("file of JSON lines"):
        table = json.read_json(pa.BufferReader(text))
    return named_columns(table[:TOP_ROWS], table.column, len(table))


def named_columns(top: pa.Table, column: Callable[[int], Any], rows: int) -> Cells:
    header, shape = from_rows([(0, top.column_names)]), (rows, top.num_columns)
    cells = followed_by(header, lambda place: as_text(column(place)), 1, shape)
    first_rows = zip(*(as_text(each).to_pylist() for each in top.columns), strict=True)
    return cells._replace(top=[*cells.top, *map(list, first_rows)])


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp(column.type.unit))  # as UTC
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_nan(column), None, column)
        with contextlib.suppress(pa.ArrowInvalid):  # whole numbers must not gain an exponent
            column = column.cast(pa.int64())
    if pa.types.is_list(column.type) and pa.types.is_string(column.type.value_type):
        column = pc.binary_join(column, "|")
    try:
        return column.cast(TEXT).fill_null("")
    except pa.ArrowException:  # images and the like, which no ratings table needs
        return pa.chunked_array([[""] * len(column)], TEXT)


@contextlib.contextmanager
def explaining_damage(what: str) -> Iterator[None]:
    try:
        yield
    except (*DAMAGE, CalamineError, pa.ArrowException) as error:
        raise TableError(f"The {what} is damaged, cut short or locked ({error}).") from error
