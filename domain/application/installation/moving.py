"""Moving an installation from SQLite to PostgreSQL."""

from collections.abc import Callable
from contextlib import closing

from domain.application.access import Actor
from domain.application.installation.opening import make_signing_key, new_store
from domain.application.installation.settings_file import read_settings, write_settings
from domain.audit.results import leave_faults
from domain.clock import system_clock
from domain.errors import BadValue, DamagedLog
from domain.store.chain import Head
from domain.store.copying import fill, fingerprint
from domain.store.database import LOG_TABLE
from domain.store.installation import Installation
from domain.store.postgres import allow_pauses, postgres_at
from domain.store.raw_log import verify_chain
from domain.store.sqlite import seal


def move_installation(installation: Installation, url: str, report: Callable[[str], None]) -> Head:
    """Holds the write lock throughout and then seals the file, so that no write is left behind.

    The copy commits before the seal, and the seal before the settings change: wherever a crash
    falls, the two databases are never both in use.
    """
    folder = installation.folder
    settings = read_settings(folder)
    if settings["database"]:
        raise BadValue(f"{folder} is on PostgreSQL already. Use `sabot backup` and `restore`.")
    database = postgres_at(url)
    with closing(installation.database.connect()) as source:
        source.begin_writing()
        with new_store(database) as target:
            allow_pauses(target)  # it waits while the source is read, and nobody needs its lock yet
            head, fault = verify_chain(source)
            if fault:
                leave_faults(installation, [fault], system_clock(), Actor.system().name)
                raise DamagedLog(f"The log does not verify, so it was not moved. {fault}")
            for table, columns in source.tables().items():
                if table == LOG_TABLE:  # the one that takes time
                    report("Copying the log…")
                fill(target, table, columns, source.scan(table))
                if fingerprint(target, table) != fingerprint(source, table):
                    raise DamagedLog(f"The copy of {table} differs, so nothing was moved.")
            make_signing_key(folder)
            seal(source)
        source.commit()
    write_settings(folder, settings | {"database": url})
    return head
