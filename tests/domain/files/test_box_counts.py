"""A counting machine's file, as machines and people save it."""

import io

import pytest

from domain.application.books import count_room
from domain.application.books.importing import import_box_counts
from domain.errors import BadValue
from tests.books import CASHIER, CLERK, Books
from tests.pit import AUDITOR

CLEAN = "table,day,shift,100,20,coins,total\nT1,2026-03-01,Swing,12,3,0.50,1260.50\n"


@pytest.fixture
def books(pit):
    books = Books(pit).open()
    for hours in (1, 8):
        pit.wait(hours * 3600)
        books.count("shift", 10_000)
    return books


def imported(books, text, dry_run=False):
    file = io.BytesIO(text if isinstance(text, bytes) else text.encode())
    done = import_box_counts(books.casino, CASHIER, file, None, dry_run, CLERK)
    return done.added, done.unchanged


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.encode("utf-16"),
        "Soft count\r\n\r\nTable No.;Gaming Day;SHIFT;$100;20s;Coins\r\n"
        "t1;2026/3/1;swing;12;3;.5\r\n;;;;;\r\n",
        "Operator\tDate\tBox\tTable\t100 x\t20.00\t5\tCoin\n"
        "A\t1 Mar 2026\t2\tT1\t12.0\t３\t\t$0.50\n",
        "," + CLEAN.replace("\nT1", "\n0,T1"),
        CLEAN + "Total,,,12,3,0.50,1260.50\n",
    ],
)
def test_any_spelling_gives_the_same_count_once(books, text):
    assert [imported(books, text, dry_run) for dry_run in (True, False, False)] == [
        (1, 0),
        (1, 0),
        (0, 1),
    ]
    (count,) = count_room.box(books.casino, AUDITOR, "T1", 2).counts
    assert (count.notes, count.witness) == ({100_00: 12, 20_00: 3, 1: 50}, "clerk")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (CLEAN.replace("12,3", "1200,60"), "come to 121,200.50, but its total is 1260.50"),
        (CLEAN.replace("Swing", ""), "any of the boxes 2, 3 of T1"),
        (CLEAN.replace("Swing", "Day"), "No such box of T1"),
        (CLEAN.replace("T1", "T7"), "no table named 'T7'"),
        (CLEAN.replace("2026-03-01", "01/03/2026"), "2026-01-03"),
        (CLEAN.replace(",20,", ",20 old,"), "may be a banknote's"),
        (CLEAN.replace(",20,", ",100.00,"), "could each be"),
        (CLEAN.replace("12,3", "-12,3"), "not a whole number"),
        ("table,day,shift,total\nT1,2026-03-01,Swing,5\n", "no count of any banknote"),
        ("table,day,shift,,20\nT1,2026-03-01,Swing,12,3\n", "'12' is in a column that has no"),
        (CLEAN + "T1,2026-03-01,Night,x,,,\n", "Line 3"),
        (CLEAN + "T1,2026-03-01,Swing,1,,,\n", "differently"),
    ],
)
def test_a_fault_is_named_and_nothing_is_counted(books, text, why):
    with pytest.raises(BadValue, match=why):
        imported(books, text)
    assert books.pit.events("Box.Counted") == []


def test_a_file_does_not_recount_a_box(books):
    books.count_box(1_000)
    with pytest.raises(BadValue, match="Key a recount"):
        imported(books, CLEAN)


def test_a_check_gives_the_sum_and_finds_a_box_that_is_named_in_two_ways(books):
    header, first = "table,day,shift,box,100\n", "T1,2026-03-01,Swing,,1\xa0200\n"
    file = io.BytesIO(f"{header}{first}T1,2026-03-01,,3,5\n".encode())
    done = import_box_counts(books.casino, CASHIER, file, None, True, CLERK)
    assert done.notes == ["Its boxes hold 120,500.00 in all."]
    with pytest.raises(BadValue, match="Line 3: Line 2 is the same box"):
        imported(books, f"{header}{first}T1,2026-03-01,,2,5\n", dry_run=True)
