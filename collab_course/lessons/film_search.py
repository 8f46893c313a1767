"""Finding one film from a title as a learner types it."""

from collections.abc import Iterable

from collab_course.data.movielens.loading import MovieLens
from collab_course.data.personal.titles import Wanted, catalogue_of

MOST_OTHERS = 3


class FilmSearch:
    """`FilmSearch(data)(title)` is the likeliest film's id, or `None`. Any doubt is printed."""

    def __init__(self, data: MovieLens, among: Iterable[int] | None = None) -> None:
        self.catalogue, self.labels = catalogue_of(data), data.labels
        self.among = set(data.movies.index if among is None else among)

    def __call__(self, text: str) -> int | None:
        wanted = self.catalogue.with_year_split(Wanted((text,), None))
        found = self.catalogue.find([wanted])[0]
        if found.item in self.among:
            return found.item
        typed = f"{wanted.titles[0]} ({wanted.year})" if wanted.year else text
        likely = [*self.catalogue.search(typed), *found.offers]
        films = [item for item in dict.fromkeys(likely) if item in self.among]
        if not films:
            print(f"No film here has a title like {text!r}.")
            return None
        first, *others = films
        also = "; ".join(self.labels[others[:MOST_OTHERS]])
        print(f"Taking {text!r} to mean {self.labels[first]}." + (also and f" Others: {also}."))
        return first
