"""The order of a list: by an index, a page at a time, or by any column, in memory."""

from collections.abc import Callable, Collection, Iterable
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple, TypeVar

from domain.errors import BadValue
from domain.language import Labelled, _
from domain.store.statements import Expression, Query
from domain.views.directory import natural_order

T = TypeVar("T")
Value = str | int | Decimal | datetime | None


class Order(NamedTuple):
    column: str
    descending: bool

    @staticmethod
    def parse(text: str | None, columns: Collection[str]) -> "Order | None":
        """`win` is from the least, and `-win` from the greatest."""
        if not (text := (text or "").strip().lower()):
            return None
        if (column := text.removeprefix("-")) not in columns:
            raise BadValue(_("Sort by one of {names}.", names=", ".join(columns)), "sort")
        return Order(column, column != text)

    def __str__(self) -> str:
        return "-" * self.descending + self.column

    def arrange(self, items: Iterable[T], value_of: Callable[[T], Value]) -> list[T]:
        """Blanks come last either way, and equals keep the order that they had."""
        keyed = [(_key(value_of(item)), item) for item in items]
        filled = [pair for pair in keyed if pair[0] is not None]
        filled.sort(key=lambda pair: pair[0], reverse=self.descending)
        return [item for _, item in filled] + [item for key, item in keyed if key is None]


def beyond(query: Query, key: Expression, mark: int | None, oldest_first: bool = False) -> Query:
    """The rows that follow the one whose key is `mark`."""
    if mark is not None:
        query = query.where(key > mark if oldest_first else key < mark)
    return query.order_by(key if oldest_first else key.desc())


def _key(value: Value) -> Any:
    if isinstance(value, str):
        return natural_order(str(value.label) if isinstance(value, Labelled) else value) or None
    return value
