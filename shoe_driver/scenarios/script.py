"""A scenario once it has been read and checked. Amounts are minor units."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from domain.errors import BadValue
from domain.game.cards import Card
from domain.game.drawing import Layout, Place
from domain.game.money import Currency
from domain.game.outcome import Winner
from domain.game.rules import Rules
from domain.model.book import Chair, Spot
from domain.model.ruling import Ruling
from shoe_driver.protocols import Protocol
from shoe_driver.simulator.faults import Fault
from shoe_driver.simulator.mistakes import Bet, Mistake

Expected = Mapping[str, Any]  # by the keys of `expect`


class Incident(StrEnum):
    """What a script can ask for besides the simulator's faults and mistakes."""

    DOUBLED_RECORD = "doubled_record"
    STOPPED = "stopped"
    NOT_APPROVED = "not_approved"


Trouble = Fault | Mistake | Incident
TROUBLES: Mapping[str, Trouble] = {
    each.value: each for kind in (Fault, Mistake, Incident) for each in kind
}


@dataclass(slots=True)
class Hand:
    """What really leaves the shoe, and what goes wrong with it."""

    layout: Layout  # in the order dealt. A face that nobody knows is None.
    read: Layout  # as the shoe reads it
    faults: Mapping[Trouble, set[Place]]  # each with the cards at which it strikes
    extra: Card | None = None  # drawn after the hand
    carried: bool = False  # its first card is the last hand's extra one
    wrong_winner: Winner | None = None
    cut_card: bool = False
    faces_late: bool = False  # the shoe tells them only at the end of the hand

    def strikes(self, fault: Trouble, place: Place) -> bool:
        return place in self.faults.get(fault, ())


@dataclass(slots=True)
class Bets:
    felt: list[Bet] = field(default_factory=list)  # in the script's order
    entered: list[Bet] = field(default_factory=list)  # what the dealer keys in time
    late: list[Bet] = field(default_factory=list)
    not_approved: list[Bet] = field(default_factory=list)
    members: dict[Chair, str | None] = field(default_factory=dict)  # None is anonymous

    @property
    def spots(self) -> list[Spot]:
        return list(dict.fromkeys(spot for spot, _stake in self.felt))


class ScriptedRuling(NamedTuple):
    ruling: Ruling
    round: int  # of the script, from 1
    after_card: int | None  # None is after the hand
    dealer: str | None
    supervisor: str | None
    before: Expected


@dataclass(slots=True)
class ScriptedRound:
    number: int  # of the script, from 1
    place: str  # as a message names it
    rules: Rules
    dealer: str
    new_shoe: bool
    burn: list[Card | None]
    hand: Hand
    bets: Bets
    rulings: list[ScriptedRuling]
    expect: Expected


@dataclass(slots=True)
class Scenario:
    name: str
    protocol: Protocol
    codes: Mapping[str, str]
    faces_late: bool
    currency: Currency
    rounds: list[ScriptedRound]
    unasked_shoes: list[int]  # the rounds before which the shoe was spent, and so is changed


@contextmanager
def at(place: str, round_number: int | None = None) -> Iterator[None]:
    """Says where in the script a refusal arose. The round's number becomes its `field`."""
    try:
        yield
    except BadValue as error:
        raise BadValue(f"{place}: {error.message}", str(round_number or "") or None) from error
