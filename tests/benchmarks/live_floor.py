"""Tables in real time on a real `sabot serve`, over a simulated history that an export can read."""

import asyncio
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from statistics import quantiles

from domain.application.installation import open_installation
from domain.application.installation.settings_file import read_settings, write_settings
from domain.store.analysis import read_analysis
from domain.store.raw_log import last_position
from domain.store.recorder import event_at
from domain.views.protection.lag import waiting_since
from shoe_driver.feed import open_casino
from tests.benchmarks import clients
from tests.benchmarks.engines import postgres_server
from tests.benchmarks.harness import Unsound, require
from tests.benchmarks.live_screens import PATIENCE_SECONDS
from tests.benchmarks.live_table import LiveTable
from tests.benchmarks.serving import Serving
from tests.benchmarks.stores import SABOT, THIS_TREE, history, run_from
from webadmin.service.processes import allow_many_files, collect_garbage_seldom

_SETTLED = "SELECT table_name, SUM(rounds) FROM table_days GROUP BY table_name"


@dataclass
class Spell:
    """What was seen while every table was in play."""

    # A card's to a "screen" and to the "feed", a "command"'s, a "bet"'s to its console, and an
    # entry for each command that was "refused".
    seconds: dict[str, list[float]]
    resident_mb: list[float]  # every few seconds
    proportional_mb: float  # at the end
    write_ahead_mb: float  # the largest that SQLite's file was seen
    cores: dict[str, float]  # that each process kept busy
    exported_mb: float
    streamed_mb: float

    def ms(self, what, percentile):
        return 1000 * quantiles(self.seconds[what], n=100)[percentile - 1]


class LiveFloor:
    """Each table has a console, a display and, unless `tree` is an older release, a subscriber."""

    def __init__(self, run, count, postgres=False, tree=THIS_TREE, rounds=None):
        allow_many_files()
        self._stack, self._tree, self._url = ExitStack(), tree, None
        self._folder, self._log = run.new_folder() / "casino", run.new_folder() / "serve.log"
        shutil.copytree(history(run, rounds, tree).folder, self._folder)
        self._tables = [self._stack.enter_context(closing(LiveTable(n))) for n in range(count)]
        try:
            self._furnish()
            self._deal_earlier_hands(run.size(70, 10))
            if postgres:
                self.move_to_postgres()
            if tree == THIS_TREE:
                self.set_analysing(True)
        except BaseException:
            self.close()
            raise

    def _furnish(self):
        ports = json.dumps({table.name: table.outlet.url for table in self._tables})
        script = Path(__file__).with_name("furnish.py")
        made = json.loads(self._run([sys.executable, "-P", script, self._folder], ports))
        self._auditor = made["auditor"]
        feed_token = self._auditor["token"] if self._tree == THIS_TREE else None
        for table in self._tables:
            table.equip(**made["tables"][table.name], feed_token=feed_token)

    def _deal_earlier_hands(self, most):
        with closing(Serving(self._folder, self._log, self._tree)):
            self._wait_until(self._all_connected, "connect")
            for number, table in enumerate(self._tables):
                table.deal_earlier_hands(1 + (35 + 37 * number) % most)
            self._wait_until(self._all_settled, "settle the earlier hands")

    def close(self):
        self._stack.close()

    def move_to_postgres(self):
        self._url = self._stack.enter_context(postgres_server()).new_database()
        self._sabot("move", f"--database={self._url}")

    def set_analysing(self, analysing):
        """For the next spell. The history is analysed first, which is no part of the load."""
        write_settings(self._folder, read_settings(self._folder) | {"analyse_play": analysing})
        self._sabot("protection")

    def analysed_to(self):
        return read_analysis(open_installation(self._folder), attrgetter("position"))

    def analysis_lag_seconds(self):
        """As it stood when the last spell's server was stopped."""
        with open_casino(open_installation(self._folder)) as casino, casino.store.query() as sql:
            since = waiting_since(sql, self.analysed_to())
            last = event_at(sql, last_position(sql)).event.timestamp
        return (last - since).total_seconds() if since else 0

    def play(self, round_seconds, seconds, exporting):
        """Starts the server, lets one round pass so that every table is in play, and measures."""
        started = time.time()
        with closing(Serving(self._folder, self._log, self._tree)) as server:
            self._wait_until(self._all_connected, "connect")
            self._wait_until(lambda: self._has_verified(started), "verify its log")
            time.sleep(1)  # for the floor to vouch for its tables
            collect_garbage_seldom()  # this process's pauses would be put down to the server
            problem = None
            try:
                spell = asyncio.run(self._play(server, round_seconds, seconds, exporting))
            except* (Unsound, TimeoutError) as problems:
                problem = str(problems.exceptions[0]) or "An answer never came."
            # Not raised in the clause above, where Python 3.11.2 would wrap it in a group.
            require(problem is None, problem)
            self._wait_until(self._all_settled, "settle every round")
        require(" ERROR " not in self._log.read_text(), self._log.read_text()[-2000:])
        return spell

    def require_sound_log(self):
        self._sabot("verify")

    async def _play(self, server, round_seconds, seconds, exporting):
        port, resident, tables = server.port, [], self._tables
        watchers = [watcher for table in tables for watcher in table.watchers]
        untold = self._untold_results()
        for watcher in watchers:
            watcher.showing = None
        async with asyncio.TaskGroup() as tasks:
            background = [tasks.create_task(watcher.watch(port)) for watcher in watchers]
            async with asyncio.timeout(PATIENCE_SECONDS):
                while any(watcher.showing is None for watcher in watchers):
                    await asyncio.sleep(0.1)
            start = time.perf_counter() + round_seconds
            end = start + seconds
            plays = [tasks.create_task(table.play(port, round_seconds, end)) for table in tables]
            await asyncio.sleep(start - time.perf_counter())
            self._exported, streamed = 0, sum(watcher.bytes for watcher in watchers)
            export = tasks.create_task(self._export(port) if exporting else asyncio.sleep(0))
            used, wal, largest_wal = _processor_seconds(server), self._folder / "sabot.db-wal", 0
            while time.perf_counter() < end:
                resident.append(server.resident_mb())
                largest_wal = max(largest_wal, wal.stat().st_size if wal.exists() else 0)
                await asyncio.sleep(min(seconds / 10, 5))
            now = _processor_seconds(server)
            took = time.perf_counter() - start
            cores = {name: (now[name] - used.get(name, 0)) / took for name in now}
            streamed = sum(watcher.bytes for watcher in watchers) - streamed
            export.cancel()
            await asyncio.wait(plays)
            await asyncio.sleep(0.5)  # for the last results
            require(self._untold_results() == untold, "The feed lost or doubled a result.")
            proportional = server.proportional_mb()
            for task in background:
                task.cancel()
        timed = {
            what: [s for table in tables for at, s in table.samples[what] if start <= at < end]
            for what in ("screen", "feed", "command", "bet", "refused")
        }
        return Spell(
            timed,
            resident,
            proportional,
            largest_wal / 1e6,
            cores,
            self._exported / 1e6,
            streamed / 1e6,
        )

    def _untold_results(self):
        return [
            t.rounds - subscriber.results for t in self._tables for subscriber in t.watchers[2:]
        ]

    async def _export(self, port):
        """As fast as it comes, and again as soon as it ends."""

        def take(chunk, _):
            self._exported += len(chunk)

        while True:
            cookie = f"Cookie: {self._auditor['cookie']}"
            await clients.download(port, cookie, "/export?format=csv", take)

    def _all_connected(self):
        return all(table.outlet.connected for table in self._tables)

    def _all_settled(self):
        """By the bare driver, since opening the store would upgrade an older release's."""
        if self._url:
            from psycopg import connect

            connection = connect(self._url)
        else:
            connection = sqlite3.connect(self._folder / "sabot.db")
        with closing(connection):
            settled = dict(connection.execute(_SETTLED).fetchall())
        return all(settled.get(table.name) == table.rounds for table in self._tables)

    def _has_verified(self, since):
        """The whole log is verified at every start, which is no part of the load."""
        result = self._folder / "verified-full.json"
        return result.exists() and result.stat().st_mtime >= since

    def _sabot(self, *arguments):
        self._run([*SABOT, *arguments, f"--data={self._folder}"])

    def _run(self, command, given=""):
        options = {"input": given, "capture_output": True, "text": True, **run_from(self._tree)}
        done = subprocess.run(command, **options)
        require(done.returncode == 0, f"{command} failed: {done.stdout[-500:]}{done.stderr}")
        return done.stdout

    def _wait_until(self, condition, what):
        deadline = time.monotonic() + 10 * PATIENCE_SECONDS
        while not condition():
            require(time.monotonic() < deadline, f"The server did not {what}.")
            time.sleep(0.2)


def _processor_seconds(server):
    """The rest is the database's server, the kernel, and any other program.

    What is stolen, a virtual machine's host gave to others while this one had work to do.
    """
    ours = server.processor_seconds() | {"benchmark": time.process_time()}
    ticks = map(int, Path("/proc/stat").read_text().split()[1:9])
    user, nice, system, _idle, _io, *other, stolen = (n / os.sysconf("SC_CLK_TCK") for n in ticks)
    return ours | {"rest": user + nice + system + sum(other) - sum(ours.values()), "stolen": stolen}
