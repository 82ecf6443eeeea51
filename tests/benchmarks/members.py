"""`sabot patron import` of a large list: the whole command, in a process of its own."""

import csv
import json
import subprocess
import sys
import time
from functools import partial

from openpyxl import Workbook

from domain.application.installation import create_installation
from tests.benchmarks.harness import Figure, interleaved, require


def importing(run):
    count, folder = run.size(100_000, 5000), run.new_folder()
    rows = [("number", "name", "status", "reason"), *map(_member, range(count))]
    with (folder / "members.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
    sheet = (book := Workbook(write_only=True)).create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(folder / "members.xlsx")

    def seconds_for(name):
        create_installation(data := run.new_folder())
        command = [sys.executable, "-m", "webadmin.cli", "patron", "import", folder / name]
        began = time.perf_counter()
        done = subprocess.run([*command, "--data", data, "--json"], capture_output=True, text=True)
        seconds = time.perf_counter() - began
        require(done.returncode == 0, done.stderr)
        require(json.loads(done.stdout)["added"] == count, "Some members were not added.")
        return seconds

    names = "members.csv", "members.xlsx"
    medians = interleaved(3, *(partial(seconds_for, name) for name in names))
    for name, seconds in zip(names, medians, strict=True):
        yield Figure(f"{count:,} rows of {name}", "s", seconds, at_most=60)


def _member(n):
    """One in 50 has a status, which takes events of their own."""
    status = {0: "excluded", 50: "watch"}.get(n % 100, "active")
    return f"{n:08}", f"會員 {n}", status, "" if status == "active" else "A reason"
