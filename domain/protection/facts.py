"""All that the detectors may know of a closed round."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeVar, cast

from domain.game.bets import KINDS
from domain.game.cards import RANKS, Card
from domain.game.drawing import OPENING, Layout, Place, is_complete, layout_of, next_place
from domain.game.outcome import Outcome
from domain.game.seen_odds import Game, game_of
from domain.model.base import Event
from domain.model.book import Chair, Spot, Stakes, spot_of
from domain.model.deal import Origin
from domain.model.matter import UnnamedSeat
from domain.model.message import Message
from domain.model.round_events import LateBetRefused, Ruled
from domain.model.round_state import RoundState, nets_of
from domain.model.verdict import payouts_for
from domain.model.wordings import Request

T = TypeVar("T", bound=Hashable)

EVENTS_NEEDED = (Ruled, LateBetRefused)
_NOBODY = frozenset[str]()
# The first release kept a request in English.
_SPOT = r"(?P<label>.+) at seat (?P<seat>.+?)(, slot (?P<slot>\d))?"
_IN_ENGLISH = {
    Request.PLACE: re.compile(rf"(?P<amount>[\d,.]+) on {_SPOT}"),
    Request.CHANGE: re.compile(rf"make {_SPOT} (?P<amount>[\d,.]+)"),
}


class Bet(NamedTuple):
    """Amounts are minor units, here and below. A subject is a patron or an `UnnamedSeat`."""

    subject: str
    kind: str
    stake: int  # of a late change, what it would have added, which may be negative
    net: int = 0


class Favour(NamedTuple):
    """What a round's rulings did for one subject."""

    subject: str
    gain: int
    entered: int  # their stakes before the rulings


@dataclass(frozen=True, slots=True)
class RoundFacts:
    """It is small, since one is kept for every round of every shoe in use."""

    number: int
    closed_at: datetime
    game: Game
    cards: Sequence[Card]  # those that the table saw
    outcome: Outcome | None  # None if it is void
    first_card: Card | None  # None unless it came from the shoe after the bets, and was read so
    seated: Sequence[str] = ()
    bets: Sequence[Bet] = ()
    late_bets: Sequence[Bet] = ()
    favours: Sequence[Favour] = ()
    staff: frozenset[str] = _NOBODY  # behind its rulings
    was_corrected: bool = False
    ruled_at: datetime | None = None


def facts_of(round_: RoundState, events: Sequence[Event]) -> RoundFacts:
    """`events` are the round's `EVENTS_NEEDED`."""
    rulings = [event for event in events if isinstance(event, Ruled)]
    staff = {name for each in rulings for name in (each.by, each.asked_by, *round_.dealers) if name}
    stakes = round_.book.stakes
    return RoundFacts(
        number=round_.number,
        closed_at=round_.closed_at or round_.modified_on,
        game=game_of(round_.rules_text),
        cards=tuple(filter(None, round_.deal.layout.values())),
        outcome=_shared(round_.outcome),
        first_card=_first_card(round_, rulings),
        seated=tuple(map(_shared, round_.patrons.values())),
        bets=tuple(
            Bet(
                _subject(round_, spot.chair),
                _shared(spot.kind),
                _shared(stakes[spot]),
                _shared(payout.net),
            )
            for spot, payout in round_.payouts.items()
        ),
        late_bets=tuple(
            Bet(_subject(round_, spot.chair), spot.kind, added)
            for spot, added in _late_changes(round_, events)
            if spot.kind in round_.rules.bets and (added > 0 or _is_main(round_, spot))
        ),
        favours=tuple(_favours(round_, rulings)) if rulings else (),
        staff=frozenset(staff) or _NOBODY,
        was_corrected=bool(round_.reversals),
        ruled_at=rulings[-1].timestamp if rulings else None,
    )


def _shared(value: T) -> T:
    """One copy for many rounds. What `sys.intern` is given, Python 3.12 never frees."""
    return cast(T, _first_seen(value))


@lru_cache(8192, typed=True)
def _first_seen(value: Hashable) -> Hashable:
    return value


def _subject(round_: RoundState, chair: Chair) -> str:
    patron = round_.patrons.get(chair)
    return _shared(patron or UnnamedSeat(round_.table, round_.gaming_day, chair).subject)


def _is_main(round_: RoundState, spot: Spot) -> bool:
    """Most side bets lose, so taking one away gains by chance alone and proves nothing."""
    return round_.rules.kind(spot.kind).backs is not None


def _first_card(round_: RoundState, rulings: Sequence[Ruled]) -> Card | None:
    """A card that people chose, or that lay on the table while they bet, proves nothing."""
    card = round_.deal.layout.get(Place.P1)
    was_read = round_.deal.origins.get(Place.P1) in (Origin.SHOE, Origin.READER)
    # A ruling names its origin anew, so one that came first may hide that the card was carried.
    return card if was_read and not rulings else None


def _late_changes(round_: RoundState, events: Sequence[Event]) -> Iterator[tuple[Spot, int]]:
    """Those that were refused, and those that a ruling struck."""
    for event in events:
        if isinstance(event, LateBetRefused) and (asked := _asked_in(event.request)):
            request, spot, amount = asked
            already = round_.book.stakes.get(spot, 0) if request is Request.CHANGE else 0
            yield spot, round_.currency.from_plain(amount) - already
    for entry in round_.book.numbered(round_.book.struck).values():
        yield from ((spot_of(each), each["after"] - each["before"]) for each in entry.changes)


def _asked_in(text: str) -> tuple[Request, Spot, str] | None:
    """None for a repeat or an undo, which names no bet."""
    for request, pattern in _IN_ENGLISH.items():
        if isinstance(text, Message):
            if text.code == request.code:
                seat, slot = text.values["chair"]
                return request, Spot(seat, text.values["bet"], slot), text.values["amount"]
        elif said := pattern.fullmatch(text):
            kind = next((name for name in KINDS if KINDS[name].label == said["label"]), "")
            spot = Spot(said["seat"], kind, int(said["slot"] or 1))
            return request, spot, said["amount"].replace(",", "")
    return None


def _favours(round_: RoundState, rulings: Sequence[Ruled]) -> Iterator[Favour]:
    """The round as it ended, against the round as it stood before anybody ruled."""
    stakes = dict(round_.book.stakes)
    for ruling in reversed(rulings):
        stakes |= {spot_of(change): change["before"] for change in ruling.changes}
    cards_stood = round_.outcome and all(each.before == each.after for each in rulings)
    cards = round_.deal.layout if cards_stood else layout_of(rulings[0].before)
    before, after = _worth(round_, cards, stakes), nets_of(round_.payouts)
    gains: Counter[str] = Counter()
    entered: Counter[str] = Counter()
    for spot, stake in stakes.items():
        subject = _subject(round_, spot.chair)
        was, now = round(before.get(spot, 0)), after.get(spot, 0)
        if _is_main(round_, spot) or max(was, now) > 0:
            gains[subject] += now - was
        entered[subject] += stake
    return (Favour(subject, gain, entered[subject]) for subject, gain in gains.items() if gain)


def _worth(round_: RoundState, cards: Layout, stakes: Stakes) -> Mapping[Spot, Fraction | int]:
    """On average over the third cards that were unknown. With less known, bets are worth par."""
    known = {place: card for place, card in cards.items() if card}
    if is_complete(known):
        return nets_of(payouts_for(round_, known, stakes))
    place = next_place(known)
    if place is None or not all(each in known for each in OPENING):
        return {}
    ends = [_worth(round_, known | {place: Card(rank, "S")}, stakes) for rank in RANKS]
    return {spot: Fraction(sum(end.get(spot, 0) for end in ends), len(ends)) for spot in stakes}
