"""Closing a day: what is missing, the auditor's signature, and the adjustments after it."""

from dataclasses import dataclass
from datetime import date, timedelta

from domain.application.access import Permission
from domain.application.contexts import CommandContext, QueryContext
from domain.application.edits import fingerprint
from domain.application.use_cases import command, query
from domain.errors import Overtaken, WrongMoment
from domain.language import _
from domain.model import box as box_events
from domain.model.audited_day import AuditedDay, AuditedLine
from domain.model.base import Event
from domain.model.box import Box
from domain.model.rolling import rolling_lost
from domain.model.round import Round
from domain.model.round_state import Status, nets_of
from domain.model.shift_figures import BoxCount, Period, figures_of
from domain.model.signed_day import SignedDay
from domain.model.tray import Counted, Tray
from domain.model.wordings import Adjustment
from domain.store.aggregate_cache import AggregateCache
from domain.store.installation import Installation
from domain.views.books.audits import Audit, audit_of, lines_now
from domain.views.books.missing import missing_from
from domain.views.books.rolling import rebate_figures, volumes
from domain.views.reports.query import ReportQuery
from domain.views.reports.unfinished import Unfinished
from domain.views.rows.book_rows import boxes_of, periods_of, shift_key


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
    lines, missing = _as_it_stands(context.casino.installation, context.cache, day)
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
    """Those that are over, the latest first, each with its auditor if it has been signed."""
    days = (context.today - timedelta(days=ago) for ago in range(1, count + 1))
    audits = {day: context.cache.find(AuditedDay, AuditedDay.id_of(day)) for day in days}
    return {day: audit.signed_by if audit else None for day, audit in audits.items()}


@command(Permission.CLOSE_BOOKS)
def sign_audit(context: CommandContext, day: date, seen: str, accept_missing: bool = False) -> None:
    """`seen` is the fingerprint of the `closing` that the auditor read."""
    if day >= context.today:
        raise WrongMoment(_("The gaming day {day} is not over yet.", day=day))
    lines, missing = _as_it_stands(context.casino.installation, context.tx, day)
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


def _as_it_stands(
    installation: Installation, cache: AggregateCache, day: date
) -> tuple[list[AuditedLine], list[Unfinished]]:
    lines = lines_now(cache.sql, ReportQuery((), day, day)).get(day, [])
    return lines, missing_from(cache, installation.currency, installation.calendar, day)


def adjust_for_tray(context: CommandContext, tray: Tray, count: Counted) -> None:
    if period := Period.of(tray):
        shift = date.fromisoformat(count.gaming_day), tray.table, count.shift
        _restate_shift(context, *shift, Adjustment.COUNTED(), [period])


def adjust_for_box(context: CommandContext, box: Box, _count: box_events.Counted) -> None:
    cause = Adjustment.BOX_RECOUNTED if len(box.counts) > 1 else Adjustment.BOX_COUNTED
    _restate_shift(context, box.gaming_day, box.table, box.shift, cause(box=box.number), [])


def adjust_for_rolling(context: CommandContext, round_: Round, _event: Event) -> None:
    day, table = round_.gaming_day, round_.table
    if not (round_.rolling_taken and (audited := _audited(context, day))):
        return
    others = volumes(context.tx.sql, ReportQuery((), day, day, table), but_round=str(round_.id))
    rolled = others[day, table]
    for chair, lost in rolling_lost(nets_of(round_.payouts), round_.programmes).items():
        rolled[round_.patrons[chair], round_.programmes[chair]] += lost
    settled = Adjustment.CORRECTED if round_.reversals else Adjustment.SETTLED
    cause = Adjustment.VOID if round_.status is Status.VOID else settled
    line = AuditedLine(table=table, shift=None, figures=rebate_figures(rolled))
    audited.restate(
        line, cause(round=round_.number, shoe=round_.shoe), context.today, context.moment
    )


def _restate_shift(
    context: CommandContext, day: date, table: str, shift: str, cause: str, new: list[Period]
) -> None:
    """The rows do not show this command's own counts yet, so those come from their aggregates."""
    if not (audited := _audited(context, day)):
        return
    sql, key = context.tx.sql, shift_key(day, table, shift)
    boxes = [
        BoxCount(each.periods, context.tx.get(Box, Box.id_of(table, each.periods.start)).total)
        for each in boxes_of(sql, key)
    ]
    if figures := figures_of(periods_of(sql, key) + new, boxes):
        line = AuditedLine(table=table, shift=shift, figures=figures._asdict())
        audited.restate(line, cause, context.today, context.moment)


def _audited(context: CommandContext, day: date) -> AuditedDay | None:
    return context.tx.find(AuditedDay, AuditedDay.id_of(day))
