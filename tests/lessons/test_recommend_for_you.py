"""The part of lesson 10 that a learner runs again and again, with their own ratings."""

import json
from pathlib import Path

import matplotlib as mpl
import openpyxl
import pandas as pd
import torch

from collab_course.data.personal.reading import MADE_UP_RATINGS, read_my_ratings
from collab_course.lessons import film_model
from collab_course.lessons.lesson import Lesson
from collab_course.lessons.top_ten import top_ten
from collab_course.models import trained

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "10_recommend_for_you.ipynb"
STAR_WARS, ITS_SEQUEL = 260, 1196


def test_a_sheet_filled_in_after_run_all_reaches_the_top_ten(tmp_path, monkeypatch):
    cells = json.loads(NOTEBOOK.read_text(encoding="utf-8"))["cells"]
    texts = ["".join(cell["source"]) for cell in cells]
    names = {}

    def run(first, last=None):
        start, stop = (
            next(place for place, text in enumerate(texts) if words in text)
            for words in (first, last or first)
        )
        for place in range(start, stop + 1):
            if cells[place]["cell_type"] == "code":
                exec(texts[place], names)

    monkeypatch.setenv("COURSE_WORK_DIR", str(tmp_path))
    names["display"] = print
    with mpl.rc_context():
        run("start_lesson(", "## Make it yours")
    assert names["mine"].is_example

    def save(*rows):
        workbook = openpyxl.load_workbook(tmp_path / "my_ratings.xlsx")
        for number, row in enumerate(rows, 50):
            for column, value in enumerate(row, 1):
                workbook.active.cell(number, column, value)
        workbook.save(tmp_path / "my_ratings.xlsx")
        run("### Settle what", "## How it works")

    save(["Star Wars", 1977, 5], ["The Empire Strike Back", 1980, 5])
    mine, model = names["mine"], names["model"]
    assert mine.ratings == {STAR_WARS: 5}
    assert ITS_SEQUEL in model.recommend_for(mine.ratings)["item"].tolist()
    written = pd.read_excel(tmp_path / "my_top_ten.xlsx")["film"]
    assert written.tolist() == names["top_ten"](model, mine)["film"].tolist()
    assert not written.str.contains("Empire Strikes").any()

    save(["Star Wars", 1977, 5], [mine.unmatched["perhaps"].item(), 1980, 5])
    assert mine.ratings == {STAR_WARS: 5, ITS_SEQUEL: 5}


def test_a_large_release_is_trained_on_once(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_WORK_DIR", str(tmp_path))
    monkeypatch.setattr(film_model, "WORTH_KEEPING", 10)
    lesson = Lesson("10_recommend_for_you", torch.device("cpu"), 0)

    def picks():
        data, model = film_model.film_model(lesson, "embedded")
        return top_ten(model, read_my_ratings(MADE_UP_RATINGS, data))

    first = picks()
    monkeypatch.delattr(Lesson, "load")
    monkeypatch.delattr(trained, "learn_watching")
    pd.testing.assert_frame_equal(picks(), first)
    assert len(first) == 10
