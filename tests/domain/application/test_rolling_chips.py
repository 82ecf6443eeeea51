"""Rolling chips, from the bet to the statement. Amounts are worked out by hand."""

import pytest

from domain.application.money import counts, slips
from domain.application.patrons.programmes import join_programme, leave_programme
from domain.errors import BadValue, Forbidden, WrongMoment
from domain.model.book import Chair, Spot
from domain.model.tray import Flow, Purpose
from tests.books import Books, picked
from tests.desk import BANKER_WINS, PLAYER_WINS, TIE
from tests.pit import DEALER, SUPERVISOR

SEAT = Chair("1")


@pytest.fixture
def books(pit):
    books = Books(pit).open(50_000)
    books.roll(1)
    return books


def in_tray(books):
    """Cash chips, and rolling chips."""
    tray = books.tray
    return (tray.expected - tray.rolling_expected) / 100, tray.rolling_expected / 100


def count(books, cash, rolling, purpose=Purpose.SHIFT):
    counted = books.chips(cash), books.tray.period, SUPERVISOR, books.chips(rolling)
    counts.count(books.casino, DEALER, "T1", purpose, *counted)
    return books.last_count.variance, books.last_count.rolling_variance


def owed(round_):
    return [(debt.amount / 100, debt.rolling) for debt in round_.debts if not debt.cleared_at]


def test_a_loser_is_taken_and_a_winner_is_paid_in_cash_chips(books, pit):
    bets = (1, "banker", 1_000), (1, "tie", 100), (2, "player", 300)
    played = pit.play(BANKER_WINS, *bets)
    assert [(s.seat, s.take, s.pay, s.rolling) for s in played.seats] == [
        ("1", 100_00, 950_00, True),
        ("2", 300_00, 0, False),
    ]
    assert [bet.get("rolling") for bet in pit.records[0]["bets"]] == [True, True, None]
    pit.play(TIE, (1, "banker", 1_000))
    assert in_tray(books) == (49_350, 100)
    assert count(books, 49_350, 100) == (0, 0)
    assert in_tray(books) == (49_350, 100)


def test_rolling_chips_swapped_for_cash_chips_are_found_though_the_total_is_right(books):
    assert count(books, 49_000, 1_000) == (0, 1_000_00)
    assert books.alerts("variance") == ["The tray's rolling chips were counted 1,000.00 over."]


def test_they_go_to_the_cage_on_a_credit_and_come_back_with_its_void(books, pit):
    pit.play(PLAYER_WINS, (1, "banker", 2_000))
    with pytest.raises(WrongMoment, match="more than the tray should hold"):
        slips.request_slip(books.casino, DEALER, "T1", Flow.CREDIT, {}, "a", books.chips(2_100))
    credit = Flow.CREDIT, books.chips(100), "b", books.chips(1_500)
    number = slips.request_slip(books.casino, DEALER, "T1", *credit)
    slips.confirm_slip(books.casino, SUPERVISOR, number)
    assert in_tray(books) == (49_900, 500)
    slips.void_slip(books.casino, DEALER, number, "The cage was shut", SUPERVISOR)
    assert in_tray(books) == (50_000, 2_000)


def test_an_opening_left_blank_takes_over_both_kinds(books, pit):
    pit.play(PLAYER_WINS, (1, "banker", 2_000))
    count(books, 50_000, 2_000, Purpose.CLOSE)
    books.count("open", None)
    assert (in_tray(books), books.tray.programmes) == ((50_000, 2_000), {})


def test_a_correction_and_a_void_move_each_kind_and_the_volume(books, pit):
    pit.play(PLAYER_WINS, (1, "banker", 1_000))
    assert (in_tray(books), books.report("rolling")[0]["volume"]) == ((50_000, 1_000), "1000.00")
    corrected = pit.rule("correct_cards", BANKER_WINS)
    assert owed(corrected) == [(950, False), (1_000, True)]
    assert [(each.due, each.rolling) for each in corrected.adjustments] == [(1_950_00, 1_000_00)]
    assert (in_tray(books), books.report("rolling")[0]["volume"]) == ((49_050, 0), "0.00")
    pit.rule("correct_bets", stakes={Spot("1", "banker"): 0, Spot("1", "player"): 400_00})
    assert (in_tray(books), books.report("rolling")[0]["volume"]) == ((50_000, 400), "400.00")
    assert owed(pit.rule("void"))[2:] == [(-950, False), (-400, True), (400, True)]
    assert (in_tray(books), books.report("rolling")) == ((50_000, 0), [])


def test_a_statement_gives_the_rebate_and_what_the_house_can_expect_after_it(books, pit):
    """The edge on Banker is 1.0579%, and it loses 44.6247% of the time."""
    pit.play(PLAYER_WINS, (1, "banker", "4000.70"))
    pit.play(BANKER_WINS, (1, "banker", 5_000))
    names = "name programme rate turnover volume rebate win net_win theo net_theo"
    (line,) = books.report("rolling")
    assert picked(line, names) == [
        *("Ada Wong", "Premium", "1.25", "9000.70", "4000.70", "50.00"),
        *("-749.30", "-799.30", "95.22", "45.01"),
    ]
    assert picked(line, "break_even_rate gives_edge_away") == ["2.3707", False]


def test_a_patron_keeps_their_rate_and_one_that_gives_the_edge_away_is_marked(books, pit):
    books.keep(programmes={"Premium": "2.5"})
    books.roll(2, "88002")
    books.roll(3, "88003")
    pit.play(TIE, (1, "banker", 100), (2, "banker", 100), (3, "player", 100))
    lines = books.report("rolling", sort="member_number")
    assert [picked(line, "rate break_even_rate gives_edge_away") for line in lines] == [
        ["1.25", "2.3707", False],
        ["2.5", "2.3707", True],
        ["2.5", "2.6932", False],
    ]


def test_chips_on_the_felt_never_change_their_kind(books, pit):
    pit.next_round()
    books.seat(2)
    pit.bet(1, "banker", 100)
    pit.bet(2, "banker", 100)
    for change in (
        lambda: leave_programme(books.casino, DEALER, "T1", SEAT),
        lambda: join_programme(books.casino, SUPERVISOR, "T1", Chair("2"), "Premium"),
    ):
        with pytest.raises(WrongMoment, match="has a bet on this round"):
            change()
    pit.deal(PLAYER_WINS)
    leave_programme(books.casino, DEALER, "T1", SEAT)
    assert owed(pit.rule("void")) == [(100, True), (100, False)]
    assert not pit.play(PLAYER_WINS, (1, "banker", 100)).bets[0].rolling


def test_a_programme_is_a_supervisors_to_give_and_does_not_pass_to_the_next_patron(books, pit):
    pit.next_round()
    books.leave(1)
    with pytest.raises(WrongMoment, match="Nobody is in seat 1"):
        join_programme(books.casino, SUPERVISOR, "T1", SEAT, "Premium")
    books.seat(1)
    with pytest.raises(Forbidden):
        join_programme(books.casino, DEALER, "T1", SEAT, "Premium")
    with pytest.raises(BadValue, match="no programme 'Gold'"):
        join_programme(books.casino, SUPERVISOR, "T1", SEAT, "Gold")
    pit.bet(1, "banker", 100)
    assert not pit.view.round.bets[0].rolling
