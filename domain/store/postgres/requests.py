"""Statements and their values as libpq takes them, put so that PostgreSQL answers like SQLite."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.dialects.postgresql.base import PGDialect

from domain.store.database import Parameters
from domain.store.statements import Compiler, Statement

_INFERRED, _BYTEA, _INT8, _INT4, _FLOAT8 = 0, 17, 20, 23, 701
NUMERIC = 1700
_COMPILER = Compiler(PGDialect(paramstyle="numeric_dollar"), insert)  # type: ignore[no-untyped-call]


class Request(NamedTuple):
    text: bytes
    types: tuple[int, ...] = ()
    values: Sequence[bytes | None] = ()
    formats: Sequence[int] = ()  # 1 where the value is binary

    @property
    def is_silent_write(self) -> bool:
        text = self.text
        return text.startswith((b"INSERT", b"UPDATE", b"DELETE")) and b"RETURNING" not in text


def request(statement: Statement, parameters: Parameters = ()) -> Request:
    text, ordered = _COMPILER.compiled(statement)
    return Request(text.encode(), *zip(*map(_parameter, ordered(parameters)), strict=True))


def plain_number(value: object) -> object:
    """PostgreSQL sums integers into decimals."""
    if not isinstance(value, Decimal):
        return value
    return int(value) if value == value.to_integral_value() else float(value)


def _parameter(value: object) -> tuple[int, bytes | None, int]:
    if isinstance(value, str):
        # PostgreSQL's text cannot hold NUL. Events are bytes, and keep it.
        return _INFERRED, value.replace("\0", "\ufffd").encode(), 0
    if isinstance(value, int):
        return _INT4 if -(2**31) <= value < 2**31 else _INT8, b"%d" % value, 0
    if value is None:
        return _INFERRED, None, 0
    if isinstance(value, bytes | bytearray | memoryview):
        return _BYTEA, bytes(value), 1
    if isinstance(value, float):
        return _FLOAT8, repr(value).encode(), 0
    raise TypeError(f"A {type(value).__name__} cannot be a parameter.")
