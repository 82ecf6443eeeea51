"""Each table's view, computed once for each change however many screens show it.

Nobody's permission is asked, since a display has no user. A page runs its own query first.
"""

import threading

from domain.application.casino import Casino
from domain.views.tables.changes import Changes
from domain.views.tables.table_view import TableView, table_view

_HEARTBEAT = "heartbeat"  # in place of a topic


class SharedViews:
    def __init__(self, casino: Casino) -> None:
        self._casino = casino
        self._changes = Changes()
        self._views: dict[str, TableView] = {}
        self._viewing = threading.Lock()  # over the two above

    @property
    def position(self) -> int:
        """Of the last event that `catch_up` has seen."""
        return self._changes.position

    def view(self, table: str) -> TableView:
        key = table.casefold()
        with self._viewing:
            if key not in self._views:
                with self._casino.store.read() as cache:
                    self._views[key] = table_view(cache, table, self._casino.clock())
            return self._views[key]

    def catch_up(self, heartbeats: bool) -> dict[str, set[str]] | None:
        """Returns the topics of what changed, by table, or None if any table may have."""
        with self._viewing, self._casino.store.query() as sql:
            # Heartbeats first: if the log then fails, the caller's error rings every bell.
            now = self._casino.clock()
            stirred = self._changes.in_heartbeats(sql, now) if heartbeats else set()
            for table in stirred:
                self._views.pop(table, None)
            changed = self._changes.in_log(sql)
            for table in list(self._views) if changed is None else changed:
                self._views.pop(table, None)
        return None if changed is None else changed | {table: {_HEARTBEAT} for table in stirred}

    def forget(self) -> None:
        with self._viewing:
            self._views.clear()
