"""From a script's ruling to Sabot's. What it leaves out is taken from what lies on the table."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from domain.errors import BadValue
from domain.game.cards import Card
from domain.game.drawing import Layout, Place, fault, next_place
from domain.game.money import Currency
from domain.model.book import Spot, Stakes
from domain.model.ruling import Action, Ruling
from shoe_driver.scenarios.bets import corrected
from shoe_driver.scenarios.hands import unheard_places
from shoe_driver.scenarios.notation import Written, faces_text, laid_out
from shoe_driver.scenarios.script import Bets, Hand, ScriptedRound, ScriptedRuling, at
from shoe_driver.simulator.faults import Fault
from shoe_driver.simulator.judgement import Felt

_TAKEN_BY = {
    "cards": (Action.KEY_IN, Action.CORRECT_CARDS, Action.VOID),
    "bets": (Action.CORRECT_BETS,),
}


def ruling_of(
    given: Mapping[str, Any], rounds: Sequence[ScriptedRound], currency: Currency
) -> ScriptedRuling:
    """It is written under the last of `rounds`."""
    action, number = given["action"], given.get("round", len(rounds))
    after_card = given.get("after_card")
    if number > len(rounds):
        raise BadValue(f"round {number} has not been dealt yet.")
    if after_card and after_card >= len(rounds[-1].hand.layout):
        raise BadValue("after_card must be before the hand's last card.")
    for key, actions in _TAKEN_BY.items():
        if key in given and action not in actions:
            raise BadValue(f"{action} takes no {key}.")
    about, stakes = rounds[number - 1], {}
    with at("cards"):
        dealt = after_card if about is rounds[-1] else None
        cards = _cards(action, given.get("cards"), about.hand, dealt)
    if action is Action.CORRECT_BETS:
        written = corrected(given.get("bets", []), about.bets, about.rules, currency)
        stakes = dict(written or _as_on_the_felt(about.bets))
    # The script deals the next rounds itself, so no unplaced card but a kept one goes on to them.
    burn_rest = Fault.EXTRA_KEPT not in about.hand.faults
    ruling = Ruling(action, given.get("reason", "As scripted"), cards, stakes, burn_rest=burn_rest)
    people = given.get("dealer"), given.get("supervisor")
    return ScriptedRuling(ruling, number, after_card, *people, given.get("before", {}))


def _cards(
    action: Action, written: list[Written] | None, hand: Hand, dealt: int | None
) -> dict[Place, Card]:
    on_the_table = dict(list(hand.layout.items())[:dealt])
    if action is Action.KEY_IN:
        missing = [place for place in unheard_places(hand) if place in on_the_table]
        if written:
            return _known(_keyed(written, missing, on_the_table))
        if not missing:
            raise BadValue("no card of this hand goes unread, so give the cards to key in.")
        return _known({place: on_the_table[place] for place in missing})
    if written:
        layout, rest = laid_out(written)
        if rest:
            raise BadValue(f"the hand is complete without {faces_text(rest)}.")
        if action is Action.CORRECT_CARDS and not dealt and (problem := fault(layout)):
            raise BadValue(problem)
        return _known(layout)
    return Felt(_known(on_the_table), {}).proper_hand if action is Action.CORRECT_CARDS else {}


def _keyed(written: list[Written], missing: list[Place], on_the_table: Layout) -> Layout:
    """Cards with no place are first those that were not heard, and then those still due."""
    keyed: dict[Place, Card | None] = {}
    for face, named in written:
        free = (place for place in missing if place not in keyed)
        if not (place := named or next(free, None) or next_place({**on_the_table, **keyed})):
            raise BadValue(f"the hand has no place for {faces_text([face])}.")
        keyed[place] = face
    return keyed


def _known(layout: Layout) -> dict[Place, Card]:
    known = {place: face for place, face in layout.items() if face}
    if len(known) < len(layout):
        raise BadValue("a ruling needs the face of each of its cards, not ??.")
    return known


def _as_on_the_felt(bets: Bets) -> Stakes:
    stakes: Counter[Spot] = Counter({spot: 0 for spot, _stake in bets.entered})
    for sign, listed in ((1, bets.felt), (-1, bets.late), (-1, bets.not_approved)):
        for spot, stake in listed:
            stakes[spot] += sign * stake
    return {spot: max(0, stake) for spot, stake in stakes.items()}
