"""One thread follows the log, and wakes the streams of the tables that changed.

A stream has no queue: it has a bell, and draws the present state when it is free to. So a stalled
screen holds no memory and slows nobody. The thread runs only while somebody watches.
"""

import logging
import threading
import time

from domain.application.casino import Casino
from domain.application.tables.shared_views import SharedViews
from domain.errors import SabotError

_POLL_SECONDS = 0.004
_HEARTBEAT_POLL_SECONDS = 0.25
_RETRY_SECONDS = 0.5
log = logging.getLogger(__name__)


class Follower:
    def __init__(self, casino: Casino) -> None:
        self.closed = False
        self.views = SharedViews(casino)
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

    def catch_up(self, heartbeats: bool = True) -> None:
        self._ring(self.views.catch_up(heartbeats))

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
                self.views.forget()
                self._ring(None)
                time.sleep(_RETRY_SECONDS)
