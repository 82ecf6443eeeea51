"""The types of column that both engines store alike, and short ways to declare a table's parts."""

from typing import Any

from sqlalchemy import BigInteger, Column, Index, Integer, LargeBinary, Text
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.schema import CreateIndex
from sqlalchemy.sql.compiler import DDLCompiler
from sqlalchemy.types import TypeEngine

# SQLite's integers have 64 bits, and its text sorts by bytes.
INTEGER = Integer().with_variant(BigInteger(), "postgresql")
TEXT = Text().with_variant(Text(collation="C"), "postgresql")
BIGINT, BLOB = BigInteger(), LargeBinary()


def key(name: str, kind: TypeEngine[Any] = TEXT) -> Column[Any]:
    """The primary key, or a part of it. Stored tables do not also declare it NOT NULL."""
    return Column(name, kind, primary_key=True, autoincrement=False, nullable=True)


def required(name: str, kind: TypeEngine[Any] = TEXT, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def optional(name: str, kind: TypeEngine[Any] = TEXT, **options: Any) -> Column[Any]:
    return Column(name, kind, **options)


class PartialIndex(Index):
    """Core's own `postgresql_where` would import that dialect into every process."""

    def __init__(self, name: str, *columns: str, where: str) -> None:
        super().__init__(name, *columns)
        self.where = where


@compiles(CreateIndex)
def _create_index(create: CreateIndex, compiler: DDLCompiler, **options: Any) -> str:
    text: str = compiler.visit_create_index(create, **options)  # type: ignore[no-untyped-call]
    index = create.element
    return f"{text} WHERE {index.where}" if isinstance(index, PartialIndex) else text
