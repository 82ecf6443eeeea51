"""What each released format left in `fixtures/`."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

FIXTURES = Path(__file__).parents[2] / "fixtures"
EXPORTS = {
    "rounds.jsonl": ("export", "--format", "jsonl"),
    "rounds.csv": ("export", "--format", "csv"),
    "bets.csv": ("export", "--format", "csv", "--of", "bets"),
    "report.jsonl": ("report", "--json"),
}
_BOOKS = ("master", "cash", "rolling", "journal", "ratings")
EXPORTS_OF = {
    1: EXPORTS,
    2: EXPORTS | {f"{of}.jsonl": ("report", "--of", of, "--json") for of in _BOOKS},
}
RELEASED = sorted(EXPORTS_OF)


def frozen(version):
    return FIXTURES / f"format-{version}"


def thaw(version, folder):
    """The installation as its release left it."""
    shutil.copy(frozen(version) / "sabot.toml", folder)
    with closing(sqlite3.connect(folder / "sabot.db")) as database:
        database.executescript((frozen(version) / "sabot.sql").read_text(encoding="utf-8"))
    return folder
