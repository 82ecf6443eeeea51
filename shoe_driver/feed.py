"""The feed: journal records in, readings stored. Each is stored once, whatever fails when."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial

from domain.application.casino import Casino
from domain.application.installation import Installation
from domain.application.intake import Arrival, Delivery, take_readings
from domain.clock import Clock, system_clock
from domain.model.reader import Reader
from domain.model.readings import Gap, LinkDown, LinkUp, Noise, Notice, Reading, Standby
from domain.model.table import Table
from domain.store.feeds import Cursor, read_cursor
from shoe_driver.journal import Record, read_records
from shoe_driver.protocols import Decoded, protocol_named

RECORDS_AT_ONCE = 200
READINGS_AT_ONCE = 500  # once a commit has this many, it takes no further table's
_LEAST_RECORDS_EACH = 8
_BAD = Noise | Gap

# Reads a table's journal from a position, up to a limit.
Records = Callable[[int, int], list[Record]]


def open_casino(
    installation: Installation,
    clock: Clock = system_clock,
    random_bytes: Callable[[int], bytes] = secrets.token_bytes,
) -> Casino:
    """A casino that can see whether readings wait in this host's journals."""

    def backlog(table: Table, cursor: Cursor) -> bool:
        records = partial(read_records, installation.journal_folder(table.name))
        return has_backlog(records, table.settings.reader, cursor)

    return Casino(installation, backlog, clock, random_bytes)


class Feed:
    def __init__(self, casino: Casino, table: str, reader: Reader, records: Records) -> None:
        self.table = table
        self.reader = reader
        self.bad_frames = 0  # stretches of noise, and gaps
        self._casino = casino
        self._records = records
        self._stored = self._read = self._stored_cursor()
        self._in_doubt = False  # a commit that failed may have happened all the same

    @property
    def position(self) -> int:
        """Nothing before this point in the journal is still to be stored."""
        return self._read.position

    @property
    def stored_position(self) -> int:
        return self._stored.position

    def catch_up(self, end: int) -> None:
        """Store everything up to this position in the journal."""
        while self.position < end and Feed.store_next([self]):
            pass

    @staticmethod
    def store_next(feeds: Sequence["Feed"]) -> bool:
        """One commit's worth, from the first feeds first. Returns whether anything waited."""
        # Bounded, so that a backlog at every table holds neither the write lock nor memory.
        limit = max(_LEAST_RECORDS_EACH, RECORDS_AT_ONCE // max(1, len(feeds)))
        steps, readings = [], 0
        for feed in feeds:
            delivery = feed._next(limit)
            steps.append((feed, delivery))
            readings += len(delivery.arrivals)
            if readings >= READINGS_AT_ONCE:
                break
        # Bytes that say nothing new, such as a frame's copies, are not worth a commit.
        if storing := [(feed, delivery) for feed, delivery in steps if delivery.arrivals]:
            for feed, _ in storing:
                feed._in_doubt = True
            take_readings(feeds[0]._casino, [delivery for _, delivery in storing])
            for feed, delivery in storing:
                feed.bad_frames += sum(isinstance(a.reading, _BAD) for a in delivery.arrivals)
                feed._stored, feed._in_doubt = delivery.end, False
        waited = False
        for feed, delivery in steps:
            waited |= delivery.end.position != feed._read.position
            feed._read = delivery.end
        return waited

    def _next(self, limit: int) -> Delivery:
        if self._in_doubt:
            self._stored = self._read = self._stored_cursor()
            self._in_doubt = False
        arrivals, end = _decode(self.reader, self._read, self._records(self._read.position, limit))
        gives_places = protocol_named(self.reader.protocol).gives_places
        return Delivery(self.table, arrivals, gives_places, self._stored, end)

    def _stored_cursor(self) -> Cursor:
        with self._casino.store.query() as sql:
            return read_cursor(sql, self.table)


def _decode(reader: Reader, start: Cursor, records: list[Record]) -> tuple[list[Arrival], Cursor]:
    if not records:
        return [], start
    memory = start.memory if start.protocol == reader.protocol else b""
    decoder = protocol_named(reader.protocol).decoder(reader.codes, memory)
    arrivals = []
    for record in records:
        if record.kind == "data":
            decoded = decoder.feed(record.data)
        else:
            decoded = [*decoder.interrupt(), Decoded(_change_of_link(record), b"")]
        arrivals += [Arrival(one.reading, record.at, one.frame, record.position) for one in decoded]
    return arrivals, Cursor(records[-1].end, reader.protocol, decoder.memory())


def _change_of_link(record: Record) -> Reading:
    if record.kind == "up":
        return LinkUp()
    return LinkDown(record.cause) if record.kind == "down" else Gap(record.cause)


def has_backlog(records: Records, reader: Reader, cursor: Cursor) -> bool:
    """Whether the journal holds, past this cursor, a reading that bears on the game."""
    while waiting := records(cursor.position, RECORDS_AT_ONCE):
        arrivals, cursor = _decode(reader, cursor, waiting)
        if any(not isinstance(a.reading, Standby | Noise | Notice) for a in arrivals):
            return True
    return False
