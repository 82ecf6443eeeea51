"""The floor: keeps the links of its tables open, and stores what they read.

Each link has a thread that only journals. One thread stores for all of them, so a busy floor
commits many tables' cards at once. Every other chore has a thread too, so that a slow disk or an
absent database holds up only what needs it.
"""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from itertools import count

from domain.application.casino import Casino
from domain.application.readings.intake import record_heartbeats
from domain.application.rounds.countdowns import close_due_betting
from domain.errors import StoreUnavailable
from domain.model.reader_wordings import Outage
from domain.model.situation import Heartbeat
from domain.store.database import Claim, LocalClaim, StatementRefused
from domain.store.feeds import read_cursors
from domain.store.floors import CommitTimes, FloorFigures, save_figures
from shoe_driver.feed import Feed
from shoe_driver.floor_tables import FloorTables
from shoe_driver.last_known import LastKnown
from shoe_driver.receiver import Receiver

_CHORE_SECONDS = 0.5
_RETRY_SECONDS = 0.2
_SILENCE_SECONDS = 0.2  # a floor that is killed forgets up to this much of its ports' silence
_COUNTDOWN_SECONDS = 0.1
_CHECKED_AT_ONCE = 64
_SECONDS_BETWEEN_SETTINGS_PER_TABLE = 0.003  # so a large floor reads them less often
_FRESH_SECONDS = 0.05
# Commits that follow one another without a pause would keep the write lock from the site.
_LONG_BACKLOG_BYTES, _GIVE_WAY_SECONDS = 4096, 0.005
log = logging.getLogger(__name__)


class Floor:
    """Given what it `last_knew`, it starts without the database and journals meanwhile."""

    def __init__(
        self,
        casino: Casino,
        name: str,
        claim: Claim | None = None,
        last_knew: LastKnown | None = None,
    ) -> None:
        self._last_knew = last_knew
        self._casino = casino
        self._name = name
        self._claim = claim or LocalClaim()
        self._claimed = last_knew is None  # while that is in doubt, the floor only journals
        self._tables = FloorTables(casino, name, self._wake)
        self._waiting: set[Receiver] = set()
        self._news = threading.Condition()
        self._commits = CommitTimes()
        self._outage = _Outage()
        self._tending_turns, self._mending_turns = count(), count()
        self._settings_due = 0.0

    def run(self, stop: threading.Event) -> None:
        """Until `stop` is set. A fault of the floor's own ends it, so that it is started afresh."""
        chores = {
            self._store_waiting: 0,
            self._send_heartbeats: _CHORE_SECONDS,
            self._keep_claim: _CHORE_SECONDS,
            self._end_countdowns: _COUNTDOWN_SECONDS,
            self._tend_journals: _CHORE_SECONDS,
            self._tables.silences.save: _SILENCE_SECONDS,
            self._upkeep: _CHORE_SECONDS,
        }
        try:
            if self._last_knew:
                self._tables.resume(self._last_knew)
            with ThreadPoolExecutor(len(chores), "floor") as pool:
                running = [pool.submit(self._repeat, *chore, stop) for chore in chores.items()]
                try:
                    while not stop.is_set() and not wait(running, 0.2, FIRST_EXCEPTION).done:
                        pass
                finally:
                    stop.set()
            for chore in running:
                chore.result()
        finally:
            self._shut_down()

    def _repeat(self, chore: Callable[[], None], pause: float, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                chore()
            except StoreUnavailable as error:
                self._outage.note(error)
                stop.wait(_RETRY_SECONDS)
            else:
                stop.wait(pause)

    def _wake(self, receiver: Receiver) -> None:
        with self._news:
            self._waiting.add(receiver)
            self._news.notify()

    def _store_waiting(self) -> None:
        if not self._claimed:
            time.sleep(_RETRY_SECONDS)
            return
        with self._news:
            self._news.wait_for(lambda: self._waiting, _RETRY_SECONDS)
            receivers, self._waiting = self._waiting, set()
        try:
            with self._tables.feeding:
                working = [each for each in receivers if self._is_working(each)]
                working.sort(key=lambda each: each.backlog_bytes)  # live tables go before backlogs
                if not self._store(working):
                    for receiver in working:
                        self._store([receiver])
        finally:
            for receiver in receivers:
                receiver.note_if_up_to_date()
                if receiver.backlog_bytes and self._is_working(receiver):
                    self._wake(receiver)
        if any(receiver.backlog_bytes > _LONG_BACKLOG_BYTES for receiver in receivers):
            time.sleep(_GIVE_WAY_SECONDS)

    def _is_working(self, receiver: Receiver) -> bool:
        return self._tables.has(receiver) and not receiver.trouble

    def _store(self, receivers: list[Receiver]) -> bool:
        """One table's trouble must not stop the others. Its readings stay in its journal."""
        feeds = [receiver.feed for receiver in receivers]
        began, stored = time.perf_counter(), [feed.stored_position for feed in feeds]
        try:
            Feed.store_next(feeds)
        except Exception as error:
            if isinstance(error, StoreUnavailable) and not isinstance(error, StatementRefused):
                raise
            if len(receivers) == 1:
                trouble = Outage.UNSTORABLE(detail=error)
                if trouble != receivers[0].trouble:
                    log.exception("%s: %s", receivers[0].table, trouble)
                receivers[0].trouble = trouble
            return False
        if stored != [feed.stored_position for feed in feeds]:
            self._commits.add(time.perf_counter() - began)
        for receiver in receivers:
            receiver.trouble = None
        return True

    def _send_heartbeats(self) -> None:
        if not self._claimed:
            return
        began, (heartbeats, figures) = time.monotonic(), self._gather_heartbeats()
        with self._casino.store.write() as tx:
            # They are gathered before the lock is taken, but old ones would put bets in doubt.
            if time.monotonic() - began > _FRESH_SECONDS:
                heartbeats, figures = self._gather_heartbeats()
            record_heartbeats(self._casino, heartbeats)
            save_figures(tx.sql, figures)
        self._outage.end()

    def _gather_heartbeats(self) -> tuple[dict[str, Heartbeat], FloorFigures]:
        receivers, now = self._tables.receivers, self._casino.steady_clock.now()
        linked = filter(self._tables.is_linked, receivers)
        heartbeats = {each.table: each.heartbeat(now) for each in linked}
        backlog = {receiver.table: receiver.backlog_bytes for receiver in receivers}
        bad_frames = {receiver.table: receiver.feed.bad_frames for receiver in receivers}
        return heartbeats, FloorFigures(self._name, now.wall, backlog, bad_frames, self._commits)

    def _end_countdowns(self) -> None:
        if self._claimed:
            close_due_betting(self._casino)

    def _keep_claim(self) -> None:
        try:
            self._claim.confirm()
        except BaseException:
            self._claimed = False
            raise
        self._claimed = True

    def _tend_journals(self) -> None:
        due = set(self._share(next(self._tending_turns)))
        for receiver in self._tables.receivers:
            if receiver in due or receiver.is_ailing:
                receiver.tend_journal()
            else:
                receiver.journal.sync()

    def _share(self, turn: int) -> list[Receiver]:
        """A large floor's tables take turns at the checks that seldom find anything."""
        receivers = self._tables.receivers
        shares = 1 + len(receivers) // _CHECKED_AT_ONCE
        return receivers[turn % shares :: shares]

    def _upkeep(self) -> None:
        if not self._claimed:
            return
        if time.monotonic() >= self._settings_due:
            self._tables.follow_settings()
            pause = _SECONDS_BETWEEN_SETTINGS_PER_TABLE * len(self._tables.receivers)
            self._settings_due = time.monotonic() + pause
        self._mend_cursors(self._share(next(self._mending_turns)))
        for receiver in self._tables.receivers:
            if receiver.trouble:
                with self._tables.feeding:
                    self._store([receiver])
            if receiver.backlog_bytes:
                self._wake(receiver)

    def _mend_cursors(self, due: list[Receiver]) -> None:
        """The site takes a cursor that is lost or set back for a backlog, and refuses every bet."""
        expected = {receiver: receiver.feed.stored_position for receiver in due}
        with self._casino.store.query() as sql:
            stored = read_cursors(sql, [receiver.table for receiver in expected])
        for receiver, position in expected.items():
            if stored[receiver.table].position < position and not receiver.trouble:
                with self._tables.feeding:
                    receiver.feed.find_place()

    def _shut_down(self) -> None:
        self._tables.unlink_all()
        feeds = [receiver.feed for receiver in self._tables.receivers if self._is_working(receiver)]
        try:
            while self._claimed and Feed.store_next(feeds):
                pass
        except (StoreUnavailable, OSError) as error:
            log.warning("Readings stay in the journal until the next start: %s", error)
        finally:
            for receiver in self._tables.receivers:
                receiver.close()
            self._tables.silences.close()


class _Outage:
    """Logs each cause once, however many chores meet it and however often, and then the end."""

    def __init__(self) -> None:
        self._causes: set[str] = set()
        self._since = 0.0
        self._lock = threading.Lock()

    def note(self, error: StoreUnavailable) -> None:
        with self._lock:
            if not self._causes:
                self._since = time.monotonic()
            if str(error) not in self._causes and len(self._causes) < 20:
                self._causes.add(str(error))
                log.warning("%s Readings wait in the journal.", error)

    def end(self) -> None:
        with self._lock:
            if self._causes:
                log.info("The database is back after %.1f s.", time.monotonic() - self._since)
            self._causes.clear()
