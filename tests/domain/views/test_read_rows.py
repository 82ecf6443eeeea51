"""Finding rounds, the day's totals and the significant events, before and after a rebuild."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from domain.application.access import Actor
from domain.application.audit.rebuild import rebuild_read_rows
from domain.application.rounds import betting, dealing, rulings
from domain.errors import BadValue, LateBet
from domain.game.cards import Card
from domain.game.drawing import Place
from domain.game.money import Currency
from domain.views.log.significant import LogFilter, significant_page
from domain.views.rounds.round_filter import parse_filter
from domain.views.rounds.search import round_page
from domain.views.rows.schema import READ_TABLES
from domain.views.rows.significant_rows import Significance
from domain.views.tables.day_totals import DayTotal, day_totals
from tests.pit import DEALER, MANAGER, RELIEF, SUPERVISOR, Pit

PLAYER_NINE, BANKER_EIGHT, TIE = "9H KS QD 5C", "KH 8S QD KC", "7H 7S KD KC"
USD = Currency("USD", 2)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Three rounds on 1 March and three on the 2nd: 4 is corrected, 5 is void and 6 is open."""
    pit = Pit(tmp_path_factory.mktemp("rows") / "casino")
    pit.play(PLAYER_NINE, (1, "player", 100), (2, "tie", 5))
    pit.play(BANKER_EIGHT, (2, "banker", 1000))
    pit.play(TIE, (1, "tie", 25))
    pit.wait(24 * 3600)
    pit.play(PLAYER_NINE, (3, "player", 50))
    pit.rule("correct_cards", BANKER_EIGHT)
    pit.play(TIE, (3, "tie", 10))
    pit.rule("void", approver=MANAGER)
    dealing.sign_in(pit.casino, RELIEF, "T1")
    pit.next_round(RELIEF)
    pit.bet(1, "banker", 20, actor=RELIEF)
    pit.draw("2H")
    with pytest.raises(LateBet):
        pit.bet(1, "tie", 5, actor=RELIEF)
    yield pit
    pit.close()


def numbers(pit, query, **paging):
    wanted = parse_filter(dict(part.split("=") for part in query.split()), USD, UTC)
    with pit.casino.store.query() as sql:
        page = round_page(sql, wanted, **paging)
    return [record["number"] for record in page.records], page.next


def significant(pit, **wanted):
    with pit.casino.store.query() as sql:
        return significant_page(sql, USD, LogFilter(**wanted)).events


def read_rows(pit):
    with pit.casino.store.query() as sql:
        return {
            name: sorted(sql.execute(f"SELECT * FROM {name}"), key=repr) for name in READ_TABLES
        }


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("table=t1", [6, 5, 4, 3, 2, 1]),
        ("table=T2", []),
        ("day=2026-03-01", [3, 2, 1]),
        ("from_day=2026-03-02", [6, 5, 4]),
        ("to_day=2026-02-28", []),
        ("since=2026-03-02T00:00 until=2026-03-03", [6, 5, 4]),
        ("until=2026-03-02T06:00+08:00", [3, 2, 1]),
        ("table=T1 shoe=1 number=2", [2]),
        ("shoe=2", []),
        ("dealer=Relief", [6]),
        ("winner=banker", [4, 2]),
        ("status=void", [5]),
        ("status=open", [6]),
        ("flag=late_bet", [6]),
        ("flag=manual_card", [4]),
        ("seat=2", [2, 1]),
        ("seat=2 kind=tie", [1]),
        ("seat=1 max_stake=25", [3]),
        ("patron=100234", []),
        ("min_stake=100", [2, 1]),
        ("min_payout=200", [3, 2]),
        ("min_payout=950.01", []),
    ],
)
def test_a_filter_finds_exactly_its_rounds(played, query, expected):
    assert numbers(played, query)[0] == expected


@pytest.mark.parametrize("newest_first", [True, False])
def test_pages_neither_skip_nor_repeat(played, newest_first):
    query, seen, after = "from_day=2026-03-01 to_day=2026-03-02", [], None
    for _ in range(3):
        page, after = numbers(played, query, after=after, limit=2, newest_first=newest_first)
        seen += page
    assert (seen, after) == (sorted(range(1, 7), reverse=newest_first), None)


def test_a_days_total_follows_corrections_and_leaves_out_voids(played):
    with played.casino.store.query() as sql:
        first, second = (day_totals(sql, date(2026, 3, day))["T1"] for day in (1, 2))
    assert first == DayTotal(rounds=3, turnover=1130_00, win=(-100 + 5 - 950 - 200) * 100)
    assert second == DayTotal(rounds=1, turnover=50_00, win=50_00)


def test_significant_events_are_found_by_kind_dealer_and_approver(played):
    def found(**wanted):
        return [(event.kind, event.number) for event in significant(played, **wanted)]

    assert found(approver="supervisor") == [("correction", 4)]
    assert found(approver="manager") == [("void", 5)]
    assert found(dealer="relief") == [("late_bet", 6), ("dealer_change", None)]
    assert found(kind=Significance.SETTINGS, table="T1") == [("settings", None)]


def test_a_rebuild_gives_the_same_rows(played):
    before = read_rows(played)
    rebuild_read_rows(played.casino, Actor.system(), lambda _: None)
    assert read_rows(played) == before
    assert all(before[name] for name in ("rounds", "bets", "table_days", "significant"))


def test_a_round_whose_only_bet_is_taken_back_is_not_listed(pit):
    pit.next_round()
    pit.bet(1, "tie", 5)
    betting.undo(pit.casino, pit.ticket())
    assert pit.records == []


def test_keyed_cards_and_approved_bets_are_significant(pit):
    rulings.set_manual_entry(pit.casino, SUPERVISOR, "T1", True, "Reader jammed")
    dealing.new_shoe(pit.casino, DEALER, "T1", "B-1")
    dealing.key_burn_card(pit.casino, DEALER, "T1", Card.parse("AS"))
    round_id = pit.next_round()
    pit.bet(1, "banker", 20)
    pit.bet(2, "banker", 50_000, approver=SUPERVISOR)
    dealing.close_betting(pit.casino, DEALER, round_id)
    dealing.key_card(pit.casino, DEALER, round_id, Place.P1, Card.parse("9H"))
    kinds = [event.kind for event in significant(pit)]
    assert kinds[:2] == ["manual_card", "limit_approval"]
    assert [e.kind for e in significant(pit, approver="supervisor")][1] == "manual_entry"


def test_a_time_without_a_zone_is_the_casinos_own():
    wanted = parse_filter({"since": "2026-03-02 05:00"}, USD, ZoneInfo("Asia/Macau"))
    assert wanted.since == datetime(2026, 3, 1, 21, tzinfo=UTC)


@pytest.mark.parametrize(
    "given",
    [
        {"day": "0001-01-01"},
        {"since": "9999-12-31T23:59-12:00"},
        {"number": "٣"},
        {"flag": "%"},
        {"dealer": "a\0b"},
        {"min_payout": "-5"},
        {"to_day": "2026-03-01", "from_day": "2026-03-02"},
        {"day": "2026-03-01", "to_day": "2026-03-02"},
    ],
)
def test_a_bad_filter_names_its_field(given):
    with pytest.raises(BadValue) as refusal:
        parse_filter(given, USD, UTC)
    assert refusal.value.field == next(iter(given))
