"""From a round's `cards` and `faults` to the hand that the shoe is to deal."""

from collections.abc import Mapping, Sequence
from typing import Any

from domain.errors import BadValue
from domain.game.cards import DECK, Card
from domain.game.drawing import (
    OPENING,
    PLACES,
    Layout,
    Place,
    decisions,
    fault,
    next_place,
    undue_card,
)
from domain.game.outcome import Outcome, Winner
from domain.model.round_state import Status
from domain.saved_text import keyword
from shoe_driver.protocols import Protocol
from shoe_driver.scenarios.notation import Written, faces_text, laid_out, one_card
from shoe_driver.scenarios.script import Hand, Incident, Trouble, at
from shoe_driver.simulator.faults import Fault, faults_of
from shoe_driver.simulator.mistakes import Mistake

BREAKS_OFF = (Fault.RESTART_MID_HAND, Fault.FORCED_END)
UNHEARD = (Fault.GARBLED_CARD, Fault.LOST_FRAME, Fault.UNPLUG)
_EXTRA = {Fault.EXTRA_KEPT, Fault.EXTRA_WITHDRAWN}
_MAY_BE_SHORT = {*BREAKS_OFF, Fault.DRAW_LEFT_OUT, Fault.TOO_FEW_CARDS, Incident.STOPPED}
_AT_A_CARD: set[Trouble] = {
    *BREAKS_OFF,
    *UNHEARD,
    *(Fault.UNREAD_CARD, Fault.MISREAD, Fault.WRONG_ORDER, Fault.NOISE, Fault.CORRUPTED_COPY),
    *(Fault.NINE_LOST_FRAMES, Incident.DOUBLED_RECORD, Incident.STOPPED),
}
_OF_A_BET: Mapping[Trouble, tuple[str, ...]] = {
    **dict.fromkeys((Mistake.WRONG_SEAT, Mistake.WRONG_KIND, Mistake.WRONG_STAKE), ("bet", "as")),
    **dict.fromkeys((Mistake.MISSED_BET, Mistake.LATE_BET, Incident.NOT_APPROVED), ("bet",)),
}
_KEYS: Mapping[Trouble, tuple[str, ...]] = {
    **dict.fromkeys(_AT_A_CARD, ("card",)),
    **_OF_A_BET,
    Fault.MISREAD: ("card", "as"),
    Fault.WRONG_RESULT: ("as",),
}


def is_of_a_bet(trouble: Trouble) -> bool:
    return trouble in _OF_A_BET


def hand_of(
    given: Mapping[str, Any], protocol: Protocol, faces_late: bool, kept: Card | None
) -> Hand:
    """`kept` is an extra card that opens this hand."""
    faults = given.get("faults", [])
    named: set[Trouble] = {each["name"] for each in faults}
    with at("cards"):
        cards, extra = _less_extra(given["cards"], named)
        layout = _layout(cards, kept, named)
        _check_length(layout, named, given.get("expect", {}).get("status"))
    hand = Hand(
        layout, layout, {}, extra, kept is not None, None, given.get("cut_card", False), faces_late
    )
    read, struck = dict(layout), dict[Trouble, set[Place]]()
    for number, each in enumerate(faults, 1):
        with at(f"faults[{number}]"):
            _check_fits(each, protocol, named, layout)
            places = struck.setdefault(each["name"], set())
            if each["name"] in _AT_A_CARD:
                places.add(place := _place(each, hand))
                _misread(each, place, read)
            elif each["name"] is Fault.WRONG_RESULT and "as" in each:
                hand.wrong_winner = _other_winner(each["as"], layout)
    hand.read, hand.faults = read, struck
    return hand


def unheard_places(hand: Hand) -> list[Place]:
    """Where Sabot will lack a face, in the order dealt."""
    gives_up = not hand.faults.keys().isdisjoint(BREAKS_OFF)
    places, cut_off = [], Fault.LOST_HAND in hand.faults or (gives_up and hand.faces_late)
    for place, face in hand.read.items():
        cut_off |= hand.strikes(Fault.NINE_LOST_FRAMES, place)
        if cut_off or face is None or any(hand.strikes(each, place) for each in UNHEARD):
            places.append(place)
        cut_off |= any(hand.strikes(each, place) for each in BREAKS_OFF)
    return places


def _less_extra(cards: list[Written], named: set[Trouble]) -> tuple[list[Written], Card | None]:
    if named.isdisjoint(_EXTRA):
        return cards, None
    if named >= _EXTRA or not cards or cards[-1].face is None or cards[-1].place:
        raise BadValue("the last card is the one extra card. Give its face, and no place.")
    return cards[:-1], cards[-1].face


def _layout(cards: Sequence[Written], kept: Card | None, named: set[Trouble]) -> Layout:
    layout, rest = laid_out(cards, {Place.P1: kept} if kept else None)
    if Fault.UNDUE_DRAW in named and not undue_card(layout) and cards:
        layout, rest = laid_out(cards[:-1], {Place.P1: kept} if kept else None)
        standing = [each.place for each in decisions(layout) if not each.draws]
        if not standing:
            raise BadValue("the last card should be the undue one, but no hand stands before it.")
        layout[standing[0]] = cards[-1].face
    if rest:
        why = "; ".join(dict.fromkeys(each.text for each in decisions(layout)))
        raise BadValue(
            f"the hand is complete without {faces_text(rest)} ({why}). "
            "To deal a card too many, name the fault extra_kept, extra_withdrawn or undue_draw."
        )
    if list(layout) != [place for place in PLACES if place in layout]:
        raise BadValue(f"give the cards in dealing order: {' '.join(PLACES)}.")
    return layout


def _check_length(layout: Layout, named: set[Trouble], status: Status | None) -> None:
    if undue_card(layout):
        if Fault.UNDUE_DRAW not in named:
            raise BadValue(f"{fault(layout)} If that is meant, name the fault undue_draw.")
    elif next_place(layout):
        if named.isdisjoint(_MAY_BE_SHORT) and status not in (Status.OPEN, Status.HELD):
            raise BadValue(
                f"{fault(layout)} To leave the hand short, "
                "name the fault draw_left_out or too_few_cards."
            )
    elif short := named & {Fault.DRAW_LEFT_OUT, Fault.TOO_FEW_CARDS}:
        raise BadValue(f"the hand is complete, but {min(short)} needs one that is short.")


def _check_fits(
    given: Mapping[str, Any], protocol: Protocol, named: set[Trouble], layout: Layout
) -> None:
    name = given["name"]
    if stray := given.keys() - {"name", *_KEYS.get(name, ())}:
        raise BadValue(f"{name} takes no {min(stray)!r}.")
    if (isinstance(name, Fault) and name not in faults_of(protocol.name)) or (
        name is Incident.DOUBLED_RECORD and protocol.gives_places
    ):
        raise BadValue(f"the protocol {protocol.name} cannot have the fault {name}.")
    if name is Fault.DRAW_LEFT_OUT and not layout.keys() >= {*OPENING}:
        raise BadValue("draw_left_out needs the first four cards. For fewer, name too_few_cards.")
    if name is Mistake.READER_OUT_OF_ORDER:
        others = {each for each in named if each is not name and not is_of_a_bet(each)}
        if others or None in layout.values():
            raise BadValue(f"every card is keyed, so it cannot go with {min(others or ['??'])}.")


def _place(given: Mapping[str, Any], hand: Hand) -> Place:
    name, places = given["name"], list(hand.layout)
    usual = 1 + hand.carried
    if name in (*BREAKS_OFF, Incident.STOPPED):
        usual = len(places) if next_place(hand.layout) else 3
    number = given.get("card", usual)
    if not 1 <= number <= len(places) - (name is Fault.WRONG_ORDER):
        raise BadValue(f"{name} cannot strike card {number} of a hand of {len(places)}.")
    if number == 1 and hand.carried and name is not Incident.STOPPED:
        raise BadValue("card 1 is the last round's extra card, which has been read already.")
    return places[int(number) - 1]


def _misread(given: Mapping[str, Any], place: Place, read: dict[Place, Card | None]) -> None:
    face, places = read[place], list(read)
    match given["name"]:
        case Fault.UNREAD_CARD:
            read[place] = None
        case Fault.MISREAD:
            other = next(card for card in DECK if not face or card.points != face.points)
            read[place] = one_card(given["as"]) if "as" in given else other
        case Fault.WRONG_ORDER:
            following = places[places.index(place) + 1]
            read[place], read[following] = read[following], face


def _other_winner(text: str, layout: Layout) -> Winner:
    true = None if fault(layout) else Outcome.of(layout).winner
    others = [winner for winner in Winner if winner is not true]
    if keyword(text) not in others:
        raise BadValue(f"a wrong result is one of {', '.join(others)}, not {text[:20]!r}.")
    return Winner(keyword(text))
