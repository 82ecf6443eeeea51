"""The books' reports. They take the filters of any report, as far as those apply."""

from collections.abc import Callable, Mapping
from typing import Any

from domain.application.access import Actor, Permission
from domain.application.casino import Casino
from domain.application.contexts import QueryContext
from domain.application.reports.queries import of_known_patron
from domain.application.use_cases import needs, query
from domain.errors import BadValue
from domain.files import book_exports
from domain.files.book_exports import Sheet
from domain.game.money import Currency
from domain.language import _
from domain.views.books.cash import CashLine, cash_log
from domain.views.books.journal import JournalLine, journal
from domain.views.books.master import Master, master_report
from domain.views.books.practice import logging_threshold, practice_of
from domain.views.books.rolling import RollingLine, statements
from domain.views.reports.query import ReportQuery

Given = Mapping[str, str | None]


@query(Permission.AUDIT)
def master(context: QueryContext, given: Given) -> Master:
    wanted, casino = _parsed(context, given), context.casino
    calendar, practice = casino.installation.calendar, practice_of(context.cache)
    return master_report(context.sql, wanted, calendar, practice, casino.clock())


@query(Permission.AUDIT)
def cash(context: QueryContext, given: Given) -> list[CashLine]:
    wanted, installation = _parsed(context, given, "patron", "dealer"), context.casino.installation
    logged_from = logging_threshold(practice_of(context.cache), installation)
    return cash_log(context.sql, wanted, logged_from, installation.cash_threshold)


@query(Permission.AUDIT)
def rolling(context: QueryContext, given: Given) -> list[RollingLine]:
    return statements(context.sql, _parsed(context, given, "patron"))


@query(Permission.AUDIT)
def general_journal(context: QueryContext, given: Given) -> list[JournalLine]:
    return journal(context.cache, _parsed(context, given), practice_of(context.cache))


_SHEETS: dict[str, tuple[Callable[..., Any], Callable[[Any, Currency], Sheet]]] = {
    "master": (master, book_exports.master_sheet),
    "master-totals": (master, book_exports.totals_sheet),
    "cash": (cash, book_exports.cash_sheet),
    "rolling": (rolling, book_exports.rolling_sheet),
    "journal": (general_journal, book_exports.journal_sheet),
}


@needs(Permission.AUDIT)
def sheet(casino: Casino, actor: Actor, of: str, given: Given) -> Sheet:
    report, as_sheet = _SHEETS[of]
    return as_sheet(report(casino, actor, given), casino.currency).sorted_by(given.get("sort"))


def _parsed(context: QueryContext, given: Given, *also: str) -> ReportQuery:
    """Days, a pit and a table always apply. Whoever shows the lines sorts them."""
    for name in ("by", "kind", "dealer", "patron"):
        if given.get(name) and name not in also:
            raise BadValue(_("The option {name} does not apply to this report.", name=name), name)
    return of_known_patron(context, {**given, "sort": None})
