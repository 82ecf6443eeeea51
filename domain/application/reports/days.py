"""Reporting on gaming days, and signing them off."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date

from domain.application.access import Actor, Permission
from domain.application.casino import Casino
from domain.application.edits import fingerprint
from domain.application.use_cases import needs
from domain.errors import BadValue, Overtaken, WrongMoment
from domain.language import _
from domain.model.signed_day import SignedDay
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.raw_log import read_head
from domain.views.reports.query import ReportQuery, parse_query
from domain.views.reports.report import Report, fingerprint_of, report_of
from domain.views.reports.sums import combined, play_sums, tray_sums
from domain.views.reports.unfinished import Unfinished, unfinished_in
from domain.views.rounds.round_filter import parse_filter
from domain.views.rounds.search import rounds_changed

_ATTEMPTS = 3


@contextmanager
def reporting(
    casino: Casino, actor: Actor, given: Mapping[str, str | None]
) -> Iterator[tuple[Connection, ReportQuery]]:
    """One unchanging state of the store, and what is asked of it."""
    with casino.query(actor, Permission.AUDIT) as sql:
        yield sql, parse_query(sql, given, casino.currency, casino.installation.timezone)


@needs(Permission.AUDIT)
def report(casino: Casino, actor: Actor, given: Mapping[str, str | None]) -> Report:
    with reporting(casino, actor, given) as (sql, query):
        return report_of(sql, query)


def day_named(casino: Casino, text: str) -> date:
    day = parse_filter({"day": text}, casino.currency, casino.installation.timezone).from_day
    if day is None:
        raise BadValue(_("Name a gaming day, like 2026-03-01."), "day")
    return day


def unfinished(casino: Casino, cache: AggregateCache, day: date) -> list[Unfinished]:
    return unfinished_in(cache, casino.currency, casino.installation.calendar, day)


@needs(Permission.SUPERVISE)
def sign_off(
    casino: Casino, actor: Actor, day: date, seen: str | None = None, accepted: str | None = None
) -> None:
    """Stores the day's lines. `seen` is the fingerprint of the report that the signer read.

    `accepted` is the fingerprint of the unfinished things that they sign in spite of. It is empty
    if they accept none, and None if they ask for no such check.

    Adding up a day's bets would keep cards waiting, so it is done before the write lock is taken,
    and done again if one of the day's rounds has changed meanwhile.
    """
    query = ReportQuery(("table",), day, day)
    for _attempt in range(_ATTEMPTS):
        with casino.query(actor, Permission.SUPERVISE) as sql:
            position, played = read_head(sql).position, play_sums(sql, query)
        with casino.command(actor, Permission.SUPERVISE) as context:
            if day >= casino.installation.calendar.day_of(context.moment.at):
                raise WrongMoment(_("The gaming day {day} is not over yet.", day=day))
            if earlier := context.tx.find(SignedDay, SignedDay.id_of(day)):
                raise WrongMoment(
                    _(
                        "{signed_by} has already signed off {day}.",
                        signed_by=earlier.signed_by,
                        day=day,
                    )
                )
            if not rounds_changed(context.tx.sql, day, since=position):
                sums = combined(query, played, tray_sums(context.tx.sql, query))
                now = fingerprint_of({table: figures for (table,), figures in sums.items()})
                if seen not in (None, now):
                    raise Overtaken(
                        _("The figures of {day} have changed. Look again, then sign.", day=day)
                    )
                if accepted is not None:
                    _check_accepted(unfinished(casino, context.tx, day), accepted)
                lines = [{"table": table} | figures.stored() for (table,), figures in sums.items()]
                context.tx.add(SignedDay.sign(day, lines, context.moment))
                return
    raise Overtaken(
        _("Rounds of {day} are being changed. Look at the report again, then sign.", day=day)
    )


def _check_accepted(waiting: list[Unfinished], accepted: str) -> None:
    if waiting and not accepted:
        raise WrongMoment(
            _("The day is unfinished. Finish what is listed, or tick the box to sign.")
        )
    if waiting and accepted != fingerprint(waiting):
        raise Overtaken(_("What is unfinished has changed. Look again, then sign."))
