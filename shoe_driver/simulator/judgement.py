"""Which ruling a supervisor chooses, on comparing the screen with the cards and chips."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import groupby

from domain.game.cards import Card
from domain.game.drawing import Place, is_complete, next_place
from domain.model.book import Spot, Stakes, spot_of
from domain.model.ruling import Action, Ruling
from domain.views.rounds.round_view import RoundView


@dataclass(frozen=True, slots=True)
class Felt:
    """What lies on the table."""

    layout: Mapping[Place, Card]  # in the order dealt
    chips: Stakes
    extra: Card | None = None  # drawn after the hand
    extra_kept: bool = False

    @property
    def proper_hand(self) -> dict[Place, Card]:
        """The same cards, where the drawing rules would have put them."""
        hand: dict[Place, Card] = {}
        for card in self.layout.values():
            if place := next_place(hand):
                hand[place] = card
        return hand


def faces_shown(screen: RoundView) -> dict[Place, Card | None]:
    return {place: card.face for place, card in screen.cards.items()}


def is_misread(screen: RoundView, felt: Felt) -> bool:
    """The screen shows a card that is not on the table."""
    shown = [card.face for card in (*screen.cards.values(), *screen.unplaced) if card.face]
    there = [*felt.layout.values(), felt.extra]
    return any(shown.count(face) > there.count(face) for face in shown)


def mending(screen: RoundView, felt: Felt) -> Ruling:
    """The least that makes a held round's cards those on the table."""
    shown, hand = faces_shown(screen), felt.proper_hand
    if Action.COUNT_ONCE in screen.actions and _has_one_card_twice(screen, felt):
        return Ruling(Action.COUNT_ONCE, "Only one such card was drawn")
    if hand != felt.layout and shown == felt.layout:
        if hand.keys() <= shown.keys():
            return Ruling(Action.TREAT_AS_EXTRA, "A card was drawn for a hand that stands")
        return Ruling(Action.GIVE_TO_BANKER, "Player stands, and the card was Banker's")
    ruling = _gaps_filled(screen, hand, _own_unplaced(screen, felt))
    return replace(ruling, burn_rest=not felt.extra_kept)


def voiding(screen: RoundView, felt: Felt, reason: str) -> Ruling:
    own = len(_own_unplaced(screen, felt))
    cards = felt.layout if is_misread(screen, felt) else {}
    return Ruling(Action.VOID, reason, cards, queued=own, burn_rest=not felt.extra_kept)


def correction(screen: RoundView, felt: Felt) -> Ruling | None:
    """What a settled round still has wrong: its cards first, and then its bets."""
    if faces_shown(screen) != felt.proper_hand:
        return Ruling(Action.CORRECT_CARDS, "The cards on the table differ", felt.proper_hand)
    booked = {Spot(bet.seat, bet.kind, bet.slot): bet.stake for bet in screen.bets}
    chips = dict.fromkeys(booked, 0) | dict(felt.chips)
    if stakes := {spot: stake for spot, stake in chips.items() if stake != booked.get(spot)}:
        return Ruling(Action.CORRECT_BETS, "The chips on the table differ", stakes=stakes)
    return None


def answered(ruling: Ruling, screen: RoundView, late: tuple[Spot, int] | None) -> Ruling:
    """Of the bets in doubt, the video shows that only the `late` one came after the card."""
    strike = {
        bet.number
        for bet in screen.bets_in_doubt
        if any((spot_of(c), c["after"] - c["before"]) == late for c in bet.changes)
    }
    stand = {bet.number for bet in screen.bets_in_doubt} - strike
    return replace(ruling, stand=frozenset(stand), strike=frozenset(strike))


def _has_one_card_twice(screen: RoundView, felt: Felt) -> bool:
    read = [card.face for card in (*screen.cards.values(), *screen.unplaced)]
    there = list(felt.layout.values())
    return len(read) == len(there) + 1 and [face for face, _ in groupby(read)] == there


def _own_unplaced(screen: RoundView, felt: Felt) -> list[Card | None]:
    faces = [card.face for card in screen.unplaced]
    return faces[:-1] if felt.extra and faces[-1:] == [felt.extra] else faces


def _gaps_filled(screen: RoundView, hand: dict[Place, Card], unplaced: list[Card | None]) -> Ruling:
    shown, waiting, missing = faces_shown(screen), list(unplaced), {}
    for place, card in hand.items():
        face = shown.get(place)
        if place not in shown and waiting and waiting[0] in (card, None):
            face = waiting.pop(0)
        if face is None:
            missing[place] = card
    if waiting or any(p not in hand or face not in (None, hand[p]) for p, face in shown.items()):
        return Ruling(Action.CORRECT_CARDS, "Taken from the table", hand, queued=len(unplaced))
    faces_to_follow = not is_complete(hand) and shown.keys() == hand.keys()
    if not missing or (faces_to_follow and Action.CONFIRM in screen.actions):
        return Ruling(Action.CONFIRM, "The screen agrees with the table")
    return Ruling(Action.KEY_IN, "Read from the table", missing)
