"""Reading a journal, perhaps while another process writes it. Whatever is missing is a gap."""

import os
from collections.abc import Generator, Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from domain.clock import LONG_AGO, NO_SKEW
from domain.errors import BadValue
from domain.language import _
from domain.model.reader_wordings import Outage
from shoe_driver.journal_format import (
    HEADER,
    MAX_LINE_BYTES,
    SIGNATURE,
    Record,
    parse_line,
    segment_path,
    segment_start,
    segment_starts,
    time_of,
)


def is_journal(first_bytes: bytes) -> bool:
    return first_bytes.startswith(SIGNATURE)


def read_records(folder: Path, position: int, limit: int) -> list[Record]:
    """Up to `limit` records from `position` on, which is 0 or the `end` of an earlier record."""
    starts = segment_starts(folder)
    if not starts or _end_of(folder, starts[-1]) == position:  # every bet asks, so be quick
        return []
    with closing(_records_from(folder, starts, position)) as records:
        return list(islice(records, limit))


def read_file(path: Path) -> Iterator[Record]:
    """Every record of one segment, or of several joined. The file is taken to be finished."""
    with path.open("rb") as file:
        header = file.readline(MAX_LINE_BYTES)
        if not is_journal(header):
            raise BadValue(_("{path} is not a journal.", path=path))
        if header.rstrip() != HEADER.rstrip():
            raise BadValue(
                _("{path} is a journal of a format that this version does not know.", path=path)
            )
        yield from _records_in(file, segment_start(path) or 0, finished=True)


def _end_of(folder: Path, start: int) -> int | None:
    try:
        return start + segment_path(folder, start).stat().st_size
    except FileNotFoundError:
        return None


def _records_from(folder: Path, starts: list[int], position: int) -> Generator[Record]:
    for start, following in zip(starts, [*starts[1:], None], strict=False):
        if following is not None and following <= position:
            continue
        try:
            file = segment_path(folder, start).open("rb")
        except FileNotFoundError:
            continue  # pruned since the listing: the next segment reports it as missing
        with file:
            if position < start:
                first = next(_records_in(file, start, finished=False), None)
                at, skew = (first.at, first.skew) if first else (_modified_at(file), NO_SKEW)
                cause = Outage.JOURNAL_MISSING()
                yield Record(position, start, at, "gap", b"", cause, skew, LONG_AGO)
                position = start
            file.seek(position - start)
            yield from _records_in(file, start, finished=following is not None)
            position = start + file.tell()


def _records_in(file: BinaryIO, start: int, finished: bool) -> Iterator[Record]:
    offset = file.tell()
    while line := file.readline(MAX_LINE_BYTES):
        if not (finished or line.endswith(b"\n") or len(line) == MAX_LINE_BYTES):
            return  # a write may be in progress
        position, end = start + offset, offset + len(line)
        if record := parse_line(line, position):
            yield record
        elif line.rstrip() != HEADER.rstrip():
            at, skew, since = _time_of_damage(file, offset, line)
            file.seek(end)
            cause = Outage.JOURNAL_DAMAGED()
            yield Record(position, start + end, at, "gap", b"", cause, skew, since)
        offset = end


def _time_of_damage(
    file: BinaryIO, offset: int, line: bytes
) -> tuple[datetime, timedelta, datetime]:
    """The line's own time if that is believable, or else that of the last good record.

    With it come that record's skew and its steady time, after which nothing is known.
    """
    back = min(offset, 2 * MAX_LINE_BYTES)
    file.seek(offset - back)
    earlier = (parse_line(other, 0) for other in reversed(file.read(back).splitlines()))
    previous = next(filter(None, earlier), None)
    own, latest = time_of(line), _modified_at(file)
    if previous is None:
        return own if own and own <= latest else latest, NO_SKEW, LONG_AGO
    at = own if own and previous.at <= own <= latest else previous.at
    return at, previous.skew, previous.steady


def _modified_at(file: BinaryIO) -> datetime:
    return datetime.fromtimestamp(os.fstat(file.fileno()).st_mtime, UTC)
