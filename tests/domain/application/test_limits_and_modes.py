"""Presets, caps, and tables where bets are not keyed."""

from dataclasses import replace

import pytest

from domain.application import patrons, tables
from domain.application.rounds import rulings
from domain.application.tables.limits import set_limits
from domain.errors import BadValue, Forbidden, OutsideLimits, WrongMoment
from domain.game.rules_file import parse_rules, rules_text
from domain.game.stored_rules import stored_rules
from domain.model import table
from domain.model.book import Chair
from domain.store.aggregate_cache import AggregateCache
from shoe_driver.ports import port_identity
from tests.desk import BANKER_WINS, Desk
from tests.pit import ADMIN, DEALER, SUPERVISOR

RULES = """
name = "salon"
large_payout = 900
bets.tie = { max = 500, cap = 800 }
presets."Busy night" = { min = 100, max = 20000 }
presets."貴賓" = { min = 500, side_max = 200 }
"""


@pytest.fixture
def pit(make_pit):
    return make_pit(rules=RULES)


def test_presets_and_caps_are_kept_as_they_were_written():
    rules = parse_rules(RULES)
    assert stored_rules(rules_text(rules)) == parse_rules(rules_text(rules)) == rules


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("presets.high = { min = 20000 }", "presets.high on player: min 20000 is above max 10000"),
        ("bets.tie = { cap = 10 }", "max 1000 is above cap 10"),
        ("presets.high = { least = 5 }", "'least' is not a setting of presets.high"),
    ],
)
def test_limits_that_no_bet_could_meet_are_refused(text, cause):
    with pytest.raises(BadValue, match=cause):
        parse_rules(text)


def test_a_cap_limits_the_whole_tables_stakes_on_one_bet(pit):
    pit.next_round()
    pit.bet(1, "tie", 500)
    pit.bet(2, "tie", 300)
    with pytest.raises(OutsideLimits, match="on Tie would come to 801, over the cap of 800"):
        pit.bet(3, "tie", 1)
    pit.bet(3, "tie", 1, approver=SUPERVISOR)


def test_new_limits_begin_with_the_next_round_and_spare_who_is_seated(pit, monkeypatch):
    monkeypatch.setattr(table, "EVENTS_BETWEEN_SNAPSHOTS", 2)
    patrons.seat(pit.casino, DEALER, "T1", Chair("1"))
    pit.next_round()
    set_limits(pit.casino, SUPERVISOR, "T1", "Busy night")
    pit.bet(2, "player", 5)
    pit.deal(BANKER_WINS)
    set_limits(pit.casino, SUPERVISOR, "T1", "貴賓")
    with pit.casino.store.query() as sql:  # as after a restart
        loaded = AggregateCache(sql).get(table.Table, table.Table.id_of("T1"))
    assert (loaded.preset, set(loaded.kept_minimums.values())) == ("貴賓", {500})
    pit.play("9S 2H KS 3H", (1, "player", 5), (2, "player", 500))
    patrons.leave(pit.casino, DEALER, "T1", Chair("1"))
    pit.next_round()
    with pytest.raises(OutsideLimits, match="below the minimum of 500"):
        pit.bet(1, "player", 5)


def test_a_preset_follows_its_profile_and_goes_with_it(pit):
    with pytest.raises(Forbidden):
        set_limits(pit.casino, DEALER, "T1", "Busy night")
    set_limits(pit.casino, SUPERVISOR, "T1", "Busy night")
    tables.save_profile(pit.casino, ADMIN, "salon", RULES.replace("min = 100", "min = 200"))
    assert pit.view.rules.bets["player"].minimum == 200
    tables.save_profile(pit.casino, ADMIN, "salon", "decks = 8")
    assert pit.view.rules.bets["player"].minimum == 5
    with pytest.raises(BadValue, match="no preset 'Busy night'"):
        set_limits(pit.casino, SUPERVISOR, "T1", "Busy night")


def test_a_profile_has_its_own_threshold_for_a_large_payout(pit):
    pit.play(BANKER_WINS, (1, "banker", 1000))
    assert [alert.kind for alert in pit.alerts] == ["large_payout"]


def set_keyed(pit, keyed):
    tables.change_table(
        pit.casino, ADMIN, "T1", replace(pit.view.settings, keyed=keyed), port_identity
    )


def test_where_bets_are_not_keyed_a_win_is_no_variance_and_a_ruling_still_takes_two(pit):
    set_keyed(pit, False)
    desk = Desk(pit).open()
    with pytest.raises(WrongMoment, match="Close the table before"):
        set_keyed(pit, True)
    pit.next_round()
    with pytest.raises(WrongMoment, match="not keyed at this table"):
        pit.bet(1, "player", 100)
    pit.deal(BANKER_WINS)
    seen = pit.view.round
    assert not rulings.submit(pit.casino, SUPERVISOR, seen.id, pit.ruling("void"), seen.revision)
    desk.count("shift", 16_000)
    assert [alert.kind for alert in pit.alerts] == ["proposal"]
