"""The hash chain. It works on raw rows and never decodes an event."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from domain.store.database import Connection, Row

GENESIS = "0" * 64
_PAGE = 2000


@dataclass(frozen=True, slots=True)
class Head:
    """The latest event. An empty log has position 0."""

    position: int = 0
    hash: str = GENESIS


@dataclass(frozen=True, slots=True)
class Fault:
    position: int
    problem: str


def link(
    previous: str, position: int, aggregate: str, version: int, topic: str, state: bytes
) -> str:
    header = f"{previous}\n{position}\n{aggregate}\n{version}\n{topic}\n"
    return hashlib.sha256(header.encode() + state).hexdigest()


def read_head(connection: Connection) -> Head:
    rows = connection.execute("SELECT rowid, hash FROM stored_events ORDER BY rowid DESC LIMIT 1")
    return Head(*rows[0]) if rows else Head()


def raw_pages(connection: Connection) -> Iterator[list[Row]]:
    """Every row in order, in constant memory. A tampered one may hold any type."""
    after = -(2**63)
    while page := connection.execute(
        "SELECT rowid, originator_id, originator_version, topic, state, hash"
        " FROM stored_events WHERE rowid > ? ORDER BY rowid LIMIT ?",
        (after, _PAGE),
    ):
        yield page
        after = page[-1][0]


def verify_chain(
    connection: Connection, progress: Callable[[int], None] = lambda _: None
) -> tuple[Head, Fault | None]:
    """The last good event, and the first bad one if there is one."""
    good, previous = 0, GENESIS
    for page in raw_pages(connection):
        for position, aggregate, version, topic, state, stored_hash in page:
            if position != good + 1:
                fault = Fault(good + 1, f"it is missing: the next row is number {position}")
            elif not isinstance(state, bytes):
                fault = Fault(position, f"its state ({topic}) is no longer the stored bytes")
            elif link(previous, position, aggregate, version, topic, state) != stored_hash:
                fault = Fault(position, f"its hash does not match ({topic} of {aggregate})")
            else:
                good, previous = position, stored_hash
                continue
            return Head(good, previous), fault
        progress(good)
    return Head(good, previous), None
