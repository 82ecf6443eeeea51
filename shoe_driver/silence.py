"""The last instant at which a table's port was seen silent, kept where a killed floor leaves it.

Every card that left the shoe before then is in the journal. Of what came after, nothing is known.
"""

import logging
import os
import struct
import threading
import zlib
from datetime import timedelta
from functools import lru_cache
from io import FileIO
from pathlib import Path

from domain.clock import LONG_AGO, MICROSECOND, Instant

_TIMES = struct.Struct(">qq")  # the wall time since 1970, and the skew, in microseconds
_FLAGS = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
log = logging.getLogger(__name__)


class SilenceFile:
    """Never synced. If it is lost or out of date, more bets are in doubt, and never fewer."""

    def __init__(self, journal_folder: Path) -> None:
        self._path = journal_folder.with_suffix(".silence")
        self._file: FileIO | None = None
        self._is_failing = False
        self._noted: Instant | None = None
        self._saved: Instant | None = None
        self._saving = threading.Lock()

    def read(self) -> Instant | None:
        try:
            with self._path.open("rb") as file:
                times, check = file.read(_TIMES.size), file.read(4)
        except OSError:
            return None
        if len(times) < _TIMES.size or check != zlib.crc32(times).to_bytes(4):
            return None
        wall, skew = (timedelta(microseconds=count) for count in _TIMES.unpack(times))
        return Instant(LONG_AGO + wall, skew)

    def note(self, instant: Instant) -> None:
        self._noted = instant

    def save(self) -> None:
        with self._saving:
            if (noted := self._noted) and noted is not self._saved:
                self._saved = noted
                self._write(noted)

    def _write(self, instant: Instant) -> None:
        try:
            if self._file is None:
                self._file = FileIO(os.open(self._path, _FLAGS, 0o600), "w")
            self._file.seek(0)
            self._file.write(_record_of(instant))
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


@lru_cache(4)  # a floor's sockets are seen silent all at once
def _record_of(instant: Instant) -> bytes:
    times = _TIMES.pack((instant.wall - LONG_AGO) // MICROSECOND, instant.skew // MICROSECOND)
    return times + zlib.crc32(times).to_bytes(4)
