"""Film titles as people say them."""

import pandas as pd

ARTICLES = "the|a|an|le|la|les|l|el|los|las|il|lo|i|der|die|das|un|une|o|os|de|het|den|det|en"
# Brackets at the end hold other names, unless the title needs them, as "Birdman: Or (...)" does.
OTHER_NAMES = r"(?<!: Or)(?<!, or)(?: \((?:[^()]|\([^()]*\))*\))+$"
TRAILING_ARTICLE = rf"^(.+?), ((?!I$)(?i:{ARTICLES})'?)(?=$|: )"


def film_labels(movies: pd.DataFrame) -> pd.Series:
    """By item id, "The Matrix (1999)" for MovieLens's "Matrix, The", without other names."""
    titles = movies["title"].astype(str)
    for mark, pattern, new in (" (", OTHER_NAMES, ""), (", ", TRAILING_ARTICLE, r"\2 \1"):
        some = titles.str.contains(mark, regex=False)
        titles = titles.mask(
            some, titles[some].astype(object).str.replace(pattern, new, regex=True)
        )
    titles = titles.str.replace(r"^L' ", "L'", regex=True)
    if "year" in movies:
        titles += (" (" + movies["year"].astype("Int64").astype("string") + ")").fillna("")
    return titles.rename("film")
