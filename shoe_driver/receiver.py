"""A table's receiver: it writes the shoe's bytes to the journal, and has the feed store them."""

import threading
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from domain.application.casino import Casino
from domain.clock import BLIND_AFTER, LONG_AGO, Instant
from domain.model.reader import Reader
from domain.model.reader_wordings import Outage
from domain.model.situation import Heartbeat
from domain.store.clock_row import read_latest_instant
from domain.store.feeds import Cursor
from shoe_driver.feed import Feed, has_backlog
from shoe_driver.journal import JournalWriter, Kind, Record, read_records
from shoe_driver.offline_start import OfflineStart
from shoe_driver.silence import Silences


class Receiver:
    """Whatever stands for the link calls `up`, `receive` and `down`, from any thread.

    A caller that can stall makes the receiver `watched`, and reports each silence that it sees.
    Otherwise bytes are taken to be received as they are sent. An `offline` receiver is made without
    the database, and only journals until `go_online`. Whoever gives it a floor's `silences` also
    saves and closes them.
    """

    def __init__(
        self,
        casino: Casino,
        table: str,
        reader: Reader,
        on_journalled: Callable[["Receiver"], None] = lambda _: None,
        *,
        watched: bool = False,
        offline: bool = False,
        timed: bool = True,
        silences: Silences | None = None,
    ) -> None:
        self.table = table
        self.trouble: str | None = None  # why its readings cannot be stored
        self._folder = casino.installation.journal_folder(table)
        self._clock = casino.steady_clock
        self._on_journalled = on_journalled
        self._watched = watched
        self._is_alone = silences is None
        self._is_up = False
        self._tell_again: Callable[[], None] = lambda: None  # the latest change of link
        self._is_untold = False  # whether the journal lost that
        self._changing = threading.RLock()
        self._journal: JournalWriter | None = None
        self._silences = silences or Silences(self._folder.with_suffix(".silence"))
        self.feed = Feed(casino, table, reader, self._records, timed)
        if not offline:
            with casino.store.query() as sql:
                if latest := read_latest_instant(sql):
                    self._clock.follow(latest)
            self.feed.find_place()
        if silent := self._silences.latest(table):
            self._clock.follow(silent)
        self._silent_at = silent.steady if silent else LONG_AGO
        self._heard_until: datetime | None = None
        self._opened_at = now = self._clock.now()
        self._offline_start = OfflineStart(self._folder)
        if not offline:
            self._store_any_cut()
        self.journal = self._journal = JournalWriter(
            self._folder, self.feed.stored_position, clock=lambda: now.wall, skew=now.skew
        )
        self._up_to_date_at = now.wall if not self.backlog_bytes else None
        if offline:
            self._offline_start.note(self.journal.end)

    def go_online(self) -> None:
        self.feed.find_place()
        if self._store_any_cut():
            self.journal.skip_to(self.feed.stored_position)
            with self._changing:
                self._tell_again()

    def _store_any_cut(self) -> bool:
        """A power cut may have left the journal shorter than what was stored from it.

        What a floor then wrote without the database lies at used positions, and is never read.
        """
        began_at = self._offline_start.position
        if was_cut := began_at is not None and began_at < self.feed.stored_position:
            self.feed.store_gap(Outage.JOURNAL_CUT(), self._opened_at)
        self._offline_start.forget()
        return was_cut

    def _records(self, position: int, limit: int) -> list[Record]:
        if self._journal is None:
            return read_records(self._folder, position, limit)
        return self._journal.read(position, limit)

    def now(self) -> Instant:
        return self._clock.now()

    def up(self) -> None:
        with self._changing:
            self._is_up = True
            self._append("up", self.now())
            self._tell_again, self._is_untold = self.up, bool(self.journal.failing)

    def saw_silence(self, instant: Instant) -> None:
        """Every byte that had come by then has been received."""
        if not self.journal.failing:
            self._silent_at = max(self._silent_at, instant.steady)
            self._silences.note(self.table, instant)
            if self._is_alone:
                self._silences.save()

    def receive(self, data: bytes) -> None:
        now = self.now()
        was_blind = self._watched and now.steady - self._silent_at > BLIND_AFTER
        self._append("data", now, data=data, blind_since=self._silent_at if was_blind else None)

    def down(self, cause: str, unnoticed_seconds: float = 0) -> None:
        """A link that died without a sign only seemed silent for `unnoticed_seconds`."""
        with self._changing:
            self._is_up, now = False, self.now()
            self._silent_at -= timedelta(seconds=unnoticed_seconds)
            self._append("down", now, cause=cause, blind_since=self._last_silence(now))
            self._tell_again, self._is_untold = (
                partial(self.down, cause),
                bool(self.journal.failing),
            )

    def _last_silence(self, now: Instant) -> datetime:
        return self._silent_at if self._watched else now.steady

    def _append(
        self,
        kind: Kind,
        now: Instant,
        data: bytes = b"",
        cause: str = "",
        blind_since: datetime | None = None,
    ) -> None:
        self.journal.append(kind, now.wall, data, cause, now.skew, blind_since)
        self._on_journalled(self)

    @property
    def backlog_bytes(self) -> int:
        return max(0, self.journal.end - self.feed.position)

    def has_backlog(self, cursor: Cursor) -> bool:
        return has_backlog(self.journal.read, self.feed.reader, cursor)

    def catch_up(self) -> None:
        self.feed.catch_up(self.journal.end)

    @property
    def is_ailing(self) -> bool:
        """If so, its table waits for `tend_journal` to find that all is well again."""
        return bool(self.journal.failing or self._is_untold or self.feed.pace.flooded)

    def tend_journal(self) -> None:
        now = self.now()
        self.journal.skip_to(self.feed.stored_position)
        self.journal.retry(now.wall, now.skew)
        with self._changing:
            if self._is_untold and not self.journal.failing:
                self._tell_again()
            # A port that has gone quiet gives no record by which the feed could tell.
            if self._is_up and not self.backlog_bytes and self.feed.pace.flood_is_over(now.steady):
                self.up()
        self.journal.sync()
        self.journal.prune(self.feed.stored_position)

    def note_if_up_to_date(self, now: Instant | None = None) -> None:
        """`now` may be a moment that has just passed, which then serves for a whole floor."""
        now = now or self.now()
        silent_at = self._last_silence(now)
        if self.journal.end <= self.feed.position:
            self._up_to_date_at, self._heard_until = now.wall, silent_at

    def heartbeat(self, now: Instant | None = None) -> Heartbeat:
        self.note_if_up_to_date(now)
        heard_until, problem = self._heard_until or LONG_AGO, self.trouble
        if self.journal.unreadable:
            problem = Outage.JOURNAL_UNREADABLE(detail=self.journal.unreadable)
        if self.journal.failing:
            problem = Outage.JOURNAL_FAILS(detail=self.journal.failing)
        if problem or self._up_to_date_at is None:
            problem = problem or Outage.BACKLOG()
            return Heartbeat(self.now().wall, problem, heard_until)
        return Heartbeat(self._up_to_date_at, None, heard_until)

    def close(self) -> None:
        with self._changing:
            self._is_up = self._is_untold = False
        self.journal.close()
        if self._is_alone:
            self._silences.close()
