"""Finding the film that a typed title means, and saying so when that is in doubt."""

import csv
import functools
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from collab_course.data.movielens.films import Films
from collab_course.data.movielens.labels import ARTICLES

# The names under which sites export some famous films, where MovieLens has another.
OTHER_NAMES = Path(__file__).with_name("other_names.csv")
OFFER = re.compile(r"(.+?)(?: \(\d{4}\))? \[(\d+)\]")
TRAILING_ARTICLE = re.compile(rf"^(.+?), ({ARTICLES})'?(?=$|:| \()")
OTHER_NAME = re.compile(r" \((?:a\.k\.a\.? )?((?:[^()]|\([^()]*\))+)\)$")
YEAR = r"(?:18|19|20)\d\d"
YEAR_IN_BRACKETS = re.compile(rf"(.*\S) ?\(({YEAR})\)")
# "Alien 1979" ends in its year, but so does "Blade Runner 2049", so this is only a second try.
YEAR_AT_END = re.compile(rf"(.*?[\w!?.)])[ ,–—-]+\[?({YEAR})\]?")
OWNER = re.compile(r"^.{3,30}?(?:['’]s|s['’]) ")
SUBTITLE = re.compile(r": | [-–—] | or ")
ACCENTS = re.compile("[\u0300-\u036f]")
WORD = re.compile(r"[^\W_]+")
NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
NUMERALS = "i ii iii iv v vi vii viii ix x xi xii"
SPELLINGS = {"volume": "vol", "pt": "part", "versus": "vs"} | {
    word: str(number)
    for words in (NUMBER_WORDS, NUMERALS)
    for number, word in enumerate(words.split(), start=1)
}

# Festivals and foreign releases often put a film's year one out.
YEARS_OUT_TAKEN, YEARS_OUT_OFFERED = 1, 3
LEAST_LIKENESS = 82
MOST_OFFERS = 3
# With no year, "The Lord of the Rings" is in doubt: its subtitled namesakes are far better known.
TIMES_BETTER_KNOWN = 3
TITLES_PER_CHUNK = 500

TITLE_AND_YEAR, YEAR_OUT, TITLE_ALONE = "title and year", "title, a year out", "title alone"
AMBIGUOUS, DOUBTFUL, NOT_FOUND = "ambiguous", "doubtful", "not found"
BY_ID, OTHER_ID, ACCEPTED = "id", "title and year, though its id differs", "your choice"
NEWER, NOT_A_FILM = "newer than the data", "not a film"


class Name(NamedTuple):
    """A title without case, accents, punctuation or spaces, and "Matrix, The" turned round."""

    exact: str
    loose: str  # also without an English article, and with numbers as digits
    words: list[str]  # the words of `loose`


def name_of(title: str) -> Name:
    text = ACCENTS.sub("", unicodedata.normalize("NFKD", title)).casefold().strip()
    words = WORD.findall(TRAILING_ARTICLE.sub(r"\2 \1", text).replace("&", " and "))
    exact = "".join(words)
    if len(words) > 1 and words[0] in ("the", "a", "an"):
        words = words[1:]
    # "Nine" and "9" are two films of one year, so a lone word is left as it is.
    if len(words) > 1:
        words = [SPELLINGS.get(word, word) for word in words]
    return Name(exact, "".join(words), words)


def names_in(title: str) -> list[str]:
    """The names in a title such as "Seven (a.k.a. Se7en)": Seven, Se7en and the whole."""
    main, others = title, []
    while found := OTHER_NAME.search(main):
        main = main[: found.start()]
        others.append(found[1])
    return [main, *others, title] if others else [title]


def split_year(title: str, form: re.Pattern[str] = YEAR_IN_BRACKETS) -> tuple[str, int | None]:
    found = form.fullmatch(title)
    return (found[1], int(found[2])) if found else (title, None)


class Wanted(NamedTuple):
    titles: tuple[str, ...]  # every name that a row gives for its film
    year: int | None


class Found(NamedTuple):
    """`item` is set only when the match is safe. Otherwise `offers` holds the likely films."""

    item: int | None
    verdict: str
    offers: tuple[int, ...] = ()


class Catalogue:
    """The films of a data set, indexed by every name that they go by."""

    def __init__(self, data: Films) -> None:
        movies, self.labels = data.movies, data.labels
        self.counts: Counter[int] = Counter(data.tallies["ratings"].to_dict())
        self.titles: dict[int, str] = movies["title"].to_dict()
        self.years: dict[int, int] = movies["year"].dropna().astype(int).to_dict()
        self.by_name: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self.by_word: dict[str, set[int]] = defaultdict(set)
        self.by_series: dict[str, list[int]] = defaultdict(list)  # by the part before a colon
        for item, title in self.titles.items():
            if ": " in title:
                self.by_series[name_of(title.partition(": ")[0]).loose].append(item)
            for name in map(name_of, names_in(title)):
                if name.loose:
                    self.by_name[name.loose].append((item, name.exact))
                for word in name.words:
                    self.by_word[word].add(item)
        self.last_year = max(self.years.values(), default=np.inf)
        with OTHER_NAMES.open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                name, listed = (
                    name_of(row["exported"]),
                    self.named([name_of(row["movielens"]).loose]),
                )
                for item in self.near(listed, int(row["year"]), YEARS_OUT_TAKEN):
                    self.by_name[name.loose].append((item, name.exact))

    def find(self, wanted: Sequence[Wanted]) -> list[Found]:
        pasted = [self.as_offered(film.titles[0]) for film in wanted]
        wanted = [self.with_year_split(film) for film in wanted]
        found = [offer or self.find_by_name(f) for offer, f in zip(pasted, wanted, strict=True)]
        missing = [place for place, film in enumerate(found) if film.verdict == NOT_FOUND]
        alike = self.spelt_like([name_of(wanted[place].titles[0]).loose for place in missing])
        for place, names in zip(missing, alike, strict=True):
            if offers := self.offers_for(wanted[place], names):
                found[place] = Found(None, DOUBTFUL, offers)
            elif (wanted[place].year or 0) > self.last_year:
                found[place] = Found(None, NEWER)
        return found

    def as_offered(self, typed: str) -> Found | None:
        """The film in an offer that was pasted as shown, such as "Emma (1996) [838]"."""
        found = OFFER.fullmatch(typed)
        if found and self.labels.get(int(found[2]), "").startswith(found[1]):
            return Found(int(found[2]), BY_ID)
        return None

    def with_year_split(self, film: Wanted) -> Wanted:
        if film.year is not None or name_of(film.titles[0]).loose in self.by_name:
            return film
        title, year = split_year(film.titles[0], YEAR_AT_END)
        return Wanted((title, *film.titles[1:]), year)

    def search(self, typed: str) -> list[int]:
        """Films for a half-typed title: those so named, then with its words, then spelt like it."""
        title, year = split_year(typed.strip())
        (title,), year = self.with_year_split(Wanted((title,), year))
        name = name_of(title)
        if not name.loose:
            return []
        within = [known for known in self.by_name if name.loose in known]
        begun = self.named(known for known in within if known.startswith(name.loose))
        tiers = [self.named([name.loose]), self.holding(name.words) + begun, self.named(within)]
        tiers.append(self.named(next(self.spelt_like([name.loose]))))
        in_order = (item for tier in tiers for item in self.best_known_first(tier))
        return self.near(list(dict.fromkeys(in_order)), year, YEARS_OUT_TAKEN)

    def find_by_name(self, wanted: Wanted) -> Found:
        same, similar, shortened, series = [], [], [], []
        for name in map(name_of, wanted.titles):
            series += self.by_series.get(name.loose, [])
            for item, exact in self.by_name.get(name.loose, []):
                similar.append(item)
                if exact == name.exact:
                    same.append(item)
                # People drop an article, but do not add one: "The Batman" is not "Batman".
                if exact.endswith(name.exact):
                    shortened.append(item)
        year = wanted.year
        if year is None:
            fame = TIMES_BETTER_KNOWN * max(map(self.counts.__getitem__, shortened), default=np.inf)
            rivals = [item for item in similar + series if self.counts[item] > fame]
            tries = [(TITLE_ALONE, shortened + self.best_known_first(rivals))]
        else:
            tries = [
                (TITLE_AND_YEAR, self.near(same, year, 0)),
                (TITLE_AND_YEAR, self.near(similar, year, 0)),
                (YEAR_OUT, self.near(same, year, YEARS_OUT_TAKEN)),
            ]
        for verdict, items in tries:
            if len(distinct := tuple(dict.fromkeys(items))) > 1:
                return Found(None, AMBIGUOUS, distinct)
            if items:
                return Found(items[0], verdict)
        return Found(None, NOT_FOUND)

    def offers_for(self, wanted: Wanted, spelt_alike: list[str]) -> tuple[int, ...]:
        names = [name_of(name) for title in wanted.titles for name in names_in(title)]
        namesakes = self.named(name.loose for name in names)
        # "Life of Brian" is part of MovieLens's title. With a subtitle the reverse happens too.
        others = [item for name in names for item in self.holding(name.words)]
        if len(parts := [name_of(part) for part in SUBTITLE.split(wanted.titles[0])]) > 1:
            others += self.named(part.loose for part in parts)
            others += self.holding(parts[-1].words) if len(parts[-1].words) > 1 else []
        others += self.named([name_of(OWNER.sub("", wanted.titles[0])).loose])
        offers = self.near(namesakes, wanted.year, YEARS_OUT_OFFERED)
        offers += [item for item in namesakes if item not in self.years]
        offers += self.near(others + self.named(spelt_alike), wanted.year, YEARS_OUT_TAKEN)
        if not offers and (wanted.year or np.inf) < self.last_year:  # the year may be a slip
            offers = self.best_known_first(namesakes)
        return tuple(dict.fromkeys(offers))[:MOST_OFFERS]

    def named(self, loose_names: Iterable[str]) -> list[int]:
        return [item for name in loose_names for item, _ in self.by_name.get(name, [])]

    def holding(self, words: list[str]) -> list[int]:
        """The films whose titles hold every one of the words, the best known first."""
        holders = [self.by_word.get(word, set()) for word in words] or [set()]
        return self.best_known_first(set.intersection(*holders))

    def best_known_first(self, items: Iterable[int]) -> list[int]:
        return sorted(items, key=lambda item: (-self.counts[item], item))

    def near(self, items: list[int], year: int | None, years_out: int) -> list[int]:
        if year is None:
            return items
        return [item for item in items if abs(self.years.get(item, np.inf) - year) <= years_out]

    def spelt_like(self, loose_names: list[str]) -> Iterator[list[str]]:
        """For each name, the catalogue's names that are a slip or two away, nearest first."""
        known = list(self.by_name)
        for start in range(0, len(loose_names), TITLES_PER_CHUNK):
            chunk = loose_names[start : start + TITLES_PER_CHUNK]
            for scores in process.cdist(
                chunk, known, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS, dtype=np.int8
            ):
                places = scores.nonzero()[0]
                yield [known[place] for place in places[np.argsort(-scores[places], kind="stable")]]


@functools.lru_cache(maxsize=2)
def catalogue_of(data: Films) -> Catalogue:
    """Indexing ml-32m's titles takes a second or two, so it is done once."""
    return Catalogue(data)
