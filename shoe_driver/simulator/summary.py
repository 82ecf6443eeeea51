"""What a simulation dealt, beside what the exact odds expect."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from domain.views.rounds.record import RoundRecord


@dataclass(slots=True)
class KindTally:
    bets: int = 0
    turnover: Decimal = Decimal(0)
    house_win: Decimal = Decimal(0)


@dataclass(slots=True)
class Tally:
    statuses: Counter[str] = field(default_factory=Counter)
    winners: Counter[str] = field(default_factory=Counter)
    flags: Counter[str] = field(default_factory=Counter)
    kinds: dict[str, KindTally] = field(default_factory=dict)


def tally(records: Iterable[RoundRecord]) -> Tally:
    counted = Tally()
    for record in records:
        counted.statuses[record["status"]] += 1
        counted.flags.update(record["flags"])
        if record["winner"] is None:
            continue
        counted.winners[record["winner"]] += 1
        for bet in record["bets"]:
            kind = counted.kinds.setdefault(bet["kind"], KindTally())
            kind.bets += 1
            kind.turnover += Decimal(bet["stake"])
            kind.house_win -= Decimal(bet["net"] or 0)
    return counted
