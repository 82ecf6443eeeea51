"""Copying a running installation into one file, and bringing one back."""

from collections.abc import Callable
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import tomli_w

from domain.application.access import Actor
from domain.application.installation.opening import database_of, new_folder, new_store
from domain.application.installation.settings_file import (
    SETTINGS_FILE,
    read_settings,
    write_settings,
)
from domain.application.installation.upgrades import NEWEST, bring_up_to_date
from domain.audit.results import leave_faults
from domain.clock import utc_text
from domain.errors import BadValue, DamagedLog
from domain.store.archive import FILE_NAME, ArchiveWriter, Manifest, read_archive
from domain.store.chain import Fault, Head
from domain.store.copying import fill
from domain.store.database import LOG_TABLE, Session
from domain.store.files import draft_of
from domain.store.installation import Installation
from domain.store.raw_log import verify_chain
from domain.store.schema import Versions
from domain.views.rows.schema import READ_TABLES


def back_up(installation: Installation, path: Path, now: datetime) -> tuple[Manifest, Fault | None]:
    """A log that does not verify is saved all the same, as evidence, and its fault returned."""
    if path.exists():
        raise BadValue(f"{path} exists already. A backup never overwrites.")
    if not path.parent.is_dir():
        raise BadValue(f"There is no folder {path.parent}.")
    with (
        draft_of(path, mode=0o600, put_in_place=Path.rename) as file,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        writer = ArchiveWriter(archive, utc_text(now))
        fault = _write(installation, writer)
    if fault:
        leave_faults(installation, [fault], now, Actor.system().name)
    return writer.manifest, fault


def _write(installation: Installation, writer: ArchiveWriter) -> Fault | None:
    """In this order, no checkpoint is ahead of the snapshot and no journal is behind it."""
    folder = installation.folder
    settings = read_settings(folder) | {"database": ""}  # its password stays here
    writer.add_file(SETTINGS_FILE, tomli_w.dumps(settings).encode())
    _add_files(writer, folder, "checkpoints")
    with closing(installation.database.connect()) as sql:
        sql.begin_reading()
        head, fault = verify_chain(sql)
        writer.add_tables(sql)
    writer.manifest.position, writer.manifest.hash = head.position, head.hash
    _add_files(writer, folder, "keys")
    _add_files(writer, folder, "journals")
    writer.finish()
    return fault


def _add_files(writer: ArchiveWriter, installation: Path, name: str) -> None:
    """A folder that cannot be read is an error, where a glob would pass over it in silence."""
    path = installation / name
    with suppress(FileNotFoundError):  # never made, or pruned since the listing
        if path.is_dir():
            for inner in sorted(path.iterdir()):
                _add_files(writer, installation, f"{name}/{inner.name}")
        elif FILE_NAME.fullmatch(name) and path.suffix != ".lock" and path.is_file():
            writer.add_file(name, path.read_bytes())


def restore_backup(
    path: Path, folder: Path, database_url: str, report: Callable[[str], None]
) -> Manifest:
    """Nothing is committed until everything has been read and the log has verified."""
    if folder.is_dir() and any(folder.iterdir()):
        raise BadValue(f"{folder} is not empty. A restore never overwrites.")
    database = database_of(folder, database_url)
    with read_archive(path) as archive, new_folder(folder):
        manifest = archive.manifest
        facts = {name: value for page in archive.pages("facts") for name, value in page}
        versions = Versions.in_facts(facts)
        versions.require_known(NEWEST)
        outdated = READ_TABLES if versions.read_rows != NEWEST.read_rows else ()
        archive.extract_files(folder)
        # Without its settings, a folder that a crash leaves half made is taken for no installation.
        settings = read_settings(folder)
        (folder / SETTINGS_FILE).unlink()
        with new_store(database, versions) as sql:
            for table, columns in manifest.columns.items():
                if table not in outdated:
                    if table == LOG_TABLE:  # the one that takes time
                        report("Copying the log…")
                    fill(sql, table, columns, archive.pages(table))
            _verify(sql, manifest)
            bring_up_to_date(sql)
            write_settings(folder, settings | {"database": database_url})
    return manifest


def _verify(sql: Session, manifest: Manifest) -> None:
    head, fault = verify_chain(sql)
    if fault is None and head != Head(manifest.position, manifest.hash):
        fault = Fault(None, f"It should end with event {manifest.position} and its hash.")
    if fault:
        raise DamagedLog(f"The backup's log does not verify, so nothing was restored. {fault}")
