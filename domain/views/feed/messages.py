"""The feed's messages. Amounts are minor units."""

from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from domain.game.cards import Card
from domain.game.drawing import Layout, Place
from domain.game.outcome import Outcome
from domain.game.rules import Offer
from domain.model.round_state import Status

# A message's id is its event's position times this, plus its number among that event's messages.
IDS_PER_EVENT = 100


def last_id_at(position: int) -> int:
    """No message of this event, or of an earlier one, has a higher id."""
    return (position + 1) * IDS_PER_EVENT - 1


class Kind(StrEnum):
    ROUND = "round"
    BETTING_CLOSED = "betting_closed"
    BETTING_REOPENED = "betting_reopened"
    CARD = "card"
    HELD = "held"
    RULED = "ruled"
    RESULT = "result"
    VOID = "void"
    CORRECTED = "corrected"
    SETTLEMENT = "settlement"
    SHOE = "shoe"
    LIMITS = "limits"


class Stage(StrEnum):
    STARTED = "started"
    CUT_CARD = "cut_card"
    ENDED = "ended"


class Limits(NamedTuple):
    offers: Mapping[str, Offer]


class Opening(NamedTuple):
    dealer: str | None
    currency: str
    keyed: bool
    offers: Mapping[str, Offer]
    betting_closes_at: datetime | None


class Bare(NamedTuple):
    """Its kind says it all."""


class Reopening(NamedTuple):
    betting_closes_at: datetime | None


class CardSeen(NamedTuple):
    place: Place
    face: Card | None
    concealed: bool


class Hold(NamedTuple):
    doubt: str
    text: str | None


class Ruling(NamedTuple):
    action: str
    cards: Layout
    approver: str | None
    reason: str | None


class Ending(NamedTuple):
    status: Status
    cards: Layout
    outcome: Outcome | None


class SettledBet(NamedTuple):
    seat: str
    slot: int
    kind: str
    stake: int
    net: int
    commission: int
    change: int  # of `net`, since the round's settlement before this one
    patron: str | None
    entered_by: frozenset[str]
    terminal: int | None
    reference: str | None


class Settlement(NamedTuple):
    status: Status
    currency: str
    bets: list[SettledBet]
    win: int | None


class ShoeNews(NamedTuple):
    stage: Stage
    last_round: int | None = None


Body = (
    Limits | Opening | Reopening | Bare | CardSeen | Hold | Ruling | Ending | Settlement | ShoeNews
)


class Message(NamedTuple):
    id: int
    kind: Kind
    body: Body
    at: datetime
    table: str
    shoe: int | None = None
    round: str | None = None
    number: int | None = None
