"""All that matching and rating films needs of a release, which is far less than its ratings."""

from functools import cached_property

import pandas as pd

from collab_course.data.movielens.labels import film_labels


class Films:
    """A `MovieLens` is one. So is what a kept model remembers of its release."""

    name: str
    movies: pd.DataFrame
    imdb_ids: pd.Series | None
    tallies: pd.DataFrame  # by rated film: how many `ratings` it has, and their `variance`
    scale: tuple[float, float]

    @property
    def has_usual_ids(self) -> bool:
        return has_usual_ids(self.name)

    @cached_property
    def labels(self) -> pd.Series:
        return film_labels(self.movies)

    def to_stars(self, share: float) -> float:
        """A share of the top rating, on this release's scale: 9 out of 10 is 4.5 out of 5."""
        low, high = self.scale
        return max(round(share * high, 6), low)


def has_usual_ids(release: str) -> bool:
    """Whether a release numbers its films as movielens.org does."""
    return release != "ml-100k"
