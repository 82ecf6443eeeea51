"""The feed: journal records in, readings stored. Each is stored once, whatever fails when."""

import logging
import secrets
from collections.abc import Callable, Sequence
from functools import partial

from domain.application.casino import Casino
from domain.application.readings.intake import Arrival, Delivery, take_readings
from domain.clock import LONG_AGO, Clock, Instant, system_clock
from domain.errors import StoreUnavailable
from domain.language import _
from domain.model.reader import Reader
from domain.model.reader_wordings import Outage
from domain.model.readings import Gap, LinkDown, LinkUp, Noise, Notice, Reading, Standby
from domain.model.table import Table
from domain.store.feeds import Cursor, read_cursor
from domain.store.installation import Installation
from domain.views.tables.stored_readings import last_stored_position
from shoe_driver.journal import Record, read_records
from shoe_driver.pace import Pace, as_read
from shoe_driver.protocols import Decoded, protocol_of

RECORDS_AT_ONCE = 200
READINGS_AT_ONCE = 500  # once a commit has this many, it takes no further table's
_LEAST_RECORDS_EACH = 8
# One table's share of a commit, give or take a record.
_MOST_READINGS_EACH, _MOST_BYTES_EACH = 200, 32 * 1024
_MOST_TURNS_TO_LOOK = 4
_BAD = Noise | Gap
log = logging.getLogger(__name__)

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
        try:
            return has_backlog(records, table.settings.reader, cursor)
        except OSError as error:
            raise StoreUnavailable(
                _(
                    "The journal of {table} cannot be read ({cause}: {file}), so a card may be "
                    "waiting there.",
                    table=table.name,
                    cause=error.strerror,
                    file=error.filename,
                ),
                nothing_stored=True,
            ) from error

    return Casino(installation, backlog, clock, random_bytes)


class Feed:
    """A recording of raw bytes is not `timed`: the times of its records are made up."""

    def __init__(
        self, casino: Casino, table: str, reader: Reader, records: Records, timed: bool = True
    ) -> None:
        self.table = table
        self.reader = reader
        self.bad_frames = 0  # stretches of noise, and gaps
        self._casino = casino
        self._records = records
        self._timed = timed
        self._stored = self._read = Cursor()
        self._in_doubt = True  # also after a commit that failed, which may have happened even so

    @property
    def pace(self) -> Pace:
        return Pace.from_text(self._read.pace)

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
        if storing := [(feed, delivery) for feed, delivery in steps if _is_news(delivery)]:
            for feed, _delivery in storing:
                feed._in_doubt = True
            take_readings(feeds[0]._casino, [delivery for _feed, delivery in storing])
            for feed, delivery in storing:
                feed.bad_frames += sum(isinstance(a.reading, _BAD) for a in delivery.arrivals)
                feed._stored, feed._in_doubt = delivery.end, False
        waited = False
        for feed, delivery in steps:
            waited |= delivery.end.position != feed._read.position
            feed._read = delivery.end
        return waited

    def find_place(self) -> None:
        """Go on from the stored cursor or, if that was lost or set back, from the log."""
        with self._casino.store.query() as sql:
            stored, last = read_cursor(sql, self.table), last_stored_position(sql, self.table)
        if last is not None and last >= stored.position:
            log.error("%s: the feed's position was lost, and is taken from the log.", self.table)
            found = self._cursor_after(last, stored)
            take_readings(self._casino, [Delivery(self.table, [], False, stored, found)])
            stored = found
        self._stored = self._read = stored
        self._in_doubt = False

    def store_gap(self, cause: str, at: Instant) -> None:
        """One that the journal cannot hold, at the stored position. Any bet may be in doubt."""
        gap = Arrival(Gap(cause), at.wall, b"", None, at.skew, blind_since=LONG_AGO)
        gives_places, here = protocol_of(self.reader).gives_places, self._stored
        take_readings(self._casino, [Delivery(self.table, [gap], gives_places, here, here)])

    def _cursor_after(self, last: int, cursor: Cursor) -> Cursor:
        """The decoder's state there is made again by reading up to it."""
        while records := self._records(cursor.position, RECORDS_AT_ONCE):
            if not (records := [record for record in records if record.position <= last]):
                break
            cursor = _decode(self.reader, cursor, records, self._timed)[1]
        return cursor if cursor.position > last else Cursor(last + 1)  # the journal is gone too

    def _next(self, limit: int) -> Delivery:
        if self._in_doubt:
            self.find_place()
        records = self._records(self._read.position, limit)
        arrivals, end = _decode(self.reader, self._read, records, self._timed)
        gives_places = protocol_of(self.reader).gives_places
        return Delivery(self.table, arrivals, gives_places, self._stored, end)


def _is_news(delivery: Delivery) -> bool:
    """A long run of junk is worth a commit too, or every bet would have to read through it."""
    unstored = delivery.end.position - delivery.start.position
    return bool(delivery.arrivals) or unstored >= _MOST_BYTES_EACH


def _decode(
    reader: Reader, start: Cursor, records: list[Record], timed: bool = True
) -> tuple[list[Arrival], Cursor]:
    """As many of the records as make one table's share of a commit."""
    if not records:
        return [], start
    memory = start.memory if start.protocol == reader.protocol else b""
    decoder = protocol_of(reader).decoder(reader.codes, memory)
    arrivals, pace = list[Arrival](), Pace.from_text(start.pace)
    for record in records:
        if record.kind == "data":
            decoded = decoder.feed(record.data)
        else:
            decoded = [*decoder.interrupt(), Decoded(_change_of_link(record), b"")]
        arrivals += (
            pace.arrivals(record, decoded) if timed else [as_read(record, d) for d in decoded]
        )
        if len(arrivals) >= _MOST_READINGS_EACH or record.end - start.position >= _MOST_BYTES_EACH:
            break
    return arrivals, Cursor(record.end, reader.protocol, decoder.memory(), pace.text())


def _change_of_link(record: Record) -> Reading:
    if record.kind == "up":
        return LinkUp()
    return (LinkDown if record.kind == "down" else Gap)(Outage.read(record.cause))


def has_backlog(records: Records, reader: Reader, cursor: Cursor) -> bool:
    """Whether the journal holds, past this cursor, a reading that bears on the game."""
    for _turn in range(_MOST_TURNS_TO_LOOK):  # the caller holds the write lock
        if not (waiting := records(cursor.position, RECORDS_AT_ONCE)):
            return False
        arrivals, cursor = _decode(reader, cursor, waiting)
        if any(not isinstance(a.reading, Standby | Noise | Notice) for a in arrivals):
            return True
    return True
