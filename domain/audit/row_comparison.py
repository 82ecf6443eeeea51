"""Comparing stored read rows with fresh ones, knowing of a table only what its schema says."""

from typing import Any

from sqlalchemy import Column, MetaData, Table, bindparam, delete, func, insert, select, tuple_
from sqlalchemy.schema import CreateTable

from domain.errors import DamagedLog, StoreUnavailable
from domain.language import _, joined
from domain.store.chain import Fault
from domain.store.columns import BLOB
from domain.store.database import Connection, Row
from domain.store.schema import read_facts
from domain.store.statements import first_value, named_rows

_PAGE = 500
_MOST_PER_TABLE = 10
_REMEDY = _("`sabot rebuild` makes the read rows again.")


def _copy_of(table: Table) -> Table:
    """It has no constraint that a tampered row could break, and SQLite converts no BLOB."""
    return Table(f"stored_{table.name}", MetaData(), *(Column(each.name, BLOB) for each in table.c))


def copy_read_rows(store: Connection, scratch: Connection, table: Table) -> Fault | None:
    copy, key = _copy_of(table), list(table.primary_key)
    scratch.execute(CreateTable(copy))
    first = select(table).order_by(*key).limit(_PAGE)
    following = first.where(tuple_(*key) > tuple_(*(bindparam(each.name) for each in key)))
    add, copied = insert(copy), 0
    try:
        page = named_rows(store, first)
        while page:
            scratch.execute_many(add, page)
            copied += len(page)
            page = named_rows(store, following, page[-1])
        if first_value(store, select(func.count()).select_from(table)) == copied:
            return None
    except (DamagedLog, StoreUnavailable):
        read_facts(store)  # raises if the whole database is away
        scratch.execute(delete(copy))  # or if the fault is the scratch disk's
    problem = _("The read table {table} cannot be read.", table=table.name)
    return Fault(None, joined([problem, _REMEDY]))


def differences(scratch: Connection, table: Table) -> list[Fault]:
    copy = _copy_of(table)
    key = [each.name for each in table.primary_key]

    def only_in(one: Table, other: Table) -> dict[Row, dict[str, Any]]:
        apart = select(one).except_(select(other)).order_by(*key).limit(_MOST_PER_TABLE)
        return {tuple(row[name] for name in key): row for row in named_rows(scratch, apart)}

    due, found = only_in(table, copy), only_in(copy, table)
    faults = []
    for identity, row in (due | found).items():
        which = {"key": ", ".join(f"{value!r:.60}" for value in identity), "table": table.name}
        if identity in due and identity in found:
            changed = ", ".join(f'"{name}"' for name in row if row[name] != due[identity][name])
            problem = _(
                "The read row ({key}) of {table} differs from the log in {columns}.",
                columns=changed,
                **which,
            )
        elif identity in due and len(found) < _MOST_PER_TABLE:
            problem = _("The read row ({key}) of {table} is missing.", **which)
        elif identity in found and len(due) < _MOST_PER_TABLE:
            problem = _("The read row ({key}) of {table} has no basis in the log.", **which)
        else:  # its counterpart may lie beyond the limit
            problem = _("The read row ({key}) of {table} does not agree with the log.", **which)
        position = row.get("position")
        faults.append(
            Fault(position if type(position) is int else None, joined([problem, _REMEDY]))
        )
    return faults
