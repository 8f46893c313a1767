"""Made-up ratings as release 0.1.0 stored them. The samples must never be made again."""

import shutil
from pathlib import Path

from collab_course.lessons.my_films import MyFilms


def test_clicks_and_a_filled_sheet_open_whole(tmp_path, monkeypatch, embedded):
    shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "my_work")
    monkeypatch.setenv("COURSE_WORK_DIR", str(tmp_path / "my_work"))
    mine = MyFilms(embedded)
    assert mine.clicked.ratings == {4973: 4.5, 838: 0.5, 1: 3}
    assert mine.sheet.ratings == {1214: 5, 4973: 2.5, 47: 4}
    assert mine.ratings[4973] == 4.5
    assert mine.seen == {1, 47, 838, 1214, 4973}
