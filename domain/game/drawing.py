"""The drawing rules: who gets the next card, and why. They are the same in every house."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property

from domain.game.cards import Card, code_of, face_of
from domain.language import _


class Side(StrEnum):
    PLAYER = "player"
    BANKER = "banker"

    @cached_property
    def label(self) -> str:
        return _("Player") if self is Side.PLAYER else _("Banker")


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

    @cached_property
    def label(self) -> str:
        return {
            1: _("{side}'s first card", side=self.side.label),
            2: _("{side}'s second card", side=self.side.label),
            3: _("{side}'s third card", side=self.side.label),
        }[self.number]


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


def codes_of(layout: Layout) -> dict[str, str | None]:
    """As the log keeps a layout."""
    return {place.value: code_of(layout[place]) for place in PLACES if place in layout}


def layout_of(codes: Mapping[str, str | None]) -> dict[Place, Card | None]:
    return {Place(place): face_of(code) for place, code in codes.items()}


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

    @property
    def text(self) -> str:
        if self.draws:
            return _("{reason}: {side} draws", reason=self.reason, side=self.place.side.label)
        return _("{reason}: {side} stands", reason=self.reason, side=self.place.side.label)

    def __str__(self) -> str:
        return str(self.text)


def decisions(layout: Layout) -> tuple[Decision, ...]:
    """Player's decision and then Banker's, as far as the known faces tell them."""
    p1, b1, p2, b2, p3 = map(layout.get, PLACES[:5])
    if not (p1 and b1 and p2 and b2):
        return ()
    return decisions_for((p1.points + p2.points) % 10, (b1.points + b2.points) % 10, p3)


@cache  # there are only 5,300 cases, and every card asks several times
def decisions_for(player: int, banker: int, player_third: Card | None) -> tuple[Decision, ...]:
    """`player` and `banker` are two-card totals."""
    if is_natural(player) or is_natural(banker):
        reason = _naturals(player, banker)
        return Decision(Place.P3, False, reason), Decision(Place.B3, False, reason)
    first = Decision(Place.P3, player_draws(player, banker), _("Player has {total}", total=player))
    if not first.draws:
        points, reason = None, _("Banker has {total}, Player stood", total=banker)
    elif player_third:
        points, card = player_third.points, _spoken(player_third.printed_rank)
        reason = _("Banker has {total}, Player drew {card}", total=banker, card=card)
    else:
        return (first,)
    return first, Decision(Place.B3, banker_draws(player, banker, points), reason)


def _naturals(player: int, banker: int) -> str:
    if not is_natural(banker):
        return _("Player has a natural {total}", total=player)
    if not is_natural(player):
        return _("Banker has a natural {total}", total=banker)
    return _(
        "Player has a natural {one} and Banker has a natural {other}", one=player, other=banker
    )


def _spoken(rank: str) -> str:
    names = {"A": _("an ace"), "J": _("a jack"), "Q": _("a queen"), "K": _("a king")}
    return names.get(rank, _("an 8") if rank == "8" else _("a {rank}", rank=rank))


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
            return _("{place} is unread.", place=place.label)
    if undue := undue_card(layout):
        side = undue.place.side.label
        return _("{reason}: {side} stands, but was given a card.", reason=undue.reason, side=side)
    if due := next_place(layout):
        for decision in decisions(layout):
            if decision.place is due:
                return _("{place} is missing. {why}.", place=due.label, why=decision.text)
        return _("{place} is missing.", place=due.label)
    return None


def is_complete(layout: Layout) -> bool:
    """The same as having no `fault`, but quicker, since no sentence is made."""
    return None not in layout.values() and not next_place(layout) and not undue_card(layout)
