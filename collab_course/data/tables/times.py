"""A column of dates or epoch times as seconds since 1970."""

import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from collab_course.data.tables.table import Table
from collab_course.data.tables.values import factorized, is_blank, to_floats

YEAR_LAST = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)\b,?"
HAS_YEAR = r".*(?:\d{4}|\d-[A-Za-z]{3}-\d\d).*"
DIGITS_OF_A_DATE = r"(?:19|20)\d\d(?:(?:0[1-9]|1[0-2])(?:[0-3]\d(?:[0-2]\d[0-5]\d[0-5]\d)?)?)?"
SHEET_DAYS = 25_569, 73_051  # spreadsheets count days; these are 1970 and 2100
LATEST_SECOND = 1e11  # the year 5138; a larger count is of smaller units


def read_times(table: Table, cells: pd.Series, dayfirst: bool | None) -> pd.Series:
    """Numbers, with NaN for blanks. A date with no time zone counts as UTC."""
    if cells.dtype.kind == "M":
        return cells.astype("int64")
    if (
        cells.dtype == "int64"
        and not cells.head(100).astype(str).str.fullmatch(DIGITS_OF_A_DATE).all()
    ):
        return from_counts(cells)
    codes, text = factorized(cells)
    lines = cells.index[np.unique(codes, return_index=True)[1]]
    text = text.set_axis(lines)
    text = text[~is_blank(text)]
    if text.head(100).str.fullmatch(r"\d{1,3}(?:\D\d{3}){2,}").any():  # as in 1,578,909,600
        counts = to_floats(text.str.replace("[,. '\xa0\u202f]", "", regex=True))
    else:
        counts = to_floats(text)
    if text.str.fullmatch(DIGITS_OF_A_DATE).all():
        seconds = from_dates(text.str.replace(r"^(\d{4})(\d\d)$", r"\1-\2", regex=True))
    elif counts.notna().mean() > 0.5:
        seconds = from_counts(counts)
    else:
        seconds = from_dates(year_first(table, text, dayfirst))
    if (unread := ~np.isfinite(seconds)).any():
        line = unread.idxmax()
        problem = f"{text[line][:60]!r} is not a date like the others. Mend it, or drop the times."
        raise table.error(problem, {"timestamp": False}, line=line)
    return pd.Series(seconds.reindex(lines).to_numpy()[codes], cells.index)


def from_counts(counts: pd.Series) -> pd.Series:
    least, most = counts.min(), counts.max()
    if SHEET_DAYS[0] <= least and most <= SHEET_DAYS[1]:
        return (counts - SHEET_DAYS[0]).mul(86_400.0).round()
    if max(-least, most) >= LATEST_SECOND:
        for _ in ("milliseconds", "microseconds", "nanoseconds"):
            counts = counts.astype(float).mask(counts.abs() >= LATEST_SECOND, counts / 1000)
    return counts


def year_first(table: Table, text: pd.Series, dayfirst: bool | None) -> pd.Series:
    """Rewrite 31/01/24 as 2024-01-31, with one order of day and month for the whole column."""
    dates = text[text.str.match(YEAR_LAST)]
    first, second = (
        to_floats(dates.str.replace(f"(?s){YEAR_LAST}.*", group, regex=True))
        for group in (r"\1", r"\2")
    )
    if dayfirst is None:
        # Nobody writes month.day.year.
        dayfirst = bool((first > 12).any() or dates.str.match(r"\d+\.").all())
        if not dayfirst and not (second > 12).any():
            problem = "this date may start with the day or the month."
            table.refuse(first != second, problem, {"dayfirst": True}, {"dayfirst": False})
    text = text.str.replace(YEAR_LAST, r"@\3-\2-\1" if dayfirst else r"@\3-\1-\2", regex=True)
    for short, century in (r"^@([7-9]\d-)", "19"), (r"^@(\d\d-)", "20"), (r"^@(\d)", ""):
        text = text.str.replace(short, century + r"\1", regex=True)
    return text


def from_dates(text: pd.Series) -> pd.Series:
    """Parse in bulk with a few formats, and only what is then left one by one."""
    seconds = pd.Series(np.nan, text.index)
    left = text[text.str.fullmatch(HAS_YEAR)].astype(object)
    layout: str | None = "ISO8601"
    with warnings.catch_warnings(action="ignore"):  # pandas' advice is no use to a learner
        for _ in range(5):
            moments = pd.to_datetime(left, format=layout or "mixed", utc=True, errors="coerce")
            seconds[left.index] = (moments - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
            left = left[moments.isna()]
            if left.empty or layout is None:
                break
            layout = guess_datetime_format(left.iloc[0])
            if layout and layout.startswith("%Y") and layout.find("%d") < layout.find("%m"):
                break  # month 13 is a mistake, not a day
    return seconds
