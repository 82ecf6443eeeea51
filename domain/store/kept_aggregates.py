"""The aggregates that a cache holds, and which it lets go first.

They are keyed by their ids' numbers, since a UUID is slow to hash.
"""

from collections import OrderedDict

from domain.model.base import Aggregate
from domain.model.round import Round
from domain.model.table import Table

# Tables take turns, so a cache that is a little too small for the floor misses every time.
_ROUNDS_FOR_A_TABLE = 2
_OTHERS_FOR_A_TABLE = 4  # itself, its dealer, its shoe and its tray
_SPARE = 100


class KeptAggregates:
    """The least recently used goes first. Rounds, which are large and soon over, are kept apart.

    It holds `most` of each. One that `fits_the_floor` holds more as it meets more tables.
    """

    def __init__(self, most: int = 750, fits_the_floor: bool = False) -> None:
        self._most, self._fits_the_floor = most, fits_the_floor
        self._tables_seen: set[int] = set()
        self._rounds: OrderedDict[int, Aggregate] = OrderedDict()
        self._others: OrderedDict[int, Aggregate] = OrderedDict()

    def __len__(self) -> int:
        return len(self._rounds) + len(self._others)

    def peek(self, number: int) -> Aggregate | None:
        return self._rounds.get(number) or self._others.get(number)

    def use(self, number: int) -> Aggregate | None:
        kept = self._rounds if number in self._rounds else self._others
        if aggregate := kept.get(number):
            kept.move_to_end(number)
        return aggregate

    def add(self, aggregate: Aggregate) -> None:
        if self._fits_the_floor and type(aggregate) is Table:
            self._tables_seen.add(aggregate.id.int)
        if type(aggregate) is Round:
            kept, for_a_table = self._rounds, _ROUNDS_FOR_A_TABLE
        else:
            kept, for_a_table = self._others, _OTHERS_FOR_A_TABLE
        kept[aggregate.id.int] = aggregate
        for_the_floor = for_a_table * len(self._tables_seen) + _SPARE if self._tables_seen else 0
        if len(kept) > max(self._most, for_the_floor):
            kept.popitem(last=False)

    def remove(self, number: int) -> None:
        self._rounds.pop(number, None)
        self._others.pop(number, None)

    def clear(self) -> None:
        self._rounds.clear()
        self._others.clear()
