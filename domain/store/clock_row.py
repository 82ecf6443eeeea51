"""The latest instant at which anything was done, by which all processes keep one steady time."""

from datetime import datetime

from sqlalchemy import select

from domain.clock import Instant
from domain.store.database import Connection
from domain.store.schema import clock
from domain.store.statements import Upsert

_READ, _SAVE = select(clock.c.wall, clock.c.steady), Upsert(clock)


def read_latest_instant(sql: Connection) -> Instant | None:
    for row in sql.execute(_READ):
        wall, steady = map(datetime.fromisoformat, row)
        return Instant(wall, wall - steady)
    return None


class ClockRow:
    """As a transaction sees it. It is read again only once it has been distrusted."""

    def __init__(self, sql: Connection) -> None:
        self._sql = sql
        self._stored: Instant | None = None
        self._is_known = False
        self._marked: Instant | None = None

    @property
    def latest(self) -> Instant | None:
        if not (self._is_known or self._marked):
            self._stored, self._is_known = read_latest_instant(self._sql), True
        return self._marked or self._stored

    def distrust_stored(self) -> None:
        self._is_known = False

    def mark(self, instant: Instant) -> None:
        self._marked = instant

    def forget(self) -> None:
        self._marked = None

    def store(self) -> None:
        if marked := self._marked:
            wall, steady = marked.wall.isoformat(), marked.steady.isoformat()
            self._sql.execute(_SAVE, {"id": 1, "wall": wall, "steady": steady})
            self._stored, self._marked = marked, None
