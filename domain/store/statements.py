"""SQLAlchemy Core's statements, compiled for Sabot's own connections.

Building and compiling one takes far longer than running it. So a statement on the path of a card
is a constant that takes its values by `bindparam`, and is compiled only once.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter
from typing import Any, cast
from weakref import WeakKeyDictionary

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler

from domain.store.database import Connection, Parameters, Row

Expression = sa.ColumnElement[Any]
Query = sa.Select[*tuple[Any, ...]]
_Compiled = tuple[str, Callable[[Any], Sequence[object]]]  # SQL, and what orders its parameters
_KEYS_AT_ONCE = 64


@dataclass(frozen=True, eq=False)
class Upsert:
    """Inserts a row, or changes the one that has its key. Core has this only for each engine."""

    table: sa.Table
    only: Sequence[str] = ()  # the columns to change, if not all
    adding: Sequence[str] = ()  # those whose new value is added to the old

    def written_with(self, insert: Callable[[sa.Table], Any]) -> Any:
        statement, old = insert(self.table), self.table.c
        names = self.only or [column.name for column in old if not column.primary_key]
        new = {name: statement.excluded[name] for name in names}
        new |= {name: old[name] + new[name] for name in self.adding}
        if not new:
            return statement.on_conflict_do_nothing()
        return statement.on_conflict_do_update(index_elements=self.table.primary_key, set_=new)


Statement = sa.ClauseElement | Upsert | str


class Compiler:
    """For one engine. What it has compiled is kept only for as long as the statement lives."""

    def __init__(self, dialect: sa.Dialect, insert: Callable[[sa.Table], Any]) -> None:
        self._dialect, self._insert = dialect, insert
        self._kept: WeakKeyDictionary[Statement, _Compiled] = WeakKeyDictionary()

    def compiled(self, statement: Statement) -> _Compiled:
        if isinstance(statement, str):
            return statement, tuple
        if (known := self._kept.get(statement)) is None:
            known = self._kept[statement] = self._compile(statement)
        return known

    def _compile(self, statement: sa.ClauseElement | Upsert) -> _Compiled:
        element = statement.written_with(self._insert) if type(statement) is Upsert else statement
        compiled = cast(sa.ClauseElement, element).compile(dialect=self._dialect)
        if not isinstance(compiled, SQLCompiler):  # it defines a table or an index
            return str(compiled).strip(), tuple
        asked = dict.fromkeys(name for name, bind in compiled.binds.items() if bind.required)
        expanded = compiled.construct_expanded_state(asked, escape_names=False)
        fixed = {name: value for name, value in expanded.parameters.items() if name not in asked}
        names = expanded.positiontup or ()

        if not fixed and len(names) > 1:
            return expanded.statement, itemgetter(*names)

        def ordered(values: Mapping[str, object]) -> list[object]:
            return [fixed[name] if name in fixed else values[name] for name in names]

        return expanded.statement, ordered


class OrderedJoin(sa.Join):
    """A join in which SQLite must start from the left side."""

    inherit_cache = True


@compiles(OrderedJoin, "sqlite")
def _cross_join(join: OrderedJoin, compiler: SQLCompiler, **options: Any) -> str:
    left, right = (compiler.process(side, **options) for side in (join.left, join.right))
    return f"{left} CROSS JOIN {right} ON {compiler.process(cast(Expression, join.onclause))}"


def inline(value: int | str) -> Expression:
    """A constant that the planner can see, as it must to use a partial index or a kept plan."""
    return sa.literal(value, literal_execute=True)


def unindexed(column: Expression) -> Expression:
    """The same value, in a form that keeps the planner off the column's index."""
    return column + inline(0 if isinstance(column.type, sa.Integer) else "")


def given(*comparisons: tuple[Expression, Callable[[Any, Any], Any], object]) -> list[Expression]:
    """A condition for each column, operator and value, unless the value is None."""
    return [compare(column, value) for column, compare, value in comparisons if value is not None]


def first_value(sql: Connection, query: Query, parameters: Parameters = ()) -> Any:
    """None if there is no row."""
    rows = sql.execute(query, parameters)
    return rows[0][0] if rows else None


def named_rows(
    sql: Connection, query: sa.SelectBase, parameters: Parameters = ()
) -> list[dict[str, Any]]:
    names = query.selected_columns.keys()
    return [dict(zip(names, row, strict=True)) for row in sql.execute(query, parameters)]


def select_among(sql: Connection, query: Query, column: Expression, keys: list[str]) -> list[Row]:
    """The query's rows in which the column has one of these keys."""
    return _execute_among(sql, query, column, keys, {})


def update_among(
    sql: Connection, change: sa.Update, column: Expression, keys: list[str], **values: object
) -> None:
    """Change the rows in which the column has one of these keys.

    With `execute_many`, every row would wait its turn at the interpreter, under the write lock.
    """
    _execute_among(sql, change, column, keys, values)


def _execute_among(
    sql: Connection,
    statement: Query | sa.Update,
    column: Expression,
    keys: list[str],
    values: dict[str, object],
) -> list[Row]:
    rows: list[Row] = []
    for start in range(0, len(keys), _KEYS_AT_ONCE):
        some = keys[start : start + _KEYS_AT_ONCE]
        # Padded to a power of two, so that there are few statements to compile and prepare.
        some += some[-1:] * ((1 << (len(some) - 1).bit_length()) - len(some))
        parameters = {f"key{number}": key for number, key in enumerate(some)}
        rows += sql.execute(_among(statement, column, len(some)), values | parameters)
    return rows


@lru_cache(maxsize=64)
def _among(statement: Query | sa.Update, column: Expression, count: int) -> Query | sa.Update:
    return statement.where(column.in_([sa.bindparam(f"key{number}") for number in range(count)]))
