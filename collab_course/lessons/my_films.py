"""All of a learner's ratings in one place: their files, their sheet and their clicks."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from collab_course.data.movielens.films import Films
from collab_course.data.personal.my_ratings import MyRatings
from collab_course.data.personal.reading import MADE_UP_RATINGS, read_my_ratings
from collab_course.data.personal.saved_ratings import SavedRatings
from collab_course.folders import my_work, spreadsheets
from collab_course.workbooks.my_ratings import my_copy


class MyFilms:
    """For one film, a click overrides the sheet, and the sheet overrides a file.

    Until there is anything of the learner's own, a made-up example stands in.
    """

    def __init__(self, data: Films, exported: MyRatings | None = None) -> None:
        self.data, self.exported = data, exported
        self.clicked = SavedRatings(my_work() / "my_ratings.json", data)
        self.sheet_path = my_copy(spreadsheets(), my_work())
        self.last_read: tuple[Any, MyRatings] | None = None
        self.example = read_my_ratings(MADE_UP_RATINGS, data)

    @property
    def sheet(self) -> MyRatings:
        """Read again whenever it has been saved."""
        saved = self.sheet_path.stat().st_mtime_ns, self.sheet_path.stat().st_size
        if self.last_read is None or self.last_read[0] != saved:
            self.last_read = saved, read_my_ratings(self.sheet_path, self.data)
        return self.last_read[1]

    @property
    def is_example(self) -> bool:
        return self.exported is None and self.sheet.all.empty and not self.clicked.ratings

    @property
    def files(self) -> dict[str, MyRatings]:
        if self.is_example:
            return {"A MADE-UP EXAMPLE": self.example}
        own = {"Your file": self.exported, "Your sheet": self.sheet}
        return {name: file for name, file in own.items() if file is not None and len(file.all)}

    @property
    def ratings(self) -> dict[int, float]:
        layers = [*(file.ratings for file in self.files.values()), self.clicked.ratings]
        return {item: stars for layer in layers for item, stars in layer.items()}

    @property
    def seen(self) -> set[int]:
        return set(self.clicked.ratings).union(*(file.seen for file in self.files.values()))

    @property
    def unmatched(self) -> pd.DataFrame:
        """Every row that does not count, with those that have an offer first."""
        files = self.files or {"Your sheet": self.sheet}
        rows = pd.concat({name: file.unmatched for name, file in files.items()})
        rows = rows.sort_values("perhaps", key=lambda offers: offers == "", kind="stable")
        return rows.drop(columns="offers")

    def accept(self, choices: Mapping[int | str, int | str | None]) -> None:
        """Settle lines of the file. Lines of the sheet are settled in the sheet."""
        if self.exported is not None:
            self.exported = self.exported.accept(choices)
        else:
            self.example = self.example.accept(choices)

    def __repr__(self) -> str:
        lines = [f"{name}. {file}" for name, file in self.files.items()]
        clicks = len(self.clicked.ratings)
        return "\n".join([*lines, *([f"Your clicks: {clicks:,}."] if clicks else [])])
