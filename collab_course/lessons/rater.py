"""The widget in which a learner searches for films, rates them and watches their picks change."""

from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as widgets

from collab_course.data.movielens.films import Films
from collab_course.data.personal.saved_ratings import TOP
from collab_course.data.personal.titles import catalogue_of
from collab_course.lessons.my_films import MyFilms
from collab_course.lessons.top_ten import top_ten
from collab_course.models.item_filters import genres_in
from collab_course.models.recommender import Recommender

FILMS_PER_PAGE = 5
WELL_KNOWN = 400
UNRATED = 0.0
STARS = [("–", UNRATED)] + [(f"{half / 2:g}", half / 2) for half in range(1, int(2 * TOP) + 1)]
STYLE = (
    "<style>.course-picks td, .course-picks th"
    " {padding: 1px 8px; text-align: left; line-height: 1.3}"
    " .course-stars > div {display: flex; flex-wrap: nowrap} .course-stars button {padding: 0}"
    " .course-title > div {overflow: hidden; text-overflow: ellipsis; white-space: nowrap}</style>"
)


def worth_asking(data: Films) -> list[int]:
    """Films that many have seen and disagree about, with the decades taking turns."""
    films = data.tallies.nlargest(WELL_KNOWN, "ratings")
    films["worth"] = films["ratings"] * films["variance"].fillna(0) ** 3
    films = films.sort_values("worth", ascending=False)
    years = data.movies["year"].reindex(films.index).fillna(0).clip(lower=1970)
    turns = films.groupby(years // 10).cumcount()
    return turns.sort_values(kind="stable").index.tolist()


class FilmRow(widgets.HBox):
    """A title and its row of stars."""

    def __init__(self, on_rate: Callable[[int, float], None]) -> None:
        self.item: int | None = None
        self.label = widgets.HTML(layout={"flex": "1 1 0", "max_width": "340px"})
        self.label.add_class("course-title")
        self.stars = widgets.ToggleButtons(options=STARS, style={"button_width": "34px"})
        self.stars.layout.flex = "0 0 auto"
        self.stars.add_class("course-stars")
        self.stars.observe(self.clicked, "value")
        self.on_rate = on_rate
        super().__init__([self.label, self.stars])

    def show(self, item: int | None, label: str = "", stars: float = UNRATED) -> None:
        self.item = None  # so that setting the stars is not taken for a click
        self.stars.value = max(round(2 * stars), stars > 0) / 2
        self.label.value = escape(label)
        self.layout.display = "none" if item is None else "flex"
        self.item = item

    def clicked(self, change: Any) -> None:
        if self.item is not None:
            self.on_rate(self.item, change["new"])


class Rater(widgets.VBox):
    """Each click is saved at once, and the picks are `top_ten`'s."""

    def __init__(self, model: Recommender, mine: MyFilms) -> None:
        self.model, self.mine, self.saved = model, mine, mine.clicked
        movies, self.labels = mine.data.movies, mine.data.labels
        self.first_set = worth_asking(mine.data)
        self.listed: list[int] = []
        self.start = 0

        self.search = widgets.Text(placeholder="Search for a film", layout={"width": "300px"})
        self.more = widgets.Button(description="More films")
        self.only_mine = widgets.ToggleButton(description="My ratings")
        self.rows = [FilmRow(self.rate) for _ in range(FILMS_PER_PAGE)]
        self.nothing = widgets.HTML()
        style = widgets.HTML(STYLE, layout={"display": "none"})
        genres = [("Any", ()), *((name, (name,)) for name in genres_in(movies["genres"]))]
        self.genre = widgets.Dropdown(options=genres, description="Genre")
        self.all_years = first, last = int(movies["year"].min()), int(movies["year"].max())
        self.years = widgets.IntRangeSlider(
            value=self.all_years, min=first, max=last, description="Years", continuous_update=False
        )
        self.years.layout.width = "360px"
        self.status, self.picks = widgets.HTML(), widgets.HTML()
        finding = widgets.HBox([self.search, self.more, self.only_mine])
        filters = widgets.HBox([self.genre, self.years])
        super().__init__(
            [style, finding, *self.rows, self.nothing, self.status, filters, self.picks]
        )

        self.list_films()
        self.show_picks()
        self.more.on_click(lambda _: self.show_page(self.start + FILMS_PER_PAGE))
        for control in (self.search, self.only_mine):
            control.observe(lambda _: self.list_films(), "value")
        for control in (self.genre, self.years):
            control.observe(lambda _: self.show_picks(), "value")

    def __repr__(self) -> str:
        return "Run this cell in Jupyter to search for films, rate them and see your picks change."

    @property
    def ratings(self) -> dict[int, float]:
        """The learner's own."""
        return {} if self.mine.is_example else self.mine.ratings

    def list_films(self) -> None:
        ratings = self.ratings
        if self.search.value.strip():
            found = catalogue_of(self.saved.data).search(self.search.value)
            self.listed = [item for item in found if item in ratings or not self.only_mine.value]
        elif self.only_mine.value:
            self.listed = list(reversed(ratings))
        else:
            self.listed = [item for item in self.first_set if item not in ratings]
        self.nothing.value = "" if self.listed else "No film to show."
        self.more.disabled = len(self.listed) <= FILMS_PER_PAGE
        self.show_page(0)

    def show_page(self, start: int) -> None:
        self.start = start if start < len(self.listed) else 0
        page, ratings = self.listed[self.start : self.start + FILMS_PER_PAGE], self.ratings
        for row, item in zip(self.rows, page, strict=False):
            row.show(item, self.labels[item], ratings.get(item, UNRATED))
        for row in self.rows[len(page) :]:
            row.show(None)

    def rate(self, item: int, stars: float) -> None:
        # Jupyter hides an error that is raised in a widget's callback.
        try:
            self.saved.rate(item, None if stars == UNRATED else stars)
        except (OSError, ValueError) as error:
            self.status.value = f"<b>That rating was not saved.</b> {escape(str(error))}"
            return
        try:
            self.show_picks()
        except (OSError, ValueError) as error:  # the sheet may be locked, or newly mistyped
            self.status.value = f"<b>Saved, but the picks are not new.</b> {escape(str(error))}"
            return
        if stars == UNRATED and item in self.ratings:
            self.status.value += " That film is still rated in your file. Remove it there."
            self.show_page(self.start)

    def show_picks(self) -> None:
        ratings = self.ratings
        years = None if self.years.value == self.all_years else self.years.value
        table = top_ten(self.model, self.mine, genre=self.genre.value, years=years)
        html = table.to_html(border=0, classes="course-picks", escape=True)
        self.picks.value = html if len(table) else "No film passes these filters."
        self.status.value = f"<b>Picks from your ratings ({len(ratings):,} so far).</b>"
        if self.mine.is_example:
            self.status.value = "<b>Picks for the made-up example, until you rate a film.</b>"
        if waiting := self.saved.waiting:
            self.status.value += f" Kept for another data set: {waiting:,} more."
