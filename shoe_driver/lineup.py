"""Which tables a floor reads: a line for each of its own, and a link for each that is in use."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from domain.application.casino import Casino
from domain.model.reader import Reader
from domain.model.situation import HEARTBEAT_LIFE
from domain.model.table import Settings, Table
from domain.store.floors import read_figures
from domain.store.schema import read_facts
from domain.views.directory import everyone
from shoe_driver.connections import KEEPALIVE_SECONDS
from shoe_driver.last_known import LastKnown
from shoe_driver.line import Line
from shoe_driver.link import DOES_NOT_ANSWER, Link

_RESTARTED = "the floor was restarted"
log = logging.getLogger(__name__)


class Lineup:
    """One thread changes it, and any may look at it."""

    def __init__(self, casino: Casino, floor: str, on_journalled: Callable[[Line], None]) -> None:
        self.feeding = threading.Lock()  # held by whoever stores a line's readings, or changes it
        self._casino = casino
        self._floor = floor
        self._on_journalled = on_journalled
        self._lines: dict[str, Line] = {}
        self._links: dict[str, Link] = {}
        self._saved: LastKnown | None = None
        self._unconfirmed: set[str] = set()  # tables that were this floor's when it last knew

    @property
    def lines(self) -> list[Line]:
        return list(self._lines.values())

    def has(self, line: Line) -> bool:
        return self._lines.get(line.table) is line and line.table not in self._unconfirmed

    def is_linked(self, line: Line) -> bool:
        return line.table in self._links

    def resume(self, last_known: LastKnown) -> None:
        """Journal these tables, without the database."""
        for name, settings in last_known.tables.items():
            self._unconfirmed.add(name)
            self._open(name, settings, offline=True).down(_RESTARTED)
            self._adjust(self._lines[name], settings)

    def follow_settings(self) -> None:
        with self._casino.store.read() as cache:
            tables = [(t.name, t.settings, t.link_up) for t in everyone(cache, Table)]
            floors, facts = read_figures(cache.sql), read_facts(cache.sql)
        # A table that changes floors is taken up only once the old floor has stored its last.
        now = self._casino.clock()
        others = [f for f in floors if f.name != self._floor and abs(now - f.at) <= HEARTBEAT_LIFE]
        elsewhere = {table for other in others for table in other.backlog_bytes}
        for name, settings, was_up in tables:
            is_ours = self._reads(settings) and name not in elsewhere
            if name in self._unconfirmed:
                self._confirm(self._lines[name], is_ours)
            if name not in self._lines and is_ours:
                line = self._open(name, settings)
                if was_up or line.backlog_bytes:  # the link may have come up in the backlog
                    line.down(_RESTARTED)
            if name in self._lines:
                self._adjust(self._lines[name], settings)
        known = LastKnown(facts, {name: each for name, each, _ in tables if name in self._links})
        if known != self._saved:
            known.save(self._casino.installation.folder, self._floor)
            self._saved = known

    def _open(self, name: str, settings: Settings, offline: bool = False) -> Line:
        self._lines[name] = line = Line(
            self._casino, name, settings.reader, self._on_journalled, watched=True, offline=offline
        )
        return line

    def _confirm(self, line: Line, is_ours: bool) -> None:
        """A table that has gone to another floor meanwhile is stored by that one alone."""
        if is_ours:
            line.feed.find_place()
            line.journal.skip_to(line.feed.stored_position)
        else:
            self._links.pop(line.table).stop()
            self._lines.pop(line.table).close()
        self._unconfirmed.remove(line.table)

    def unlink_all(self) -> None:
        with ThreadPoolExecutor(64) as pool:  # each link may take a moment to notice
            list(pool.map(Link.stop, self._links.values()))
        for name in self._links:
            self._lines[name].down("the floor was stopped")
        self._links.clear()

    def _reads(self, settings: Settings) -> bool:
        return settings.floor == self._floor and bool(settings.reader.port)

    def _adjust(self, line: Line, settings: Settings) -> None:
        wanted = self._reads(settings) and settings.in_use
        if self.is_linked(line) and not (wanted and line.feed.reader == settings.reader):
            self._links.pop(line.table).stop()
            line.down("the table's settings were changed")
            log.info("%s: the link is closed, since its settings were changed.", line.table)
        # Bytes are decoded by the reader that they came from, so a change waits for the backlog.
        unchanged = self._reads(settings) and line.feed.reader == settings.reader
        if self.is_linked(line) or (line.backlog_bytes and not unchanged and not line.trouble):
            return
        with self.feeding:
            line.feed.reader = settings.reader
            if not self._reads(settings):
                self._lines.pop(line.table).close()
        if wanted:
            self._links[line.table] = link = _logged_link(line, settings.reader)
            link.start()


def _logged_link(line: Line, reader: Reader) -> Link:
    def up() -> None:
        line.up()
        log.info("%s: the link to %s is up.", line.table, reader.port)

    def down(cause: str) -> None:
        line.down(cause, KEEPALIVE_SECONDS if cause == DOES_NOT_ANSWER else 0)
        log.warning("%s: the link to %s is down: %s.", line.table, reader.port, cause)

    return Link(reader, up, line.receive, down, watcher=line)
