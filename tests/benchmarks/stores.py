"""Simulated installations, made once, and the peak memory of the commands that work on them."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta
from operator import itemgetter
from pathlib import Path

from domain.application.installation import open_installation
from domain.clock import system_clock
from shoe_driver.simulator.simulation import Plan, simulate
from tests.benchmarks.harness import require

SABOT = [sys.executable, "-m", "webadmin.cli"]
THIS_TREE = Path(__file__).parents[2]
TABLES = 4  # in every store, so that a larger one has more days, and not fuller ones
# A child's peak starts from its parent's size, so a bare interpreter is the parent.
_LAUNCHER = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


@dataclass(frozen=True)
class Simulated:
    folder: Path
    rounds: int
    peak_mb: float  # of the `sabot simulate` that made it


def run_from(tree):
    """The options with which a child process runs the source in this folder."""
    return {"cwd": tree, "env": os.environ | {"PYTHONPATH": str(tree)}}


def history(run, rounds=None, tree=THIS_TREE):
    """Something to verify and to export."""
    return _simulated(run.cache, run.size(rounds or 20_000, 400), tree)


def larger_and_smaller(run):
    return [_simulated(run.cache, rounds) for rounds in (run.rounds, run.rounds // 10)]


def rounds_by_day(store):
    with closing(open_installation(store.folder).database.connect()) as sql:
        return dict(sql.execute("SELECT day, SUM(rounds) FROM table_days GROUP BY day"))


def days_alike(larger, smaller):
    """A day of each, with its rounds. A report's work goes with those, so they must be as many.

    If the smaller store holds no whole day, the larger one is given a further day as short.
    """
    day, rounds = max(rounds_by_day(smaller).items(), key=itemgetter(1))

    def nearest():
        return min(rounds_by_day(larger).items(), key=lambda other: abs(other[1] - rounds))

    if abs(nearest()[1] - rounds) > 0.05 * rounds:
        tomorrow = (system_clock() + timedelta(days=1)).replace(hour=6, minute=0)
        simulate(open_installation(larger.folder), Plan(rounds, TABLES, seed=2, start=tomorrow))
    return nearest(), (day, rounds)


def peak_mb(*arguments, tree=THIS_TREE):
    command = [sys.executable, "-S", "-c", _LAUNCHER, *SABOT, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, **run_from(tree))
    require(done.returncode == 0, f"`sabot {arguments[0]}` failed: {done.stderr}")
    return int(done.stdout) * (1 if sys.platform == "darwin" else 1024) / 1e6


def _simulated(cache, rounds, tree=THIS_TREE):
    name = f"rounds-{rounds}" if tree == THIS_TREE else f"rounds-{rounds}-of-release"
    folder, record = cache / name, cache / f"{name}.json"
    if not record.exists():
        print(f"Simulating {rounds:,} rounds into {folder} ...", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)  # what an interrupted run left
        plan = ["--rounds", rounds, "--tables", TABLES, "--seed", 1]
        peak = peak_mb("simulate", "--data", folder, *plan, tree=tree)
        record.write_text(json.dumps({"peak_mb": peak}))
    return Simulated(folder, rounds, json.loads(record.read_text())["peak_mb"])
