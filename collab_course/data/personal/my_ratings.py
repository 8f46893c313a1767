"""What became of each row of one person's files."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import Self

import pandas as pd

from collab_course.data.frames import latest_per_pair
from collab_course.data.movielens.films import Films
from collab_course.data.movielens.releases import LARGEST, LARGEST_ENDS
from collab_course.data.personal import titles
from collab_course.data.personal.rows import MyFile, Row
from collab_course.data.personal.titles import ACCEPTED, Found, Wanted, catalogue_of

NAMED = 5  # rows of each kind, in the summary
LOOSE = (titles.YEAR_OUT, titles.OTHER_ID, titles.TITLE_ALONE)


class MyRatings:
    """`ratings` maps item id to stars, oldest first. The frames list the rows, by line."""

    def __init__(self, data: Films, files: list[MyFile], rows: list[Row], found: list[Found]):
        self.data, self.files, self.file_rows, self.found = data, files, rows, found
        columns = {
            "title": [row.film.titles[0] for row in rows],
            "year": pd.array([row.film.year for row in rows], "Int64"),
            "stars": pd.array([data.to_stars(row.share) for row in rows], float),
            "why": [film.verdict for film in found],
            "item": pd.array([film.item for film in found], "Int64"),
            "timestamp": pd.array([row.time for row in rows], float),
        }
        self.all = pd.DataFrame(columns, pd.Index([row.line for row in rows], name="line"))
        self.ratings: dict[int, float] = self.matched.set_index("item")["stars"].to_dict()

    @cached_property
    def matched(self) -> pd.DataFrame:
        """Of a film's rows, the latest by date counts, or failing that the lowest in the file."""
        rows = self.all.dropna(subset=["item", "stars"]).astype({"item": "int64"})
        doubts = [file.doubt_about_dates for file in self.files if file.doubt_about_dates]
        if doubts and (rows.groupby("item")["stars"].nunique() > 1).any():
            raise doubts[0]
        rows = latest_per_pair(rows.assign(user=0))
        rows = rows.sort_values("timestamp", kind="stable", na_position="first")
        rows = rows.drop(columns=["user", "timestamp"]).rename(columns={"why": "matched by"})
        return rows.assign(film=self.data.labels.reindex(rows["item"]).to_numpy())

    @cached_property
    def unmatched(self) -> pd.DataFrame:
        """`offers` holds the ids of the films that a row may mean, and `perhaps` names them."""
        offers = pd.Series([list(film.offers) for film in self.found], self.all.index, object)
        rows = self.all[self.all["item"].isna() & self.all["stars"].notna()]
        offers, labels = offers[rows.index], self.data.labels
        perhaps = ["; ".join(f"{labels[item]} [{item}]" for item in some) for some in offers]
        return rows.drop(columns=["item", "timestamp"]).assign(perhaps=perhaps, offers=offers)

    @property
    def unrated(self) -> pd.DataFrame:
        """The rows with no rating. Their films count as watched."""
        return self.all.loc[self.all["stars"].isna(), ["title", "year", "item"]]

    @property
    def to_check(self) -> pd.DataFrame:
        """The matches with no year, or whose year or id disagreed. Obscure films come first."""
        loose = self.matched[self.matched["matched by"].isin(LOOSE)]
        counts = self.data.tallies["ratings"].reindex(loose["item"], fill_value=0)
        return loose.iloc[counts.to_numpy().argsort(kind="stable")]

    @property
    def offered(self) -> set[int]:
        """The films that an unmatched row may mean, until it is settled."""
        unsettled = (f for f in self.found if f.item is None and f.verdict != ACCEPTED)
        return {item for film in unsettled for item in film.offers}

    @property
    def seen(self) -> set[int]:
        """The films that were rated, watched or probably meant."""
        return set(self.all["item"].dropna().tolist()) | self.offered

    def accept(self, choices: Mapping[int | str, int | str | None]) -> Self:
        """A copy in which each line takes an offer's id, or a title, or with `None` no film."""
        found = dict(zip(self.all.index, self.found, strict=True))
        for line, choice in choices.items():
            if line not in found:
                raise ValueError(f"Line {line!r} of the file holds no rating.")
            taken = found[line].item
            offers = found[line].offers or (() if taken is None else (taken,))
            if isinstance(choice, str):
                title, year = titles.split_year(choice.strip())
                film = catalogue_of(self.data).find([Wanted((title,), year)])[0]
                if film.item is None:
                    raise ValueError(f"{choice!r} is {film.verdict}. Offers: {list(film.offers)}")
                choice = film.item
            # Line numbers move when a file is exported again, so any other id is a mistake.
            elif choice is not None and choice not in offers:
                title = self.all.loc[line, "title"]
                raise ValueError(f"Line {line} is {title!r}. Its offers are {list(offers)}.")
            found[line] = Found(choice, ACCEPTED, offers)
        return type(self)(self.data, self.files, self.file_rows, list(found.values()))

    def __repr__(self) -> str:
        count, unmatched = self.all["stars"].count(), self.unmatched
        sources = "; ".join(file.description for file in self.files)
        lines = [f"Read {count:,} rating{'s' * int(count != 1)} ({sources})."]
        if ways := Counter(self.matched["matched by"]).most_common():
            counts = "; ".join(f"{why}: {n:,}" for why, n in ways)
            lines.append(f"Matched in {self.data.name}: {len(self.matched):,} ({counts}).")
        loose = self.to_check
        pairs = [f"{name} → {film}" for name, film in zip(names(loose), loose["film"], strict=True)]
        lines += listed("Worth a look, in .to_check", pairs)
        for why, rows in unmatched.groupby("why", sort=False):
            lines += listed(f"Not matched, {why}", names(rows))
        if repeats := count - len(self.matched) - len(unmatched):
            lines.append(f"Replaced by a later rating of the same film: {repeats:,}.")
        lines += listed("No rating, so only kept off your list", names(self.unrated))
        lacking = unmatched[unmatched["why"].isin([titles.NEWER, titles.NOT_FOUND])]
        if self.data.name != LARGEST and (
            more := (lacking["year"].fillna(0) <= LARGEST_ENDS).sum()
        ):
            lines.append(f"{LARGEST}, with films to {LARGEST_ENDS}, may know {more:,} more.")
        return "\n".join(lines)


def names(rows: pd.DataFrame) -> list[str]:
    pairs = zip(rows["title"], rows["year"], strict=True)
    return [title if pd.isna(year) else f"{title} ({year})" for title, year in pairs]


def listed(heading: str, entries: list[str]) -> list[str]:
    more = "; ..." if len(entries) > NAMED else ""
    return [f"{heading}: {len(entries):,} ({'; '.join(entries[:NAMED])}{more})."] * bool(entries)
