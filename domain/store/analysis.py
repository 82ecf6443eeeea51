"""The file in which a host keeps its analysis of the log, for game protection.

It is a database of its own, so that writing to it never takes the lock that cards and bets need.
All of it can be made again from the log, so it is neither migrated nor backed up.
"""

import json
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Index, MetaData, Table, select
from sqlalchemy.schema import CreateIndex, CreateTable

from domain.errors import DamagedLog, WrongMoment
from domain.language import _
from domain.store.chain import START, Head
from domain.store.columns import BIGINT, BLOB, INTEGER, key, required
from domain.store.database import Connection, Session, quoted
from domain.store.installation import Installation
from domain.store.locks import Lock
from domain.store.raw_log import head_at
from domain.store.sqlite import SqliteDatabase
from domain.store.statements import Upsert

# Raise it when these tables or a detector change. Every host then analyses its history afresh.
ANALYSIS_VERSION = 1
ANALYSIS_FILE = "protection.db"
_LONGEST_WAIT_SECONDS = 120
_TABLES = MetaData()

progress = Table("progress", _TABLES, key("terms"), required("position", INTEGER), required("hash"))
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
# A thread is a matter, under one member of staff if it is of rulings. It has a trail in each shoe.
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
    required("staff"),
    required("standing", BLOB),
    required("table_name"),  # of its latest step, as is the time
    required("at"),
    required("is_announced", INTEGER),
    Index("found_by_id", "id"),
)
_SAVE, _SAVED = Upsert(progress), select(progress)


class Analysis(NamedTuple):
    rows: Connection
    position: int  # of the log, as far as it has been followed


@contextmanager
def reading_analysis(installation: Installation) -> Iterator[Analysis | None]:
    """None if there is none yet, or only one that is to be made again."""
    path, analysis = installation.folder / ANALYSIS_FILE, None
    with ExitStack() as stack:
        with suppress(DamagedLog):
            if path.exists():
                rows = stack.enter_context(closing(SqliteDatabase(path).connect()))
                rows.begin_reading()
                head = _position(installation, rows)
                analysis = Analysis(rows, head.position) if head else None
        yield analysis


@contextmanager
def writing_analysis(installation: Installation) -> Iterator[Session]:
    """One transaction, which one process has at a time."""
    path = installation.folder / ANALYSIS_FILE
    with Lock(installation.folder / "protection.lock") as lock:
        if not lock.acquire(_LONGEST_WAIT_SECONDS):
            raise WrongMoment(_("Another process is still busy with the analysis."))
        try:
            if not path.exists():
                SqliteDatabase(path).create()
            with closing(SqliteDatabase(path).connect()) as rows:
                rows.execute("PRAGMA synchronous = NORMAL")
                rows.begin_writing()
                yield rows
                rows.commit()
        except DamagedLog as damage:
            if ANALYSIS_FILE not in damage.message:
                raise
            _remove(path)
            raise DamagedAnalysis(damage.message) from damage


class DamagedAnalysis(DamagedLog):
    """The file has been removed, and the next analysis starts afresh."""


def resume(installation: Installation, rows: Session, log: Connection) -> int:
    """Where to go on from. An analysis of another log, or on other terms, is thrown away."""
    head = _position(installation, rows)
    if head is not None and head_at(log, head.position) == head:
        return head.position
    clear(rows)
    for table in _TABLES.tables.values():
        rows.execute(CreateTable(table))
        for index in table.indexes:
            rows.execute(CreateIndex(index))
    save_position(installation, rows, START)
    return 0


def clear(rows: Session) -> None:
    for name in rows.tables():
        rows.execute(f"DROP TABLE {quoted(name)}")


def save_position(installation: Installation, rows: Connection, head: Head) -> None:
    rows.execute(
        _SAVE, {"terms": _terms(installation), "position": head.position, "hash": head.hash}
    )


def _position(installation: Installation, rows: Session) -> Head | None:
    saved = rows.execute(_SAVED) if progress.name in rows.tables() else []
    return next((Head(*head) for terms, *head in saved if terms == _terms(installation)), None)


def _terms(installation: Installation) -> str:
    return json.dumps([ANALYSIS_VERSION, installation.id, *installation.patterns])


def _remove(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        path.with_name(path.name + suffix).unlink(missing_ok=True)
