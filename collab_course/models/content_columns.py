"""Reading any table of items as the columns of `fit("content")`, the same way for later items."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from collab_course.models.features import as_numbers, as_text, features_of
from collab_course.models.ids import as_index
from collab_course.taught import content_at_scale as taught

# How to make one group of columns. It is plain JSON, so it is saved with the model.
Group = dict[str, Any]


def groups_for(table: pd.DataFrame) -> list[Group]:
    """All the text is one group. A column of labels gives two: which, and how many."""
    features = features_of(table, "movies", any_text=True)
    texts = [each.name for each in features if each.type == "text"]
    groups: list[Group] = [{"type": "text", "names": texts}] if texts else []
    for name, kind, _ in features:
        kinds = {"text": [], "category": ["labels"], "labels": ["labels", "length"]}
        groups += [{"type": each, "names": [name]} for each in kinds.get(kind, ["number"])]
    for group in groups:
        values = values_of(table, group)
        is_tokens = sparse.issparse(values)
        learned = taught.shared_columns(values) if is_tokens else taught.band_edges(values)
        group["kept" if is_tokens else "edges"] = learned.tolist()
    return groups


def texts_of(table: pd.DataFrame, names: list[str]) -> list[str]:
    rows = table.rename(columns=str)[names].itertuples(index=False)
    return [" ".join(filter(None, map(as_text, row))) for row in rows]


def values_of(table: pd.DataFrame, group: Group) -> Any:
    """A table of hashed tokens, or one number for each row."""
    if missing := [name for name in group["names"] if name not in map(str, table.columns)]:
        raise ValueError(f"The model reads the column {missing[0]!r}, which this table lacks.")
    if group["type"] == "number":
        return as_numbers(table.rename(columns=str)[group["names"][0]]).to_numpy()
    texts = texts_of(table, group["names"])
    if group["type"] == "text":
        return taught.hashed(map(taught.words_and_pairs, texts))
    labels = [[label.strip() for label in text.split("|") if label.strip()] for text in texts]
    if group["type"] == "length":
        return np.array([len(each) for each in labels], float)
    return taught.hashed(labels)


def columns_of(table: pd.DataFrame, groups: list[Group], vectors: np.ndarray | None) -> Any:
    parts = [] if vectors is None else [(taught.VECTOR_SHARE, vectors)]
    for group in groups:
        values = values_of(table, group)
        if "kept" in group:
            columns = values[:, np.array(group["kept"], int)]
        else:
            width = taught.LENGTH_WIDTH if group["type"] == "length" else taught.NUMBER_WIDTH
            columns = taught.soft_bands(values, np.array(group["edges"]), width)
        parts.append((taught.TEXT_SHARE if group["type"] == "text" else taught.FACT_SHARE, columns))
    return taught.side_by_side(parts)


def vectors_for(
    table: pd.DataFrame, groups: list[Group], encoder: Any, vectors: pd.DataFrame | None
) -> np.ndarray | None:
    """A row for each of the table's, from whichever of `encoder` and `vectors` is given."""
    if encoder is not None and vectors is not None:
        raise ValueError("Give an encoder or vectors, and not both.")
    if encoder is not None:
        if not groups or groups[0]["type"] != "text":
            raise ValueError("An encoder needs a column of text, and the table has none.")
        if isinstance(encoder, str):
            raise TypeError(f"Give the encoder itself: encoder=load_encoder({encoder!r}).")
        encoded = getattr(encoder, "encode", encoder)(texts_of(table, groups[0]["names"]))
        vectors = pd.DataFrame(np.asarray(encoded), table.index)
    if vectors is None:
        return None
    if not isinstance(vectors, pd.DataFrame):
        raise TypeError("Give vectors as a frame with the item ids as its index.")
    values = vectors.set_axis(as_index(vectors.index)).reindex(table.index).to_numpy("float32")
    if (lacking := ~np.isfinite(values).all(axis=1)).any():
        raise ValueError(
            f"{lacking.sum():,} items, such as {table.index[lacking].tolist()[0]!r}, have no "
            "vector, or a blank in it. Give a row of zeros for an item of which nothing is known."
        )
    return values
