"""Closing a day: what is missing, and the auditor's signature."""

from dataclasses import dataclass
from datetime import date, timedelta

from domain.application.access import Permission
from domain.application.contexts import CommandContext, QueryContext
from domain.application.edits import fingerprint
from domain.application.use_cases import command, query
from domain.errors import Overtaken, WrongMoment
from domain.language import _
from domain.model.audited_day import AuditedDay, AuditedLine
from domain.model.signed_day import SignedDay
from domain.store.aggregate_cache import AggregateCache
from domain.store.installation import Installation
from domain.views.books.audits import Audit, audit_of, lines_now
from domain.views.books.missing import missing_from
from domain.views.reports.query import ReportQuery
from domain.views.reports.unfinished import Unfinished


@dataclass(frozen=True, slots=True)
class Closing:
    day: date
    is_over: bool
    missing: list[Unfinished]
    fingerprint: str  # of the figures and of what is missing
    signed_off_by: str | None  # the supervisor
    audit: Audit | None


@query(Permission.AUDIT)
def closing(context: QueryContext, day: date) -> Closing:
    lines, missing = _lines_and_missing(context.casino.installation, context.cache, day)
    signed = context.cache.find(SignedDay, SignedDay.id_of(day))
    return Closing(
        day,
        day < context.today,
        missing,
        fingerprint(lines, missing),
        signed.signed_by if signed else None,
        audit_of(context.cache, day),
    )


@query(Permission.AUDIT)
def latest_days(context: QueryContext, count: int) -> dict[date, str | None]:
    """The last `count` days that are over, the latest first, each with its auditor if signed."""
    days = (context.today - timedelta(days=ago) for ago in range(1, count + 1))
    audits = {day: context.cache.find(AuditedDay, AuditedDay.id_of(day)) for day in days}
    return {day: audit.signed_by if audit else None for day, audit in audits.items()}


@command(Permission.CLOSE_BOOKS)
def sign_audit(context: CommandContext, day: date, seen: str, accept_missing: bool = False) -> None:
    """`seen` is the fingerprint of the `closing` that the auditor read."""
    if day >= context.today:
        raise WrongMoment(_("The gaming day {day} is not over yet.", day=day))
    lines, missing = _lines_and_missing(context.casino.installation, context.tx, day)
    if earlier := context.tx.find(AuditedDay, AuditedDay.id_of(day)):
        if (earlier.signed_by, earlier.lines) == (context.actor.name, lines):
            return
        raise WrongMoment(_("{who} has already audited {day}.", who=earlier.signed_by, day=day))
    if seen != fingerprint(lines, missing):
        raise Overtaken(_("The books of {day} have changed. Look again, then sign.", day=day))
    if missing and not accept_missing:
        raise WrongMoment(
            _("Something is still missing. Put it right, or say that you sign without it.")
        )
    context.tx.add(AuditedDay.sign(day, lines, len(missing), context.moment))


def _lines_and_missing(
    installation: Installation, cache: AggregateCache, day: date
) -> tuple[list[AuditedLine], list[Unfinished]]:
    lines = lines_now(cache.sql, ReportQuery((), day, day)).get(day, [])
    return lines, missing_from(cache, installation.currency, installation.calendar, day)
