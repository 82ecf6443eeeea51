"""One table, one commit a card. A dealer takes bets in between, which every last card settles."""

import time
from contextlib import closing, contextmanager
from statistics import median

from domain.clock import SimulatedClock, system_clock
from shoe_driver.feed import open_casino
from shoe_driver.receiver import Receiver
from shoe_driver.simulator.cable import DirectCable
from shoe_driver.simulator.simulation import Plan, dealer_at, simulated_table
from tests.benchmarks.engines import on_postgres, on_sqlite
from tests.benchmarks.harness import Figure, interleaved
from tests.benchmarks.raw import RawCommits
from tests.benchmarks.soundness import require_sound

ROUNDS_A_TURN = 20


def card_on_sqlite(run):
    return _measure(run, on_sqlite, "SQLite")


def card_on_postgres(run):
    return _measure(run, on_postgres, "PostgreSQL")


def _measure(run, engine, label):
    clock, turns = SimulatedClock(system_clock()), run.size(25, 5)
    with engine(run) as (installation, raw), open_casino(installation, clock) as casino:
        name, rules, reader = simulated_table(casino, Plan(0, protocol="angel"), 1)
        with closing(Receiver(casino, name, reader)) as receiver:
            cable = _TimedCable(casino, receiver)
            dealer = dealer_at(casino, name, rules, reader, cable, seed=1)
            from_bytes = []

            def follow(script):
                for pause in script:
                    clock.advance(pause)
                    cable.heartbeat()

            def cards_per_second():
                cable.cards = cable.seconds = cable.storing_seconds = 0
                for _ in range(ROUNDS_A_TURN):
                    follow(dealer.play_round())
                from_bytes.append(cable.cards / cable.seconds)
                return cable.cards / cable.storing_seconds

            cable.plug()
            follow(dealer.sign_in())
            commits = RawCommits(raw, casino, 5 * ROUNDS_A_TURN)
            ours, baseline = interleaved(turns, cards_per_second, commits.per_second)
        require_sound(casino, settled=ROUNDS_A_TURN * (turns + 1))
    yield Figure(f"A card, reading to commit, {label}", "a second", ours, baseline)
    yield Figure("  with the journal and the decoder", "a second", median(from_bytes[1:]), baseline)


class _TimedCable(DirectCable):
    """Times each draw as a whole, and the part from its decoded readings to their commit."""

    def __init__(self, casino, receiver):
        super().__init__(casino, receiver)
        self.cards = self.seconds = self.storing_seconds = 0
        self._store = casino.store

    def send(self, data):
        if data:
            self._store.write = self._timed_write
            began = time.perf_counter()
            super().send(data)
            self.seconds += time.perf_counter() - began
            self.cards += 1

    @contextmanager
    def _timed_write(self):
        del self._store.write  # the writes inside this one are the store's own
        began = time.perf_counter()
        with self._store.write() as transaction:
            yield transaction
        self.storing_seconds += time.perf_counter() - began
