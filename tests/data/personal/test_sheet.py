import pytest
from openpyxl import load_workbook

from collab_course.data.personal.reading import read_my_ratings
from collab_course.folders import shipped_folder
from collab_course.lessons.top_ten import top_ten
from collab_course.models.fitting import fit
from collab_course.workbooks.my_ratings import HEADER_ROW, NAME, STARTERS, build, my_copy
from collab_course.workbooks.table_files import write_table

SPREADSHEETS = shipped_folder() / "spreadsheets"


def test_the_shipped_sheet_is_current_and_blank(films):
    shipped = load_workbook(SPREADSHEETS / NAME).active
    assert list(shipped.values) == list(build().worksheets[0].values)
    mine = read_my_ratings(SPREADSHEETS / NAME, films)
    assert mine.ratings == {}
    assert mine.unmatched.empty


def test_a_filled_copy_is_read_and_kept(tmp_path, embedded):
    path = my_copy(SPREADSHEETS, tmp_path / "my_work")
    workbook = load_workbook(path)
    for row in range(len(STARTERS)):
        workbook.active.cell(HEADER_ROW + 1 + row, 3, 1)
    workbook.active["A100"], workbook.active["C100"] = "Se7en", 0.5
    workbook.save(path)
    mine = read_my_ratings(my_copy(SPREADSHEETS, tmp_path / "my_work"), embedded)
    assert len(mine.ratings) == len(STARTERS) + 1
    assert (mine.ratings[2571], mine.ratings[47]) == (1, 0.5)


def test_filling_in_the_original_is_noticed(tmp_path, capsys):
    my_copy(SPREADSHEETS, tmp_path / "my_work")
    assert not capsys.readouterr().out
    build().save(tmp_path / NAME)
    my_copy(tmp_path, tmp_path / "my_work")
    assert "keep your ratings there" in capsys.readouterr().out


def test_a_newer_format_is_refused(tmp_path, films):
    workbook = build()
    workbook.worksheets[0]["A4"] = "(my_ratings format 2)"
    workbook.save(tmp_path / NAME)
    with pytest.raises(ValueError, match="format 2"):
        read_my_ratings(tmp_path / NAME, films)


def test_a_title_in_the_top_ten_workbook_stays_text(tmp_path, films):
    model = fit("bias", films.ratings, movies=films.movies)
    picks = top_ten(model, read_my_ratings(SPREADSHEETS / NAME, films), among=[900001])
    path = write_table(picks, tmp_path / "top.xlsx")
    cell = load_workbook(path).active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1 <b>bold</b> $x$ (2001)", "s")
