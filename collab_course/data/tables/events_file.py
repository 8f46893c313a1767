"""`read_events`: a log of purchases, plays or clicks, with a row each time."""

from pathlib import Path
from typing import Any

import pandas as pd

from collab_course.data.events import EventLog
from collab_course.data.tables import rows
from collab_course.data.tables.column_names import Column, roles_named
from collab_course.data.tables.questions import with_ready_calls
from collab_course.data.tables.table import read_table
from collab_course.data.tables.values import read_numbers


@with_ready_calls
def read_events(
    path: str | Path,
    *,
    user: Column = None,
    item: Column = None,
    amount: Column = None,
    timestamp: Column = None,
    title: Column = None,
    header: bool | None = None,
    drop_rounded: bool = False,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    **options: Any,
) -> EventLog:
    """With no `amount` column each row counts as 1. A negative amount is a return.

    `title` is the column of the items' names. The other arguments are those of `read_ratings`.
    """
    given = {"user": user, "item": item, "amount": amount, "timestamp": timestamp, "title": title}
    table = read_table(path, lambda row: roles_named(given, row) > 1, **options)
    body, places = rows.row_cells(table, given, header, ["user", "item"])
    if not any(body.names) and amount is None and "amount" in places:
        problem = "it has no header, so its third column may be an amount or a time."
        raise body.error(problem, {"amount": places["amount"]}, {"amount": False})
    cells = rows.columns_of(body, places)
    amounts = 1.0
    if "amount" in cells:
        amounts = read_numbers(body, cells.pop("amount"), decimal, {"amount": False})
    cells.insert(2, "rating", amounts)
    events, notes = rows.typed_rows(body, cells, dayfirst, drop_rounded)
    rows.report(body, places, events, notes)
    items = None
    if "title" in events:
        # Shops reword their names, and write notes such as "damaged" in their place.
        named = rows.finished(events[["item"]]).assign(title=events["title"].astype(str).array)
        named = named[named["title"] != ""].value_counts()
        items = pd.DataFrame(named.index.tolist(), columns=["item", "title"])
        items = items.drop_duplicates("item").set_index("item").sort_index()
    return EventLog(rows.finished(events.drop(columns="title", errors="ignore")), items)
