"""How large a learner's table may be. ml-32m has 32 million rows of 4 cells, in 0.9 GB."""

from collab_course.data.tables.questions import TableError

MAX_BYTES = 1_500_000_000  # on disk, and again once unpacked
MAX_ROWS = 40_000_000
MAX_CELLS = 250_000_000


def require_size(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise TableError(f"{what} is {size:,} bytes, and the limit is {MAX_BYTES:,}.")


def require_shape(rows: int, columns: int = 1) -> None:
    if rows > MAX_ROWS:
        raise TableError(f"It has {rows:,} rows, and the limit is {MAX_ROWS:,}.")
    if rows * columns > MAX_CELLS:
        raise TableError(
            f"It has {rows:,} rows by {columns:,} columns, and the limit is {MAX_CELLS:,} cells."
        )
