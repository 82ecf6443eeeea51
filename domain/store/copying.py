"""Whole tables, from one database or backup into another. None is named here, so none is missed."""

import hashlib
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Column, MetaData, Table, delete, insert
from sqlalchemy.schema import CreateTable
from sqlalchemy.types import TypeEngine

from domain.store.columns import BIGINT, BLOB, TEXT
from domain.store.database import Columns, Row, Session

_TYPES: dict[str, TypeEngine[Any]] = {"BIGINT": BIGINT, "BLOB": BLOB, "TEXT": TEXT}


def fill(target: Session, name: str, columns: Columns, pages: Iterable[list[Row]]) -> None:
    """A table that the schema does not have is made, without keys, so that its rows are kept."""
    if not set(columns.values()) <= _TYPES.keys():
        raise ValueError(f"{name} has a column of an unknown type")
    declared = (Column(column, _TYPES[kind], quote=True) for column, kind in columns.items())
    table = Table(name, MetaData(), *declared, quote=True)
    if name not in target.tables():
        target.execute(CreateTable(table))
    target.execute(delete(table))
    add = insert(table)
    for page in pages:
        target.execute_many(add, [dict(zip(columns, row, strict=True)) for row in page])


def fingerprint(sql: Session, table: str) -> int:
    """The same for the same rows, in any order and on either engine."""
    return sum(_digest(row) for page in sql.scan(table) for row in page)


def _digest(row: Row) -> int:
    # PostgreSQL's text has U+FFFD where SQLite's has NUL.
    values = [value.replace("\0", "\ufffd") if type(value) is str else value for value in row]
    return int.from_bytes(hashlib.sha256(ascii(values).encode()).digest())
