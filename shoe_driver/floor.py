"""The floor: keeps the links of its tables open, and stores what they read.

Each link has a thread that only journals. One thread stores for all of them, so a busy floor
commits many tables' cards at once. Another vouches for them, and a third does whatever may block.
"""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

from domain.application.casino import Casino
from domain.application.intake import vouch
from domain.errors import StoreUnavailable
from domain.model.table import Table
from domain.views.directory import everyone
from shoe_driver.feed import Feed
from shoe_driver.line import Line
from shoe_driver.link import Link

_PULSE_SECONDS = 0.5
_UPKEEP_SECONDS = 0.5
_RETRY_SECONDS = 0.2
log = logging.getLogger(__name__)


class Floor:
    def __init__(self, casino: Casino, name: str) -> None:
        self._casino = casino
        self._name = name
        self._lines: dict[str, Line] = {}
        self._links: dict[str, Link] = {}
        self._waiting: set[Line] = set()
        self._news = threading.Condition()
        self._feeding = threading.Lock()

    def run(self, stop: threading.Event) -> None:
        """Until `stop` is set. A fault of the floor's own ends it, so that it is started afresh."""
        chores = (
            (self._store_waiting, 0),
            (self._vouch, _PULSE_SECONDS),
            (self._upkeep, _UPKEEP_SECONDS),
        )
        try:
            with ThreadPoolExecutor(len(chores), "floor") as pool:
                running = [pool.submit(_repeat, *chore, stop) for chore in chores]
                try:
                    while not stop.is_set() and not wait(running, 0.2, FIRST_EXCEPTION).done:
                        pass
                finally:
                    stop.set()
            for chore in running:
                chore.result()
        finally:
            self._shut_down()

    def _wake(self, line: Line) -> None:
        with self._news:
            self._waiting.add(line)
            self._news.notify()

    def _store_waiting(self) -> None:
        with self._news:
            self._news.wait_for(lambda: self._waiting, _RETRY_SECONDS)
            lines, self._waiting = self._waiting, set()
        try:
            with self._feeding:
                sound = [line for line in lines if self._is_ours(line) and not line.trouble]
                if not self._store(sound):
                    for line in sound:
                        self._store([line])
        finally:
            for line in lines:
                line.note_if_up_to_date()
                if line.backlog_bytes and self._is_ours(line) and not line.trouble:
                    self._wake(line)

    def _is_ours(self, line: Line) -> bool:
        return self._lines.get(line.table) is line

    def _store(self, lines: list[Line]) -> bool:
        """One table's trouble must not stop the others. Its readings stay in its journal."""
        try:
            Feed.store_next([line.feed for line in lines])
        except StoreUnavailable:
            raise
        except Exception as error:
            if len(lines) == 1:
                trouble = f"a reading cannot be stored ({error})"
                if trouble != lines[0].trouble:
                    log.exception("%s: %s", lines[0].table, trouble)
                lines[0].trouble = trouble
            return False
        for line in lines:
            line.trouble = None
        return True

    def _vouch(self) -> None:
        linked = [line for line in list(self._lines.values()) if line.table in self._links]
        if linked:
            vouch(self._casino, {line.table: line.pulse() for line in linked})

    def _upkeep(self) -> None:
        for line in list(self._lines.values()):
            line.journal.retry(self._casino.clock())
            line.journal.sync()
            line.journal.prune(line.feed.stored_position)
            if line.trouble:
                with self._feeding:
                    self._store([line])
            if line.backlog_bytes:
                self._wake(line)
        self._follow_settings()

    def _follow_settings(self) -> None:
        with self._casino.store.read() as space:
            tables = [(t.name, t.settings, t.link_up) for t in everyone(space, Table)]
        for name, settings, was_up in tables:
            line, ours = self._lines.get(name), settings.floor == self._name
            wanted = ours and settings.in_use and bool(settings.reader.port)
            if (
                line
                and name in self._links
                and not (wanted and line.feed.reader == settings.reader)
            ):
                self._links.pop(name).stop()
                if ours:
                    line.down("the table's settings were changed")
            if line and not ours:
                with self._feeding:
                    self._lines.pop(name).close()
            if wanted and name not in self._links:
                if line is None:
                    line = self._lines[name] = Line(self._casino, name, settings.reader, self._wake)
                    if was_up:
                        line.down("the floor was restarted")
                line.feed.reader = settings.reader
                self._links[name] = Link(settings.reader, line.up, line.receive, line.down)
                self._links[name].start()

    def _shut_down(self) -> None:
        with ThreadPoolExecutor(32) as pool:  # each link may take a moment to notice
            list(pool.map(Link.stop, self._links.values()))
        for name in self._links:
            self._lines[name].down("the floor was stopped")
        lines = [line for line in self._lines.values() if not line.trouble]
        try:
            while Feed.store_next([line.feed for line in lines]):
                pass
        except StoreUnavailable as error:
            log.warning("Readings stay in the journal until the next start: %s", error)
        finally:
            for line in self._lines.values():
                line.close()


def _repeat(chore: Callable[[], None], pause: float, stop: threading.Event) -> None:
    outage = None
    while not stop.is_set():
        try:
            chore()
        except StoreUnavailable as error:
            if str(error) != outage:
                log.warning("%s Readings wait in the journal.", error)
            outage = str(error)
            stop.wait(_RETRY_SECONDS)
        else:
            outage = None
            stop.wait(pause)
