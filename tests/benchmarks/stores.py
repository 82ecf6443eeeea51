"""Simulated installations, made once, and the peak memory of the commands that work on them."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.benchmarks.harness import require

SABOT = [sys.executable, "-m", "webadmin.cli"]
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


def smaller_store(run):
    return _simulated(run.cache, run.size(20_000, 400))


def larger_store(run):
    return _simulated(run.cache, run.size(200_000, 4_000))


def peak_mb(*arguments):
    command = [sys.executable, "-S", "-c", _LAUNCHER, *SABOT, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    require(done.returncode == 0, f"`sabot {arguments[0]}` failed: {done.stderr}")
    return int(done.stdout) * (1 if sys.platform == "darwin" else 1024) / 1e6


def _simulated(cache, rounds):
    folder, record = cache / f"rounds-{rounds}", cache / f"rounds-{rounds}.json"
    if not record.exists():
        print(f"Simulating {rounds:,} rounds into {folder} ...", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)  # what an interrupted run left
        plan = ["--rounds", rounds, "--tables", TABLES, "--seed", 1]
        record.write_text(json.dumps({"peak_mb": peak_mb("simulate", "--data", folder, *plan)}))
    return Simulated(folder, rounds, json.loads(record.read_text())["peak_mb"])
