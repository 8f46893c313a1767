from dataclasses import replace

import pandas as pd
import pytest

from collab_course.data.personal.reading import read_my_ratings
from collab_course.data.personal.titles import catalogue_of
from collab_course.lessons.my_films import MyFilms
from collab_course.lessons.rater import Rater, worth_asking
from collab_course.lessons.top_ten import top_ten
from collab_course.models.fitting import fit


@pytest.fixture
def open_rater(tmp_path, films, monkeypatch):
    monkeypatch.setenv("COURSE_WORK_DIR", str(tmp_path))
    model = fit("bias", films.ratings, movies=films.movies)

    def start(*lines):
        (tmp_path / "list.txt").write_text("\n".join(["Title,Year,Rating", *lines]))
        return Rater(model, MyFilms(films, read_my_ratings(tmp_path / "list.txt", films)))

    return start


def shown(rater):
    return [row.item for row in rater.rows if row.layout.display != "none"]


@pytest.mark.parametrize(
    "typed", ["matrix", "The Matr", "the matrx", "Matrix (1999)", "matrix 1999"]
)
def test_search(open_rater, typed):
    rater = open_rater()
    rater.search.value = typed
    assert shown(rater) == [2571]


@pytest.mark.parametrize(
    ("typed", "item"), [("et", 1097), ("toy story 1995", 1), ("star wars", 260)]
)
def test_search_among_many_films(embedded, typed, item):
    assert catalogue_of(embedded).search(typed)[0] == item


def test_the_picks_are_the_top_ten_less_all_that_was_seen_or_meant(open_rater):
    rater = open_rater("Heat,1995,5", "Se7en,1995,", "King Kong,,4")
    films = top_ten(rater.model, rater.mine, k=20)["film"]
    assert len(films) == 12
    assert not films.str.contains("Heat|Seven|Kong").any()
    assert (
        top_ten(rater.model, rater.mine).to_html(border=0, classes="course-picks")
        == rater.picks.value
    )


def test_a_click_is_saved_and_changes_the_picks(open_rater):
    rater = open_rater()
    rater.genre.label = "Comedy"
    assert "Amelie (2001)" in rater.picks.value
    assert "Matrix" not in rater.picks.value
    rater.search.value = "amélie"
    rater.rows[0].stars.value = 4.5
    assert "Amelie (2001)" not in rater.picks.value
    assert "Amelie 4.5★" in rater.picks.value  # now as the reason for other picks

    restarted = open_rater()
    assert restarted.ratings == {4973: 4.5}
    assert 4973 not in restarted.listed
    restarted.only_mine.value = True
    assert (shown(restarted), restarted.rows[0].stars.value) == ([4973], 4.5)
    restarted.rows[0].stars.value = 0
    assert restarted.ratings == {}


def test_browsing_rates_nothing(open_rater):
    rater = open_rater("Heat,1995,3.7")
    first_page = shown(rater)
    rater.more.click()
    assert not set(first_page) & set(shown(rater))
    for typed in ("heat", "king", "zzzz", "(", ""):
        rater.search.value = typed
    rater.years.value = (1940, 1950)
    assert rater.picks.value == "No film passes these filters."
    assert rater.ratings == {6: 3.7}
    assert not rater.saved.path.exists()


def test_titles_stay_text(open_rater):
    rater = open_rater()
    rater.search.value = "bold"
    rater.years.value = (2001, 2001)
    for html in (rater.rows[0].label.value, rater.picks.value):
        assert "&lt;b&gt;bold" in html


def test_a_rating_that_cannot_be_saved_is_reported(open_rater):
    rater = open_rater()
    rater.saved.path.write_text("damaged")
    rater.rows[0].stars.value = 3
    assert "not saved" in rater.status.value


def test_first_films_divide_opinion_and_span_the_decades(films):
    stars = {2571: [5, 5, 5, 4], 6: [1, 5, 1, 5], 47: [2, 4, 2, 4], 1196: [4, 4, 4, 5]}
    ratings = (
        pd.Series(stars).explode().astype(float).rename_axis("item").reset_index(name="rating")
    )
    assert worth_asking(replace(films, ratings=ratings)) == [6, 1196, 47, 2571]
