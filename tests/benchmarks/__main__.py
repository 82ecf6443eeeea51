"""`python -m tests.benchmarks [NAMES] [OPTIONS]`. See docs/performance.md."""

import os
import platform
import sqlite3
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tests.benchmarks import (
    analysis,
    books,
    bulk,
    card,
    detection,
    growth,
    members,
    screens,
    scripts,
    tables,
    terminals,
)
from tests.benchmarks.harness import Run, Unsound

BENCHMARKS = {
    "card": card.card_on_sqlite,
    "card-postgres": card.card_on_postgres,
    "tables": tables.tables_on_sqlite,
    "tables-postgres": tables.tables_on_postgres,
    "screens": screens.on_sqlite,
    "screens-postgres": screens.on_postgres,
    "largest": screens.largest_floor,
    "simulate": bulk.simulating,
    "scenario": scripts.against_simulate,
    "verify": bulk.verifying,
    "members": members.importing,
    "master": books.master,
    "terminals": terminals.stadium,
    "peaks": growth.peaks,
    "pages": growth.pages,
    "detection": detection.detection,
    "odds": analysis.odds,
    "analysis": analysis.history,
    "watched": analysis.card_to_screen,
    "memory": screens.memory_over_time,
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
@click.option("--quick", is_flag=True, help="Small sizes, to try a change.")
@click.option(
    "--cache",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Keep the simulated stores here, and use them again. Empty it when the schema changes.",
)
@click.option(
    "--rounds",
    type=click.IntRange(2_000, 2_000_000),
    help="The larger store of `pages` and `peaks`: 200,000, or 4,000 with --quick.",
)
@click.option(
    "--release",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A checkout of an older release, for `largest` to measure too.",
)
def main(names, quick, cache, rounds, release):
    """Measure Sabot beside its baselines. Exits with 1 if a target is missed."""
    versions = f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    sizes = " Quick sizes." if quick else ""
    click.echo(f"{platform.system()}, {os.cpu_count()} cores, {versions}.{sizes}")
    missed = False
    with TemporaryDirectory(prefix="sabot-bench-") as scratch:
        rounds = rounds or (4_000 if quick else 200_000)
        run = Run(Path(scratch), cache or Path(scratch), quick, rounds, release)
        for name in names or BENCHMARKS:
            began, stolen = time.monotonic(), _stolen_seconds()
            try:
                for figure in BENCHMARKS[name](run):
                    click.echo(figure)
                    missed |= figure.met is False
            except Unsound as problem:
                click.echo(f"FAILED {name}: {problem}")
                missed = True
            seconds = time.monotonic() - began
            share = (_stolen_seconds() - stolen) / seconds / os.cpu_count()
            click.echo(f"{'':7}[{name} took {seconds:.0f} s, {share:.0%} of it stolen]", err=True)
    raise SystemExit(1 if missed else 0)


def _stolen_seconds():
    """For how long a virtual machine's host has kept its cores from it."""
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK")


if __name__ == "__main__":
    main()
