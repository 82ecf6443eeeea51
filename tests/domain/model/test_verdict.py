"""What a ruling would make of a round, before anybody approves it."""

import pytest

from domain.errors import BadValue, WrongMoment
from domain.game.drawing import Place
from domain.model.book import Spot
from domain.model.round_state import Status
from domain.model.ruling import Action, Ruling
from domain.model.verdict import fitting_actions, verdict_on
from tests.desk import BANKER_WINS
from tests.domain.model.felt import at, deal, nets, opened
from tests.pit import faces, hand

BANKER = 1, "banker", 100_00
ON_BANKER = Spot("1", "banker")


def verdict(round_, action, cards=None, **more):
    return verdict_on(round_, Ruling(Action(action), "Seen", cards or {}, **more), None)


def placed(**codes):
    return {Place(place): faces(code)[0] for place, code in codes.items()}


def misdealt(**codes):
    """By a shoe that names the places itself."""
    round_ = opened(BANKER)
    for place, face in placed(**codes).items():
        round_.draw_card(place, face, at(10))
    round_.review(None, at(10))
    return round_


def test_a_verdict_changes_nothing():
    round_ = deal(opened(BANKER), "K ? 7 K")
    version = round_.version
    assert nets(verdict(round_, "key_in", placed(B1="9")).payouts) == {("1", "banker"): 95_00}
    assert (round_.version, round_.status) == (version, Status.HELD)


def test_unplaced_cards_flow_around_a_keyed_one_and_the_rest_are_released():
    found = verdict(deal(opened(BANKER), "2 ? 3 3 4 5 K Q"), "key_in", placed(B1="2H"))
    assert (found.layout, found.released) == (hand("2 2H 3 3 4 5"), faces("K Q"))


def test_the_rest_can_be_burned_instead():
    found = verdict(deal(opened(), "K ? 7 K Q"), "key_in", placed(B1="9"), burn_rest=True)
    assert (found.released, found.spoiled) == ([], faces("Q"))


def test_a_hand_that_is_mended_but_unfinished_goes_on():
    found = verdict(deal(opened(BANKER), "K ?"), "key_in", placed(B1="9"))
    assert (found.status, found.payouts) == (Status.OPEN, {})


def test_an_undue_card_of_players_goes_to_banker_only_if_banker_draws():
    round_ = misdealt(P1="K", B1="2", P2="6", B2="3", P3="4")
    found = verdict(round_, "give_to_banker")
    assert (found.layout, nets(found.payouts)) == (hand("K 2 6 3 4"), {("1", "banker"): 95_00})
    both_stand = misdealt(P1="K", B1="4", P2="6", B2="3", P3="4")
    assert Action.GIVE_TO_BANKER not in fitting_actions(both_stand)
    assert verdict(both_stand, "treat_as_extra").spoiled == faces("4")


def test_corrected_bets_are_paid_on_the_same_cards_and_checked_against_the_limits():
    round_ = deal(opened(BANKER), BANKER_WINS)
    found = verdict(round_, "correct_bets", stakes={ON_BANKER: 1_000_000_00})
    assert nets(found.payouts) == {("1", "banker"): 950_000_00}
    assert [breach.code for breach in found.outside_limits] == ["breach.maximum"]


def test_each_bet_in_doubt_must_stand_or_be_struck():
    round_ = deal(opened(BANKER, (2, "tie", 10_00)), BANKER_WINS, at(10, blind_since=0))
    with pytest.raises(BadValue, match="seat 2, Tie"):
        verdict(round_, "confirm", stand={1}, strike=set())
    assert verdict(round_, "confirm", stand={1}, strike={2}).stakes == {ON_BANKER: 100_00}


@pytest.mark.parametrize(
    ("cards", "action", "more", "refusal", "cause"),
    [
        ("K 9", "void", {}, WrongMoment, "does not fit this open round"),
        (BANKER_WINS, "confirm", {}, WrongMoment, "does not fit this settled round"),
        (BANKER_WINS, "correct_cards", {"cards": hand(BANKER_WINS)}, BadValue, "changes no card"),
        (BANKER_WINS, "correct_cards", {"cards": hand("2 2 3 3")}, BadValue, "is missing"),
        (BANKER_WINS, "correct_bets", {"stakes": {ON_BANKER: 100_00}}, BadValue, "changes no bet"),
        ("K ?", "key_in", {"cards": placed(P1="2")}, BadValue, "was read"),
        ("K ?", "void", {"queued": 1}, BadValue, "unplaced"),
    ],
)
def test_a_ruling_that_does_not_fit_is_refused_with_its_cause(cards, action, more, refusal, cause):
    with pytest.raises(refusal, match=cause):
        verdict(deal(opened(BANKER), cards), action, **more)
