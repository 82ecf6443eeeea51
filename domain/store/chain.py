"""The hash chain. It works on raw rows and never decodes an event."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from domain.errors import DamagedLog, StoreUnavailable
from domain.store.database import Connection, Row

GENESIS = "0" * 64
_PAGE = 1000
_LOWEST, _HIGHEST = -(2**63), 2**63 - 1
_ROWS = (
    "SELECT rowid, originator_id, originator_version, topic, state, hash"
    " FROM stored_events WHERE rowid >= ? AND rowid <= ? ORDER BY rowid LIMIT ?"
)

Progress = Callable[[int], None]


class Head(NamedTuple):
    """The latest event. An empty log has position 0."""

    position: int = 0
    hash: str = GENESIS


@dataclass(frozen=True, slots=True)
class Fault:
    position: int | None  # None when no one event is to blame
    problem: str

    def __str__(self) -> str:
        return self.problem if self.position is None else f"Event {self.position}: {self.problem}"


START = Head()


def link(
    previous: str, position: int, aggregate: str, version: int, topic: str, state: bytes
) -> str:
    header = f"{previous}\n{position}\n{aggregate}\n{version}\n{topic}\n"
    return hashlib.sha256(header.encode() + state).hexdigest()


def read_head(connection: Connection) -> Head:
    rows = connection.execute("SELECT rowid, hash FROM stored_events ORDER BY rowid DESC LIMIT 1")
    return Head(*rows[0]) if rows else Head()


def last_position(connection: Connection) -> int:
    """Unlike `read_head`, this works when the last row is damaged."""
    return connection.execute("SELECT MAX(rowid) FROM stored_events")[0][0] or 0


def raw_pages(
    connection: Connection, first: int = _LOWEST, last: int = _HIGHEST
) -> Iterator[list[Row]]:
    """Rows in order, in constant memory. A tampered one may hold any type.

    Raises `DamagedLog` at a row that cannot be read, after yielding all those before it.
    """
    size = _PAGE
    while first <= last:
        try:
            page = connection.execute(_ROWS, (first, last, size))
        except (DamagedLog, StoreUnavailable) as error:
            if size > 1:
                size //= 2
                continue
            # An absent database fails here too. One that answers has a bad row.
            connection.execute("SELECT rowid FROM stored_events LIMIT 1")
            raise DamagedLog("its row holds invalid text, or the file is damaged there") from error
        if not page:
            return
        yield page
        first = page[-1][0] + 1


def verify_chain(
    connection: Connection,
    progress: Progress = lambda _: None,
    after: Head = START,
    last: int = _HIGHEST,
) -> tuple[Head, Fault | None]:
    """The last good event, and the first bad one if there is one. `after` is taken on trust."""
    good, previous = after.position, after.hash
    try:
        for page in raw_pages(connection, good + 1 if good else _LOWEST, last):
            for position, aggregate, version, topic, state, stored_hash in page:
                if position <= good:
                    fault = Fault(position, "It was put in before the log's first event.")
                elif position != good + 1:
                    fault = Fault(good + 1, f"It is missing. The next row is number {position}.")
                elif type(state) is not bytes:
                    fault = Fault(position, "Its state is no longer the bytes that were stored.")
                elif link(previous, position, aggregate, version, topic, state) != stored_hash:
                    fault = Fault(position, f"Its hash does not match its row ({topic!r:.60}).")
                else:
                    good, previous = position, stored_hash
                    continue
                return Head(good, previous), fault
            progress(good)
    except DamagedLog as damage:
        return Head(good, previous), Fault(good + 1, f"It cannot be read: {damage}.")
    return Head(good, previous), None
