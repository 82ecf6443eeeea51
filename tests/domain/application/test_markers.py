"""Markers, and that they are never cash. Amounts are worked out by hand."""

from datetime import date

import pytest

from domain.application import patrons
from domain.application.money import markers
from domain.application.patrons import members
from domain.application.reports import days
from domain.errors import BadValue, Forbidden, Overtaken, WrongMoment
from domain.model.book import Chair
from domain.model.marker import Tender
from domain.model.patron import MemberStatus
from tests.books import CASHIER, Books, picked
from tests.pit import AUDITOR, DEALER, MANAGER, RELIEF, SUPERVISOR


@pytest.fixture
def books(pit):
    books = Books(pit).open(100_000)
    books.member = books.seat(1, "88001", "Ada Wong")
    return books


def issue(books, by=(DEALER, SUPERVISOR), seat="1", **more):
    marker = Chair(seat), 500_00, "key", Tender.MARKER, by[1]
    return markers.issue_marker(books.casino, by[0], "T1", *marker, **more)


def test_a_marker_is_for_a_known_member_and_takes_the_dealer_and_a_supervisor(books):
    stranger = books.seat(2)
    for seat in ("2", "3"):
        with pytest.raises(WrongMoment, match="for a member"):
            issue(books, seat=seat)
    for pair in ((DEALER, DEALER), (DEALER, RELIEF), (RELIEF, SUPERVISOR), (MANAGER, SUPERVISOR)):
        with pytest.raises(Forbidden):
            issue(books, pair)
    with pytest.raises(Overtaken, match="Somebody else is in seat 1"):
        issue(books, patron=stranger)
    assert issue(books, (SUPERVISOR, DEALER), patron=books.member) == 1
    assert (books.paper(1).dealer, books.paper(1).approved_by) == ("dealer", "supervisor")


def test_an_excluded_member_gets_none(books):
    members.set_status(books.casino, SUPERVISOR, books.member, MemberStatus.EXCLUDED, "Asked")
    with pytest.raises(WrongMoment, match="Call the supervisor"):
        issue(books)


def test_a_request_sent_again_gives_the_same_marker_even_after_a_count(books):
    assert books.marker(1, 500, key="once") == 1
    books.count("shift", 99_500)
    assert (books.marker(1, 500, key="once"), books.marker(1, 200, "front_money")) == (1, 2)
    for again in (lambda: books.marker(1, 600, key="once"), lambda: books.buy_in(1, 500, "once")):
        with pytest.raises(WrongMoment, match="already used"):
            again()
    assert books.tray.expected == 99_300_00


def test_it_is_repaid_in_parts_once_each_and_the_rest_goes_to_the_cage(books):
    number = books.marker(1, 5_000)
    for _tap in range(2):
        books.repay(number, 2_000, key="first", seen=5_000)
    with pytest.raises(Overtaken, match="has changed"):
        books.repay(number, 2_000, key="a second screen", seen=5_000)
    with pytest.raises(BadValue, match="no more than is outstanding"):
        books.repay(number, "3000.01")
    with pytest.raises(Overtaken, match="has changed"):
        markers.transfer_marker(books.casino, SUPERVISOR, number, 5_000_00)
    assert (books.tray.expected, books.tray.markers_outstanding) == (97_000_00, 3_000_00)
    books.count("shift", 97_000)
    with pytest.raises(WrongMoment, match="Marker 1 is outstanding"):
        books.count("close", 97_000)
    books.transfer(number)
    books.transfer(number)
    with pytest.raises(Overtaken, match="already at the cage"):
        books.repay(number, 100)
    markers.receive_marker(books.casino, CASHIER, number)
    assert books.count("close", 97_000) == 0
    assert (books.paper(number).transferred, books.paper(number).received_by) == (
        3_000_00,
        "cashier",
    )


def test_it_is_voided_only_by_two_people_before_a_count_and_keeps_its_number(books):
    first, second = books.marker(1, 5_000), books.marker(1, 700)
    for pair in ((SUPERVISOR, SUPERVISOR), (DEALER, RELIEF)):
        with pytest.raises(Forbidden):
            markers.void_marker(books.casino, pair[0], first, "Too much", pair[1])
    for _tap in range(2):
        markers.void_marker(books.casino, DEALER, first, "Too much", SUPERVISOR)
    assert (books.count("shift", 99_300), books.marker(1, 1)) == (0, 3)
    with pytest.raises(WrongMoment, match="counted since"):
        markers.void_marker(books.casino, DEALER, second, "Too late", SUPERVISOR)


def test_a_mistaken_repayment_is_voided_and_the_marker_is_outstanding_again(books):
    number = books.marker(1, 5_000)
    books.repay(number, 1_000)
    with pytest.raises(WrongMoment, match="Void that first"):
        markers.void_marker(books.casino, DEALER, number, "Wrong patron", SUPERVISOR)
    books.repay(number, 4_000)
    assert books.tray.markers == []
    for _tap in range(2):
        markers.void_repayment(books.casino, DEALER, number, 2, "It was 400", SUPERVISOR)
    assert (books.tray.expected, books.tray.markers_outstanding) == (96_000_00, 4_000_00)


def test_it_is_never_cash_and_a_signed_day_follows_its_void(books):
    books.buy_in(1, 2_999)
    number = books.marker(1, 50_000)
    assert (books.report("cash"), books.alerts("cash_threshold")) == ([], [])
    books.pit.wait(10 * 3600)
    days.sign_off(books.casino, SUPERVISOR, date(2026, 3, 1))
    markers.void_marker(books.casino, DEALER, number, "Never handed over", SUPERVISOR)
    (line,) = days.report(books.casino, AUDITOR, {"day": "2026-03-01"}).lines
    assert (line.figures.drop, line.signed.markers_issued) == (2_999_00, 50_000_00)
    assert [each.change.markers_issued for each in line.adjustments] == [-50_000_00]


def test_the_cash_log_joins_tables_and_a_visit_that_was_anonymous(books):
    other = books.another().open()
    books.buy_in(1, 3_000)
    books.buy_in(2, 10_000)
    other.buy_in(5, "7000.01")
    anonymous = other.tray.seated[Chair("5")]
    patrons.identify(books.casino, SUPERVISOR, anonymous, "88001", "")
    names = "member_number name cash reportable amounts tables dealers"
    ada = ["88001", "Ada Wong", "10000.01", True, "3000.00; 7000.01", "T1; T2", "dealer; relief"]
    assert [picked(line, names) for line in books.report("cash")] == [
        ada,
        [None, None, "10000.00", False, "10000.00", "T1", "dealer"],
    ]
    for given in ({"table": "t2"}, {"dealer": "relief"}, {"patron": "88001"}):
        assert [picked(line, names) for line in books.report("cash", **given)] == [ada]
