"""Files that are too large or damaged are refused, with the reason."""

import gzip
import io

import openpyxl
import pytest

from collab_course.data.tables import limits
from collab_course.data.tables.questions import TableError
from collab_course.data.tables.ratings_file import read_ratings
from tests.data.tables import CLEAN, HEADER, ROWS, delimited, workbook, zipped

LONG = delimited([HEADER, *ROWS * 400]).encode()
PACKED = {
    "gzip": gzip.compress(LONG),
    "zip": zipped({"a.csv": LONG}),
    "xlsx": workbook(S=[HEADER, *ROWS * 100]),
    "Parquet": CLEAN.loc[CLEAN.index.repeat(400)].to_parquet(index=False),
}


def test_the_limits_admit_ml_32m():
    limits.require_size(900_000_000, "ratings.csv")
    limits.require_shape(32_000_205, 4)
    with pytest.raises(TableError, match="limit"):
        limits.require_shape(320_000_000, 4)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        pytest.param(LONG, "The file is", id="plain"),
        pytest.param(PACKED["gzip"], "unpacked size", id="gzip"),
        pytest.param(PACKED["gzip"] + gzip.compress(b"\n"), "unpacked size", id="joined gzips"),
        pytest.param(PACKED["zip"], "unpacked size", id="zip"),
        pytest.param(PACKED["xlsx"], "unpacked size", id="xlsx"),
    ],
)
def test_too_many_bytes(save, monkeypatch, content, message):
    monkeypatch.setattr(limits, "MAX_BYTES", 30_000)
    with pytest.raises(TableError, match=f"{message}.*30,000"):
        read_ratings(save(content))


@pytest.mark.parametrize("form", PACKED)
def test_too_many_rows(save, monkeypatch, form):
    monkeypatch.setattr(limits, "MAX_ROWS", 400)
    with pytest.raises(TableError, match="rows, and the limit is 400"):
        read_ratings(save(PACKED[form]))


@pytest.mark.parametrize("corner", ["XFD1048576", "Z1048576"])
def test_a_stray_cell_in_the_far_corner(save, corner):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active[corner] = "x"
    book.save(content)
    with pytest.raises(TableError, match=f"reaches {corner}.*Delete the stray cell"):
        read_ratings(save(content.getvalue()))


def test_one_very_wide_row(save):
    with pytest.raises(TableError, match="20,001 columns"):
        read_ratings(save("a,b\n" * 20_000 + "," * 20_000 + "x"))


@pytest.mark.parametrize("form", PACKED)
def test_a_file_cut_short(save, form):
    with pytest.raises(TableError, match="cut short"):
        read_ratings(save(PACKED[form][: len(PACKED[form]) // 2]))


def test_an_unused_column_of_a_parquet_file_is_never_unpacked(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 30_000)
    content = CLEAN.assign(review="long " * 20_000).to_parquet(compression="zstd")
    assert read_ratings(save(content)).equals(CLEAN)
    with pytest.raises(TableError, match=r"'review'.*limit"):
        read_ratings(save(content), item="review")
