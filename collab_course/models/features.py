"""Reading the `movies` and `users` tables as features, whatever their columns are called."""

from collections import Counter
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from collab_course.data.frames import seconds_of
from collab_course.models.warning import warn
from collab_course.taught.fused_model import word_numbers

# Each label costs a column, so a free-form column keeps only its commonest.
MOST_LABELS = 200
MOST_WORDS = 64


class Feature(NamedTuple):
    name: str
    type: Literal["category", "labels", "number", "text"]
    # For rows 1, 2, ..., with blanks. Numbers are floats and the rest text; labels are "a|b".
    values: pd.Series


def features_of(table: pd.DataFrame | None, called: str, any_text: bool = False) -> list[Feature]:
    """The columns that say something. A warning names the others.

    `any_text` keeps text even if its rows share no word, for a model with other ways to read it.
    """
    if table is None:
        return []
    columns = table.reset_index(drop=True).items()
    found = [feature_of(str(name), column, any_text) for name, column in columns]
    if unused := [str(name) for name, each in zip(table, found, strict=True) if each is None]:
        warn(
            f"These columns of `{called}` are not used: {', '.join(unused)}. Each is blank, is "
            "the same in every row, or has no value or word that enough rows share."
        )
    return [each for each in found if each is not None]


def feature_of(name: str, column: pd.Series, any_text: bool = False) -> Feature | None:
    numbers = as_numbers(column)
    if pd.api.types.is_datetime64_any_dtype(column):
        column = numbers
    if not pd.api.types.is_numeric_dtype(column):
        column = pd.Series([as_text(value) for value in column], dtype="string")
    if numbers.count() > column.count() / 2:
        feature = Feature(name, "number", numbers)
    elif pd.api.types.is_numeric_dtype(column):
        return None
    elif has_bars(column) and not (any_text and starts_uniquely(column)):
        feature = Feature(name, "labels", common_labels(column))
    elif column.nunique() <= column.count() / 2 and not is_prose(column):
        feature = Feature(name, "category", common_labels(column))
    else:
        is_useful = any_text or word_numbers(column, usual_length(column)).any()
        feature = Feature(name, "text", column.where(np.full(len(column), is_useful)))
    return feature if feature.values.nunique(dropna=False) > 1 else None


def has_bars(column: pd.Series) -> bool:
    return column.str.contains("|", regex=False).sum() > column.count() / 100


def starts_uniquely(column: pd.Series) -> bool:
    """As names such as "Blue mug | 350 ml" do, and labels do not."""
    return column.str.partition("|")[0].nunique() > 0.8 * column.count()


def as_numbers(column: pd.Series) -> pd.Series:
    """Dates as seconds. A stray word among numbers, such as "unknown", is a blank."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return pd.Series(seconds_of(column), column.index)
    if not pd.api.types.is_numeric_dtype(column):
        column = pd.Series([as_text(value) for value in column], column.index, dtype="string")
    return pd.to_numeric(column, errors="coerce").astype(float).replace([np.inf, -np.inf], np.nan)


def as_text(value: Any) -> str | None:
    if pd.api.types.is_list_like(value):
        value = "|".join(map(str, value))
    return None if pd.isna(value) else str(value).strip() or None


def is_prose(texts: pd.Series) -> bool:
    """Whether these are too many phrases to be a list of choices, though some repeat."""
    return texts.nunique() > MOST_LABELS and usual_length(texts) > 3


def usual_length(texts: pd.Series) -> int:
    """The number of words that holds nine texts in ten."""
    words = texts.dropna().str.count(r"\s+") + 1
    return int(min(words.quantile(0.9), MOST_WORDS))


def common_labels(values: pd.Series) -> pd.Series:
    lists = [[label.strip() for label in text.split("|")] for text in values.fillna("")]
    counts = Counter(label for labels in lists for label in labels if label)
    common = dict(counts.most_common(MOST_LABELS))
    kept = ([label for label in labels if label in common] for labels in lists)
    return pd.Series([as_text(labels) for labels in kept], dtype="string")
