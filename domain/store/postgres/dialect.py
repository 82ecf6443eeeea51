"""Portable SQL and its values, put so that PostgreSQL answers as SQLite would."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import count
from typing import NamedTuple

_INFERRED, _BYTEA, _INT8, _INT4, _FLOAT8 = 0, 17, 20, 23, 701
NUMERIC = 1700
_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|\? IS (?:NOT )?NULL|\?|WITHOUT ROWID|\w+""")
# SQLite's integers have 64 bits, its text sorts by bytes, and its LIKE ignores ASCII case.
_EVERYWHERE = {"INTEGER": "BIGINT", "BLOB": "BYTEA", "REAL": "FLOAT8", "LIKE": "ILIKE"}
_IN_TABLES = _EVERYWHERE | {"TEXT": 'TEXT COLLATE "C"', "WITHOUT ROWID": ""}


class Statement(NamedTuple):
    text: bytes
    types: tuple[int, ...] = ()
    values: Sequence[bytes | None] = ()
    formats: Sequence[int] = ()  # 1 where the value is binary


def statement(sql: str, parameters: Sequence[object] = ()) -> Statement:
    if not parameters:
        return Statement(_translated(sql))
    types, values, formats = zip(*map(_parameter, parameters), strict=True)
    return Statement(_translated(sql), types, values, formats)


@lru_cache(maxsize=1000)
def is_silent_write(sql: str) -> bool:
    return bool(re.match(r"\s*(INSERT|UPDATE|DELETE)\b", sql)) and "RETURNING" not in sql


def plain_number(value: object) -> object:
    """PostgreSQL sums integers into decimals."""
    if not isinstance(value, Decimal):
        return value
    return int(value) if value == value.to_integral_value() else float(value)


@lru_cache(maxsize=1000)
def _translated(sql: str) -> bytes:
    words = _IN_TABLES if re.match(r"\s*(CREATE|ALTER) TABLE", sql) else _EVERYWHERE
    numbers = count(1)

    def translate(token: re.Match[str]) -> str:
        word = token[0]
        if word == "?":
            return f"${next(numbers)}"
        if word.startswith("?"):  # nothing else would tell the parameter's type
            return f"CAST(${next(numbers)} AS TEXT){word[1:]}"
        return words.get(word, word)

    return _TOKEN.sub(translate, sql).encode()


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
