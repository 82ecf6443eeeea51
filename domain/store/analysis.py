"""The file in which a host keeps its analysis of the log, for game protection.

It is a database of its own, so that writing to it never takes the lock that cards and bets need.
All of it can be made again from the log, so it is neither migrated nor backed up.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from sqlalchemy import Index, MetaData, Table, bindparam, insert, select, update
from sqlalchemy.schema import CreateIndex, CreateTable

from domain.errors import DamagedLog, WrongMoment
from domain.language import _
from domain.store.chain import START, Head
from domain.store.columns import BIGINT, BLOB, INTEGER, key, required
from domain.store.database import Connection, Row, Session, quoted
from domain.store.installation import Installation
from domain.store.locks import Lock
from domain.store.raw_log import head_at
from domain.store.sqlite import SqliteDatabase

# Raise it when these tables or a detector change. Every host then analyses its history afresh.
ANALYSIS_VERSION = 1
ANALYSIS_FILE = "protection.db"
_LONGEST_WAIT_SECONDS = 120
_TABLES = MetaData()
T = TypeVar("T")

progress = Table(
    "progress",
    _TABLES,
    key("version", INTEGER),
    required("installation"),
    required("thresholds"),
    required("position", INTEGER),
    required("hash"),
)
# `position` is the log's last when the shoe was analysed.
shoes = Table(
    "shoes", _TABLES, key("table_name"), key("shoe", INTEGER), required("position", INTEGER)
)
# Everybody whom a shoe's rounds name, so that it can be analysed again when they are recognised.
players = Table(
    "players",
    _TABLES,
    key("table_name"),
    key("shoe", INTEGER),
    key("subject"),
    required("expectation", BIGINT),  # of those whose play counts as their own
    Index("players_by_subject", "subject"),
)
# A thread is a matter, under certain staff if it is of rulings. It has a trail in each shoe.
trails = Table(
    "trails",
    _TABLES,
    key("thread"),
    key("place"),  # orders them in time
    required("table_name"),
    required("shoe", INTEGER),
    required("standing", BLOB),  # after this trail
    required("weights", BLOB),
    required("steps", BLOB),
    Index("trails_by_shoe", "table_name", "shoe"),
)
# The threads that have reached their threshold.
found = Table(
    "found",
    _TABLES,
    key("thread"),
    required("id"),
    required("matter"),
    required("staff"),  # JSON
    required("standing", BLOB),
    required("table_name"),  # of its latest step, as is the time
    required("at"),
    required("began"),  # the time of its first step
    required("is_announced", INTEGER),
    Index("found_by_id", "id"),
)
_SAVED = select(*progress.c["thresholds", "position", "hash"]).filter_by(
    version=ANALYSIS_VERSION, installation=bindparam("installation")
)
_SAVE = update(progress).values(position=bindparam("reached"), hash=bindparam("head"))


class Analysis(NamedTuple):
    rows: Connection
    position: int  # of the log, as far as it has been followed


class DamagedAnalysis(DamagedLog):
    """The file has been removed, and the next analysis starts afresh."""


def read_analysis(installation: Installation, look: Callable[[Analysis], T]) -> T | None:
    """None if there is no analysis yet, or only one that is to be made again."""
    path = installation.folder / ANALYSIS_FILE
    if not path.exists():
        return None
    with suppress(DamagedAnalysis), _opened(path) as rows:
        rows.begin_reading()
        for _thresholds, position, _hash in _saved(installation, rows):
            return look(Analysis(rows, position))
    return None


@contextmanager
def writing_analysis(installation: Installation) -> Iterator[Session]:
    """One transaction, which one process has at a time."""
    path = installation.folder / ANALYSIS_FILE
    with Lock(installation.folder / "protection.lock") as lock:
        if not lock.acquire(_LONGEST_WAIT_SECONDS):
            raise WrongMoment(_("Another process is still busy with the analysis."))
        if not path.exists():
            SqliteDatabase(path).create()
        with _opened(path) as rows:
            rows.execute("PRAGMA synchronous = NORMAL")
            rows.begin_writing()
            yield rows
            rows.commit()


@contextmanager
def _opened(path: Path) -> Iterator[Session]:
    try:
        with closing(SqliteDatabase(path).connect()) as rows:
            yield rows
    except DamagedLog as damage:
        if ANALYSIS_FILE not in damage.message:  # it is the log that is damaged
            raise
        for suffix in ("", "-wal", "-shm"):
            path.with_name(path.name + suffix).unlink(missing_ok=True)
        raise DamagedAnalysis(damage.message) from damage


def resume(
    installation: Installation, rows: Session, log: Connection, thresholds: Sequence[int]
) -> int:
    """Where to go on from. An analysis of another log, or by other thresholds, is thrown away."""
    wanted = json.dumps(thresholds)
    for used, *saved in _saved(installation, rows):
        if used == wanted and head_at(log, (head := Head(*saved)).position) == head:
            return head.position
    clear(rows)
    for table in _TABLES.tables.values():
        rows.execute(CreateTable(table))
        for index in table.indexes:
            rows.execute(CreateIndex(index))
    rows.execute(
        insert(progress).values(
            (ANALYSIS_VERSION, installation.id, wanted, START.position, START.hash)
        )
    )
    return START.position


def clear(rows: Session) -> None:
    for name in rows.tables():
        rows.execute(f"DROP TABLE {quoted(name)}")


def save_position(rows: Connection, head: Head) -> None:
    rows.execute(_SAVE, {"reached": head.position, "head": head.hash})


def _saved(installation: Installation, rows: Session) -> list[Row]:
    is_made = progress.name in rows.tables()
    return rows.execute(_SAVED, {"installation": installation.id}) if is_made else []
