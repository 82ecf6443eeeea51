"""Simulated patrons: each has a seat, a purse and habits, and together they try every bet."""

from dataclasses import dataclass
from random import Random

from domain.game.money import Currency
from domain.game.rules import PATRONS_PER_SEAT, Rules
from domain.model.book import Spot

_FREE_HANDS = 0.03
_SITS_OUT = 0.15
_ODD_AMOUNTS = 0.2  # so that commission and rounding are exercised


@dataclass(frozen=True, slots=True)
class SimulatedPatron:
    seat: str
    slot: int
    purse: int  # their usual bet, in table minimums
    side_bet_chance: float
    member: str = ""  # the number of a regular. Others may show any card, or none.


class Patrons:
    _PURSES: tuple[int, ...] = (2, 5, 5, 10, 20, 100)

    def __init__(self, rng: Random, rules: Rules, currency: Currency) -> None:
        self._rng = rng
        self._rules = rules
        self._currency = currency
        self._limits = self._limits_of(rules)
        self._main = [kind for kind in rules.bets if rules.kind(kind).backs] or list(rules.bets)
        self._side = [kind for kind in rules.bets if kind not in self._main]
        self.seated: list[SimulatedPatron] = []

    def read_sign(self, rules: Rules) -> None:
        """A new company bets by the limits that it finds."""
        self._limits |= self._limits_of(rules)

    def _limits_of(self, rules: Rules) -> dict[str, tuple[int, int]]:
        minor = self._currency.minor
        return {kind: (minor(o.minimum), minor(o.maximum)) for kind, o in rules.bets.items()}

    def change_over(self) -> None:
        """Between shoes, a new company sits down."""
        rng, seats = self._rng, self._rules.seats
        taken = [
            (seat, 1)
            for seat in rng.sample(seats, rng.randint(min(2, len(seats)), min(5, len(seats))))
        ]
        if rng.random() < 0.3:
            taken.append((taken[0][0], rng.randint(2, PATRONS_PER_SEAT)))
        self.seated = [
            SimulatedPatron(seat, slot, rng.choice(self._PURSES), rng.uniform(0.1, 0.7))
            for seat, slot in taken
        ]

    def bets(self) -> list[tuple[Spot, int]]:
        rng, bets = self._rng, []
        if rng.random() < _FREE_HANDS:
            return []
        for patron in self.seated:
            if rng.random() < _SITS_OUT:
                continue
            kinds = [rng.choice(self._main)]
            if self._side and rng.random() < patron.side_bet_chance:
                kinds.append(rng.choice(self._side))
            bets += [
                (Spot(patron.seat, kind, patron.slot), self._stake(patron, kind)) for kind in kinds
            ]
        return bets

    def _stake(self, patron: SimulatedPatron, kind: str) -> int:
        least, most = self._limits[kind]
        stake = least * patron.purse * self._rng.choice((1, 1, 1, 2, 3, 5))
        if self._rng.random() < _ODD_AMOUNTS:
            stake += self._rng.randrange(least)
        return min(stake, most)


class ModestPatrons(Patrons):
    """They bet near the minimum, and only what the table's chips can make."""

    _PURSES = (1, 1, 2, 2, 4, 8)

    def _stake(self, patron: SimulatedPatron, kind: str) -> int:
        least, most = self._limits[kind]
        chip = self._currency.minor(min(self._rules.chips))
        usual = -(-least // chip) * chip * patron.purse
        return min(usual * self._rng.choice((1, 1, 1, 2, 2, 3)), most // chip * chip or most)
