"""Statements of rolling play: a line for each patron's day at a table, on one programme."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction

from sqlalchemy import case, func

from domain.game.stored_rules import stored_rules
from domain.model.rolling import Programme, rebate_on, share_of
from domain.store.database import Connection
from domain.store.statements import inline
from domain.views.money.theo import RuleBook, bet_odds
from domain.views.patrons.identities import Identity, identity
from domain.views.reports.query import ReportQuery
from domain.views.reports.size import rows_up_to
from domain.views.rows.schema import rolling_bets

MOST_GROUPS = 200_000
_bet = rolling_bets.c
_VOLUME = func.sum(case((_bet.net < inline(0), -_bet.net), else_=inline(0)))

# By a patron's id as the round has it, so that recognising them later moves no rounding.
Volumes = Counter[tuple[str, Programme]]


@dataclass(frozen=True, slots=True)
class Rolled:
    """Sums of rolling play, in minor units. Win and theo are the house's."""

    turnover: int = 0
    volume: int = 0  # the rolling chips that were lost
    rebate: int = 0
    win: int = 0
    exact_theo: Fraction = Fraction()
    expected_volume: Fraction = Fraction()
    expected_rebate: Fraction = Fraction()

    def __add__(self, other: "Rolled") -> "Rolled":
        return Rolled(*(getattr(self, name) + getattr(other, name) for name in self.__slots__))

    @property
    def net_win(self) -> int:
        return self.win - self.rebate

    @property
    def theo(self) -> int:
        return round(self.exact_theo)

    @property
    def net_theo(self) -> int:
        """What the house could expect of these bets, after the rebate that they could expect."""
        return round(self.exact_theo - self.expected_rebate)

    @property
    def break_even_rate(self) -> Decimal | None:
        return as_percent(self.exact_theo / self.expected_volume) if self.expected_volume else None

    @property
    def gives_edge_away(self) -> bool:
        return bool(self.expected_rebate) and self.expected_rebate >= self.exact_theo


@dataclass(frozen=True, slots=True)
class RollingLine:
    day: date
    table: str
    who: Identity
    programme: Programme
    play: Rolled


def as_percent(share: Fraction) -> Decimal:
    return Decimal(round(share * 10**6)).scaleb(-4)


def statements(sql: Connection, query: ReportQuery) -> list[RollingLine]:
    keys = _bet["gaming_day", "table_name", "patron", "programme", "rate", "rules", "kind"]
    sums = func.min(_bet.round), func.sum(_bet.stake), func.sum(_bet.net), _VOLUME
    grouped = query.rows(rolling_bets).add_columns(*keys, *sums).group_by(*keys).order_by(*keys)
    rows = rows_up_to(sql, grouped, MOST_GROUPS)
    book, lines = RuleBook(sql), defaultdict[tuple[str, str, str, Programme], Rolled](Rolled)
    for day, table, patron, name, rate, rules, kind, position, stake, net, volume in rows:
        odds = bet_odds(book.text(rules, position))[kind]
        expected = stake * odds.lose_chance
        lines[day, table, patron, Programme(name, rate)] += Rolled(
            stake, volume, 0, -net, stake * odds.house_edge, expected, expected * share_of(rate)
        )
    return [
        RollingLine(
            date.fromisoformat(day),
            table,
            identity(sql, patron),
            programme,
            play + Rolled(rebate=rebate_on(play.volume, programme.rate)),
        )
        for (day, table, patron, programme), play in lines.items()
    ]


def by_patron(lines: Iterable[RollingLine]) -> dict[tuple[Identity, Programme], Rolled]:
    """Add up the lines of each patron on each programme."""
    sums = defaultdict[tuple[Identity, Programme], Rolled](Rolled)
    for line in lines:
        sums[line.who, line.programme] += line.play
    return sums


def volumes(
    sql: Connection, query: ReportQuery, but_round: str = ""
) -> dict[tuple[date, str], Volumes]:
    """The rolling chips lost, by day and table. Unlike `statements`, it works out no odds."""
    keys = _bet["gaming_day", "table_name", "patron", "programme", "rate"]
    grouped = query.rows(rolling_bets).where(_bet.round_id != but_round).add_columns(*keys, _VOLUME)
    found = defaultdict[tuple[date, str], Volumes](Counter)
    for day, table, patron, name, rate, volume in sql.execute(
        grouped.group_by(*keys).order_by(*keys)
    ):
        found[date.fromisoformat(day), table][patron, Programme(name, rate)] = volume
    return found


def rebate_figures(rolled: Volumes) -> dict[str, int | None]:
    """A table's volume and rebate, in the form in which an audited day stores them."""
    rebates = (rebate_on(volume, programme.rate) for (_who, programme), volume in rolled.items())
    return {"rolling_volume": rolled.total(), "rebate": sum(rebates)}


def lowest_break_even(rules_texts: Iterable[str]) -> tuple[Decimal, str] | None:
    """The least rate at which some bet under these rules leaves the house nothing, and that bet."""
    rates = (
        (as_percent(odds.house_edge / odds.lose_chance), stored_rules(text).kind(kind).label)
        for text in set(rules_texts)
        for kind, odds in bet_odds(text).items()
        if odds.lose_chance
    )
    return min(rates, default=None)
