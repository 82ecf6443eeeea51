"""The figures that an auditor signs, and what has changed in them since."""

from dataclasses import dataclass
from datetime import date, datetime

from domain.model.audited_day import AuditedDay, AuditedLine
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.views.books.master import counted_lines
from domain.views.books.rolling import rebate_figures, volumes
from domain.views.reports.query import ReportQuery


@dataclass(frozen=True, slots=True)
class AuditAdjustment:
    day: date  # the audited one
    made_on: date
    at: datetime
    by: str | None
    table: str
    shift: str | None
    cause: str
    before: dict[str, int | None]
    after: dict[str, int | None]

    @property
    def change(self) -> dict[str, int]:
        """What was not counted before counts as 0."""
        steps = {n: (now or 0) - (self.before.get(n) or 0) for n, now in self.after.items()}
        return {name: step for name, step in steps.items() if step}


@dataclass(frozen=True, slots=True)
class Audit:
    day: date
    by: str
    at: datetime
    missing: int
    lines: list[AuditedLine]
    adjustments: list[AuditAdjustment]

    @property
    def win(self) -> int:
        return sum(line["figures"].get("win") or 0 for line in self.lines)


def lines_now(sql: Connection, query: ReportQuery) -> dict[date, list[AuditedLine]]:
    """What an audit of each day would store."""
    days: dict[date, list[AuditedLine]] = {}
    for line in counted_lines(sql, query):
        stored = AuditedLine(table=line.table, shift=line.shift, figures=line.figures._asdict())
        days.setdefault(line.day, []).append(stored)
    for (day, table), rolled in volumes(sql, query).items():
        stored = AuditedLine(table=table, shift=None, figures=rebate_figures(rolled))
        days.setdefault(day, []).append(stored)
    return days


def audit_of(cache: AggregateCache, day: date) -> Audit | None:
    audited = cache.find(AuditedDay, AuditedDay.id_of(day))
    if audited is None:
        return None
    adjustments = [
        AuditAdjustment(
            day,
            date.fromisoformat(e.made_on),
            e.timestamp,
            e.by,
            e.table,
            e.shift,
            e.cause,
            e.before,
            e.after,
        )
        for e in audited.adjustments
    ]
    signature = audited.signed_by, audited.created_on, audited.missing
    return Audit(day, *signature, audited.lines, adjustments)
