"""An unreliable host for the production code: commits fail, the floor stalls, processes die."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta

from domain.application.intake import vouch
from domain.errors import StoreUnavailable
from domain.model.table import Table
from domain.views.directory import named
from shoe_driver.feed import Feed, open_casino
from shoe_driver.line import Line

PULSE_EVERY = timedelta(seconds=2)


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

    def __init__(self, installation, clock, rng):
        self.clock, self.rng = clock, rng
        self.rate = 0  # nothing goes wrong while the tables are set up
        self.mishaps = Counter()
        self.readers, self.lines, self.unplugged = {}, {}, set()
        self._installation = replace(
            installation, database=FlakyDatabase(installation.database, self)
        )
        self.web, self.floor = self._process(), None
        self._floor_back_at = self._pulsed_at = clock()

    def happens(self, what, weight):
        happened = self.rng.random() < weight * self.rate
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
        self.run_floor()

    def stall(self, seconds):
        self._floor_back_at = self.clock() + timedelta(seconds=seconds)

    def kill_floor(self):
        for line in self.lines.values():
            line.close()
        self.floor.close()
        self.floor, self.lines = None, {}
        self.stall(self.rng.uniform(0.3, 4))

    def tear_last_record(self, table):
        """The floor dies in the middle of a write."""
        self.kill_floor()
        segment = max(self._installation.journal_folder(table).iterdir())
        with segment.open("r+b") as file:
            file.truncate(segment.stat().st_size - self.rng.randint(2, 20))

    def run_floor(self):
        if self.clock() < self._floor_back_at:
            return
        if self.floor is None:
            self._start_floor()
        try:
            while behind := [line.feed for line in self.lines.values() if line.backlog_bytes]:
                Feed.store_next(behind)
            if self.clock() - self._pulsed_at >= PULSE_EVERY:
                vouch(self.floor, {name: line.pulse() for name, line in self.lines.items()})
                self._pulsed_at = self.clock()
        except StoreUnavailable:
            self.mishaps["floor tried again"] += 1

    def close(self):
        if self.floor:
            self.kill_floor()
        self.web.close()

    def _process(self):
        return open_casino(self._installation, self.clock, self.rng.randbytes)

    def _start_floor(self):
        rate, self.rate = self.rate, 0
        self.floor = self._process()
        for name, reader in self.readers.items():
            line = self.lines[name] = Line(self.floor, name, reader)
            with self.floor.store.read() as space:
                if named(space, Table, name).link_up:
                    line.down("the floor was restarted")
            if name not in self.unplugged:
                line.up()
        self.rate = rate
