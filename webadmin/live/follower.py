"""One thread follows the log, and wakes the streams of the tables that changed.

A stream has no queue: it has a bell, and draws the present state when it is free to. So a stalled
screen holds no memory and slows nobody. The thread runs only while somebody watches.
"""

import logging
import threading
import time

from domain.application.casino import Casino
from domain.errors import SabotError
from domain.views.tables.changes import Changes
from domain.views.tables.table_view import TableView, table_view

_POLL_SECONDS = 0.004
_HEARTBEAT_POLL_SECONDS = 0.25
_RETRY_SECONDS = 0.5
log = logging.getLogger(__name__)


class Follower:
    def __init__(self, casino: Casino) -> None:
        self.closed = False
        self._casino = casino
        self._changes = Changes()
        self._views: dict[str, TableView] = {}
        self._viewing = threading.Lock()  # over the two above
        self._bells: dict[threading.Event, str | None] = {}
        self._thread: threading.Thread | None = None
        self._watching = threading.Lock()  # over the two above

    @property
    def watchers(self) -> int:
        return len(self._bells)

    def watch(self, table: str | None, most: int) -> threading.Event | None:
        """A bell that rings when this table changes, or any. None if `most` are out already."""
        with self._watching:
            if self.closed or len(self._bells) >= most:
                return None
            bell = threading.Event()
            self._bells[bell] = table and table.casefold()
            if self._thread is None:
                self._thread = threading.Thread(target=self._follow, name="follower", daemon=True)
                self._thread.start()
            return bell

    def unwatch(self, bell: threading.Event) -> None:
        with self._watching:
            self._bells.pop(bell, None)

    def view(self, table: str) -> TableView:
        """Computed once for each change, however many screens show it."""
        key = table.casefold()
        with self._viewing:
            if key not in self._views:
                with self._casino.store.read() as cache:
                    self._views[key] = table_view(cache, table, self._casino.clock())
            return self._views[key]

    def catch_up(self, heartbeats: bool = True) -> None:
        with self._viewing, self._casino.store.query() as sql:
            # Heartbeats first: if the log then fails, the caller's error rings every bell.
            stirred = (
                self._changes.in_heartbeats(sql, self._casino.clock()) if heartbeats else set()
            )
            for table in stirred:
                self._views.pop(table, None)
            changed = self._changes.in_log(sql)
            for table in list(self._views) if changed is None else changed:
                self._views.pop(table, None)
        self._ring(None if changed is None else changed | stirred)

    def close(self) -> None:
        with self._watching:
            self.closed, thread = True, self._thread
        self._ring(None)
        if thread:
            thread.join()

    def _ring(self, tables: set[str] | None) -> None:
        if tables is None or tables:
            with self._watching:
                for bell, table in self._bells.items():
                    if tables is None or table is None or table in tables:
                        bell.set()

    def _is_needed(self) -> bool:
        with self._watching:
            if self.closed or not self._bells:
                self._thread = None
            return self._thread is not None

    def _follow(self) -> None:
        heartbeats_due = 0.0
        while self._is_needed():
            if heartbeats := time.monotonic() >= heartbeats_due:
                heartbeats_due = time.monotonic() + _HEARTBEAT_POLL_SECONDS
            try:
                self.catch_up(heartbeats)
                time.sleep(_POLL_SECONDS)
            except (SabotError, ValueError) as error:
                # No screen may go on looking live: each now draws afresh, or fails and says so.
                log.warning("Cannot follow the log: %s", error)
                with self._viewing:
                    self._views.clear()
                self._ring(None)
                time.sleep(_RETRY_SECONDS)
