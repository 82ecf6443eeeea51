"""Reactions: a count or a ruling that changes an audited day is recorded as an adjustment."""

from datetime import date

from domain.application.contexts import CommandContext
from domain.model import box as box_events
from domain.model.audited_day import AuditedDay, AuditedLine
from domain.model.base import Event
from domain.model.box import Box
from domain.model.rolling import rolling_lost
from domain.model.round import Round
from domain.model.round_state import Status, nets_of
from domain.model.shift_figures import BoxCount, Period, figures_of
from domain.model.tray import Counted, Tray
from domain.model.wordings import Adjustment
from domain.views.books.rolling import rebate_figures, volumes
from domain.views.reports.query import ReportQuery
from domain.views.rows.book_rows import boxes_of, periods_of, shift_key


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
