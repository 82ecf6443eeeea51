"""`sabot simulate` and `sabot verify`: the functions behind them, without starting Python."""

import shutil
import time
from contextlib import closing
from dataclasses import replace

from domain.application.installation import open_installation
from domain.application.installation.opening import DATABASE_FILE
from domain.audit.verification import log_length, verify_log
from domain.store.sqlite import SqliteConnection, SqliteDatabase
from shoe_driver.simulator.simulation import Plan, simulate
from tests.benchmarks.engines import on_sqlite
from tests.benchmarks.harness import Figure, interleaved, require
from tests.benchmarks.raw import log_rows, rows_scanned_per_second
from tests.benchmarks.stores import TABLES, history


def simulating(run):
    plan, made = Plan(run.size(1000, 200), TABLES, seed=1), {}

    def events_per_second():
        with on_sqlite(run) as (installation, _):
            database = _CountingDatabase(installation.folder / DATABASE_FILE)
            began = time.perf_counter()
            simulate(replace(installation, database=database), plan)
            seconds = time.perf_counter() - began
            with closing(installation.database.connect()) as sql:
                made["rows"] = log_rows(sql, 0, log_length(installation))
        shutil.rmtree(installation.folder)
        made["batch"] = round(len(made["rows"]) / database.commits)
        return len(made["rows"]) / seconds

    def raw_per_second():
        rows, batch = made["rows"], made["batch"]
        with on_sqlite(run) as (_, raw):
            began = time.perf_counter()
            for start in range(0, len(rows), batch):
                raw.commit_many(rows[start : start + batch])
            return len(rows) / (time.perf_counter() - began)

    ours, baseline = interleaved(run.size(5, 3), events_per_second, raw_per_second)
    a_round = len(made["rows"]) / plan.rounds
    note = f"{made['batch']} events a commit, {a_round:.1f} a round: {ours / a_round:.0f} rounds/s"
    yield Figure("sabot simulate", "events a second", ours, baseline, note=note)


def verifying(run):
    installation = open_installation(history(run).folder)

    def events_per_second():
        began = time.perf_counter()
        finding = verify_log(installation)
        require(not finding.faults, "The log does not verify.")
        return finding.head.position / (time.perf_counter() - began)

    ours, baseline = interleaved(
        5, events_per_second, lambda: rows_scanned_per_second(installation.folder / DATABASE_FILE)
    )
    note = f"{log_length(installation):,} events"
    yield Figure("sabot verify", "events a second", ours, baseline, 0.30, note=note)


class _CountingDatabase(SqliteDatabase):
    """Counts write transactions, which gives the baseline its batch size."""

    commits = 0

    def connect(self):
        return _CountingConnection(self)


class _CountingConnection(SqliteConnection):
    def __init__(self, database):
        super().__init__(database.path)
        self._database = database

    def begin_writing_soon(self):
        self._database.commits += 1
        super().begin_writing_soon()
