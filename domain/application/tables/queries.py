"""Looking at the floor, at a table and at its shoes."""

from datetime import date
from typing import NamedTuple

from domain.application.access import Permission
from domain.application.contexts import QueryContext
from domain.application.use_cases import query, rows_query
from domain.errors import NotFound
from domain.language import _
from domain.model.alert import AlertKind
from domain.model.staff import Staff
from domain.model.table import Settings, Table
from domain.views.alerts import AlertView, as_they_stand, count_open, open_alerts
from domain.views.directory import names
from domain.views.rounds.record import RoundRecord
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.search import RoundPage, round_page
from domain.views.tables.calculator import Calculation, calculate
from domain.views.tables.day_totals import DayTotal, day_totals
from domain.views.tables.pits import tables_by_pit
from domain.views.tables.shoe_account import ShoeAccount, shoe_account, shoe_lines
from domain.views.tables.table_view import TableView, table_view

_ROUNDS_OF_A_SHOE = 500  # four times what ten decks can give
# A table's page shows the rounds themselves that these two ask a ruling for.
_NOT_RULINGS = [kind for kind in AlertKind if kind not in (AlertKind.HELD, AlertKind.PROPOSAL)]

shoes = rows_query(Permission.VIEW, shoe_lines)


class Floor(NamedTuple):
    tables: list[str]
    day: date
    totals: dict[str, DayTotal]
    open_alerts: int


class Activity(NamedTuple):
    records: list[RoundRecord]
    day: date
    today: DayTotal
    alerts: list[AlertView]  # none, for somebody who may not see them


@query(Permission.PAPERS)
def tables_and_staff(context: QueryContext) -> tuple[list[str], list[str]]:
    """Their names, for a filter to offer."""
    return names(context.sql, Table), names(context.sql, Staff)


@query(Permission.VIEW, brief=True)
def pits(context: QueryContext) -> dict[str, list[str]]:
    """Each pit's name, with its tables."""
    return tables_by_pit(context.cache)


@query(Permission.VIEW, brief=True)
def tables_in(context: QueryContext, pit: str) -> list[str]:
    for name, tables in tables_by_pit(context.cache).items():
        if name.casefold() == pit.casefold():
            return tables
    raise NotFound(_("There is no pit named {name}.", name=repr(pit[:40])), "pit")


@query(Permission.VIEW)
def floor(context: QueryContext) -> Floor:
    sql, day = context.sql, context.today
    alerts = count_open(sql, reader=context.clearance).urgent
    return Floor(names(sql, Table), day, day_totals(sql, day), alerts)


@query(Permission.AUDIT)
def totals(context: QueryContext, day: date | None) -> tuple[date, dict[str, DayTotal]]:
    """Without a day, of the present one."""
    day = day or context.today
    return day, day_totals(context.sql, day)


@query(Permission.VIEW, brief=True)
def table_state(context: QueryContext, name: str) -> TableView:
    return table_view(context.cache, name, context.casino.clock())


@query(Permission.VIEW, brief=True)
def payouts(context: QueryContext, name: str, stake: int) -> Calculation:
    table = table_view(context.cache, name, context.casino.clock())
    return calculate(table, context.casino.currency, stake)


@query(Permission.AUDIT, brief=True)
def settings_of(context: QueryContext, name: str) -> tuple[str, Settings]:
    """With the table's name as it is stored."""
    table = context.table(name)
    return table.name, table.settings


@query(Permission.VIEW)
def activity(context: QueryContext, table: str, most_rounds: int, most_alerts: int) -> Activity:
    """`table` is the name as it is stored."""
    sql, day = context.sql, context.today
    recent = round_page(sql, RoundFilter(table=table), limit=most_rounds)
    found = open_alerts(sql, table, most_alerts, kinds=_NOT_RULINGS, reader=context.clearance)
    alerts = as_they_stand(context.cache, found) if context.may(Permission.AUDIT) else []
    return Activity(recent.records, day, day_totals(sql, day).get(table, DayTotal()), alerts)


@query(Permission.VIEW, brief=True)
def shoe(context: QueryContext, table: str, number: int) -> ShoeAccount:
    return shoe_account(context.cache, context.casino.currency, table, number)


@query(Permission.VIEW)
def shoe_and_rounds(
    context: QueryContext, table: str, number: int
) -> tuple[ShoeAccount, RoundPage]:
    account = shoe_account(context.cache, context.casino.currency, table, number)
    wanted = RoundFilter(table=account.table, shoe=number)
    return account, round_page(context.sql, wanted, limit=_ROUNDS_OF_A_SHOE, newest_first=False)
