"""The figures of one line of a report."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from domain.game.money import Currency
from domain.model.ledger import LEDGER, Flow
from domain.model.signed_day import SignedFigures

_FLOWS = tuple(movement.figure for movement in LEDGER.values())
OTHER_FLOWS = tuple(m.figure for f, m in LEDGER.items() if f is not Flow.DROP and not m.optional)
# Given only where they are not 0, and after the others, so that no file's columns move.
OF_TERMINALS = ("terminal_turnover", "terminal_win")
OPTIONAL = (*(movement.figure for movement in LEDGER.values() if movement.optional), *OF_TERMINALS)
_OF_BETS = ("rounds", "rounds_per_hour", "turnover", "drop", "win", "hold", "theo", "commission")
# In the order in which they are shown.
NAMES = (*_OF_BETS, "waived", "voids", "corrections", *OTHER_FLOWS, "counted_win", "variance")
# How much of `rounds` and of `win` comes from tables where bets are not keyed.
UNKEYED = ("unkeyed_rounds", "win_by_counts")
COUNTS = ("rounds", "voids", "corrections", "unkeyed_rounds")
OF_UNKEYED = (*UNKEYED, "unkeyed_drop", "drop_in_counts")
RATIOS = ("rounds_per_hour", "hold")
SUMS = tuple(name for name in NAMES if name not in RATIOS)
_MS_PER_HOUR = 3_600_000

Written = dict[str, int | Decimal | None]


@dataclass(frozen=True, slots=True)
class Figures:
    """Amounts are minor units, and the house's. None: it does not apply, or nobody counted."""

    rounds: int = 0
    voids: int = 0
    corrections: int = 0
    playing_ms: int = 0
    turnover: int | None = 0
    win: int | None = 0
    commission: int | None = 0
    exact_theo: Fraction = Fraction()
    waived: int | None = None
    counted_win: int | None = None
    variance: int | None = None
    unkeyed_rounds: int | None = None  # None if it covers nothing of a table without keyed bets
    win_by_counts: int | None = None
    unkeyed_drop: int | None = None
    drop_in_counts: int | None = None  # of the periods that gave `win_by_counts`
    terminal_turnover: int = 0  # no other figure but the counts of rounds includes these two
    terminal_win: int = 0
    flows: Mapping[str, int] = field(default_factory=dict)  # by the ledger's figures

    @staticmethod
    def of(named: Mapping[str, Any]) -> "Figures":
        """Names that are not those of figures are passed over."""
        flows = {name: named[name] for name in _FLOWS if named.get(name) is not None}
        return Figures(**{name: named[name] for name in _OWN if name in named}, flows=flows)

    def __getattr__(self, name: str) -> int | None:
        """Each of the ledger's figures reads like any other: `figures.fills`."""
        if name not in _FLOWS:
            raise AttributeError(name)
        return self.flows.get(name)

    def __add__(self, other: "Figures") -> "Figures":
        pairs = ((getattr(self, name), getattr(other, name)) for name in _OWN)
        sums: list[Any] = [b if a is None else a if b is None else a + b for a, b in pairs]
        flows = {name: self.flows.get(name, 0) + amount for name, amount in other.flows.items()}
        return Figures(*sums, flows={**self.flows, **flows})  # type: ignore[misc]

    def as_known(self) -> "Figures":
        """Where no bet was keyed, a sum of bets is unknown and not 0."""
        if self.unkeyed_rounds is None or self.turnover or self.rounds > self.unkeyed_rounds:
            return self
        return replace(self, turnover=None, commission=None, waived=None, win=self.win_by_counts)

    @property
    def theo(self) -> int | None:
        return None if self.turnover is None else round(self.exact_theo)

    @property
    def rounds_per_hour(self) -> Decimal | None:
        return _ratio(self.rounds * _MS_PER_HOUR, self.playing_ms, places=1)

    @property
    def hold(self) -> Decimal | None:
        """Cash at a table without keyed bets is left out until a count has given its win."""
        if self.win is None or self.drop is None:
            return None
        return hold_of(self.win, self.drop - (self.unkeyed_drop or 0) + (self.drop_in_counts or 0))

    @property
    def extra_names(self) -> tuple[str, ...]:
        """Those beyond `NAMES` that apply to it."""
        unkeyed = () if self.unkeyed_rounds is None else UNKEYED
        return unkeyed + tuple(name for name in OPTIONAL if getattr(self, name))

    def written(self, currency: Currency, names: tuple[str, ...] = NAMES) -> Written:
        """With money in major units."""
        names += self.extra_names
        values = {name: getattr(self, name) for name in names}
        return {
            name: value
            if value is None or name in COUNTS + RATIOS
            else Decimal(currency.plain(value))
            for name, value in values.items()
        }

    def stored(self) -> SignedFigures:
        """For the log, so these names may never change."""
        unused = [name for name in OPTIONAL if not getattr(self, name)]
        unused += OF_UNKEYED if self.unkeyed_rounds is None else ()
        return {name: getattr(self, name) for name in _OWN + _FLOWS if name not in unused} | {
            "exact_theo": str(self.exact_theo),
            "theo": self.theo,
        }

    @staticmethod
    def from_stored(line: SignedFigures) -> "Figures":
        return Figures.of({**line, "exact_theo": Fraction(str(line["exact_theo"]))})


_OWN = tuple(each.name for each in fields(Figures) if each.name != "flows")


def hold_of(win: int, drop: int) -> Decimal | None:
    return _ratio(win, drop, places=4)


def _ratio(above: int, below: int | None, places: int) -> Decimal | None:
    return Decimal(round(Fraction(above * 10**places, below))).scaleb(-places) if below else None
