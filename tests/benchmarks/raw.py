"""The baselines: the log's own rows in a table like the log's, through the bare driver."""

import sqlite3
import time
from contextlib import closing

from sqlalchemy import text

_TABLE = """CREATE TABLE raw (
    number {key} PRIMARY KEY, aggregate TEXT NOT NULL, version INTEGER NOT NULL,
    topic TEXT NOT NULL, state {blob} NOT NULL, hash TEXT NOT NULL, UNIQUE (aggregate, version))"""


class RawSqlite:
    def __init__(self, folder):
        self._sql = sqlite3.connect(folder / "raw.db", isolation_level=None)
        for setting in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON"):
            self._sql.execute(f"PRAGMA {setting}")
        self._sql.execute(_TABLE.format(key="INTEGER", blob="BLOB"))

    def commit_one(self, row):
        self._sql.execute("INSERT INTO raw VALUES (?, ?, ?, ?, ?, ?)", row)

    def commit_many(self, rows):
        self._sql.execute("BEGIN")
        self._sql.executemany("INSERT INTO raw VALUES (?, ?, ?, ?, ?, ?)", rows)
        self._sql.execute("COMMIT")

    def close(self):
        self._sql.close()


class RawPostgres:
    """One prepared statement and one round trip a commit."""

    def __init__(self, url):
        import psycopg

        self._sql = psycopg.connect(url, autocommit=True, prepare_threshold=0)
        self._cursor = self._sql.cursor()
        self._cursor.execute(_TABLE.format(key="BIGINT", blob="BYTEA"))

    def commit_one(self, row):
        self._cursor.execute("INSERT INTO raw VALUES (%s, %s, %s, %s, %s, %s)", row)

    def close(self):
        self._sql.close()


class RawCommits:
    """Commits the events that Sabot has just stored, one at a time."""

    def __init__(self, raw, casino, count):
        self._raw, self._casino, self._count = raw, casino, count
        self._position = 0

    def per_second(self):
        with self._casino.store.query() as sql:
            rows = log_rows(sql, self._position, self._count)
        self._position = rows[-1][0]
        began = time.perf_counter()
        for row in rows:
            self._raw.commit_one(row)
        return len(rows) / (time.perf_counter() - began)


def log_rows(sql, after, limit):
    query = text("SELECT * FROM stored_events WHERE rowid > :after ORDER BY rowid LIMIT :limit")
    return sql.execute(query, {"after": after, "limit": limit})


def rows_scanned_per_second(path):
    with closing(sqlite3.connect(path)) as sql:
        began, count = time.perf_counter(), 0
        cursor = sql.execute("SELECT * FROM stored_events ORDER BY rowid")
        while page := cursor.fetchmany(1000):
            count += len(page)
        return count / (time.perf_counter() - began)
