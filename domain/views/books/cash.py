"""The cash log: what each person changed for chips in a gaming day, at all tables together."""

from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from domain.model.ledger import Flow
from domain.store.database import Connection
from domain.store.statements import OrderedJoin
from domain.views.patrons.identities import Identity, identity
from domain.views.reports.query import ReportQuery
from domain.views.reports.size import rows_up_to
from domain.views.rows.schema import entries, ids_of, patrons

MOST_LINES = 50_000
_entry = entries.c
_IS_CASH = _entry.flow == Flow.DROP, _entry.void_reason.is_(None)


class CashIn(NamedTuple):
    at: datetime
    table: str
    dealer: str
    amount: int


class CashLine(NamedTuple):
    day: date
    who: Identity
    cash: int
    reportable: bool
    buy_ins: list[CashIn]


def cash_log(
    sql: Connection, query: ReportQuery, logged_from: int, reported_above: int
) -> list[CashLine]:
    """A pit, a table or a dealer chooses whose days are listed. Each line is still a whole day."""
    days = ReportQuery((), query.from_day, query.to_day, patron=query.patron)
    cash = func.sum(_entry.amount)
    totals = (
        days.rows(OrderedJoin(entries, patrons, patrons.c.id == _entry.patron))
        .add_columns(_entry.gaming_day, patrons.c.member, cash)
        .where(*_IS_CASH)
        .group_by(_entry.gaming_day, patrons.c.member)
        .having(cash >= min(logged_from, reported_above + 1))
        .order_by(_entry.gaming_day, cash.desc(), patrons.c.member)
    )
    rows = rows_up_to(sql, totals, MOST_LINES)
    lines = []
    for day, member, amount in rows:
        buy_ins = _buy_ins(sql, day, member)
        if any(query.covers(b.table) and query.dealer in (None, b.dealer) for b in buy_ins):
            who, reportable = identity(sql, member), amount > reported_above
            lines.append(CashLine(date.fromisoformat(day), who, amount, reportable, buy_ins))
    return lines


_BUY_INS = (
    select(*_entry["at", "table_name", "dealer", "amount"])
    .where(*_IS_CASH, _entry.patron.in_(ids_of(bindparam("member"))))
    .where(_entry.gaming_day == bindparam("day"))
    .order_by(_entry.at, _entry.id)
)


def _buy_ins(sql: Connection, day: str, member: str) -> list[CashIn]:
    rows = sql.execute(_BUY_INS, {"day": day, "member": member})
    return [CashIn(datetime.fromisoformat(at), *rest) for at, *rest in rows]
