"""The aggregates that a cache holds, and which it lets go first.

They are keyed by their ids' numbers, since a UUID is slow to hash.
"""

from collections import OrderedDict
from typing import NamedTuple

from domain.model.base import Aggregate
from domain.model.round import Round
from domain.model.shoe import Shoe
from domain.model.table import Table


class _Shelf(NamedTuple):
    """Tables take turns, so a shelf that is a little too small for the floor misses every time."""

    for_each_table: int
    spare: int
    kept: OrderedDict[int, Aggregate]  # the least recently used is first


class KeptAggregates:
    """Rounds and shoes are large and soon over, so each kind has a limit of its own."""

    def __init__(self) -> None:
        self._tables_seen: set[int] = set()
        self._shelves: dict[type[Aggregate], _Shelf] = {
            Round: _Shelf(2, 100, OrderedDict()),
            Shoe: _Shelf(1, 100, OrderedDict()),
        }
        self._others = _Shelf(3, 1000, OrderedDict())  # a table itself, its dealer and its tray
        self._all: dict[int, Aggregate] = {}

    def __len__(self) -> int:
        return len(self._all)

    def peek(self, number: int) -> Aggregate | None:
        return self._all.get(number)

    def use(self, number: int) -> Aggregate | None:
        if aggregate := self._all.get(number):
            self._shelf_for(aggregate).kept.move_to_end(number)
        return aggregate

    def add(self, aggregate: Aggregate) -> None:
        number, shelf = aggregate.id.int, self._shelf_for(aggregate)
        self._all[number] = shelf.kept[number] = aggregate
        if type(aggregate) is Table:
            self._tables_seen.add(number)
        if len(shelf.kept) > shelf.for_each_table * len(self._tables_seen) + shelf.spare:
            self.remove(next(iter(shelf.kept)))

    def remove(self, number: int) -> None:
        if aggregate := self._all.pop(number, None):
            del self._shelf_for(aggregate).kept[number]

    def clear(self) -> None:
        for number in list(self._all):
            self.remove(number)

    def _shelf_for(self, aggregate: Aggregate) -> _Shelf:
        return self._shelves.get(type(aggregate), self._others)
