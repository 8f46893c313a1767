"""A log of events, in which a user may come back to an item or return it."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class EventLog:
    rows: pd.DataFrame  # `user`, `item`, the amount as `rating`, and any `timestamp`
    items: pd.DataFrame | None = None  # each item's `title`, if the log names them

    @cached_property
    def ratings(self) -> pd.DataFrame:
        """A row for each pair: its total less any returns, at the time of its first event."""
        how = {"rating": "sum", "timestamp": "min"}
        how = {name: way for name, way in how.items() if name in self.rows}
        totals = self.rows.groupby(["user", "item"], sort=False, as_index=False).agg(how)
        return totals[totals["rating"] > 0].reset_index(drop=True)

    @cached_property
    def events(self) -> pd.DataFrame:
        """Every row but the returns, repeats and all, for a model that knows order."""
        return self.rows[self.rows["rating"] > 0]

    def __repr__(self) -> str:
        return (
            f"A log of {len(self.events):,} events and {(self.rows['rating'] < 0).sum():,} "
            f"returns, which add up to {len(self.ratings):,} pairs of a user and an item"
        )
