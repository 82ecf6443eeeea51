"""A backup's file: a ZIP of a manifest, each table as lines of JSON, and the folder's files.

It belongs to neither engine, and is written and read in constant memory.
"""

import base64
import json
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from sqlalchemy.exc import SQLAlchemyError

from domain.errors import BadValue
from domain.store.database import ROWS_AT_ONCE, Columns, Row, Session

FORMAT = "sabot-backup-1"
_MANIFEST = "manifest.json"
_LONGEST_LINE_BYTES = 16 * 1024 * 1024
# These names, and no others, can be restored: none of them leads out of the folder.
FILE_NAME = re.compile(r"sabot\.toml|(keys|checkpoints|journals/[0-9a-f]{32})/\w[\w.-]*")
# What `zipfile`, `json` and the manifest's reader raise for bytes that are not what they should be.
_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError)
_MALFORMED = (LookupError, TypeError, ValueError, AttributeError, SQLAlchemyError)


@dataclass(slots=True)
class Manifest:
    made_at: str
    position: int = 0  # of the log's head
    hash: str = ""
    columns: dict[str, Columns] = field(default_factory=dict)
    rows: dict[str, int] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    format: str = FORMAT


class ArchiveWriter:
    def __init__(self, archive: ZipFile, made_at: str) -> None:
        self._zip = archive
        self.manifest = Manifest(made_at)

    def add_tables(self, sql: Session) -> None:
        self.manifest.columns = sql.tables()
        for table in self.manifest.columns:
            self.manifest.rows[table] = 0
            with self._zip.open(f"tables/{table}.jsonl", "w", force_zip64=True) as member:
                for page in sql.scan(table):
                    member.write("".join(f"{_encode(row)}\n" for row in page).encode())
                    self.manifest.rows[table] += len(page)

    def add_file(self, name: str, content: bytes) -> None:
        self._zip.writestr(name, content)
        self.manifest.files.append(name)

    def finish(self) -> None:
        self._zip.writestr(_MANIFEST, json.dumps(asdict(self.manifest), indent=2))


class ArchiveReader:
    """Reading a member to its end checks its CRC."""

    def __init__(self, archive: ZipFile) -> None:
        self._zip = archive
        if any(each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for each in archive.infolist()):
            raise ValueError("it is packed by a method that ZipFile unpacks without a limit")
        with archive.open(_MANIFEST) as member:
            fields = json.loads(member.read(_LONGEST_LINE_BYTES))
        if fields["format"] != FORMAT:
            raise BadValue(f"The backup's format is not {FORMAT}. Upgrade Sabot.")
        self.manifest = Manifest(**fields)

    def extract_files(self, folder: Path) -> None:
        for name in self.manifest.files:
            if not FILE_NAME.fullmatch(name):
                raise ValueError(f"{name!r:.80} is no file of an installation")
            path = folder / name
            path.parent.mkdir(mode=0o700, exist_ok=True)
            path.touch(mode=0o600, exist_ok=False)
            with self._zip.open(name) as member, path.open("wb") as file:
                shutil.copyfileobj(member, file)
                file.flush()
                os.fsync(file.fileno())

    def pages(self, table: str) -> Iterator[list[Row]]:
        page, count = [], 0
        with self._zip.open(f"tables/{table}.jsonl") as member:
            while line := member.readline(_LONGEST_LINE_BYTES):
                page.append(tuple(_decode(line.decode())))
                count += 1
                if len(page) == ROWS_AT_ONCE:
                    yield page
                    page = []
        if count != self.manifest.rows[table]:
            raise ValueError(f"{table} has {count} rows, not {self.manifest.rows[table]}")
        yield page


@contextmanager
def read_archive(path: Path) -> Iterator[ArchiveReader]:
    """Damage that the block comes upon is reported as such."""
    try:
        with ZipFile(path) as archive:
            yield ArchiveReader(archive)
    except (*_DAMAGE, *_MALFORMED) as error:
        raise BadValue(f"{path} is damaged, or is not a Sabot backup ({error}).") from error


def _wrapped(value: object) -> object:
    return {"base64": base64.b64encode(value).decode()} if isinstance(value, bytes) else str(value)


def _unwrapped(fields: dict[str, Any]) -> bytes:
    return base64.b64decode(fields["base64"], validate=True)


_encode = json.JSONEncoder(separators=(",", ":"), default=_wrapped).encode
_decode = json.JSONDecoder(object_hook=_unwrapped).decode
