"""The journal: all that came from a table's port, written before anything else is done with it.

A shoe never resends, so this is what the feed resumes from after a crash or a database outage.
It is a folder of append-only segments. A position counts bytes from the start of the first ever.
"""

import logging
import os
import threading
from contextlib import suppress
from datetime import datetime, timedelta
from io import FileIO
from pathlib import Path

from domain.clock import LONG_AGO, NO_SKEW, Clock, system_clock
from domain.model.reader_wordings import Outage
from shoe_driver.journal_format import (
    HEADER,
    MAX_DATA_BYTES,
    Kind,
    Record,
    record_lines,
    segment_path,
    segment_starts,
)
from shoe_driver.journal_reader import is_journal, read_file, read_records

__all__ = ["JournalWriter", "Kind", "Record", "is_journal", "read_file", "read_records"]

SEGMENT_BYTES = 8 * 1024 * 1024
SEGMENTS_KEPT = 16
_RECORDS_IN_MEMORY = 6

log = logging.getLogger(__name__)


class JournalWriter:
    """The one writer of a folder. Its methods may be called from any thread.

    `at_least` is the position up to which records are already stored. If the files end before it,
    writing resumes there, with a gap, so that no position is ever used twice.
    """

    def __init__(
        self,
        folder: Path,
        at_least: int = 0,
        *,
        clock: Clock = system_clock,
        skew: timedelta = NO_SKEW,
        segment_bytes: int = SEGMENT_BYTES,
    ) -> None:
        self.failing: str | None = None  # why the journal cannot be written, while it cannot
        self.unreadable: str | None = None  # why its folder cannot be listed, while it cannot
        self._folder = folder
        self._segment_bytes = segment_bytes
        self._lock = threading.RLock()
        self._file: FileIO | None = None
        self._start = self._end = at_least
        self._owed_gap: str | None = None
        self._whole_until = LONG_AGO  # steady: nothing that came before this is lost
        self._latest: dict[int, Record] = {}  # by position
        self._unsynced = self._closed = False
        self._write(clock(), skew, b"")

    @property
    def end(self) -> int:
        """The `end` of the last record. A reader that has reached it has read everything."""
        return self._end

    def append(
        self,
        kind: Kind,
        at: datetime,
        data: bytes = b"",
        cause: str = "",
        skew: timedelta = NO_SKEW,
        blind_since: datetime | None = None,
    ) -> None:
        """A failure sets `failing` instead of raising: the port must go on being read."""
        fields = data, cause, skew, blind_since
        lines = record_lines(kind, at, *fields)
        if not self._owed_gap:
            self._whole_until = blind_since or at - skew
        if (end := self._write(at, skew, lines)) and kind == "data" and len(data) <= MAX_DATA_BYTES:
            with self._lock:
                self._latest[end - len(lines)] = Record(end - len(lines), end, at, kind, *fields)
                if len(self._latest) > _RECORDS_IN_MEMORY:
                    del self._latest[next(iter(self._latest))]

    def read(self, position: int, limit: int) -> list[Record]:
        """As `read_records`, but a reader that keeps up is spared the disk."""
        if position == self._end:
            return []
        records: list[Record] = []
        while len(records) < limit and (record := self._latest.get(position)):
            records.append(record)
            position = record.end
        return records or read_records(self._folder, position, limit)

    def retry(self, at: datetime, skew: timedelta = NO_SKEW) -> None:
        """Write the gap that it owes, if it can, and notice what others have done to its file."""
        with self._lock:
            if not self._closed:  # its table may just have left the floor
                self._write(at, skew, b"")

    def skip_to(self, stored_position: int) -> None:
        """As `at_least`, for a writer that was opened before that was known."""
        with self._lock:
            if self._end < stored_position:
                self._let_go()
                self._end = stored_position

    def sync(self) -> None:
        """Make what was appended survive a power cut."""
        if not self._unsynced:
            return
        try:
            with self._lock:
                if self._file is None:
                    return
                descriptor, self._unsynced = os.dup(self._file.fileno()), False
            try:
                os.fsync(descriptor)  # outside the lock: a slow disk must not delay a card
            finally:
                os.close(descriptor)
        except OSError as error:
            with self._lock:
                self._fail(error)

    def prune(self, stored_position: int) -> None:
        """Drop the segments that are wholly stored and not among the newest."""
        try:
            starts, self.unreadable = segment_starts(self._folder), None
        except OSError as error:
            self.unreadable = error.strerror
            return
        for index, start in enumerate(starts[:-SEGMENTS_KEPT]):
            if starts[index + 1] <= stored_position:
                try:
                    segment_path(self._folder, start).unlink(missing_ok=True)
                except OSError as error:
                    log.warning("Cannot prune the journal in %s: %s", self._folder, error)

    def close(self) -> None:
        self.sync()
        with self._lock:
            self._closed = True
            self._let_go()

    def _write(self, at: datetime, skew: timedelta, lines: bytes) -> int | None:
        """Returns where the lines end, if they were written."""
        with self._lock:
            if self._closed:
                raise ValueError("The journal is closed.")
            try:
                file = self._segment(will_write=bool(lines))
                if self._owed_gap:
                    gap = record_lines("gap", at, b"", self._owed_gap, skew, self._whole_until)
                    lines = gap + lines
                if lines:
                    # The header goes with the first record, so that `end` is always a record's.
                    self._put(file, HEADER + lines if self._end == self._start else lines)
            except OSError as error:
                self._fail(error)
                return None
            self.failing = self._owed_gap = None
            return self._end

    def _segment(self, will_write: bool) -> FileIO:
        if self._file is not None:
            status = os.fstat(self._file.fileno())
            if status.st_nlink == 0 or status.st_size != self._end - self._start:
                self._let_go()  # deleted or cut under us: nobody would read what we add
        if self._file is None:
            self._file = self._reopen()
        if will_write and self._end - self._start >= self._segment_bytes:
            os.fsync(self._file.fileno())
            self._let_go()
            self._file = self._open(self._end)
        return self._file

    def _reopen(self) -> FileIO:
        self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        starts = segment_starts(self._folder)
        start = starts[-1] if starts else 0
        size = segment_path(self._folder, start).stat().st_size if starts else 0
        if start + size < self._end:
            self._owed_gap = self._owed_gap or Outage.JOURNAL_CUT()
            return self._open(self._end)
        self._file = file = self._open(start)
        self._end = start + size
        file.seek(max(0, size - len(HEADER)))
        tail = file.read(len(HEADER))
        if 0 < size <= len(HEADER) and HEADER.startswith(tail):
            self._owed_gap = self._owed_gap or Outage.JOURNAL_DAMAGED()
            self._put(file, HEADER[size:])
        elif size and not tail.endswith(b"\n"):
            self._put(file, b"\n")  # readers now know that the torn line will not grow
        return file

    def _open(self, start: int) -> FileIO:
        path = segment_path(self._folder, start)
        file = FileIO(path, "a+", opener=lambda name, flags: os.open(name, flags, 0o600))
        self._start = start
        with suppress(OSError):  # not every system can sync a folder, which keeps the file's name
            descriptor = os.open(self._folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
        return file

    def _put(self, file: FileIO, content: bytes) -> None:
        written = 0
        while written < len(content):  # after a short write, the next one names the cause
            written += os.write(file.fileno(), content[written:])
        self._end += written
        self._unsynced = True

    def _fail(self, error: OSError) -> None:
        cause = error.strerror or str(error)
        if cause != self.failing:
            log.error("Cannot write the journal in %s: %s", self._folder, cause)
        self.failing = cause
        self._owed_gap = Outage.JOURNAL_FAILED(detail=cause)
        self._let_go()  # reopening closes off whatever part of a record was written

    def _let_go(self) -> None:
        file, self._file = self._file, None
        if file is not None:
            with suppress(OSError):  # nothing is buffered, and `sync` reports a failing disk
                file.close()
