"""Lesson 13's descriptions and encoder, each with a notice and a stand-in if it cannot be had."""

import functools

import pandas as pd

from collab_course.data.encoders import Encoder, load_encoder
from collab_course.data.movielens.descriptions import load_descriptions, with_descriptions
from collab_course.data.movielens.loading import MovieLens
from collab_course.data.movielens.releases import DataUnavailable

LEAST_RATINGS = 5
# Wikipedia's genres, as ml-1m calls them.
GENRES = {"Animated": "Animation", "Family": "Children's", "Science Fiction": "Sci-Fi"}
MADE_UP_FILMS = {
    "The Little Dragon": "Animation|Children|Musical",
    "Space War III": "Action|Adventure|Sci-Fi",
    "Night of the Dead Again": "Horror",
    "A Summer Wedding": "Comedy|Romance",
    "The Last Witness": "Crime|Thriller",
    "Dog Story": "Children|Comedy",
}

load_once = functools.cache(load_descriptions)  # a failure is not kept, so it can be tried again


def descriptions() -> pd.DataFrame | None:
    try:
        return load_once()
    except DataUnavailable as error:
        print(f"{error}\nUntil then, a film's title and genres stand in for its description.")
        return None


def by_title_and_genres(films: pd.DataFrame) -> pd.DataFrame:
    genres = films["genres"].fillna("").str.replace("|", ", ")
    return films.assign(description=films["title"] + ". " + genres)


def described_films(data: MovieLens) -> pd.DataFrame:
    """The films with a few ratings and a `description`."""
    rated = data.tallies.index[data.tallies["ratings"] >= LEAST_RATINGS]
    films, found = data.movies.loc[rated].dropna(subset=["title", "year"]), descriptions()
    films = by_title_and_genres(films) if found is None else with_descriptions(films, found)
    print(f"We use {len(films):,} of the {len(rated):,} films with five ratings or more.")
    return films


def films_since(year: int) -> pd.DataFrame:
    """Wikipedia's, under negative ids, which MovieLens never uses."""
    if (found := descriptions()) is None:
        print("With no descriptions to hand, these new films are made up.")
        columns = {"title": list(MADE_UP_FILMS), "year": year, "genres": MADE_UP_FILMS.values()}
        found = by_title_and_genres(pd.DataFrame(columns))
    new = found[found["year"] >= year].replace({"genres": GENRES}, regex=True)
    return new.set_axis(pd.Index(-1 - new.index, name="item"))


def encoder_or_stand_in(name: str, texts: pd.Series) -> Encoder:
    try:
        return load_encoder(name)
    except DataUnavailable as error:
        print(f"{error}\nUntil then, TF-IDF squeezed into 100 numbers stands in for the encoder.")
    # Here, so that no other lesson waits for them.
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import Normalizer

    steps = TfidfVectorizer(), TruncatedSVD(100, random_state=0), Normalizer()
    return make_pipeline(*steps).fit(texts).transform
