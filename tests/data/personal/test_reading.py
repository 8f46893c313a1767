import io
import zipfile
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from collab_course.data.personal import rows as my_rows
from collab_course.data.personal.reading import MADE_UP_RATINGS, read_my_ratings

LETTERBOXD = "Date,Name,Year,Letterboxd URI,Rating"
IMDB = (
    "Const,Your Rating,Date Rated,Title,Original Title,URL,Title Type,IMDb Rating,Runtime (mins),"
    "Year,Genres,Num Votes,Release Date,Directors"
)
MOVIELENS = "movie_id,imdb_id,tmdb_id,rating,average_rating,title"


@pytest.fixture
def read(tmp_path, films):
    def read_lines(*lines, data=films, **options):
        path = tmp_path / "mine.csv"
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return read_my_ratings(path, data, **options)

    return read_lines


def imdb_row(const, rating, title, year, kind="Movie", original=""):
    return f"{const},{rating},2024-01-13,{title},{original},url,{kind},7.7,100,{year},Drama,9,,X"


def write_sheets(path, **sheets):
    workbook = Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


@pytest.mark.parametrize(
    ("title", "year", "item"),
    [
        ("The Matrix", 1999, 2571),
        ("Amélie", 2001, 4973),
        ("Se7en", 1995, 47),
        ("300", 2006, 51662),
        ("matrix", "", 2571),
        ("The Matrix (1999)", "", 2571),
        ('"Matrix, The"', 1999, 2571),
        ("Le Fabuleux Destin d’Amélie Poulain", 2001, 4973),
        ("The Godfather Part 2", 1974, 1221),
        ("King Kong", 1976, 2367),
        ("The Empire Strikes Back", 1980, 1196),
        ("Emma (1996) [26958]", 1996, 26958),
        ("The Matrix (1999) [2571]", "", 2571),
        ("King Kong 1976", "", 2367),
        ("King Kong [1976]", "", 2367),
        ('"King Kong, 1976"', "", 2367),
    ],
)
def test_titles_that_match(read, data, title, year, item):
    mine = read("Title,Year,Rating", f"{title},{year},4.5", data=data)
    assert mine.ratings == {item: 4.5}
    assert mine.unmatched.empty


@pytest.mark.parametrize(
    ("title", "year", "why", "offers"),
    [
        ("Emma", 1996, "ambiguous", [838, 26958]),
        ("King Kong", "", "ambiguous", [2366, 2367, 41569]),
        ("The Matrx", 1999, "doubtful", [2571]),
        ("Dune", 2021, "newer than the data", []),
        ("Seven", 1983, "doubtful", [47]),
        ("The Matrix", 2001, "doubtful", [2571]),
        ("The Suicide Squad", "", "doubtful", [135536]),
        ("Michael Mann's Heat", 1995, "doubtful", [6]),
        ("Dune 2021", "", "newer than the data", []),
        ("???", "", "not found", []),
    ],
)
def test_titles_that_are_not_taken(read, data, title, year, why, offers):
    mine = read("Title,Year,Rating", f"{title},{year},4.5", data=data)
    assert mine.ratings == {}
    assert mine.unmatched.loc[2, ["title", "why", "offers"]].tolist() == [title, why, offers]


def test_with_no_year_a_far_better_known_namesake_is_a_doubt(read, embedded):
    titles = ["Lord of the Rings", "Ocean's 11", "Alien", "Star Wars", "Death Race 2000"]
    mine = read("Title,Rating", *(f"{title},4" for title in titles), data=embedded)
    assert mine.to_check["item"].tolist() == [7991, 1214, 260]
    assert {4993, 4963, 260} <= mine.seen


@pytest.mark.parametrize(
    ("name", "ratings"), [("Year of release", {}), ("Year watched", {2021: 4})]
)
def test_a_column_of_years_tells_a_remake_apart(read, name, ratings):
    assert read(f"Title,{name},Rating", "Dune,2021,4").ratings == ratings


def test_a_number_word_alone_is_not_its_digit(read, data):
    assert read("Title,Year,Rating", "Nine,2009,3", data=data).ratings == {}


def test_a_title_that_excel_holds_as_a_number_is_matched_and_its_year_flagged(tmp_path, data):
    path = write_sheets(tmp_path / "a.xlsx", Mine=[["Title", "Year", "Rating"], [300, 2006, 3]])
    mine = read_my_ratings(path, data)
    assert mine.ratings == {51662: 3}
    assert "300 (2006) → 300 (2007)" in repr(mine)


def test_letterboxd_zip_gives_only_its_top_ratings_file(tmp_path, data):
    path = tmp_path / "letterboxd.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("deleted/ratings.csv", f"{LETTERBOXD}\n2024-01-01,Heat,1995,u,1\n")
        archive.writestr("diary.csv", f"{LETTERBOXD}\n2024-01-01,Se7en,1995,u,2\n")
    with pytest.raises(ValueError, match=r"(?s)holds deleted/ratings.csv.*member='diary.csv'"):
        read_my_ratings(path, data)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("ratings.csv", f"{LETTERBOXD}\n2024-01-01,The Matrix,1999,u,0.5\n")
        archive.extractall(tmp_path / "unpacked")
    assert read_my_ratings(path, data).ratings == {2571: 0.5}
    assert read_my_ratings(tmp_path / "unpacked", data).ratings == {2571: 0.5}


@pytest.mark.parametrize(
    ("later", "earlier"),
    [("2024-02-20", "2023-11-25"), ("20/02/2024", "25/11/2023"), ("45342", "45255")],
)
def test_diary_keeps_the_latest_rating_and_counts_the_rest(read, data, later, earlier):
    mine = read(
        f"{LETTERBOXD},Rewatch,Tags,Watched Date",
        f"2024-03-01,The Matrix,1999,u,4.5,Yes,,{later}",
        f"2024-03-02,The Matrix,1999,u,3,,,{earlier}",
        "2024-03-03,The Matrix,1999,u,,Yes,,",
        data=data,
    )
    assert mine.ratings == {2571: 4.5}
    assert "same film: 1." in repr(mine)
    assert "kept off your list: 1 (The Matrix (1999))" in repr(mine)


def test_a_doubtful_date_matters_only_for_a_repeat(read):
    lines = "Title,Rating,Date", "Heat,2,01/02/2024", "Se7en,3,02/01/2024", "Heat,4,02/01/2024"
    assert read(*lines[:3]).ratings == {6: 2, 47: 3}
    with pytest.raises(ValueError, match="dayfirst"):
        read(*lines)
    assert read(*lines, dayfirst=True).ratings[6] == 2
    assert read(*lines, timestamp=False).ratings[6] == 4


@pytest.mark.parametrize(("rating", "stars"), [(9, 4.5), (4, 2)])
def test_imdb_joins_on_its_id_and_is_always_out_of_ten(read, data, rating, stars):
    mine = read(IMDB, imdb_row("tt0133093", rating, "Some translation", 1999), data=data)
    assert mine.ratings == {2571: stars}


def test_imdb_before_2024_has_no_original_title(read, data):
    header = IMDB.replace("Original Title,", "")
    row = imdb_row("tt0133093", 9, "The Matrix", 1999).replace(",,url", ",url")
    assert read(header, row, data=data).ratings == {2571: 4.5}


@pytest.mark.parametrize("kind", ["Movie", "movie", "Film", "Película", "TV Movie", "फ़िल्म"])
def test_imdb_without_links_joins_on_either_title(read, data, kind):
    row = imdb_row("tt0114369", 8, "Sieben", 1995, kind, original="Se7en")
    assert read(IMDB, row, data=replace(data, imdb_ids=None)).ratings == {47: 4}


@pytest.mark.parametrize(
    "kind",
    ["TV Episode", "tvEpisode", "Épisode télévisé", "Fernsehfolge", "Video Game", "エピソード"],
)
def test_an_episode_is_never_matched_by_title(read, data, kind):
    for release in (data, replace(data, imdb_ids=None)):
        mine = read(IMDB, imdb_row("tt9999991", 8, "Heat", 1995, kind), data=release)
        assert mine.ratings == {}
        assert mine.unmatched["why"].tolist() == ["not a film"]


def test_a_title_whose_id_disagrees_is_flagged_or_only_offered(read):
    rows = imdb_row("tt9999991", 8, "Heat", 1995), imdb_row("tt9999992", 8, "300", 2006)
    mine = read(IMDB, *rows)
    assert mine.to_check["item"].tolist() == [6]
    assert mine.unmatched["offers"].tolist() == [[51662]]


def test_movielens_export_joins_on_its_id(read, data):
    assert read(MOVIELENS, "26958,0118308,1,3.5,4.1,Emma (1996)", data=data).ratings == {26958: 3.5}


def test_ml_100k_is_joined_by_title_and_has_no_half_star(read, renumbered):
    mine = read(MOVIELENS, "2571,0133093,603,0.5,4.1,The Matrix (1999)", data=renumbered)
    assert mine.ratings == {6: 1}


def test_real_ml_100k_is_joined_by_title(read, real_data):
    data = real_data("ml-100k")
    mine = read(MOVIELENS, "6,0113277,949,4.0,3.9,Heat (1995)", data=data)
    assert data.movies.loc[list(mine.ratings), "title"].tolist() == ["Heat"]


def test_typed_ids_beside_titles_are_not_trusted(read):
    assert read("movie_id,title,rating", "6,The Matrix,4").ratings == {2571: 4}


def test_goodreads_is_refused(read):
    with pytest.raises(ValueError, match="reader's books cannot use a film model"):
        read("Book Id,Title,Author,My Rating", "1,Emma,Jane Austen,5")


@pytest.mark.parametrize(
    ("header", "cell", "options"),
    [
        ("Rating", "3.5", {}),
        ("Rating", "7", {"out_of": 10}),
        ("Rating (out of 10)", "7", {}),
        ("Score /100", "70", {}),
        ("Rating10", "7", {}),
        ("Rating (2023/24)", "3.5", {"rating": 1}),
        ("My rating (1-10)", "7", {}),
        ("Rating out of 5 stars", "3.5", {}),
        ("Stars", "★★★½", {}),
        ("Stars", "3½", {}),
        ("Stars", "3 1/2", {}),
        ("Stars", "★★★★★★★☆☆☆", {}),
        ("Rating", "3.5 stars", {}),
        ("Rating", "7/10", {}),
        ("Rating", "70%", {}),
        ("Verdict", "3.5", {"rating": "verdict"}),
    ],
)
def test_typed_scales(read, header, cell, options):
    assert read(f"Film,{header}", f"Heat,{cell}", **options).ratings == {6: 3.5}


@pytest.mark.parametrize(
    "lines",
    [
        ["The Matrix,1999,4", "Heat,,2.5"],
        ["The Matrix,4,1999", "Heat,2.5,1995"],
        ["My films", "The Matrix;4", "Heat;2,5"],
        ["Title,Rating", "The Matrix,4", "Title,Rating", "Heat,2.5"],
        ["The Matrix - 4", "Heat - 2,5"],
        ["My films", "", "• The Matrix: 4", "• Heat: 2.5 (too long)", "• Se7en"],
        ["1. The Matrix (1999) 8/10", "2. Heat (1995) 5/10"],
        ["The Matrix ★★★★", "Heat ★★½"],
        ["Matrix, The, 1999, 4", "Heat, 2,5"],
        ["Marks out of 10", "The Matrix – 8", "Heat – 5"],
        ["My films out of 4", "The Matrix – 3.2", "Heat – 2"],
        ["Title,Rating,Critics (out of 10),Rank", "The Matrix,4,9,1", "Heat,2.5,8,2"],
        ["Marks out of 10", "Title,Rating", "The Matrix,8", "Heat,5"],
    ],
)
def test_lists_as_people_type_them(read, lines):
    assert read(*lines).ratings == {2571: 4, 6: 2.5}


def test_a_typed_list_in_one_column_of_a_workbook(tmp_path, films):
    path = write_sheets(tmp_path / "a.xlsx", Mine=[["The Matrix - 4"], ["Heat - 2.5"], ["Se7en"]])
    mine = read_my_ratings(path, films)
    assert (mine.ratings, len(mine.unrated)) == ({2571: 4, 6: 2.5}, 1)


def test_percentages_in_a_workbook(tmp_path, films):
    path = write_sheets(tmp_path / "a.xlsx", Mine=[["Title", "Score"], ["Heat", 0.9], ["Se7en", 1]])
    with pytest.raises(ValueError, match=r"data, out_of=1\)"):
        read_my_ratings(path, films)
    for top in 1, 100:
        assert read_my_ratings(path, films, out_of=top).ratings == {6: 4.5, 47: 5}


def test_a_scale_on_which_one_is_best(read):
    lines = "Title,Rating (1=best 5=worst)", "Heat,1", "Se7en,5"
    with pytest.raises(ValueError, match="lowest_is_best"):
        read(*lines, rating=1)
    assert read(*lines, rating=1, lowest_is_best=True).ratings == {6: 5, 47: 1}


def test_every_line_of_a_typed_list_is_accounted_for(read):
    mine = read("Steins;Gate - 5", "Se7en", "Heat - 4")
    assert [list(each.index) for each in (mine.unmatched, mine.unrated, mine.matched)] == [
        [1],
        [2],
        [3],
    ]
    assert mine.seen == {47, 6}


def test_an_id_column_headed_imdb(read):
    assert read("IMDB,Title,Rating", "tt0133093,Some translation,4", "8.3,Heat,3").ratings == {
        2571: 4,
        6: 3,
    }


def test_netflix_thumbs(read):
    rows = (f"Me,{title},thumb,,{n}" for n, title in enumerate(["300", "Heat", "Se7en", "Amelie"]))
    mine = read("Profile Name,Title Name,Rating Type,Star Value,Thumbs Value", *rows)
    assert mine.ratings == {6: 1.5, 47: 4, 4973: 5}


def test_letterboxds_watched_films_count_as_seen(tmp_path, films):
    path = tmp_path / "letterboxd.zip"
    watched = "Date,Name,Year,Letterboxd URI\n2024-01-01,Heat,1995,u\n2024-01-01,Se7en,1995,u\n"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("ratings.csv", f"{LETTERBOXD}\n2024-01-01,Heat,1995,u,1\n")
        archive.writestr("watched.csv", watched)
        archive.extractall(tmp_path / "unpacked")
    for place in path, tmp_path / "unpacked", tmp_path / "unpacked" / "ratings.csv":
        mine = read_my_ratings(place, films)
        assert (mine.ratings, mine.seen) == ({6: 1}, {6, 47})


def test_two_exports_at_once(tmp_path, films):
    paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
    paths[0].write_text(f"{LETTERBOXD}\n2025-01-01,Heat,1995,u,1\n2025-01-01,Emma,1996,u,2\n")
    rows = imdb_row("tt0113277", 8, "Heat", 1995), imdb_row("tt0133093", 9, "The Matrix", 1999)
    paths[1].write_text("\n".join([IMDB, *rows]))
    mine = read_my_ratings(paths, films).accept({"file 1:3": 838})
    assert list(mine.ratings.items()) == [(2571, 4.5), (6, 1), (838, 2)]


def test_the_summary_names_what_did_not_match(read):
    said = repr(read("Title,Year,Rating", "Dune,2021,4", "Sinners,2025,4", "Zzyzx,2006,1"))
    assert "newer than the data: 2 (Dune (2021); Sinners (2025))" in said
    assert "not found: 1 (Zzyzx (2006))" in said
    assert "ml-32m, with films to 2023, may know 2 more" in said


def test_famous_films_under_their_exported_names(read, real_data):
    rows = "Star Wars,1977,5", "X2,2003,4", "Avengers: Infinity War,2018,3"
    mine = read("Title,Year,Rating", *rows, data=real_data("ml-latest-small"))
    assert mine.ratings == {260: 5, 6333: 4, 122912: 3}


def test_any_row_can_be_settled_by_its_title(read):
    mine = read("Title,Year,Rating", "Sieben,1995,3", "Emma,1996,3")
    settled = mine.accept({2: "Seven (1995)", 3: None})
    assert (settled.ratings, settled.seen) == ({47: 3}, {47})
    with pytest.raises(ValueError, match="ambiguous"):
        mine.accept({2: "King Kong"})


def test_other_peoples_ratings_are_passed_over_and_the_column_is_named(read):
    mine = read("Title,Rating (IMDb),Score", "Heat,4.1,2")
    assert mine.ratings == {6: 2}
    assert "from the column 'Score'" in repr(mine)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["Title,Rating", "Heat,4", "Se7en,7"], "(?s)line 3.*'7'.*out_of=10"),
        (["Title,Rating", "Heat,1", "Se7en,0"], "scale unclear"),
        (["Title,Rating", "Heat,8/10", "Se7en,4"], "scale unclear"),
        (["Title,Rating", "Heat,four"], "line 2.*'four'"),
        (["Title,Rating", "Heat,inf"], "line 2.*'inf'"),
        (["Title,Rating", "Heat,4", "Se7en,-1"], "line 3.*'-1'"),
        ([LETTERBOXD, "2024-01-01,Heat,1995,u,8"], "'8' is not from 0 to 5"),
        (["Title,Year,Rating", "Heat,95,4"], "line 2.*year '95'"),
        (["Title,Year,Rating", "Heat,1995,4", "Matrix, The,1999,4"], "line 3.*quotation"),
        (["Title,Rating,Stars", "Heat,4,3"], "(?s)could be.*rating='Rating'"),
        (["Title,Jahr,Rating", "Dune,2021,4"], "year='Jahr'"),
        (["Title,Rating (2023/24)", "Heat,4"], r"rating='Rating \(2023/24\)'"),
        (["Heat,1", "Se7en,2", "300,3"], "lowest_is_best=True"),
        (["Marks, where 1 is best", "Title,Rating", "Heat,1", "Se7en,4"], "lowest_is_best=True"),
        (["Title,Rating,Notes", "Heat,4,5"], "half a star"),
        (["Title,Year,Rating", "Heat - 4"], "no row reaches the column 'Rating'"),
        (["Title,Year,Rating", "Se7en,1995,3", "Heat,4"], "line 3.*Heat,,4"),
        (["Title,Rating,Title,Rating", "Heat,4,Se7en,3"], "side by side"),
        (["Toy Story 3,5", "Heat 4", "Se7en 2,5"], "half star, or in a sequel"),
        (["Rocky 2", "Alien 3"], "no columns for"),
        (["Heat,1995", "Se7en,1995"], "no columns for"),
        (["userId,movieId,rating", "1,6,4", "2,6,3"], "many people's"),
    ],
)
def test_unclear_files_are_refused_with_the_cause(read, lines, message):
    with pytest.raises(ValueError, match=message):
        read(*lines)


def test_the_sheet_with_the_ratings_is_found_but_not_guessed(tmp_path, films):
    first, second = ([["Title", "Stars"], [title, 4]] for title in ("Heat", "Se7en"))
    path = write_sheets(tmp_path / "a.xlsx", Notes=[["About my films"]], Old=first)
    assert read_my_ratings(path, films).ratings == {6: 4}
    write_sheets(path, Old=first, New=second)
    with pytest.raises(ValueError, match="sheet='Old'"):
        read_my_ratings(path, films)
    assert read_my_ratings(path, films, sheet="New").ratings == {47: 4}


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(my_rows, limit, 1)
    with pytest.raises(ValueError, match="for one person"):
        read("Title,Rating", "Heat,4", "Se7en,3")


def test_offers_are_taken_only_on_request(read):
    mine = read("Title,Year,Rating", "Emma,1996,3", "The Matrx,1999,5", "300,2006,1")
    chosen = mine.accept({2: 26958, 3: 2571, 4: None})
    assert chosen.ratings == {26958: 3, 2571: 5}
    assert chosen.unmatched.index.tolist() == [4]
    assert mine.ratings == {51662: 1}
    with pytest.raises(ValueError, match="Line 2 is 'Emma'"):
        mine.accept({2: 2571})
    with pytest.raises(ValueError, match="Line 9"):
        mine.accept({9: 2571})


def test_the_example_has_the_offers_that_the_lesson_takes(embedded):
    mine = read_my_ratings(MADE_UP_RATINGS, embedded).accept({23: 2571})
    assert mine.unmatched["title"].tolist() == ["King Kong", "Dune"]


TYPED = {2571: ("Matrix, The", 1999), 4973: ("Amélie", 2001), 51662: ("300", 2007), 6: ("Heat", "")}


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    halves=st.dictionaries(st.sampled_from(list(TYPED)), st.integers(1, 10), min_size=1),
    order=st.permutations(["TITLE", "year", "Stars (out of 5)", "Notes"]),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252", "xlsx"]),
)
def test_any_form_reads_back_the_same(tmp_path_factory, films, halves, order, separator, encoding):
    ratings = {item: half / 2 for item, half in halves.items()}
    rows = [(*TYPED[item], stars, 'a "note"; b') for item, stars in ratings.items()]
    frame = pd.DataFrame(rows, columns=["TITLE", "year", "Stars (out of 5)", "Notes"])[list(order)]
    path = tmp_path_factory.mktemp("form") / "mine"
    if encoding == "xlsx":
        write_sheets(path, Mine=[list(order), *frame.to_numpy().tolist()])
    else:
        text = io.StringIO()
        decimal = "," if separator == ";" else "."
        frame.to_csv(text, sep=separator, decimal=decimal, index=False)
        path.write_bytes(text.getvalue().encode(encoding))
    assert read_my_ratings(path, films).ratings == ratings
