"""The tables that a floor reads. Each has a receiver, and a link to its port while it is in use."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from domain.application.casino import Casino
from domain.model.reader import Reader
from domain.model.reader_wordings import Outage
from domain.model.situation import HEARTBEAT_LIFE
from domain.model.table import Settings, Table
from domain.store.floors import read_figures
from domain.store.schema import read_facts
from domain.views.directory import everyone
from shoe_driver.connections import KEEPALIVE_SECONDS
from shoe_driver.last_known import LastKnown
from shoe_driver.lookout import Lookout
from shoe_driver.port_link import DOES_NOT_ANSWER, PortLink
from shoe_driver.receiver import Receiver
from shoe_driver.silence import Silences

_RESTARTED = Outage.FLOOR_RESTARTED()
log = logging.getLogger(__name__)


class FloorTables:
    """One thread changes it, and any may look at it."""

    def __init__(
        self, casino: Casino, floor: str, on_journalled: Callable[[Receiver], None]
    ) -> None:
        self.feeding = threading.Lock()  # held to store a receiver's readings, or to change it
        self.silences = Silences(casino.installation.floor_file(floor, ".silence"))
        self._casino = casino
        self._floor = floor
        self._on_journalled = on_journalled
        self._receivers: dict[str, Receiver] = {}
        self._links: dict[str, PortLink] = {}
        self._lookout = Lookout(casino.steady_clock.now)
        self._saved: LastKnown | None = None
        self._unconfirmed: set[str] = set()  # tables that were this floor's when it last knew

    @property
    def receivers(self) -> list[Receiver]:
        return list(self._receivers.values())

    def has(self, receiver: Receiver) -> bool:
        table = receiver.table
        return self._receivers.get(table) is receiver and table not in self._unconfirmed

    def is_linked(self, receiver: Receiver) -> bool:
        return receiver.table in self._links

    def resume(self, last_known: LastKnown) -> None:
        """Journal these tables, without the database."""
        for name, settings in last_known.tables.items():
            self._unconfirmed.add(name)
            self._open(name, settings, offline=True).down(_RESTARTED)
            self._adjust(self._receivers[name], settings)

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
                self._confirm(self._receivers[name], is_ours)
            if name not in self._receivers and is_ours:
                receiver = self._open(name, settings)
                if was_up or receiver.backlog_bytes:  # the link may have come up in the backlog
                    receiver.down(_RESTARTED)
            if name in self._receivers:
                self._adjust(self._receivers[name], settings)
        known = LastKnown(facts, {name: each for name, each, _ in tables if name in self._links})
        if known != self._saved:
            known.save(self._casino.installation.folder, self._floor)
            self._saved = known

    def _open(self, name: str, settings: Settings, offline: bool = False) -> Receiver:
        self._receivers[name] = receiver = Receiver(
            self._casino,
            name,
            settings.reader,
            self._on_journalled,
            watched=True,
            offline=offline,
            silences=self.silences,
        )
        return receiver

    def _confirm(self, receiver: Receiver, is_ours: bool) -> None:
        """A table that has gone to another floor meanwhile is stored by that one alone."""
        if is_ours:
            receiver.go_online()
        else:
            self._links.pop(receiver.table).stop()
            self._receivers.pop(receiver.table).close()
        self._unconfirmed.remove(receiver.table)

    def unlink_all(self) -> None:
        with ThreadPoolExecutor(64) as pool:  # each link may take a moment to notice
            list(pool.map(PortLink.stop, self._links.values()))
        for name in self._links:
            self._receivers[name].down(Outage.FLOOR_STOPPED())
        self._links.clear()

    def _reads(self, settings: Settings) -> bool:
        return settings.floor == self._floor and bool(settings.reader.port)

    def _adjust(self, receiver: Receiver, settings: Settings) -> None:
        wanted = self._reads(settings) and settings.in_use
        if self.is_linked(receiver) and not (wanted and receiver.feed.reader == settings.reader):
            self._links.pop(receiver.table).stop()
            receiver.down(Outage.SETTINGS_CHANGED())
            log.info("%s: the link is closed, since its settings were changed.", receiver.table)
        # Bytes are decoded by the reader that they came from, so a change waits for the backlog.
        unchanged = self._reads(settings) and receiver.feed.reader == settings.reader
        waits = receiver.backlog_bytes and not unchanged and not receiver.trouble
        if self.is_linked(receiver) or waits:
            return
        with self.feeding:
            receiver.feed.reader = settings.reader
            if not self._reads(settings):
                self._receivers.pop(receiver.table).close()
        if wanted:
            self._links[receiver.table] = link = _logged_link(
                receiver, settings.reader, self._lookout
            )
            link.start()


def _logged_link(receiver: Receiver, reader: Reader, lookout: Lookout) -> PortLink:
    def up() -> None:
        receiver.up()
        log.info("%s: the link to %s is up.", receiver.table, reader.port)

    def down(cause: str) -> None:
        receiver.down(cause, KEEPALIVE_SECONDS if cause == DOES_NOT_ANSWER else 0)
        log.warning("%s: the link to %s is down: %s.", receiver.table, reader.port, cause)

    return PortLink(reader, up, receiver.receive, down, watcher=receiver, lookout=lookout)
