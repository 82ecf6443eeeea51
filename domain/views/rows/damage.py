"""Telling a damaged read row from a mistake in the program, once something has failed.

Either can raise a `ValueError` or the like, almost anywhere. So the rows are blamed only if one
is found that no projection could have written. `sabot verify --deep` is the complete check.
"""

import re
from collections.abc import Callable
from datetime import date, datetime
from fractions import Fraction
from uuid import UUID

from sqlalchemy import Table, select

from domain.errors import DamagedRows, SabotError, StoreUnavailable
from domain.game.outcome import Winner
from domain.model.alert import AlertKind
from domain.model.marker import MarkerStatus, Tender
from domain.model.message import from_column
from domain.model.patron import MemberStatus
from domain.model.round_state import Status
from domain.model.slip import SlipStatus
from domain.model.tray import Flow, Purpose
from domain.store.database import Session
from domain.views.directory import bet_labels
from domain.views.protection.matters import matter_in
from domain.views.rows.ledger_rows import flows_in
from domain.views.rows.schema import READ_TABLES, bets, significant
from domain.views.rows.significant_rows import Significance

_NEWEST_ROWS = 20_000  # of each table, so that a failing request stays short
_ORDER_OF_AGE = ("position", "round", "number", "gaming_day", "day", "seated_at", "ended_at")
_FROM_A_BAD_VALUE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
_UNREADABLE_TABLE = re.compile(
    "no such (table|column)|Could not decode|(relation|column) .* does not exist"
)


def _time(text: str) -> None:
    if datetime.fromisoformat(text).tzinfo is None:
        raise ValueError("A stored time names its zone.")


# Each raises `ValueError` for a bad value. A column with no table means the same in all.
_READERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(("at", "opened_at", "raised_at", "requested_at"), _time),
    **dict.fromkeys(("seated_at", "left_at", "ended_at", "pulled_at"), _time),
    **dict.fromkeys(("seated_steady", "left_steady", "closed_steady", "closes_steady"), _time),
    **dict.fromkeys(
        ("day", "gaming_day", "until", "made_on", "transferred_on"), date.fromisoformat
    ),
    **dict.fromkeys(("id", "round_id", "aggregate", "patron", "member"), UUID),
    "flow": Flow,
    "alerts.kind": AlertKind,
    "alerts.text": from_column,
    "alerts.closing_note": from_column,
    "matter": matter_in,
    "markers.status": MarkerStatus,
    "markers.tender": Tender,
    "rate": Fraction,
    "counts.flows": flows_in,
    "counts.purpose": Purpose,
    "patrons.status": MemberStatus,
    "rounds.status": Status,
    "rounds.winner": Winner,
    "significant.kind": Significance,
    "slips.status": SlipStatus,
}


def may_come_from_rows(error: BaseException) -> bool:
    return isinstance(error, _FROM_A_BAD_VALUE) or _is_unreadable_table(error)


def find_damage(sql: Session) -> DamagedRows | None:
    tables = sql.tables()
    for table in READ_TABLES if "facts" in tables else ():
        if table not in tables:
            return DamagedRows(table)
        try:
            if column := _damaged_column(sql, READ_TABLES[table]):
                return DamagedRows(table, column)
        except SabotError as error:
            if not _is_unreadable_table(error):
                raise
            return DamagedRows(table)
    return None


def _is_unreadable_table(error: BaseException) -> bool:
    return isinstance(error, StoreUnavailable) and bool(_UNREADABLE_TABLE.search(str(error)))


def _damaged_column(sql: Session, table: Table) -> str | None:
    columns = [each for each in table.c if each.name != "record"]  # checked whenever it is read
    age = next((table.c[name] for name in _ORDER_OF_AGE if name in table.c), columns[0])
    rows = sql.execute(select(*columns).order_by(age.desc()).limit(_NEWEST_ROWS))
    readers = _READERS | ({"bets.kind": list(bet_labels(sql)).index} if table is bets else {})
    for column, values in zip(columns, zip(*rows, strict=True), strict=False):
        read = readers.get(f"{table.name}.{column.name}") or readers.get(column.name)
        for value in set(values) - {None}:
            if type(value) is not column.type.python_type or (read and not _reads(read, value)):
                return column.name
    return "subject" if table is significant and _misnames_a_slip(sql) else None


def _misnames_a_slip(sql: Session) -> bool:
    """The log's page takes a slip's number from its subject."""
    slips = select(significant.c.subject).filter_by(kind=Significance.SLIP)
    subjects = sql.execute(slips.order_by(significant.c.position.desc()).limit(_NEWEST_ROWS))
    return not all(re.fullmatch("Slip [0-9]+", str(subject)) for (subject,) in subjects)


def _reads(read: Callable[[str], object], text: str) -> bool:
    try:
        read(text)
    except ValueError:
        return False
    return True
