"""Having a store to oneself for an upgrade, with no older release writing during it or after."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from domain.errors import WrongMoment
from domain.store.database import LOCK_WAIT_SECONDS, Database, Session
from domain.store.files import draft_of
from domain.store.schema import MIGRATIONS
from domain.store.sqlite import Busy, SqliteDatabase

OLDER_RELEASE_RUNS = (
    "The store has to be upgraded, but an older release of Sabot, or another program, is still "
    "using it. Stop that on every host, and try again. The store was not touched."
)
# On PostgreSQL each session shares this advisory lock, which tells the others its release.
RELEASE_LOCK = int.from_bytes(b"sab"), len(MIGRATIONS)

_OLDER_SESSIONS = """
    SELECT pid FROM pg_stat_activity WHERE datname = current_database()
    AND application_name IN ('sabot', current_setting('application_name')) AND pid NOT IN (
        SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2
        AND classid = {} AND objid >= {})""".format(*RELEASE_LOCK)
# A host that was cut off during the upgrade would come back and write in the old way.
_SERVER_FENCE = (
    f"""CREATE OR REPLACE FUNCTION refuse_older_release() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        IF COALESCE(NULLIF(current_setting('sabot.migration', true), ''), '0')::int
            < {len(MIGRATIONS)} THEN
            RAISE 'the store has been upgraded: upgrade Sabot on this host' USING ERRCODE = '42501';
        END IF;
        RETURN NULL;
    END $$""",
    "DROP TRIGGER IF EXISTS refuse_older_release ON stored_events",
    "CREATE TRIGGER refuse_older_release BEFORE INSERT ON stored_events"
    " FOR EACH STATEMENT EXECUTE FUNCTION refuse_older_release()",
)


def alone_with(database: Database, copy_suffix: str) -> AbstractContextManager[Session]:
    """One write transaction, committed when the block ends. SQLite's file is copied first."""
    if isinstance(database, SqliteDatabase):
        return _alone_with_file(database, copy_suffix)
    return _alone_on_server(database)


@contextmanager
def _alone_with_file(database: SqliteDatabase, copy_suffix: str) -> Iterator[Session]:
    with closing(database.connect()) as sql:
        # In this mode the lock is had only if nobody else has the file open, and is then kept.
        sql.execute("PRAGMA locking_mode = EXCLUSIVE")
        try:
            sql.execute("BEGIN EXCLUSIVE")
        except Busy as error:
            raise WrongMoment(OLDER_RELEASE_RUNS) from error
        sql.commit()
        for unfinished in database.path.parent.glob(".*.draft*"):  # of an upgrade that was killed
            unfinished.unlink()
        copy = database.path.with_name(f"{database.path.name}.{copy_suffix}")
        with draft_of(copy, mode=0o600) as draft:
            sql.copy_to(draft.name)
        sql.begin_writing()
        sql.shut_out_older_releases()
        yield sql
        sql.commit()


@contextmanager
def _alone_on_server(database: Database) -> Iterator[Session]:
    with closing(database.connect()) as sql:
        deadline = time.monotonic() + LOCK_WAIT_SECONDS  # for one that is just starting or ending
        while sql.execute(_OLDER_SESSIONS):
            if time.monotonic() > deadline:
                raise WrongMoment(OLDER_RELEASE_RUNS)
            time.sleep(0.1)
        sql.begin_writing()
        for statement in _SERVER_FENCE:
            sql.execute(statement)
        yield sql
        sql.commit()
