"""Parsers for the three file layouts that MovieLens releases come in."""

import html
import re
import zipfile
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
from pyarrow import csv
from tqdm.utils import CallbackIOWrapper

from collab_course.data.tables.delimited import decode
from collab_course.progress import progress

Location = Path | zipfile.Path

RATING_TYPES = {"user": "int64", "item": "int64", "rating": "float64", "timestamp": "int64"}
NO_GENRES = "(no genres listed)"
ML_100K_GENRES = (
    "Action|Adventure|Animation|Children's|Comedy|Crime|Documentary|Drama|Fantasy|Film-Noir|"
    "Horror|Musical|Mystery|Romance|Sci-Fi|Thriller|War|Western"
)
ML_1M_JOBS = (
    "other|academic/educator|artist|clerical/admin|college/grad student|customer service|"
    "doctor/health care|executive/managerial|farmer|homemaker|K-12 student|lawyer|programmer|"
    "retired|sales/marketing|scientist|self-employed|technician/engineer|tradesman/craftsman|"
    "unemployed|writer"
)


class Tables(NamedTuple):
    ratings: pd.DataFrame
    movies: pd.DataFrame
    users: pd.DataFrame | None = None
    imdb_ids: pd.Series | None = None


def read_release(name: str, folder: Location) -> Tables:
    if name == "ml-100k":
        return read_100k(folder)
    if name == "ml-1m":
        return read_colons(folder)._replace(users=read_1m_users(folder))
    if name == "ml-10m":
        return read_colons(folder)
    return read_commas(folder)


def read_100k(folder: Location) -> Tables:
    genres = ML_100K_GENRES.split("|")
    columns = ["item", "title", "released", "video", "url", "unknown", *genres]
    films = read_fields(folder / "u.item", "|", columns)
    flags = (films[genres] == "1").to_numpy()
    films["genres"] = ["|".join(pd.Index(genres)[row]) for row in flags]
    people = read_fields(folder / "u.user", "|", ["user", "age", "gender", "job", "zip"])
    ratings = read_rating_rows(folder / "u.data", "\t")
    return Tables(ratings, split_years(films), tidy_users(people))


def read_colons(folder: Location) -> Tables:
    films = read_fields(folder / "movies.dat", "::", ["item", "title", "genres"])
    return Tables(read_rating_rows(folder / "ratings.dat", "::"), split_years(films))


def read_1m_users(folder: Location) -> pd.DataFrame:
    columns = ["user", "gender", "age", "job", "zip"]
    people = read_fields(folder / "users.dat", "::", columns)
    people["job"] = people["job"].astype(int).map(dict(enumerate(ML_1M_JOBS.split("|"))))
    return tidy_users(people)


def read_commas(folder: Location) -> Tables:
    with (folder / "movies.csv").open("rb") as file:
        films = pd.read_csv(file, header=0, names=["item", "title", "genres"], na_filter=False)
    imdb_ids = None
    if (folder / "links.csv").exists():
        with (folder / "links.csv").open("rb") as file:
            imdb_ids = pd.read_csv(file, index_col="movieId")["imdbId"].rename_axis("item")
    ratings = read_rating_rows(folder / "ratings.csv", ",", header_rows=1)
    return Tables(ratings, split_years(films), imdb_ids=imdb_ids)


def read_rating_rows(path: Location, separator: str, header_rows: int = 0) -> pd.DataFrame:
    # Fast parsers split on one character, so "::" is read as ":" with an empty column between.
    names = list(RATING_TYPES)
    if separator == "::":
        names = ["user", "gap1", "item", "gap2", "rating", "gap3", "timestamp"]
    with (
        path.open("rb") as file,
        progress(None, f"Reading {path.name}", unit="B", unit_scale=True) as bar,
    ):
        table = csv.read_csv(
            CallbackIOWrapper(bar.update, file),
            csv.ReadOptions(column_names=names, skip_rows=header_rows),
            csv.ParseOptions(delimiter=separator[0]),
            csv.ConvertOptions(
                column_types={name: pa.type_for_alias(kind) for name, kind in RATING_TYPES.items()},
                include_columns=list(RATING_TYPES),
                null_values=[],
            ),
        )
    return table.to_pandas()


def read_fields(path: Location, separator: str, columns: list[str]) -> pd.DataFrame:
    """A small table of text, with no header and no quoting."""
    lines = re.findall(r"[^\r\n]+", decode(path.read_bytes())[0])
    return pd.DataFrame([line.split(separator) for line in lines], columns=columns)


def split_years(films: pd.DataFrame) -> pd.DataFrame:
    """Move the year from "Heat (1995)" into a column of its own."""
    # A few titles hold HTML entities, a span of years or a "(V)" for video.
    titles = films["title"].map(html.unescape).str.strip()
    parts = titles.str.extract(r"^(.*?)\s*\((\d{4})(?:[-–]\d{0,4})?\)(?: \(V\))?$")
    return tidy_movies(films.assign(title=parts[0].fillna(titles), year=pd.to_numeric(parts[1])))


def tidy_movies(films: pd.DataFrame) -> pd.DataFrame:
    tidy = films.assign(
        title=films["title"].fillna("(no title)").astype(str),
        genres=films["genres"].fillna("").astype(str).replace(NO_GENRES, ""),
    ).astype({"item": "int64", "year": "Int64"})
    return tidy.set_index("item")[["title", "year", "genres"]].sort_index()


def tidy_users(people: pd.DataFrame) -> pd.DataFrame:
    people = people.astype({"user": "int64", "age": "int64"})
    return people.set_index("user")[["gender", "age", "job"]]
