"""`sabot floor` reads 100 shoes over loopback. Each draws as soon as its last card is committed."""

import subprocess
import time
from collections import deque
from contextlib import ExitStack, closing, contextmanager
from random import Random
from statistics import median

from domain.application import tables
from domain.application.access import Actor
from domain.game.rules_file import load_rules
from domain.model.table import Settings
from domain.store.raw_log import read_head
from shoe_driver.feed import open_casino
from shoe_driver.ports import make_reader, port_identity
from shoe_driver.simulator.outlets import TcpOutlet
from shoe_driver.simulator.shoe import EmulatedShoe, NextDraw
from tests.benchmarks.engines import on_postgres, on_sqlite
from tests.benchmarks.harness import Figure, interleaved, require
from tests.benchmarks.raw import RawCommits
from tests.benchmarks.soundness import require_sound
from tests.benchmarks.stores import SABOT
from webadmin.service.processes import allow_many_files

TABLES = 100
_LOOK_SECONDS = 0.005
_PATIENCE_SECONDS = 60


def tables_on_sqlite(run):
    return _measure(run, on_sqlite, "SQLite")


def tables_on_postgres(run):
    return _measure(run, on_postgres, "PostgreSQL")


def add_wired_table(casino, name, outlet):
    settings = Settings(make_reader(outlet.url, "angel"), "standard")
    tables.add_table(casino, Actor.system(), name, settings, port_identity, None)


def _measure(run, engine, label):
    turns, hands = run.size(9, 3), run.size(4, 2)
    allow_many_files()
    with ExitStack() as stack:
        installation, raw = stack.enter_context(engine(run))
        casino = stack.enter_context(open_casino(installation))
        shoes = {}
        for number in range(TABLES):
            shoe = shoes[f"T{number}"] = stack.enter_context(closing(_Shoe(number)))
            add_wired_table(casino, f"T{number}", shoe.outlet)
        floor = stack.enter_context(_floor(installation.folder, run.new_folder() / "floor.log"))
        _wait_for_links(casino, shoes)
        event_rates = []

        def cards_per_second():
            cards = sum(shoe.prepare(hands) for shoe in shoes.values())
            events, began = _events(casino), time.perf_counter()
            _deal(casino, shoes)
            seconds = time.perf_counter() - began
            event_rates.append((_events(casino) - events) / seconds)
            return cards / seconds

        commits = RawCommits(raw, casino, 500)
        ours, baseline = interleaved(turns, cards_per_second, commits.per_second)
        require(floor.poll() is None, "The floor has stopped.")
        require_sound(casino, settled=TABLES * hands * (turns + 1))
    yield Figure(f"{TABLES} tables flat out, {label}", "cards a second", ours, baseline)
    yield Figure("  counted in events", "events a second", median(event_rates[1:]), baseline)


@contextmanager
def _floor(folder, log):
    command = [*SABOT, "floor", f"--data={folder}"]
    with log.open("wb") as output, subprocess.Popen(command, stderr=output) as process:
        try:
            yield process
        finally:
            process.terminate()


class _Shoe:
    def __init__(self, seed):
        self.outlet = TcpOutlet()
        self.draws = deque()  # made beforehand, so that the emulator is not timed
        self._shoe = EmulatedShoe("angel", load_rules("standard"), Random(seed))
        self._shoe.shuffle()

    def prepare(self, hands):
        for _ in range(hands):
            while self._shoe.next_draw is NextDraw.BURN:
                self.draws.append(self._shoe.draw())
            self.draws.append(self._shoe.draw())
            while self._shoe.next_draw is NextDraw.MID_HAND:
                self.draws.append(self._shoe.draw())
        return len(self.draws)

    def close(self):
        self.outlet.close()


def _wait_for_links(casino, shoes):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while len(_positions(casino)) < len(shoes) or not all(
        shoe.outlet.connected for shoe in shoes.values()
    ):
        require(time.monotonic() < deadline, "The floor did not connect.")
        time.sleep(0.1)


def _deal(casino, shoes):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    sent_at = dict.fromkeys(shoes)  # where each table's feed stood when its last card was sent
    while sent_at:
        require(time.monotonic() < deadline, "A card was not stored.")
        positions = _positions(casino)
        for name in [name for name, position in sent_at.items() if positions[name] != position]:
            if shoes[name].draws:
                sent_at[name] = positions[name]
                shoes[name].outlet.send(shoes[name].draws.popleft())
            else:
                del sent_at[name]
        time.sleep(_LOOK_SECONDS if sent_at else 0)


def _positions(casino):
    with casino.store.query() as sql:
        return dict(sql.execute("SELECT table_name, position FROM feeds"))


def _events(casino):
    with casino.store.query() as sql:
        return read_head(sql).position
