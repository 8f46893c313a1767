"""Wikipedia's opening paragraphs about American films, and matching them to MovieLens's."""

import json
import zipfile
from collections.abc import Iterator

import pandas as pd

from collab_course.data.movielens import download
from collab_course.data.movielens.releases import DataUnavailable
from collab_course.data.personal.titles import name_of, names_in

NAME = "wikipedia-movies"
BASE_URL = (
    "https://raw.githubusercontent.com/prust/wikipedia-movie-data/"
    "91ae721d3672e8ef4f15b213c763a634250ef61a"
)
CREDIT = (
    "The descriptions are by Wikipedia's editors (CC BY-SA: give credit, and share alike),\n"
    "as collected in https://github.com/prust/wikipedia-movie-data"
)
# One file for each decade.
SHA256 = {
    1900: "5a42dfc3ff83ab30e3982f93f1164114b41e99e73c632c2321a87772959793e5",
    1910: "4672fe20aeddfe1c52464efc804ee3091f9e4b5fd385401ff0ce48cf8d367573",
    1920: "cb892518d2ffda4f2f11a0bd56f28b102fd0d47e5ae1ba2b2e4cb4e964f8127a",
    1930: "b2ffc5608cbeff231408433ad43f873d422b914bebdf408ebe18427c09a9dcb2",
    1940: "b4d96fc8b7c36f406e489b6fc017de03dd6a10f4c89a84d2a2a46af74e8b49a3",
    1950: "8f566bfec734e93f19f688598e82239556401bde63c226510d71190b30855298",
    1960: "a2450179f0744c07960a7840b9a86b5e0d733f7c0136a4ebcb804a63de9dc0a1",
    1970: "f9abef01840fc70afd148906c7985fa5548ab1f473520dfa6623a3a397bc4ce3",
    1980: "21d0f3c203f77169bb6508225aad4740816a3d7efd9e3bac82e3b812d0569672",
    1990: "facf24e3297937022285d064cc069e8bbe02581c3248a87f0b377c045b4fb61d",
    2000: "66140e41fe6c79cbb325b6566f156e27fe032a42175f224dfff1b71aa9630207",
    2010: "e218edfdd8453cdd938fcb8b07b6b177474b3b18361e3422fdd6480d7e3bf9f9",
    2020: "505f0f56ecdca7a2643fb3a811399b885f837e2cbfa9ee95a24b9018073e3eb3",
}


def load_descriptions() -> pd.DataFrame:
    """`title`, `year`, `genres`, `cast` and `description`, or `DataUnavailable`."""
    try:
        films = pd.DataFrame([film for file in contents() for film in json.loads(file)])
        films = films.rename(columns={"extract": "description"})
        films = films[["title", "year", "genres", "cast", "description"]].dropna()
    except (OSError, ValueError, KeyError, zipfile.BadZipFile) as error:
        raise DataUnavailable(
            f"Cannot load the film descriptions: {error}.\n"
            f"Try again later, or fetch movies-1900s.json to movies-2020s.json from {BASE_URL}/ "
            f"yourself, and put them in {download.search_folders()[0] / NAME}"
        ) from error
    print(CREDIT)
    films = films.assign(genres=films["genres"].str.join("|"), cast=films["cast"].str.join("|"))
    return films.drop_duplicates(["title", "year", "description"]).reset_index(drop=True)


def contents() -> Iterator[bytes]:
    """Each file, from a folder or a zip of that folder. It is downloaded if neither has it."""
    places = download.search_folders()
    zips = [path for place in places if (path := place / f"{NAME}.zip").is_file()]
    for decade, sha256 in SHA256.items():
        file = f"movies-{decade}s.json"
        name = f"{NAME}/{file}"
        if loose := [place / name for place in places if (place / name).is_file()]:
            yield loose[0].read_bytes()
        elif zips:
            with zipfile.ZipFile(zips[0]) as archive:
                yield archive.read(name)
        else:
            yield download.fetch(name, f"{BASE_URL}/{file}", sha256).read_bytes()


def with_descriptions(movies: pd.DataFrame, descriptions: pd.DataFrame) -> pd.DataFrame:
    """Those of `movies` that match just one description, with its `cast` and `description`.

    Titles must agree. So must years, or else be one apart, as festivals often put them.
    """
    keys = [name_of(title).loose for title in descriptions["title"]]
    places = descriptions.groupby([keys, descriptions["year"].to_numpy()]).indices
    matched = {}
    for item, title, year in movies[["title", "year"]].dropna().itertuples():
        names = {name_of(name).loose for name in names_in(title)}
        for years in [year], [year - 1, year + 1]:
            found = {at for name in names for each in years for at in places.get((name, each), ())}
            if found:
                break
        if len(found) == 1:
            matched[item] = found.pop()
    words = descriptions[["cast", "description"]].iloc[list(matched.values())]
    return movies.loc[list(matched)].assign(**{name: words[name].to_numpy() for name in words})
