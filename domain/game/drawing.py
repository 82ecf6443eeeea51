"""The drawing rules: who gets the next card, and why. They are the same in every house."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property

from domain.game.cards import Card


class Side(StrEnum):
    PLAYER = "player"
    BANKER = "banker"


class Place(StrEnum):
    """Where a card lies, in dealing order."""

    P1 = "P1"
    B1 = "B1"
    P2 = "P2"
    B2 = "B2"
    P3 = "P3"
    B3 = "B3"

    @cached_property
    def side(self) -> Side:
        return Side.PLAYER if self[0] == "P" else Side.BANKER

    @cached_property
    def number(self) -> int:
        return int(self[1])

    @property
    def label(self) -> str:
        return f"{self.side.title()}'s {('first', 'second', 'third')[self.number - 1]} card"


PLACES = tuple(Place)
OPENING = PLACES[:4]
PLACES_OF = {Side.PLAYER: PLACES[0::2], Side.BANKER: PLACES[1::2]}

# The cards on the table. A card that is drawn but whose face is not known is None.
Layout = Mapping[Place, Card | None]

# Banker's two-card total -> the points of Player's third card on which Banker draws.
_BANKER_DRAWS_ON = {
    0: {0, 1, 2, 3, 4, 5, 6, 7, 8, 9},
    1: {0, 1, 2, 3, 4, 5, 6, 7, 8, 9},
    2: {0, 1, 2, 3, 4, 5, 6, 7, 8, 9},
    3: {0, 1, 2, 3, 4, 5, 6, 7, 9},
    4: {2, 3, 4, 5, 6, 7},
    5: {4, 5, 6, 7},
    6: {6, 7},
    7: set(),
}


def is_natural(two_card_total: int) -> bool:
    return two_card_total >= 8


def player_draws(player: int, banker: int) -> bool:
    """Both arguments are two-card totals."""
    return player <= 5 and not is_natural(banker)


def banker_draws(player: int, banker: int, player_third: int | None) -> bool:
    """`player_third` is the points of Player's third card, or None if Player stood."""
    if is_natural(player) or is_natural(banker):
        return False
    if player_third is None:
        return banker <= 5
    return player_third in _BANKER_DRAWS_ON[banker]


@dataclass(frozen=True, slots=True)
class Decision:
    """What the rules say about one third card."""

    place: Place
    draws: bool
    reason: str

    def __str__(self) -> str:
        return f"{self.reason}: {self.place.side.title()} {'draws' if self.draws else 'stands'}"


def decisions(layout: Layout) -> tuple[Decision, ...]:
    """Player's decision and then Banker's, as far as the known faces tell them."""
    p1, b1, p2, b2, p3, _ = map(layout.get, PLACES)
    if not (p1 and b1 and p2 and b2):
        return ()
    return _decisions((p1.points + p2.points) % 10, (b1.points + b2.points) % 10, p3)


@cache  # there are only 5,300 cases, and every card asks several times
def _decisions(player: int, banker: int, player_third: Card | None) -> tuple[Decision, ...]:
    if is_natural(player) or is_natural(banker):
        reason = " and ".join(
            f"{name} has a natural {two_cards}"
            for name, two_cards in (("Player", player), ("Banker", banker))
            if is_natural(two_cards)
        )
        return Decision(Place.P3, False, reason), Decision(Place.B3, False, reason)
    first = Decision(Place.P3, player_draws(player, banker), f"Player has {player}")
    if not first.draws:
        points, what_player_did = None, "stood"
    elif player_third:
        points, what_player_did = player_third.points, f"drew {_spoken(player_third)}"
    else:
        return (first,)
    reason = f"Banker has {banker}, Player {what_player_did}"
    return first, Decision(Place.B3, banker_draws(player, banker, points), reason)


def _spoken(card: Card) -> str:
    names = {"A": "an ace", "8": "an 8", "T": "a 10", "J": "a jack", "Q": "a queen", "K": "a king"}
    return names.get(card.rank, f"a {card.rank}")


def next_place(layout: Layout) -> Place | None:
    """Where the next card is due. None if the hand is complete or unknown faces decide it."""
    for place in OPENING:
        if place not in layout:
            return place
    for decision in decisions(layout):
        if decision.draws and decision.place not in layout:
            return decision.place
    return None


def undue_card(layout: Layout) -> Decision | None:
    """The decision to stand that a card on the table goes against."""
    if len(layout) <= 4:
        return None
    return next((d for d in decisions(layout) if not d.draws and d.place in layout), None)


def fault(layout: Layout) -> str | None:
    """Why these cards are not a complete and legal hand, or None if they are one."""
    for place in PLACES:
        if place in layout and layout[place] is None:
            return f"{place.label} is unread."
    if undue := undue_card(layout):
        return f"{undue}, but was given a card."
    if due := next_place(layout):
        reasons = [f" {decision}." for decision in decisions(layout) if decision.place is due]
        return f"{due.label} is missing." + "".join(reasons)
    return None


def is_complete(layout: Layout) -> bool:
    return len(layout) >= 4 and fault(layout) is None
