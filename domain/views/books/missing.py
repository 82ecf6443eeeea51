"""What a gaming day's books still lack, beyond what its supervisor's sign-off waits for."""

from collections.abc import Iterator
from datetime import date
from itertools import islice

from sqlalchemy import select

from domain.game.money import Currency
from domain.gaming_day import Calendar
from domain.language import _, joined
from domain.model.alert import AlertKind
from domain.model.marker import MarkerStatus
from domain.model.message import from_column
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.statements import OrderedJoin
from domain.views.books.boxes import BoxFilter, BoxStatus, boxes
from domain.views.books.master import counted_lines
from domain.views.books.practice import practice_of
from domain.views.money.markers import MarkerFilter, markers
from domain.views.reports.query import ReportQuery
from domain.views.reports.unfinished import MOST_OF_A_KIND, Unfinished, unfinished_in
from domain.views.rows.schema import alerts, counts


def missing_from(
    cache: AggregateCache, currency: Currency, calendar: Calendar, day: date
) -> list[Unfinished]:
    sql = cache.sql
    kinds = (
        _boxes(sql, currency, day),
        _tray_variances(sql, day),
        _markers(sql, currency, day, practice_of(cache).cage_signs),
    )
    found = unfinished_in(cache, currency, calendar, day)
    return found + [each for kind in kinds for each in islice(kind, MOST_OF_A_KIND)]


def _boxes(sql: Connection, currency: Currency, day: date) -> Iterator[Unfinished]:
    waiting = set()
    for box in boxes(sql, BoxFilter(from_day=day, to_day=day)):
        table, number, amount = box.label.table, box.label.number, abs(box.variance or 0)
        if box.status is BoxStatus.UNCOUNTED:
            waiting.add((table, box.label.shift))
            yield Unfinished("box", table, _("Box {box} is not counted.", box=number), box=number)
        elif box.status is BoxStatus.UNEXPLAINED:
            facts = {"box": number, "amount": currency.shown(amount)}
            if (box.variance or 0) < 0:
                text = _("Box {box} is {amount} short, and nobody has explained it.", **facts)
            else:
                text = _("Box {box} is {amount} over, and nobody has explained it.", **facts)
            yield Unfinished("variance", table, text, box=number)
    lines = counted_lines(sql, ReportQuery((), day, day))
    boxless = (each for each in lines if each.figures.win is None)
    for table in dict.fromkeys(b.table for b in boxless if (b.table, b.shift) not in waiting):
        text = _("A shift ended while the house did not count boxes, so it has no win.")
        yield Unfinished("box", table, text)


def _tray_variances(sql: Connection, day: date) -> Iterator[Unfinished]:
    """A tray's variance is explained by closing the alert that its count raised."""
    alert, count = alerts.c, counts.c
    raised_by_count = (alert.table_name == count.table_name) & (alert.raised_at == count.at)
    unexplained = (
        select(alert.table_name, alert.text)
        .select_from(OrderedJoin(counts, alerts, raised_by_count))
        .where(count.gaming_day == str(day), alert.kind == AlertKind.VARIANCE)
        .where(alert.closing_note.is_(None))
        .order_by(alert.position)
    )
    for table, text in sql.execute(unexplained):
        told = joined([from_column(text), _("Nobody has explained it.")])
        yield Unfinished("variance", table, told)


def _markers(
    sql: Connection, currency: Currency, day: date, cage_signs: bool
) -> Iterator[Unfinished]:
    outstanding = MarkerFilter(status=MarkerStatus.OUTSTANDING, to_day=day)
    for marker in markers(sql, outstanding, None, MOST_OF_A_KIND, oldest_first=True):
        facts = {"number": marker.number, "amount": currency.shown(marker.outstanding)}
        text = _("Marker {number} has {amount} outstanding.", **facts)
        yield Unfinished("marker", marker.table, text, marker=marker.number)
    if not cage_signs:
        return
    unreceived = MarkerFilter(from_day=day, to_day=day, unreceived=True)
    for marker in markers(sql, unreceived, None, MOST_OF_A_KIND, oldest_first=True):
        text = _("The cage has not signed for marker {number}.", number=marker.number)
        yield Unfinished("marker", marker.table, text, marker=marker.number)
