"""What goes wrong with people rather than shoes, and the record of what really happened."""

from dataclasses import dataclass, field
from enum import StrEnum
from random import Random

from domain.game.rules import Rules
from domain.model.book import Spot
from shoe_driver.simulator.faults import Fault, faults_of
from shoe_driver.simulator.shoe import Hand

Bet = tuple[Spot, int]


class Mistake(StrEnum):
    WRONG_SEAT = "wrong_seat"
    WRONG_STAKE = "wrong_stake"
    WRONG_KIND = "wrong_kind"
    MISSED_BET = "missed_bet"
    LATE_BET = "late_bet"
    NO_NEXT_ROUND = "no_next_round"
    READER_OUT_OF_ORDER = "reader_out_of_order"


@dataclass(slots=True)
class Played:
    """One round as the people at the table saw it, whatever Sabot made of it."""

    round_id: str
    mistake: Mistake | None
    hand: Hand = field(default_factory=lambda: Hand(0))
    chips: dict[Spot, int] = field(default_factory=dict)  # on the felt before the first card
    entered: dict[Spot, int] = field(default_factory=dict)  # in time, and reported as placed
    late: Bet | None = None  # tried after the first card


def mishap(protocol: str, rate: float, rng: Random) -> Fault | Mistake | None:
    """What goes wrong in the next round. Every kind is equally likely."""
    kinds: list[Fault | Mistake] = [*faults_of(protocol), *Mistake]
    return rng.choice(kinds) if rng.random() < rate else None


def as_entered(bet: Bet, mistake: Mistake | None, rules: Rules, rng: Random) -> Bet | None:
    spot, stake = bet
    match mistake:
        case Mistake.WRONG_SEAT:
            return spot._replace(seat=_another(spot.seat, list(rules.seats), rng)), stake
        case Mistake.WRONG_KIND:
            return spot._replace(kind=_another(spot.kind, list(rules.bets), rng)), stake
        case Mistake.WRONG_STAKE:
            return spot, stake * rng.choice((2, 10))
        case Mistake.MISSED_BET:
            return None
    return bet


def _another(right: str, choices: list[str], rng: Random) -> str:
    return rng.choice([choice for choice in choices if choice != right] or choices)
