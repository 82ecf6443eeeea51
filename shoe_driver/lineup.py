"""Which tables a floor reads: a line for each of its own, and a link for each that is in use."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from domain.application.casino import Casino
from domain.model.reader import Reader
from domain.model.table import Settings, Table
from domain.store.floors import read_figures
from domain.views.directory import everyone
from domain.views.tables.situation import PULSE_LIFE
from shoe_driver.line import Line
from shoe_driver.link import Link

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

    @property
    def lines(self) -> list[Line]:
        return list(self._lines.values())

    def has(self, line: Line) -> bool:
        return self._lines.get(line.table) is line

    def is_linked(self, line: Line) -> bool:
        return line.table in self._links

    def follow_settings(self) -> None:
        with self._casino.store.read() as space:
            tables = [(t.name, t.settings, t.link_up) for t in everyone(space, Table)]
            floors = read_figures(space.sql)
        # A table that changes floors is taken up only once the old floor has stored its last.
        now = self._casino.clock()
        others = [f for f in floors if f.name != self._floor and abs(now - f.at) <= PULSE_LIFE]
        elsewhere = {table for other in others for table in other.backlog_bytes}
        for name, settings, was_up in tables:
            if name not in self._lines and self._reads(settings) and name not in elsewhere:
                line = Line(self._casino, name, settings.reader, self._on_journalled)
                self._lines[name] = line
                if was_up:
                    line.down("the floor was restarted")
            if name in self._lines:
                self._adjust(self._lines[name], settings)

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
        line.down(cause)
        log.warning("%s: the link to %s is down: %s.", line.table, reader.port, cause)

    return Link(reader, up, line.receive, down)
