"""Boxes: pulled when a tray is counted, counted blind by two people, and explained."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple
from uuid import UUID

from domain.application.access import Actor, Permission, require
from domain.application.alerts.raising import raise_alert
from domain.application.contexts import CommandContext, QueryContext
from domain.application.use_cases import command, query, rows_query
from domain.errors import BadValue
from domain.language import _
from domain.model import box as box_events
from domain.model.alert import Alert, AlertKind
from domain.model.base import id_for
from domain.model.box import MOST_AT_ONCE, Box
from domain.model.tray import Chips, Counted, Purpose, Tray
from domain.model.wordings import Alarm, Answer
from domain.views.books import boxes as box_views
from domain.views.books.boxes import BoxFilter, BoxLabel, BoxStatus, BoxView, box_numbered
from domain.views.books.practice import box_threshold, practice_of

boxes = rows_query(Permission.AUDIT, box_views.boxes)


class BoxContents(NamedTuple):
    table: str
    box: int
    notes: Chips  # coins are given as that many notes of one minor unit
    counts: int = 0  # how often it had been counted before, as far as the cashiers knew


@command(Permission.COUNT)
def count_boxes(
    context: CommandContext, contents: Sequence[BoxContents], witness: Actor, reason: str = ""
) -> int:
    """Enter all the counts or none, and return how many were new. A recount needs the `reason`.

    The count is blind, so no variance is returned.
    """
    require(context.tx, witness, Permission.COUNT)
    if not 0 < len(contents) <= MOST_AT_ONCE:
        raise BadValue(_("Enter from 1 to {most} boxes at a time.", most=MOST_AT_ONCE), "boxes")
    threshold = box_threshold(practice_of(context.tx), context.casino.installation)
    found = [box_numbered(context.tx, each.table, each.box) for each in contents]
    if len({box.id for box in found}) < len(found):
        raise BadValue(_("One box is given twice."), "boxes")
    return sum(
        box.take_count(each.notes, witness.name, each.counts, reason, threshold, context.moment)
        for box, each in zip(found, contents, strict=True)
    )


@command(Permission.EXPLAIN)
def explain_variance(
    context: CommandContext, table: str, number: int, explanation: str, counts: int
) -> None:
    """`counts` is how many counts of the box the explainer saw."""
    box_numbered(context.tx, table, number).explain(explanation, counts, context.moment)


@query(Permission.COUNT)
def labels(context: QueryContext, wanted: BoxFilter) -> list[BoxLabel]:
    """The boxes that wait to be counted or, with another status, all that have been counted.

    Asking for the unexplained ones must not tell the count room which boxes had a variance.
    """
    counted = wanted.status not in (None, BoxStatus.UNCOUNTED)
    wanted = replace(wanted, status=BoxStatus.COUNTED if counted else BoxStatus.UNCOUNTED)
    return [each.label for each in box_views.boxes(context.sql, wanted, oldest_first=not counted)]


@query(Permission.COUNT, brief=True)
def label(context: QueryContext, table: str, number: int) -> BoxLabel:
    return box_views.label_of(box_numbered(context.cache, table, number))


@query(Permission.AUDIT, brief=True)
def box(context: QueryContext, table: str, number: int) -> BoxView:
    return box_views.box_view(context.cache, table, number)


def pull_box(context: CommandContext, tray: Tray, count: Counted) -> None:
    if count.purpose == Purpose.OPEN or not practice_of(context.tx).count_boxes:
        return
    shift = date.fromisoformat(count.gaming_day), count.shift
    pulled = box_views.latest_box(context.tx, tray.table)
    if not (
        pulled and (pulled.gaming_day, pulled.shift) == shift and pulled.stays_for(tray.number)
    ):
        pulled = context.tx.add(Box.begin(tray.table, tray.number, *shift, count.moment))
    staff = box_views.staff_since(context.tx.sql, tray.table, tray.number)
    pulled.pull(tray, Purpose(count.purpose), staff | {count.dealer, str(count.by)}, count.moment)


def watch_variance(context: CommandContext, counted: Box, count: box_events.Counted) -> None:
    number = len(counted.counts)
    _close_alert(context, _alert_id(counted, number - 1), Answer.RECOUNTED(reason=count.reason))
    if count.needs_explaining:
        alarm = Alarm.BOX_SHORT if count.variance < 0 else Alarm.BOX_OVER
        amount = context.casino.currency.plain(abs(count.variance))
        text = alarm(box=counted.number, day=str(counted.gaming_day), amount=amount)
        identity = _alert_id(counted, number)
        raise_alert(context, AlertKind.BOX_VARIANCE, text, counted.table, identity=identity)


def close_explained_alert(
    context: CommandContext, counted: Box, explained: box_events.Explained
) -> None:
    _close_alert(context, _alert_id(counted, len(counted.counts)), explained.text)


def _alert_id(counted: Box, count: int) -> UUID:
    return id_for("box variance", counted.id, count)


def _close_alert(context: CommandContext, identity: UUID, note: str) -> None:
    if (alert := context.tx.find(Alert, identity)) and alert.closing_note is None:
        alert.close(note, context.moment)
