"""The Round aggregate by itself. The expected amounts are worked by hand from the usual odds."""

from dataclasses import replace

import pytest

from domain.errors import Forbidden, LateBet, OutsideLimits, Overtaken, WrongMoment
from domain.game.drawing import Place
from domain.model import round_events as events
from domain.model.book import Chair
from domain.model.doubts import Doubt
from domain.model.round_state import Flag, Status
from domain.model.ruling import Action, Ruling
from tests.desk import BANKER_WINS, MARKED, PLAYER_WINS, TIE
from tests.domain.model.felt import at, bet, deal, nets, opened, rule
from tests.pit import faces, hand

BETS = (1, "banker", 100_00), (2, "player", 50_00), (3, "tie", 10_00)
VOID = Ruling(Action.VOID, "A misdeal")


def corrected_to(cards):
    return Ruling(Action.CORRECT_CARDS, "Seen on video", hand(cards))


def replayed(pending):
    round_ = None
    for event in pending:
        round_ = event.mutate(round_)
    return round_


@pytest.mark.parametrize(
    ("cards", "due"),
    [
        (BANKER_WINS, [95_00, -50_00, -10_00]),
        (PLAYER_WINS, [-100_00, 50_00, -10_00]),
        (TIE, [0, 0, 80_00]),
    ],
)
def test_a_complete_hand_settles_every_bet(cards, due):
    round_ = deal(opened(*BETS), cards)
    assert round_.status is Status.SETTLED
    assert list(nets(round_.payouts).values()) == due


def test_the_rules_place_the_cards_and_nothing_is_paid_before_the_last():
    round_ = deal(opened(*BETS), "2 2 3 3 4")
    assert (round_.status, round_.payouts) == (Status.OPEN, {})
    assert list(deal(round_, "5").deal.layout) == ["P1", "B1", "P2", "B2", "P3", "B3"]
    assert round_.status is Status.SETTLED


def test_the_first_card_ends_the_betting_for_good():
    round_ = deal(opened(), "K")
    with pytest.raises(LateBet):
        bet(round_, 1, "banker", 100_00, second=11)
    with pytest.raises(WrongMoment):
        round_.reopen_betting(at(12, "dealer"))


def test_a_bet_past_the_limits_needs_an_approver_and_flags_the_round():
    round_ = opened()
    with pytest.raises(OutsideLimits):
        bet(round_, 1, "tie", 900_000_00)
    assert round_.book.stakes == {}
    bet(round_, 1, "tie", 900_000_00, approver="supervisor")
    assert round_.flags == {Flag.OUTSIDE_LIMITS}


def test_a_card_that_came_before_a_bet_holds_the_round_and_no_ruling_pays_that_bet():
    round_ = deal(opened(*BETS), BANKER_WINS, at(2.5))
    assert (round_.status, list(round_.holds)) == (Status.HELD, [Doubt.LATE_BET])
    rule(round_, Ruling(Action.CONFIRM, "The cards are right"))
    assert nets(round_.payouts) == {("1", "banker"): 95_00, ("2", "player"): -50_00}


def test_only_bets_made_while_the_shoe_was_not_heard_are_in_doubt():
    round_ = deal(opened(*BETS), "K", at(10, blind_since=1.5))
    assert (list(round_.holds), list(round_.bets_in_doubt)) == ([Doubt.BET_IN_DOUBT], [2, 3])


def test_cards_that_come_during_a_hold_wait_without_a_place():
    round_ = deal(opened(*BETS), "2 ? 3 3 4")
    assert list(round_.holds) == [Doubt.UNREAD_CARD]
    assert (round_.deal.layout[Place.B1], round_.deal.queue) == (None, faces("4"))


@pytest.mark.parametrize(
    ("asked_by", "by"), [(None, "supervisor"), ("supervisor", "supervisor"), ("other", "dealer")]
)
def test_a_ruling_on_money_takes_two_people_and_an_approver_from_outside(asked_by, by):
    round_ = deal(opened(*BETS), BANKER_WINS)
    with pytest.raises(Forbidden):
        rule(round_, VOID, asked_by, by)
    assert round_.status is Status.SETTLED


def test_a_correction_takes_back_what_was_paid_and_settles_again():
    round_ = deal(opened(BETS[0]), BANKER_WINS)
    rule(round_, corrected_to(PLAYER_WINS))
    reversal, _ruled, settlement = round_.pending_events[-3:]
    assert [type(reversal), type(settlement)] == [events.SettlementReversed, events.Settled]
    assert [reversal.bets[0]["net"], settlement.bets[0]["net"]] == [95_00, -100_00]
    assert round_.flags == {Flag.CORRECTED, Flag.MANUAL_CARD}


def test_a_void_returns_every_stake_and_is_final():
    round_ = deal(opened(*BETS), "K ?")
    rule(round_, VOID)
    assert (round_.status, round_.pending_events[-1].returned) == (Status.VOID, 160_00)
    with pytest.raises(WrongMoment):
        rule(round_, corrected_to(TIE))


def test_a_ruling_on_what_has_changed_since_is_refused():
    round_ = deal(opened(*BETS), "K ?")
    seen = round_.revision
    round_.check_revision(seen)
    with pytest.raises(Overtaken):
        deal(round_, "7").check_revision(seen)


def test_a_mark_is_in_the_settlement_and_a_correction_leaves_it():
    round_ = deal(opened(BETS[0], rules=MARKED), BANKER_WINS)
    assert round_.pending_events[-1].marks == [{"seat": "1", "slot": 1, "amount": 5_00}]
    rule(round_, corrected_to(PLAYER_WINS))
    assert round_.marks == {Chair("1"): 5_00}


def test_replay_takes_the_marks_from_the_event_and_works_nothing_out():
    *earlier, settlement = deal(opened(BETS[0], rules=MARKED), BANKER_WINS).pending_events
    assert replayed([*earlier, replace(settlement, marks=[])]).marks == {}


def test_events_of_the_first_release_leave_a_round_as_new_ones_do():
    round_ = deal(opened(*BETS, rules=MARKED), "2 ? 3 3 4 5")
    rule(round_, Ruling(Action.KEY_IN, "Seen", {Place.B1: faces("2H")[0]}))
    rule(round_, corrected_to("2 6H 3 3"))
    rule(round_, corrected_to("2 2H 3 3 4 5"))
    lacking = {events.Ruled: {"aftermath": None}, events.Settled: {"marks": None}}
    old = replayed(replace(e, **lacking.get(type(e), {})) for e in round_.pending_events)
    assert (old.deal, old.flags, old.marks) == (round_.deal, round_.flags, round_.marks)
