"""The journal's files: how segments are named, and how a record is written as a line."""

import json
import os
import re
import zlib
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple, cast

from domain.clock import MICROSECOND, NO_SKEW

Kind = Literal["data", "up", "down", "gap"]

SIGNATURE = b"# sabot journal "
HEADER = SIGNATURE + b"1\n"
MAX_DATA_BYTES = 4096
MAX_LINE_BYTES = 2 * MAX_DATA_BYTES + 150
_MAX_CAUSE_LENGTH = 300

_SEGMENT_NAME = re.compile(r"(\d{16})\.journal")
_TIME = re.compile(rb"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z")
_LINE = re.compile(
    rb'(\S+ (?:(data) ([0-9a-f]*)|(up|down|gap) (".*"))'
    rb"(?: skew=(-?\d{1,17}))?(?: blind=(\d{1,17}))?) ([0-9a-f]{8})\r?\n?"
)


class Record(NamedTuple):
    position: int
    end: int  # the position to read from next
    at: datetime
    kind: Kind
    data: bytes = b""
    cause: str = ""
    skew: timedelta = NO_SKEW
    blind_since: datetime | None = None  # steady: what it tells of may have happened from then on

    @property
    def steady(self) -> datetime:
        return self.at - self.skew


@lru_cache(maxsize=1024)
def segment_path(folder: Path, start: int) -> Path:
    """A segment is named for the position of its first byte."""
    return folder / f"{start:016}.journal"


def segment_start(path: Path) -> int | None:
    name = _SEGMENT_NAME.fullmatch(path.name)
    return int(name[1]) if name else None


def segment_starts(folder: Path) -> list[int]:
    try:
        names = os.listdir(folder)  # noqa: PTH208  (on the path of every card, and far quicker)
    except (FileNotFoundError, NotADirectoryError):
        return []
    return sorted(int(name[1]) for name in map(_SEGMENT_NAME.fullmatch, names) if name)


def record_lines(
    kind: Kind,
    at: datetime,
    data: bytes = b"",
    cause: str = "",
    skew: timedelta = NO_SKEW,
    blind_since: datetime | None = None,
) -> bytes:
    """One line, unless the data is too long for one."""
    if len(data) > MAX_DATA_BYTES:
        parts = (data[i : i + MAX_DATA_BYTES] for i in range(0, len(data), MAX_DATA_BYTES))
        return b"".join(record_lines(kind, at, part, "", skew, blind_since) for part in parts)
    time = at.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
    content = data.hex() if kind == "data" else json.dumps(cause[:_MAX_CAUSE_LENGTH])
    if skew:
        content += f" skew={skew // MICROSECOND}"
    if blind_since:
        content += f" blind={max(0, (at - skew - blind_since) // MICROSECOND)}"
    body = f"{time} {kind} {content}".encode()
    return b"%b %08x\n" % (body, zlib.crc32(body))


def parse_line(line: bytes, position: int) -> Record | None:
    """None if the line is damaged."""
    parts, at = _LINE.fullmatch(line), time_of(line)
    if not parts or at is None or zlib.crc32(parts[1]) != int(parts[8], 16):
        return None
    try:
        data = bytes.fromhex((parts[3] or b"").decode())
        cause = json.loads(parts[5] or b'""')
        skew = int(parts[6]) * MICROSECOND if parts[6] else NO_SKEW
        blind_since = at - skew - int(parts[7]) * MICROSECOND if parts[7] else None
    except (ValueError, OverflowError):
        return None
    kind = cast(Kind, (parts[2] or parts[4]).decode())
    return Record(position, position + len(line), at, kind, data, cause, skew, blind_since)


def time_of(line: bytes) -> datetime | None:
    time = _TIME.match(line)
    try:
        return datetime.fromisoformat(time[0].decode()) if time else None
    except ValueError:
        return None
