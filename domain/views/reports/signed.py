"""A signed day's figures, and the dated adjustments that lead from them to the current ones."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from fractions import Fraction
from uuid import UUID

from domain.model.round import Round
from domain.model.signed_day import Adjusted, SignedDay
from domain.model.terminal import terminal_of
from domain.store.aggregate_cache import AggregateCache
from domain.views.money.theo import theo_of_paid
from domain.views.reports.figures import Figures
from domain.views.reports.query import ReportQuery
from domain.views.reports.sums import nothing


@dataclass(frozen=True, slots=True)
class Adjustment:
    day: date
    table: str
    at: datetime
    by: str | None
    cause: str
    round_id: str | None
    change: Figures


@dataclass(frozen=True, slots=True)
class SignOff:
    day: date
    by: str
    at: datetime
    lines: dict[str, Figures]  # by table
    adjustments: list[Adjustment]

    def line(self, table: str) -> Figures:
        return self.lines.get(table) or nothing(ReportQuery())

    def adjustments_at(self, table: str) -> list[Adjustment]:
        return [adjustment for adjustment in self.adjustments if adjustment.table == table]


def sign_off_of(cache: AggregateCache, day: date) -> SignOff | None:
    signed = cache.find(SignedDay, SignedDay.id_of(day))
    if signed is None:
        return None
    lines = {str(line["table"]): Figures.from_stored(line) for line in signed.lines}
    theos = {table: figures.exact_theo for table, figures in lines.items()}
    adjustments = []
    for event in signed.adjustments:
        change, before = _change(cache, event), theos.get(event.table, Fraction())
        after = theos[event.table] = before + change.exact_theo
        # The step between rounded totals, so that the figures add up as they are shown.
        change = replace(change, exact_theo=Fraction(round(after) - round(before)))
        adjustments.append(
            Adjustment(
                day, event.table, event.timestamp, event.by, event.cause, event.round, change
            )
        )
    rounded = {table: replace(f, exact_theo=Fraction(f.theo or 0)) for table, f in lines.items()}
    return SignOff(day, signed.signed_by, signed.created_on, rounded, adjustments)


def _change(cache: AggregateCache, event: Adjusted) -> Figures:
    change = Figures.of(event.difference)
    if event.round:
        round_ = cache.get(Round, UUID(event.round))
        if not round_.keyed:
            change = replace(change, unkeyed_rounds=change.rounds)
        for sign, paid in (-1, event.before), (1, event.after):
            bets = [bet for bet in paid if not terminal_of(bet["seat"])]
            others = [bet for bet in paid if terminal_of(bet["seat"])]
            change += Figures(
                terminal_turnover=sign * sum(bet["stake"] for bet in others),
                terminal_win=-sign * sum(bet["net"] for bet in others),
                turnover=sign * sum(bet["stake"] for bet in bets),
                win=-sign * sum(bet["net"] for bet in bets),
                commission=sign * sum(bet["commission"] for bet in bets),
                exact_theo=sign * theo_of_paid(round_.rules_text, bets),
            )
    return change.as_known()
