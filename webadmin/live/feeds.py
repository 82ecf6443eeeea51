"""The feed's subscribers. One reader serves all who are up to date.

One who resumes, or has been too slow, reads the log alone, a page whenever it has sent the last,
until it has caught up. So nothing is lost, and nobody has a long queue.
"""

import logging
import threading
from collections.abc import Callable

from domain.application.casino import Casino
from domain.application.feed import SharedMessage, Subscription, read_on
from domain.errors import SabotError
from domain.views.feed.messages import IDS_PER_EVENT, Message, last_id_at
from domain.views.feed.reader import FeedReader
from domain.views.tables.changes import TableIndex
from webadmin.live.stream import Access, Stream

MOST_WAITING_BYTES = 64 * 1024
CHECKS_BETWEEN_BEATS = 5
log = logging.getLogger(__name__)


class Feeds:
    def __init__(self, casino: Casino) -> None:
        self.casino = casino
        self.index = TableIndex()
        self.lock = threading.RLock()  # over what follows, and over what waits for each subscriber
        self._reader: FeedReader | None = None  # while anybody is up to date
        self.position = 0  # up to which that reader's messages have been handed out
        self._by_table: dict[str | None, set[Subscriber]] = {}

    def admit(self, subscriber: "Subscriber", position: int) -> bool:
        """Whether one who has read up to here can be served from now on."""
        with self.lock:
            if self._reader is None:
                self._reader, self.position = FeedReader(position, self.index), position
            if position < self.position:
                return False
            for table in subscriber.tables:
                self._by_table.setdefault(table, set()).add(subscriber)
            return True

    def remove(self, subscriber: "Subscriber") -> None:
        with self.lock:
            for table in subscriber.tables:
                self._by_table.get(table, set()).discard(subscriber)
                if not self._by_table.get(table, True):
                    del self._by_table[table]
            if not self._by_table:
                self._reader = None

    def is_behind(self, head: int) -> bool:
        reader = self._reader
        return reader is not None and reader.position < head

    def publish(self, head: int) -> None:
        """Hands out a page of what is new up to `head`."""
        reader = self._reader
        if reader is None or reader.position >= head:
            return
        try:
            self._hand_out(reader, read_on(self.casino, reader))
        except Exception as error:  # noqa: BLE001 - it is logged, and screens must go on
            _log_failure(error)
            with self.lock:
                for subscriber in set[Subscriber]().union(*self._by_table.values()):
                    subscriber.drop()

    def _hand_out(self, reader: FeedReader, messages: list[Message]) -> None:
        with self.lock:
            if reader is not self._reader:
                return
            woken = set()
            for message in messages:
                shared = SharedMessage(message)
                of_table = self._by_table.get(message.table.casefold(), ())
                for subscriber in (*of_table, *self._by_table.get(None, ())):
                    subscriber.offer(shared)
                    woken.add(subscriber)
            self.position = reader.position
        for subscriber in woken:
            subscriber.wake()


class Subscriber(Stream):
    def __init__(
        self,
        access: Access,
        farewell: bytes,
        feeds: Feeds,
        subscription: Subscription,
        write: Callable[[Message], bytes],
    ) -> None:
        super().__init__(access, farewell)
        self.tables = (None,) if subscription.tables is None else subscription.tables
        self._feeds = feeds
        self._subscription = subscription
        self._write = write
        self._after = subscription.after  # every message up to this id is sent, or waits to be
        # The id comes at once, so that a break before the first message loses nothing either.
        self._waiting = [b"retry: 1000\nid: %d\n\n" % self._after]  # most are shared with others
        self._waiting_bytes = 0
        self._own_reader: FeedReader | None = None
        self._has_left = False
        self._checks = 0
        self._fall_behind()  # from the start, or a beat would pass over what it has yet to read

    def join(self) -> None:
        self.catch_up()

    def leave(self) -> None:
        with self._feeds.lock:
            self._has_left = True
            self._feeds.remove(self)

    def offer(self, shared: SharedMessage) -> None:
        if self._waiting_bytes > MOST_WAITING_BYTES:
            self._feeds.remove(self)
            self._fall_behind()
        else:
            self._add(shared)

    def beat(self) -> None:
        """It carries an id, so that a quiet table's subscriber does not resume from long ago."""
        self._checks += 1
        if self._checks % CHECKS_BETWEEN_BEATS == 0:
            with self._feeds.lock:
                if not self.is_behind:
                    self._after = max(self._after, last_id_at(self._feeds.position))
                if not self._waiting:
                    self._waiting.append(b"id: %d\n\n" % self._after)
            self.wake()

    @property
    def is_behind(self) -> bool:
        return self._own_reader is not None

    def catch_up(self) -> None:
        if (reader := self._own_reader) is None:
            return
        try:
            for message in read_on(self._feeds.casino, reader):
                with self._feeds.lock:
                    self._add(SharedMessage(message))
        except Exception as error:  # noqa: BLE001 - it is logged, and the client calls again
            _log_failure(error)
            self.drop()
            return
        with self._feeds.lock:
            self._after = max(self._after, last_id_at(reader.position))
            if reader.is_at_end and not self._has_left and self._feeds.admit(self, reader.position):
                self._own_reader = None

    def _fall_behind(self) -> None:
        whole_events = max(0, (self._after + 1) // IDS_PER_EVENT - 1)
        self._own_reader = FeedReader(whole_events, self._feeds.index, self._subscription.tables)

    def _add(self, shared: SharedMessage) -> None:
        if shared.message.id > self._after:
            self._waiting.append(written := shared.bytes_for(self._subscription.sight, self._write))
            self._waiting_bytes += len(written)
            self._after = shared.message.id

    def _news(self) -> bytes:
        with self._feeds.lock:
            news, self._waiting, self._waiting_bytes = self._waiting, [], 0
        return b"".join(news)


def _log_failure(error: Exception) -> None:
    text = "Dropping the feed, whose subscribers will resume: %s"
    if isinstance(error, SabotError):
        log.warning(text, error)
    else:
        log.error(text, error, exc_info=error)
