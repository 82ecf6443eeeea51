"""Which tables have changed, for whoever keeps screens live. It reveals no event's content."""

import json
from datetime import datetime

from domain.model import patron
from domain.store.database import Connection, Row
from domain.store.feeds import read_health
from domain.store.histories import first_event, newest_events

_LONGEST_LOOK = 2000
_REMEMBERED_AGGREGATES = 4000  # a few for each table in play
# A patron's name may be on any console.
_AT_ANY_TABLE = {
    event.TOPIC for event in (patron.DetailsSet, patron.Recognised, patron.Separated, patron.Erased)
}


class TableIndex:
    """Which table an aggregate belongs to. Threads may share one."""

    def __init__(self) -> None:
        self._tables: dict[str, str] = {}

    def table_of(self, sql: Connection, identity: str) -> str:
        """Its case-folded name, or "" for what belongs to the house."""
        if (table := self._tables.get(identity)) is None:
            if len(self._tables) >= _REMEMBERED_AGGREGATES:
                self._tables.clear()
            name = None
            for _, topic, state in first_event(sql, identity):
                name = json.loads(state).get("name" if topic == "Table.Added" else "table")
            table = self._tables[identity] = (name or "").casefold()
        return table


class Changes:
    """Each question is answered since the last time that it was asked. Names are case-folded."""

    def __init__(self) -> None:
        self.position = 0
        self._index = TableIndex()
        self._health: set[Row] = set()

    def in_log(self, sql: Connection) -> dict[str, set[str]] | None:
        """The topics of each table's events. None when there was too much to tell."""
        rows = newest_events(sql, self.position, _LONGEST_LOOK)
        changed: dict[str, set[str]] | None = None
        if len(rows) < _LONGEST_LOOK and not any(row[2] in _AT_ANY_TABLE for row in rows):
            changed = {}
            for _, identity, topic in rows:
                changed.setdefault(self._index.table_of(sql, identity), set()).add(topic)
        if rows:
            self.position = rows[0][0]
        return changed

    def in_heartbeats(self, sql: Connection, now: datetime) -> set[str]:
        """A floor that dies writes no event: its tables change by the mere passing of time."""
        before, self._health = self._health, set(read_health(sql, now))
        if before == self._health:
            return set()
        return {name.casefold() for name, *_ in _by_table(before) ^ _by_table(self._health)}


def _by_table(health: set[Row]) -> set[Row]:
    return {(name, *state) for names, *state in health for name in names.split("\n")}
