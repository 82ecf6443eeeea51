"""Whole tables, from one database or backup into another. None is named here, so none is missed."""

import hashlib
from collections.abc import Iterable

from domain.store.database import Columns, Row, Session, quoted


def fill(target: Session, table: str, columns: Columns, pages: Iterable[list[Row]]) -> None:
    """A table that the schema does not have is made, without keys, so that its rows are kept."""
    if table not in target.tables():
        declared = ", ".join(f"{quoted(name)} {kind}" for name, kind in columns.items())
        target.execute(f"CREATE TABLE {quoted(table)} ({declared})")
    target.execute(f"DELETE FROM {quoted(table)}")
    names, marks = ", ".join(map(quoted, columns)), ", ".join("?" * len(columns))
    for page in pages:
        target.execute_many(f"INSERT INTO {quoted(table)} ({names}) VALUES ({marks})", page)


def fingerprint(sql: Session, table: str) -> int:
    """The same for the same rows, in any order and on either engine."""
    return sum(_digest(row) for page in sql.scan(table) for row in page)


def _digest(row: Row) -> int:
    # PostgreSQL's text has U+FFFD where SQLite's has NUL.
    values = [value.replace("\0", "\ufffd") if type(value) is str else value for value in row]
    return int.from_bytes(hashlib.sha256(ascii(values).encode()).digest())
