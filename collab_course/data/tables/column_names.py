"""What people call their columns, and finding the header and each role's column by that."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from collab_course.data.tables.questions import Cure
from collab_course.data.tables.table import Table

Column = str | int | None  # a name, a place counted from 0, or False for "there is none"
Given = Mapping[str, Column]  # by role; `None` leaves it to the usual names

PEOPLE = (
    "user|customer|cust|person|member|reviewer|rater|reader|viewer|listener|player|student|"
    "client|visitor|account|respondent|participant|critic|guest|buyer"
)
THINGS = (
    "item|movie|film|product|book|song|track|album|artist|game|show|anime|video|article|course|"
    "recipe|restaurant|business|place|hotel|joke|beer|wine|app|dish|stock|lecturer|teacher"
)
ID = "id|no|number|key|code"
EVENTS = "rating|review|invoice|order|purchase|transaction|event"
# For each role, patterns from the surest down. Two columns that fit one pattern are asked about.
NAMES = {
    "user": [
        "user",
        rf"uid|({PEOPLE})s?({ID})?",
        rf"({PEOPLE}|profile)name",
        "(your|full)?name|who|email(address)?",
    ],
    "item": [
        "item",
        rf"iid|(parent)?asin|isbn(10|13)?|sku|({THINGS})s?({ID})?",
        rf"({THINGS})(name|title)|title",
    ],
    "rating": [
        "(my|your)(rating|stars|score)|yourated",
        rf"({THINGS}|user|review|overall|star)?(ratings?|score)|stars?|grade|overall|vote|mark",
        "thumbsvalue",
    ],
    "amount": ["quantity|qty|units|count|plays|playcount|listens|clicks|views|hours"],
    "timestamp": [
        "timestamp|ts|epoch|unix(review)?time|watcheddate|daterated",
        rf"date|datetime|({EVENTS})(date|time|timestamp)|(rated|created|reviewed)(at|on)",
        "time|when|(date)?(watched|seen)(on)?",
    ],
    "title": [rf"({THINGS})?title|({THINGS}|title)name", "name|films?|movies?", "description"],
    "year": ["(release|film|movie)?year|yr|year(of)?released?", "released|releasedate"],
    "original": ["originaltitle"],
    "kind": ["titletype"],
    "imdb": ["t?const|imdbid", "imdb(url|link)?"],
    "movielens": ["movieid"],
}
# The top rating in "Stars (out of 5)", "Score /100", "Rating 1-10" or "Rating10".
SCALE_NOTE = re.compile(
    r"(?<=[a-z])[ _]*[(\[]?(?:out[ _]of|/|[01](?:[.,]5)? ?(?:to|-|–)|(?=5|10))[ _]?"
    r"(100|20|10|[3-9])(?: stars)?[)\]]?$",
    re.I,
)
# In "user, store_id, dish, rating", the dish may be the item, or only a fact about it.
SURE_ITEM, ANY_ID = (
    rf"item|.*({ID}|asin|sku)|isbn.*",
    rf"(?!{PEOPLE}|{EVENTS}|row|[it]mdb).{{3,}}id",
)
MOST_CHOICES = 6


def name_key(name: object) -> str:
    """A column's name without case, spaces or punctuation: "User-ID" gives "userid"."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", str(name)).casefold())


def best_named(role: str, names: Sequence[str]) -> list[int]:
    """The places of the names that suit `role` best. More than one means a tie."""
    # Any other note on a rating, as in "Rating (IMDb)" or "Rating (1=best)", may change its sense.
    note = SCALE_NOTE if role == "rating" else re.compile(r"\(.*\)")
    keys = [name_key(note.sub("", re.sub(":(token|float)$", "", n[:80].strip()))) for n in names]
    for pattern in NAMES[role]:
        found = [place for place, key in enumerate(keys) if re.fullmatch(pattern, key)]
        if role == "item" and found and not re.fullmatch(SURE_ITEM, keys[found[0]]):
            found += [at for at, key in enumerate(keys) if re.fullmatch(ANY_ID, key)]
        # Beside "movie_id", "movie" is only its name.
        found = sorted(set(found))
        if places := [at for at in found if all(keys[at] + "id" != keys[other] for other in found)]:
            return places
    return []


def places_of(role: str, given: Column, names: Sequence[str]) -> list[int]:
    if given is None:
        return best_named(role, names)
    if isinstance(given, str):
        exact = [at for at, name in enumerate(names) if name == given]
        return exact or [at for at, name in enumerate(names) if name_key(name) == name_key(given)]
    return [given] if given is not False and 0 <= given < len(names) else []


def roles_named(given: Given, row: Sequence[str]) -> int:
    """A row of data may name a role or two by chance, but then it holds a number too."""
    if all(to is None for to in given.values()) and not any(map(str.isalpha, "".join(row))):
        return 0
    found = (places_of(role, to, row) for role, to in given.items() if not isinstance(to, int))
    named = len({places[0] for places in found if places})
    has_number = any(re.fullmatch(r"[\d.,]+", cell.strip()) for cell in row[1:])
    return 0 if has_number and named < 3 else named


def header_row(table: Table, given: Given) -> int | None:
    """The first of the rows that name the most roles, if that is two or more."""
    counts = [roles_named(given, row) for row in table.cells.top]
    return counts.index(max(counts)) if max(counts) >= 2 else None


def under_header(table: Table, row: int) -> Table:
    names, widths = table.cells.top[row], table.cells.widths[row + 1 :]
    if table.separator in (" ", "\t") and len(widths) > 1 and (widths == len(names) + 1).all():
        counted = [cells[0] for cells in table.cells.top[row + 1 :]]
        if counted == [str(number + 1) for number in range(len(counted))]:
            names = ["", *names]  # R's write.table gives its row numbers no name
    return table.body(row + 1, names)


def find_columns(body: Table, given: Given, needed: Iterable[str], *others: Cure) -> dict[str, int]:
    """Each role's place. `others` are further ways to read a table that lacks a `needed` role."""
    places: dict[str, int] = {}

    def choices(role: str, among: Iterable[int]) -> list[Cure]:
        free = [at for at in among if at not in places.values()][:MOST_CHOICES]
        is_clear = {at: body.names[at] and body.names.count(body.names[at]) == 1 for at in free}
        return [{role: body.names[at] if is_clear[at] else at} for at in free]

    every = range(len(body.names))
    for role in sorted(given, key=lambda role: given[role] is None):
        names = ["" if at in places.values() else name for at, name in enumerate(body.names)]
        found = [at for at in places_of(role, given[role], names) if at not in places.values()]
        if len(found) > 1:
            tied = " or ".join(repr(names[at]) for at in found)
            raise body.error(f"the {role} could be {tied}.", *choices(role, found))
        if found:
            places[role] = found[0]
        elif given[role] is not None and given[role] is not False:
            problem = f"{role}={given[role]!r} is not among the columns, or has another role."
            raise body.error(problem, *choices(role, every))
    if missing := [role for role in needed if role not in places and given[role] is not False]:
        rows = body.cells.top[body.start :]
        numeric = [at for at in every if any(row[at:] and row[at][-1:].isdigit() for row in rows)]
        cures = choices(missing[0], (numeric or every) if missing == ["rating"] else every)
        if len(cures) == len(missing) > 1:  # in the plain order
            cures = [{role: cure[missing[0]] for role, cure in zip(missing, cures, strict=True)}]
        problem = f"no column has a usual name for the {' or the '.join(missing)}."
        raise body.error(problem, *cures, *others)
    return {role: places[role] for role in given if role in places}
