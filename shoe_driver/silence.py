"""The last instant at which each port was seen silent, kept where a killed floor leaves it.

Every card that left the shoe before then is in the journal. Of what came after, nothing is known.
"""

import logging
import os
import threading
import zlib
from functools import lru_cache
from io import FileIO
from pathlib import Path

import orjson

from domain.clock import LONG_AGO, MICROSECOND, Instant

_FLAGS = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
_LONGEST_LINE_BYTES = 4 * 1024 * 1024
log = logging.getLogger(__name__)


class Silences:
    """One file for all of a floor's tables, so that saving them is one write.

    Its first line is a checksum and JSON, and a longer line may have left its end behind that.
    It is never synced. If it is lost or out of date, more bets are in doubt, and never fewer.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: FileIO | None = None
        self._is_failing = False
        self._noted = _read(path)  # by table
        self._saved = self._noted.copy()
        self._saving = threading.Lock()

    def latest(self, table: str) -> Instant | None:
        return self._noted.get(table)

    def note(self, table: str, instant: Instant) -> None:
        self._noted[table] = instant

    def save(self) -> None:
        with self._saving:
            if (noted := self._noted.copy()) != self._saved:
                self._saved = noted
                text = orjson.dumps({table: _as_numbers(at) for table, at in noted.items()})
                self._write(b"%b %b\n" % (_checksum(text), text))

    def _write(self, line: bytes) -> None:
        try:
            if self._file is None:
                self._file = FileIO(os.open(self._path, _FLAGS, 0o600), "w")
            self._file.seek(0)
            self._file.write(line)
        except OSError as error:
            if not self._is_failing:
                log.warning("Cannot write %s: %s", self._path, error.strerror)
            self._is_failing = True

    def close(self) -> None:
        self.save()
        with self._saving:
            if self._file is not None:
                self._file.close()
                self._file = None


def _read(path: Path) -> dict[str, Instant]:
    try:
        with path.open("rb") as file:
            checksum, _, text = file.readline(_LONGEST_LINE_BYTES).rstrip().partition(b" ")
    except OSError:
        return {}
    if not text or checksum != _checksum(text):
        return {}
    return {
        table: Instant(LONG_AGO + wall * MICROSECOND, skew * MICROSECOND)
        for table, (wall, skew) in orjson.loads(text).items()
    }


def _checksum(text: bytes) -> bytes:
    return b"%08x" % zlib.crc32(text)


@lru_cache(4)  # a floor's sockets are seen silent all at once
def _as_numbers(instant: Instant) -> tuple[int, int]:
    """The wall time since 1970, and the skew, in microseconds."""
    return (instant.wall - LONG_AGO) // MICROSECOND, instant.skew // MICROSECOND
