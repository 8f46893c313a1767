import openpyxl
import pandas as pd
import pytest

from collab_course.data.tables.ratings_file import read_ratings
from collab_course.workbooks import table_files
from collab_course.workbooks.table_files import write_table

RISKY = ["=1+1", "+1+1", "-1+1", "@SUM(A1)"]
HARMLESS = ["<b>", "$x$", "007", "#N/A", "Amélie, or not"]
PICKS = pd.DataFrame({"user": 10**17 + 1, "=item": RISKY + HARMLESS, "score": -1.5})


def cells_of(path):
    read = pd.read_csv if path.suffix == ".csv" else pd.read_excel
    return read(path, header=None, dtype=str, na_filter=False)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_ids_come_back_as_they_were_written(tmp_path, suffix):
    ids = ["@ann", "a_x0041_b", "'quoted", "-1+1", "'@bo"]
    ratings = pd.DataFrame({"user": ids, "item": "x", "rating": 4.0})
    assert read_ratings(write_table(ratings, tmp_path / f"mine{suffix}"))["user"].tolist() == ids


def test_text_stays_text_in_a_workbook(tmp_path):
    sheet = openpyxl.load_workbook(write_table(PICKS, tmp_path / "new" / "picks.xlsx")).active
    assert [cell.value for cell in sheet["B"]] == ["=item", *RISKY, *HARMLESS]
    assert {cell.data_type for cell in sheet["B"]} == {"s"}
    assert (sheet["A2"].value, sheet["C2"].value) == (str(10**17 + 1), -1.5)


def test_no_cell_of_a_csv_starts_a_formula(tmp_path):
    cells = cells_of(write_table(PICKS, tmp_path / "picks.csv"))
    assert cells[1].tolist() == ["'=item", *(f"'{text}" for text in RISKY), *HARMLESS]
    assert cells[2].iloc[1] == "-1.5"


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_blanks_stay_blank(tmp_path, suffix):
    table = pd.DataFrame({"a": [1, 2], "b": ["x", None], "c": pd.array([3, None], "Int64")})
    cells = cells_of(write_table(table, tmp_path / f"picks{suffix}"))
    assert cells.to_numpy().tolist() == [["a", "b", "c"], ["1", "x", "3"], ["2", "", ""]]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_an_index_of_labels_is_written_too(tmp_path, suffix):
    means = PICKS.groupby("user")["score"].mean()
    cells = cells_of(write_table(means, tmp_path / f"means{suffix}"))
    assert cells.to_numpy().tolist() == [["user", "score"], [str(10**17 + 1), "-1.5"]]
    filtered = cells_of(write_table(PICKS.iloc[[4, 2]], tmp_path / f"some{suffix}"))
    assert filtered.iloc[0].tolist()[0] == "user"


def test_no_file_is_overwritten(tmp_path):
    mine = tmp_path / "picks.csv"
    mine.write_text("mine")
    assert [write_table(PICKS, mine).name for _ in range(2)] == ["picks (2).csv", "picks (3).csv"]
    assert mine.read_text() == "mine"


@pytest.mark.parametrize(("name", "cure"), [("a.txt", "must end in"), ("a.xlsx", "csv file")])
def test_what_cannot_be_written_leaves_no_file(tmp_path, monkeypatch, name, cure):
    monkeypatch.setattr(table_files, "EXCEL_ROWS", len(PICKS))
    with pytest.raises(ValueError, match=cure):
        write_table(PICKS, tmp_path / name)
    assert not list(tmp_path.iterdir())
