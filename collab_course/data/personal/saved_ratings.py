"""The ratings that a learner makes in the widget, kept in one small JSON file."""

import json
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from collab_course.data.movielens.films import Films, has_usual_ids
from collab_course.data.personal.titles import TITLE_AND_YEAR, Wanted, catalogue_of, names_in
from collab_course.files import replacing

FORMAT = 1
TOP = 5.0


class Click(NamedTuple):
    """An id means little without its release, and ml-100k's mean other films elsewhere."""

    release: str
    item: int
    title: str
    year: int | None
    has_namesake: bool  # another film in the release has this title and year
    stars: float


class SavedRatings:
    """Ratings made under any data set. Those of films that `data` lacks wait in the file.

    Each call reads the file afresh, so two open notebooks do not undo each other's ratings.
    """

    def __init__(self, path: Path, data: Films) -> None:
        self.path, self.data = path, data

    @property
    def ratings(self) -> dict[int, float]:
        """Stars by item id on `data`'s scale, oldest first."""
        items = ((self.item_of(entry), entry.stars) for entry in self.read())
        return {item: self.data.to_stars(s / TOP) for item, s in items if item is not None}

    @property
    def waiting(self) -> int:
        return sum(self.item_of(entry) is None for entry in self.read())

    def rate(self, item: int, stars: float | None) -> None:
        """Save a rating out of five, or with `None` remove it."""
        if stars is not None and not 0 <= stars <= TOP:
            raise ValueError(f"Stars run from 0 to {TOP:g}, and {stars!r} is not among them.")
        entries = [entry for entry in self.read() if self.item_of(entry) != item]
        if stars is not None:
            title, known = self.data.movies.loc[item, ["title", "year"]]
            year = None if pd.isna(known) else int(known)
            shared = self.by_title(title, year) != item
            entries.append(Click(self.data.name, int(item), title, year, shared, float(stars)))
        self.write(entries)

    def item_of(self, entry: Click) -> int | None:
        if has_usual_ids(entry.release) == self.data.has_usual_ids:
            return entry.item if entry.item in self.data.movies.index else None
        return None if entry.has_namesake else self.by_title(entry.title, entry.year)

    def by_title(self, title: str, year: int | None) -> int | None:
        found = catalogue_of(self.data).find_by_name(Wanted(tuple(names_in(title)), year))
        return found.item if found.verdict == TITLE_AND_YEAR else None

    def read(self) -> list[Click]:
        try:
            saved = json.loads(self.path.read_bytes())
            if saved["format"] != FORMAT:
                raise ValueError(f"it is in format {saved['format']}; this course reads {FORMAT}")
            entries = [Click(**entry) for entry in saved["ratings"]]
            if not all(0 <= entry.stars <= TOP for entry in entries):
                raise ValueError("a rating is off the scale")
        except FileNotFoundError:
            return []
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(
                f"{self.path} cannot be read ({error}), and was left as it is. "
                "Mend it, or rename it to start again."
            ) from error
        return entries

    def write(self, entries: list[Click]) -> None:
        saved = {"format": FORMAT, "ratings": [entry._asdict() for entry in entries]}
        with replacing(self.path) as draft, draft.open("w", encoding="utf-8") as file:
            json.dump(saved, file, ensure_ascii=False, indent=1)
