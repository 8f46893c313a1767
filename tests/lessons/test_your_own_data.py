"""Lesson 11 runs to its end on tables that look nothing like its example."""

import json
from pathlib import Path

import matplotlib as mpl
import matplotlib.pyplot as plt
import pandas as pd
import pytest

from collab_course.models.recommender import load_model

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "11_your_own_data.ipynb"
TABLES = {
    "thirty ratings": lambda ratings: ratings.sample(30, random_state=0),
    "one rating value": lambda ratings: ratings.assign(rating=1),
    "play counts": lambda ratings: ratings.assign(
        rating=(ratings["rating"] + ratings.index % 7 / 7).rpow(6) // 1 + (ratings.index < 9) * 1e6
    ),
    "text ids and a signed scale": lambda ratings: ratings.assign(
        user=ratings["user"].map("{:05}".format),
        item=ratings["item"].map("=$x$<b>{}".format),
        rating=5 * ratings["rating"] - 15,
    ),
}


@pytest.fixture
def run_lesson(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_WORK_DIR", str(tmp_path))
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: (plt.gcf().canvas.draw(), plt.close()))

    def run(table, reader="read_ratings(PATH, unrated=[])"):
        table.to_csv(tmp_path / "mine.csv", index=False)
        cells = json.loads(NOTEBOOK.read_text(encoding="utf-8"))["cells"]
        first, *rest = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        first = first.replace("example_file()", repr(str(tmp_path / "mine.csv")))
        names = {}
        with mpl.rc_context():
            for source in first.replace("read_ratings(PATH)", reader), *rest:
                exec(source, names)
        return names, pd.read_excel(tmp_path / "mine_top_ten.xlsx", dtype=str)

    return run


@pytest.mark.filterwarnings("ignore:With only")
@pytest.mark.parametrize("table", TABLES)
def test_another_table(table, small_ratings, run_lesson):
    ratings = TABLES[table](small_ratings)
    names, written = run_lesson(ratings)
    assert names["final"].scale.logged == (table == "play counts")
    rated = ratings[["user", "item"]].astype(str)
    assert set(written["user"]) == set(rated["user"])
    assert set(written["item"]) <= set(rated["item"])
    assert pd.merge(written, rated).empty
    assert load_model(names["model_path"]).seen.nnz == len(ratings)


def test_a_log_is_split_by_time_and_its_products_are_named(small_ratings, run_lesson):
    log = small_ratings.sample(frac=2, replace=True, random_state=0).rename(
        columns={"rating": "qty"}
    )
    log = log.assign(title="Mug " + log["item"].astype(str), time=range(10**9, 10**9 + len(log)))
    names, written = run_lesson(log, "read_events(PATH)")
    assert names["how"] == "by time"
    assert (written["title"] == "Mug " + written["item"]).all()
