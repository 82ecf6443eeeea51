"""Bringing an older store up to date. The log is left as it is: upcasters read its old events."""

import logging
import time
from contextlib import closing
from pathlib import Path

from domain.errors import WrongMoment
from domain.store.database import Connection, Database
from domain.store.exclusion import OLDER_RELEASE_RUNS, alone_with
from domain.store.floors import read_figures
from domain.store.locks import Lock
from domain.store.schema import (
    FORMAT_VERSION,
    MIGRATIONS,
    Versions,
    migrate,
    read_facts,
    save_facts,
)
from domain.views.rows.projection import make_read_rows
from domain.views.rows.schema import READ_ROWS_VERSION

NEWEST = Versions(FORMAT_VERSION, len(MIGRATIONS), READ_ROWS_VERSION)
_LONGEST_UPGRADE_SECONDS = 4 * 3600
_LONGER_THAN_A_HEARTBEAT_SECONDS = 0.8
log = logging.getLogger(__name__)


def upgrade(database: Database, folder: Path) -> None:
    """All or nothing, in one transaction. Of several processes one does it, and the rest wait."""
    with Lock(folder / "upgrading.lock") as turn:
        if not turn.acquire(_LONGEST_UPGRADE_SECONDS):
            raise WrongMoment("Another command is still upgrading the store.")
        with closing(database.connect()) as sql:
            older = Versions.in_facts(read_facts(sql))
            if older == NEWEST:
                return
            _refuse_if_a_floor_runs(sql)
        log.warning("Upgrading the store from format %d. This may take a while.", older.format)
        with alone_with(database, copy_suffix=f"format-{older.format}") as sql:
            bring_up_to_date(sql)


def bring_up_to_date(sql: Connection) -> None:
    """Inside the caller's transaction."""
    stored = Versions.in_facts(read_facts(sql))
    stored.require_known(NEWEST)
    migrate(sql, done=stored.migration)
    if stored.read_rows != NEWEST.read_rows:
        make_read_rows(sql)
    save_facts(sql, NEWEST._asdict())


def _refuse_if_a_floor_runs(sql: Connection) -> None:
    """A floor writes twice a second, which shows it up whatever its host, clock or connection."""
    if before := read_figures(sql):
        time.sleep(_LONGER_THAN_A_HEARTBEAT_SECONDS)
        if read_figures(sql) != before and Versions.in_facts(read_facts(sql)) != NEWEST:
            raise WrongMoment(OLDER_RELEASE_RUNS)
