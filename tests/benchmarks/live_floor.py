"""Tables in real time on a real `sabot serve`, over a simulated history that an export can read."""

import asyncio
import shutil
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from operator import attrgetter

from domain.application import staff
from domain.application.access import Actor
from domain.application.audit.integrity import Scope, latest_result
from domain.application.installation import open_installation
from domain.application.installation.settings_file import read_settings, write_settings
from domain.application.protection.analyst import Analyst
from domain.application.rounds import dealing
from domain.audit.verification import verify_log
from domain.clock import system_clock, utc_text
from domain.model.staff import Role
from domain.store.analysis import read_analysis
from shoe_driver.feed import open_casino
from tests.benchmarks import clients
from tests.benchmarks.harness import Unsound, require
from tests.benchmarks.live_table import PATIENCE_SECONDS, LiveTable
from tests.benchmarks.serving import Serving, cookies_for
from tests.benchmarks.stores import history
from tests.benchmarks.tables import add_wired_table
from webadmin.service.processes import allow_many_files, collect_garbage_seldom

_AUDITOR = Actor("Live auditor", Role.AUDITOR)


@dataclass
class Spell:
    """What was seen while every table was in play."""

    card_seconds: list[float]
    command_seconds: list[float]
    resident_mb: list[float]  # once a second
    exported_mb: float


class LiveFloor:
    """Odd tables are watched on their display, and even ones on their console."""

    def __init__(self, run, count):
        allow_many_files()
        self._stack = ExitStack()
        self._folder, self._log = run.new_folder() / "casino", run.new_folder() / "serve.log"
        shutil.copytree(history(run).folder, self._folder)
        self._casino = self._stack.enter_context(open_casino(open_installation(self._folder)))
        self.set_analysing(True)
        self._tables = [self._stack.enter_context(closing(LiveTable(n))) for n in range(count)]
        self._most_earlier_hands = run.size(70, 10)
        self._exported = 0
        dealers = [Actor(f"Dealer {table.name}", Role.DEALER) for table in self._tables]
        with self._casino.store.write():
            staff.add_user(self._casino, Actor.system(), _AUDITOR.name, _AUDITOR.role, None)
            for table, dealer in zip(self._tables, dealers, strict=True):
                self._add(table, dealer)
        self._cookie, *cookies = cookies_for(self._casino, [_AUDITOR, *dealers])
        for table, cookie in zip(self._tables[::2], cookies[::2], strict=True):
            table.cookie, table.stream = cookie, f"/tables/{table.name}/console/stream"

    def _add(self, table, dealer):
        casino, system = self._casino, Actor.system()
        add_wired_table(casino, table.name, table.outlet)
        staff.add_user(casino, system, dealer.name, dealer.role, None)
        dealing.sign_in(casino, dealer, table.name)
        table.token = staff.add_token(casino, system, dealer.name)
        table.stream = f"/display/{staff.add_display_link(casino, system, table.name)}/stream"

    def close(self):
        self._stack.close()

    def set_analysing(self, analysing):
        """For the next spell. The history is analysed first, which is no part of the load."""
        write_settings(self._folder, read_settings(self._folder) | {"analyse_play": analysing})
        Analyst(self._casino).catch_up()

    def analysed_to(self):
        return read_analysis(self._casino.installation, attrgetter("position"))

    def play(self, round_seconds, seconds, exporting):
        """Starts the server, lets one round pass so that every table is in play, and measures."""
        started = system_clock()
        with closing(Serving(self._folder, self._log)) as server:
            self._wait_until(lambda: all(t.outlet.connected for t in self._tables), "connect")
            for number, table in enumerate(self._tables):
                if not table.rounds:
                    table.deal_earlier_hands(1 + (35 + 37 * number) % self._most_earlier_hands)
            self._wait_until(self._all_settled, "settle the earlier hands")
            self._wait_until(lambda: self._has_verified(started), "verify its log")
            time.sleep(1)  # for the floor to vouch for its tables
            collect_garbage_seldom()  # this process's pauses would be put down to the server
            try:
                spell = asyncio.run(self._play(server, round_seconds, seconds, exporting))
            except* Unsound as problems:
                raise problems.exceptions[0] from None
            self._wait_until(self._all_settled, "settle every round")
        require(" ERROR " not in self._log.read_text(), self._log.read_text()[-2000:])
        return spell

    def require_sound_log(self):
        require(not verify_log(self._casino.installation).faults, "The log does not verify.")

    async def _play(self, server, round_seconds, seconds, exporting):
        port, resident = server.port, []
        async with asyncio.TaskGroup() as tasks:
            background = [tasks.create_task(table.watch(port)) for table in self._tables]
            for table in self._tables:
                await table.is_on_screen()
            start = time.perf_counter() + round_seconds
            end = start + seconds
            plays = [tasks.create_task(t.play(port, round_seconds, end)) for t in self._tables]
            await asyncio.sleep(start - time.perf_counter())
            self._exported = 0
            export = tasks.create_task(self._export(port) if exporting else asyncio.sleep(0))
            while time.perf_counter() < end:
                resident.append(await asyncio.to_thread(server.resident_mb) if exporting else 0)
                await asyncio.sleep(1)
            export.cancel()
            await asyncio.wait(plays)
            for task in background:
                task.cancel()
        cards = [s for t in self._tables for at, s in t.card_seconds if start <= at < end]
        commands = [s for t in self._tables for at, s in t.command_seconds if start <= at < end]
        return Spell(cards, commands, resident, self._exported / 1e6)

    async def _export(self, port):
        """As fast as it comes, and again as soon as it ends."""

        def take(chunk, _):
            self._exported += len(chunk)

        while True:
            await clients.download(port, self._cookie, "/export?format=csv", take)

    def _all_settled(self):
        with self._casino.store.query() as sql:
            settled = dict(
                sql.execute("SELECT table_name, SUM(rounds) FROM table_days GROUP BY table_name")
            )
        return all(settled.get(table.name) == table.rounds for table in self._tables)

    def _has_verified(self, since):
        """The whole log is verified at every start, which is no part of the load."""
        result = latest_result(self._casino.installation, Scope.FULL)
        return result is not None and result.at >= utc_text(since)

    def _wait_until(self, condition, what):
        deadline = time.monotonic() + 3 * PATIENCE_SECONDS
        while not condition():
            require(time.monotonic() < deadline, f"The server did not {what}.")
            time.sleep(0.2)
