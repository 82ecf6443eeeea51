"""An unreliable host for the production code: commits fail, the clock steps, processes die."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta

from domain.application.readings.intake import record_heartbeats
from domain.errors import StoreUnavailable
from domain.model.table import Table
from domain.views.directory import get_by_name
from shoe_driver.feed import Feed, open_casino
from shoe_driver.receiver import Receiver

HEARTBEAT_EVERY = timedelta(seconds=2)


class FlakyDatabase:
    """Real SQLite. A commit may fail before it happens, or happen and be reported as failed."""

    def __init__(self, real, machine):
        self._real, self._machine = real, machine

    def __getattr__(self, name):
        return getattr(self._real, name)

    def connect(self):
        connection = self._real.connect()
        connection.execute("PRAGMA synchronous = OFF")  # no power is cut here
        commit = connection.commit

        def unreliable_commit():
            if self._machine.happens("commit failed", 0.03):
                raise StoreUnavailable("The commit failed.")
            commit()
            if self._machine.happens("commit's answer lost", 0.03):
                raise StoreUnavailable("The commit may have failed.")

        connection.commit = unreliable_commit
        return connection


class Machine:
    """A floor and a web process, each with a `Casino` of its own, on one database."""

    def __init__(self, installation, clock, rng, weights):
        self.clock, self.rng = clock, rng
        self._weights = weights
        self.unread = {}  # by table: the bytes that wait while its link does not look
        self.in_flight = set()  # tables whose link has read bytes, and has yet to journal them
        self.cut_off = set()  # tables whose floor is on another host, without the database
        self.rate = 0  # nothing goes wrong while the tables are set up
        self.mishaps = Counter()
        self.readers, self.receivers, self.unplugged = {}, {}, set()
        self._installation = replace(
            installation, database=FlakyDatabase(installation.database, self)
        )
        self.web, self.floor = self._process(), None
        self._floor_back_at = self._last_heartbeat_at = self.now

    @property
    def now(self):
        """The true time, whatever the host's clock says."""
        return self.clock.now - self.clock.stepped

    def happens(self, what, weight):
        happened = self.rng.random() < self._weights.get(what, weight) * self.rate
        self.mishaps[what] += happened
        return happened

    def step(self):
        """What may befall the host between two things that people do."""
        if self.happens("web restarted", 0.004):
            self.web.close()
            self.web = self._process()
        if self.floor and self.happens("floor killed", 0.004):
            self.kill_floor()
        if self.floor and self.happens("floor stalled", 0.01):
            self.stall(self.rng.uniform(1, 10))
        for what, sign in (("clock stepped back", -1), ("clock stepped forward", 1)):
            if self.happens(what, 0.003):
                self.clock.step(sign * self.rng.choice((0.5, 5, 10, 60, 3600)))
        self.run_floor()

    def look(self, table):
        """The link sees its port silent, as it does all the time unless it is stalled."""
        receiver = self.receivers.get(table)
        if receiver and table not in {*self.unread, *self.in_flight, *self.unplugged}:
            receiver.saw_silence(receiver.now())

    def stall_link(self, table):
        self.look(table)
        self.unread[table] = b""

    def wake_link(self, table):
        if data := self.unread.pop(table, None):
            self.receivers[table].receive(data)

    def stall(self, seconds):
        self._floor_back_at = self.now + timedelta(seconds=seconds)

    def kill_floor(self):
        for name, receiver in self.receivers.items():
            self.look(name)
            receiver.close()
        self.unread.clear()
        self.floor.close()
        self.floor, self.receivers = None, {}
        self.stall(self.rng.uniform(0.3, 4))

    def tear_last_record(self, table):
        """The floor dies in the middle of a write."""
        self.kill_floor()
        segment = max(self._installation.journal_folder(table).iterdir())
        with segment.open("r+b") as file:
            file.truncate(segment.stat().st_size - self.rng.randint(2, 20))

    def run_floor(self):
        if self.now < self._floor_back_at:
            return
        if self.floor is None:
            self._start_floor()
        receivers = {
            name: receiver for name, receiver in self.receivers.items() if name not in self.cut_off
        }
        try:
            while behind := [
                receiver.feed for receiver in receivers.values() if receiver.backlog_bytes
            ]:
                Feed.store_next(behind)
            if self.now - self._last_heartbeat_at >= HEARTBEAT_EVERY:
                for name in receivers:
                    self.look(name)
                record_heartbeats(
                    self.floor, {name: receiver.heartbeat() for name, receiver in receivers.items()}
                )
                self._last_heartbeat_at = self.now
        except StoreUnavailable:
            self.mishaps["floor tried again"] += 1

    def close(self):
        if self.floor:
            self.kill_floor()
        self.web.close()

    def _process(self):
        casino = open_casino(self._installation, self.clock, self.rng.randbytes)
        on_this_host = casino.backlog
        casino.backlog = lambda table, at: (
            table.name not in self.cut_off and on_this_host(table, at)
        )
        return casino

    def _start_floor(self):
        rate, self.rate = self.rate, 0
        self.floor = self._process()
        for name, reader in self.readers.items():
            receiver = self.receivers[name] = Receiver(self.floor, name, reader, watched=True)
            with self.floor.store.read() as cache:
                if get_by_name(cache, Table, name).link_up or receiver.backlog_bytes:
                    receiver.down("the floor was restarted")
            if name not in self.unplugged:
                receiver.up()
        self.rate = rate
