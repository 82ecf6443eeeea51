"""A side bet that a house defines for itself, as lines of conditions on a finished hand."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from domain.game.bets import LOSE, PUSH, WIN, Kind
from domain.game.outcome import Outcome

# Stored rules name these, so what each one means may never change.
CONDITIONS: Mapping[str, Callable[[Outcome], object]] = {
    "winner": lambda o: o.winner,
    "player_total": lambda o: o.player.total,
    "banker_total": lambda o: o.banker.total,
    "player_cards": lambda o: o.player.cards,
    "banker_cards": lambda o: o.banker.cards,
    "cards": lambda o: o.player.cards + o.banker.cards,
    "margin": lambda o: abs(o.player.total - o.banker.total),
    "natural": lambda o: o.player.natural or o.banker.natural,
    "player_pair": lambda o: o.player.pair,
    "banker_pair": lambda o: o.banker.pair,
}


@dataclass(frozen=True, slots=True)
class Line:
    pays: Decimal  # net odds, to one. Nothing is a push.
    conditions: Mapping[str, tuple[object, ...]]  # each with the values that meet it

    def holds(self, outcome: Outcome) -> bool:
        return all(CONDITIONS[name](outcome) in values for name, values in self.conditions.items())


@dataclass(frozen=True)
class SideBet:
    label: str
    lines: tuple[Line, ...]

    def deciding_line(self, outcome: Outcome) -> int | None:
        """The number of the first that holds, from 1."""
        return next((n for n, line in enumerate(self.lines, 1) if line.holds(outcome)), None)

    @cached_property
    def odds(self) -> dict[str, Decimal]:
        return {self._name(n): line.pays for n, line in enumerate(self.lines, 1) if line.pays}

    @cached_property
    def kind(self) -> Kind:
        def judge(outcome: Outcome) -> str:
            number = self.deciding_line(outcome)
            return self._name(number) if number else LOSE

        return Kind(self.label, judge, dict.fromkeys(self.odds, self.label))

    def _name(self, number: int) -> str:
        """As a settlement records it."""
        if not self.lines[number - 1].pays:
            return PUSH
        return WIN if len(self.lines) == 1 else f"line_{number}"
