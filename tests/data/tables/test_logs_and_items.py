"""A shop's log, and the table of its products."""

import pandas as pd
import pytest

from collab_course.data.tables.events_file import read_events
from collab_course.data.tables.items_file import read_items
from collab_course.data.tables.questions import TableError
from collab_course.scoring.splits import split_by_time

LOG = """InvoiceNo,StockCode,Description,Quantity,InvoiceDate,UnitPrice,CustomerID
1,A1,MUG,12,2011-01-01,2.5,17.0
2,B2,JUG,1,2011-01-02,9,17.0
C3,A1,damaged,-1,2011-01-03,2.5,17.0
C4,B2,JUG,-1,2011-01-04,9,17.0
5,A1,MUG,2,2011-01-05,2.5,18.0
6,A1,MUG,3,2011-01-06,2.5,18.0
7,B2,,4,2011-01-07,9,
"""
pytestmark = pytest.mark.filterwarnings("ignore:.*Left out")


def test_a_log_adds_up_with_its_returns_times_and_names(save):
    log = read_events(save(LOG))
    days = [pd.Timestamp(f"2011-01-0{day}").timestamp() for day in (1, 5)]
    assert log.ratings.to_numpy().tolist() == [[17, "A1", 11, days[0]], [18, "A1", 5, days[1]]]
    assert log.events["rating"].tolist() == [12, 1, 2, 3]
    assert log.items["title"].to_dict() == {"A1": "MUG", "B2": "JUG"}


@pytest.mark.parametrize("options", [{}, {"rating": "Quantity"}])
def test_read_ratings_hands_a_log_on(read, options):
    with pytest.raises(TableError) as caught:
        read(LOG, **options)
    (call,) = [line for line in str(caught.value).splitlines() if "read_events(" in line]
    assert eval(call.strip()).ratings["rating"].tolist() == [11, 5]


def test_with_no_amounts_each_row_counts_once(save):
    assert read_events(save("user,song\na,x\na,x\nb,x\n")).ratings["rating"].tolist() == [2, 1]


def test_with_no_header_a_third_column_is_asked_about(save):
    path = save("a,x,1700000000\na,x,1700000009\n")
    with pytest.raises(TableError, match="amount=False"):
        read_events(path)
    assert read_events(path, amount=False).ratings.to_numpy().tolist() == [
        ["a", "x", 2, 1700000000]
    ]


def test_a_split_log_keeps_later_purchases_out_of_training(save):
    rows = [f"a,{item},1,{1_700_000_000 + n}" for n, item in enumerate("x" * 16 + "xy" + "yz")]
    split = split_by_time(read_events(save("\n".join(["user,item,qty,time", *rows]))))
    found = [part[["item", "rating"]].to_numpy().tolist() for part in split]
    assert found == [[["x", 16]], [["y", 1]], [["z", 1]]]


@pytest.mark.parametrize(("rated", "ids"), [([7], [7, 8]), (["7", "x"], ["7", "8", "x"])])
def test_items_get_the_ratings_type_of_id(save, rated, ids):
    text = "Our range\nName;SKU;Price;Code\nMug;7;2,5;01\nJug;8;;02\nPot;x;9;03\n"
    items = read_items(save(text), pd.DataFrame({"item": rated}))
    assert items.index.tolist() == ids
    assert items.iloc[0].to_dict() == {"Name": "Mug", "Price": 2.5, "Code": "01"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Nr,Name\n7,Mug\n", "ratings, item='Nr'"),
        ("id,ref\n1,7\n", "(?s)no rated item.*item='ref'"),
        ("id,Name\n7,Mug\n7,Jug\n", "line 3: this item is described twice"),
    ],
)
def test_an_unclear_table_of_items(save, text, message):
    with pytest.raises(TableError, match=message):
        read_items(save(text), pd.DataFrame({"item": [7]}))
