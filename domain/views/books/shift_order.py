"""The order in which the books list tables' shifts."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import cache
from typing import TypeVar

from domain.views.directory import natural_order

T = TypeVar("T")


def in_shift_order(items: Sequence[T], place_of: Callable[[T], tuple[date, str, str]]) -> list[T]:
    """Group items by day and shift, in the order in which those first come, and then by table.

    A shift's name says nothing of when it was, and the house may have redrawn its shifts since.
    """
    ranks: dict[tuple[date, str], int] = {}
    table_order = cache(natural_order)

    def key(item: T) -> tuple[int, str]:
        day, shift, table = place_of(item)
        return ranks.setdefault((day, shift), len(ranks)), table_order(table)

    return sorted(items, key=key)
