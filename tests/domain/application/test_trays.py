"""The tray. Every expected figure is worked out here by hand."""

from datetime import date

import pytest

from domain.application import trays
from domain.application.rounds import dealing
from domain.errors import BadValue, Forbidden, Overtaken, WrongMoment
from domain.model.book import Chair, Spot
from domain.model.tray import Purpose
from domain.views.log.significant import LogFilter, significant_page
from tests.desk import BANKER_WINS, MARKED, PLAYER_WINS, TIE, Desk
from tests.pit import AUDITOR, DEALER, MANAGER, RELIEF, SUPERVISOR


@pytest.fixture
def desk(pit):
    return Desk(pit).open(10_000)


@pytest.fixture
def marked(make_pit):
    """Seat 1 won 100 on Banker, was paid in full, and owes 5."""
    desk = Desk(make_pit(rules=MARKED)).open(10_000)
    desk.pit.play(BANKER_WINS, (1, "banker", 100))
    return desk


def test_counted_win_is_closer_less_opener_plus_drop_and_credits_less_fills(pit, desk):
    desk.buy_in(1, 500)
    desk.move("fill", 2000)
    desk.move("credit", 300)
    pit.play(BANKER_WINS, (1, "banker", 25), (2, "player", 200))  # 200 - 23.75
    pit.play(TIE, (1, "banker", 50), (2, "tie", 10))  # - 80
    # 10,000 - 500 + 2,000 - 300 + 96.25
    assert desk.tray.expected == 11_296_25
    assert desk.count("close", "11,296.25") == 0
    assert (desk.last_count.counted_win, desk.last_count.win) == (96_25, 96_25)
    assert desk.alerts("variance") == []


@pytest.mark.parametrize(
    ("found", "variance", "alerts"),
    [
        ("9,612.55", -487_45, ["The tray was counted 487.45 short."]),
        ("10,600", 500_00, ["The tray was counted 500.00 over."]),
        ("10,099.99", -1, []),
    ],
)
def test_a_tray_that_differs_shows_exactly_that_variance(pit, desk, found, variance, alerts):
    pit.play(BANKER_WINS, (1, "player", 100))
    assert desk.count("shift", found) == variance
    assert desk.last_count.variance == variance
    assert desk.alerts("variance") == alerts
    assert desk.count("day_end", found) == 0, "A shortage is reported once"


def test_the_closer_becomes_the_next_opener(pit, desk):
    desk.buy_in(1, 1000)
    desk.count("close", 9000)
    assert desk.tray.seated == {}
    assert desk.count("open", None) == 0
    assert (desk.tray.opener, desk.tray.flows["drop"]) == (9000_00, 0)


def test_chips_that_went_while_the_table_was_closed_show_at_the_opening(desk):
    desk.count("close", 10_000)
    assert desk.count("open", 9700) == -300_00


def test_a_first_opening_needs_a_count(pit):
    with pytest.raises(BadValue, match="Count the chips"):
        Desk(pit).count("open", None)


def test_a_closed_table_takes_neither_bets_nor_cash(pit, desk):
    desk.count("close", 10_000)
    assert pit.view.prompt.text == "The table is closed"
    pit.next_round()
    with pytest.raises(WrongMoment, match="closed"):
        pit.bet(1, "banker", 100)
    with pytest.raises(WrongMoment, match="not open"):
        desk.buy_in(1, 100)


def test_a_table_that_records_cards_only_needs_no_tray(pit):
    assert pit.play(BANKER_WINS, (1, "banker", 100)).bets[0].net == 95_00
    assert pit.view.tray.period == 0


@pytest.mark.parametrize(
    "signers",
    [(DEALER, DEALER), (DEALER, RELIEF), (DEALER, AUDITOR), (MANAGER, SUPERVISOR)],
    ids=lambda pair: f"{pair[0].name} and {pair[1].name}",
)
def test_a_count_is_signed_by_the_tables_dealer_and_a_supervisor(desk, signers):
    with pytest.raises(Forbidden):
        desk.count("shift", 10_000, signers)
    desk.count("shift", 10_000, (SUPERVISOR, DEALER))
    assert (desk.last_count.dealer, desk.last_count.supervisor) == ("dealer", "supervisor")


def test_a_count_sent_twice_is_taken_once(pit, desk):
    count = Purpose.SHIFT, desk.chips(9000), desk.tray.period, SUPERVISOR
    trays.count(pit.casino, DEALER, pit.table, *count)
    with pytest.raises(Overtaken):
        trays.count(pit.casino, DEALER, pit.table, *count)
    assert len(desk.alerts("variance")) == 1


def test_a_table_with_bets_or_a_held_round_cannot_close(pit, desk):
    round_id = pit.next_round()
    pit.bet(1, "banker", 100)
    with pytest.raises(WrongMoment, match="bets on the table"):
        desk.count("close", 10_000)
    dealing.hold_round(pit.casino, DEALER, round_id, "A card fell")
    with pytest.raises(WrongMoment, match="held round"):
        desk.count("close", 10_000)
    pit.rule("void")
    assert desk.count("close", 10_000) == 0


def test_a_late_count_at_the_days_end_belongs_to_the_day_that_ended(pit, desk):
    pit.wait(9 * 3600 + 600)  # to 06:10
    desk.count("day_end", 10_000)
    assert desk.last_count.gaming_day == date(2026, 3, 1)


def test_a_correction_moves_the_tray_by_the_difference(pit, desk):
    played = pit.play(BANKER_WINS, (1, "banker", 100))
    assert desk.count("shift", 9905) == 0
    pit.rule("correct_cards", PLAYER_WINS, played.id)  # 95 comes back, and the stake is lost
    assert desk.tray.expected == 10_100_00
    pit.rule("void", round_id=played.id)
    assert desk.tray.expected == 10_000_00


def test_a_retried_buy_in_counts_once_and_its_key_serves_no_other(desk):
    assert desk.buy_in(1, 500, key="k") == desk.buy_in(1, 500, key="k")
    with pytest.raises(WrongMoment, match="different buy-in"):
        desk.buy_in(1, 600, key="k")
    assert desk.tray.flows["drop"] == 500_00


def test_voiding_a_buy_in_takes_two_people_and_ends_with_the_next_count(pit, desk):
    wrong, right = desk.buy_in(1, 5000), desk.buy_in(1, 500)
    for asker, approver in ((DEALER, DEALER), (SUPERVISOR, SUPERVISOR), (DEALER, RELIEF)):
        with pytest.raises(Forbidden):
            trays.void_buy_in(pit.casino, asker, wrong, "Mistyped", approver)
    trays.void_buy_in(pit.casino, DEALER, wrong, "Mistyped", SUPERVISOR)
    assert desk.count("shift", 9500) == 0
    with pytest.raises(WrongMoment, match="counted since"):
        trays.void_buy_in(pit.casino, DEALER, right, "Too late", SUPERVISOR)


def test_marked_commission_reaches_the_tray_when_it_is_collected(marked):
    assert (marked.tray.owed, marked.tray.expected) == ({Chair("1"): 5_00}, 9900_00)
    with pytest.raises(WrongMoment, match="has changed"):
        marked.collect(1, 4)
    marked.collect(1, 5)
    marked.collect(1, 5)
    assert (marked.tray.owed, marked.tray.expected) == ({}, 9905_00)


def test_commission_still_owed_at_a_count_is_no_variance(marked):
    assert marked.count("shift", 9900) == 0
    marked.collect(1, 5)
    assert marked.count("close", 9905) == 0


def test_commission_that_is_owed_stops_a_new_shoe_a_departure_and_the_closing(marked):
    marked.seat(1)
    for attempt in (
        lambda: dealing.new_shoe(marked.casino, DEALER, marked.table, "B2"),
        lambda: marked.leave(1),
        lambda: marked.count("close", 9900),
    ):
        with pytest.raises(WrongMoment, match=r"(?i)commission"):
            attempt()


def test_only_a_supervisor_waives_and_the_waiver_is_reported_apart(marked):
    with pytest.raises(Forbidden):
        marked.waive(1, 5, actor=DEALER)
    with pytest.raises(BadValue):
        marked.waive(1, 5, reason=" ")
    marked.waive(1, 5)
    assert marked.count("close", 9900) == 0
    count = marked.last_count
    assert (count.win, count.waived, count.counted_win) == (-95_00, 5_00, -100_00)


def test_a_correction_is_made_good_net_and_leaves_the_mark(marked):
    marked.pit.rule("correct_bets", stakes={Spot("1", "banker"): 200_00})  # 95 more is paid
    assert (marked.tray.owed, marked.tray.expected) == ({Chair("1"): 5_00}, 9805_00)


def test_yen_have_no_minor_unit(make_pit):
    desk = Desk(make_pit(currency="JPY")).open(1_000_000)
    desk.buy_in(1, "¥30,000")
    desk.pit.play(BANKER_WINS, (1, "banker", 1000))
    assert desk.count("close", 969_049) == -1  # 1,000,000 - 30,000 - 950
    with pytest.raises(BadValue, match="no decimal places"):
        desk.minor("25.5")


def test_counts_slips_and_waivers_are_significant_events(marked):
    marked.pit.play(BANKER_WINS, (2, "banker", 200))
    marked.collect(2, 10)
    marked.waive(1, 5)
    marked.move("fill", 100)
    with marked.casino.store.query() as sql:
        wanted = LogFilter(table="T1", approver="supervisor")
        events = significant_page(sql, marked.casino.currency, wanted).events
    assert [event.kind for event in events] == ["slip", "waiver", "count"]
