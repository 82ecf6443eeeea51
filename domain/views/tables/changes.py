"""Which tables have changed, for whoever keeps screens live. It reveals nothing but their names."""

import json
from datetime import datetime

from domain.model import patron
from domain.model.situation import HEARTBEAT_LIFE
from domain.store.database import Connection

_LONGEST_LOOK = 2000
_REMEMBERED_AGGREGATES = 3000  # a few for each table in play
# A patron's name may be on any console.
_AT_ANY_TABLE = {
    event.TOPIC for event in (patron.DetailsSet, patron.Recognised, patron.Separated, patron.Erased)
}


class Changes:
    """Each question is answered since the last time that it was asked. Names are case-folded."""

    def __init__(self) -> None:
        self.position = 0
        self._tables: dict[str, str] = {}  # aggregate id -> its table, or "" for the house
        self._heartbeats: dict[str, tuple[bool, str | None]] = {}

    def in_log(self, sql: Connection) -> set[str] | None:
        """None when there was too much to tell: take it that every table changed."""
        rows = sql.execute(
            "SELECT rowid, originator_id, topic FROM stored_events WHERE rowid > ?"
            " ORDER BY rowid DESC LIMIT ?",
            (self.position, _LONGEST_LOOK),
        )
        changed = None
        if len(rows) < _LONGEST_LOOK and not any(row[2] in _AT_ANY_TABLE for row in rows):
            changed = {self._table_of(sql, identity) for _, identity, _ in rows}
        if rows:
            self.position = rows[0][0]
        return changed

    def in_heartbeats(self, sql: Connection, now: datetime) -> set[str]:
        """A floor that dies writes no event: its tables change by the mere passing of time."""
        heartbeats = {
            name.casefold(): (abs(now - datetime.fromisoformat(at)) <= HEARTBEAT_LIFE, problem)
            for name, at, problem in sql.execute("SELECT table_name, at, problem FROM pulses")
        }
        before, self._heartbeats = self._heartbeats, heartbeats
        return {name for name, _ in before.items() ^ heartbeats.items()}

    def _table_of(self, sql: Connection, identity: str) -> str:
        if identity not in self._tables:
            if len(self._tables) >= _REMEMBERED_AGGREGATES:
                self._tables.clear()
            name = None
            for topic, state in sql.execute(
                "SELECT topic, state FROM stored_events"
                " WHERE originator_id = ? AND originator_version = 1",
                (identity,),
            ):
                name = json.loads(state).get("name" if topic == "Table.Added" else "table")
            self._tables[identity] = (name or "").casefold()
        return self._tables[identity]
