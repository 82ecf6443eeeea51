"""The four threads that serve every stream. They run only while a stream is open."""

import logging
import threading
import time
from collections.abc import Callable
from itertools import count

from domain.application.casino import Casino
from domain.application.staff.watchers import Watcher, note_work, watchers
from domain.application.tables.shared_views import SharedViews
from domain.application.use_cases import may_use
from domain.errors import SabotError
from webadmin.live.feeds import Feeds
from webadmin.live.screens import Drawings, redraw_all
from webadmin.live.stream import Stream

BEAT_SECONDS = 2.0
_SHARES = 16  # streams are checked a share at a time, so that no check takes long
_BEATS_BETWEEN_NOTES = 4
_SHARES_A_NOTE = 4  # each note is a commit
_POLL_SECONDS, _POLL_SECONDS_PER_TABLE = 0.004, 0.00003
_HEARTBEAT_POLL_SECONDS = 0.25
_COSTLY_POLL_SECONDS = 0.02
_RETRY_SECONDS = 0.5
log = logging.getLogger(__name__)


class Hub:
    def __init__(self, casino: Casino) -> None:
        self.views = SharedViews(casino)
        self.drawings = Drawings()
        self.feeds = Feeds(casino)
        self._casino = casino
        self._heartbeats_due = 0.0
        self._check_turns, self._note_turns = count(), count(1)
        self._at_work: set[str] = set()  # the secrets of sessions that have yet to be noted
        self._is_closed = False
        self._streams: dict[Stream, set[Stream]] = {}  # each with the share that it is in
        self._shares: list[set[Stream]] = [set() for _ in range(_SHARES)]
        self._threads: dict[Callable[[], float], threading.Thread] = {}
        self._lock = threading.Lock()  # over the four above

    @property
    def open_streams(self) -> int:
        return len(self._streams)

    def add(self, stream: Stream, most: int) -> bool:
        """False if `most` are open already."""
        with self._lock:
            if self._is_closed or len(self._streams) >= most:
                return False
            self._streams[stream] = share = min(self._shares, key=len)
            share.add(stream)
        try:
            self.catch_up()
            stream.join()
        except BaseException:
            self.remove(stream)
            raise
        with self._lock:
            chores = {self._follow, self._draw_costly, self._check, self._note_work}
            for chore in chores - self._threads.keys():
                thread = threading.Thread(target=self._repeat, args=[chore], daemon=True)
                thread.name, self._threads[chore] = f"live{chore.__name__}", thread
                thread.start()
        return True

    def remove(self, stream: Stream) -> None:
        with self._lock:
            self._streams.pop(stream, set()).discard(stream)
        stream.leave()

    def catch_up(self) -> None:
        now = time.monotonic()
        # A floor's silence is no event, and reading every table's heartbeat takes a while.
        if heartbeats := now >= self._heartbeats_due or not self._streams:
            self._heartbeats_due = now + _HEARTBEAT_POLL_SECONDS
        try:
            changed = self.views.catch_up(heartbeats)
        except Exception:
            # It may have passed over news that no later reading will find.
            self.views.forget()
            self.drawings.outdate(None)
            raise
        if changed is None or changed:
            self.drawings.outdate(changed)

    def close(self) -> None:
        with self._lock:
            self._is_closed, threads = True, list(self._threads.values())
        self._drop_all()
        for thread in threads:
            thread.join()

    def _repeat(self, chore: Callable[[], float]) -> None:
        """A chore returns how long to pause."""
        while self._is_needed(chore):
            try:
                pause = chore()
            except Exception as error:
                cause = None if isinstance(error, SabotError | ValueError) else error
                level = logging.ERROR if cause else logging.WARNING
                log.log(level, "Cannot follow the log: %s", error, exc_info=cause)
                # No screen may go on looking live: each calls again, or fails and says so.
                self.views.forget()
                self._drop_all()
                pause = _RETRY_SECONDS
            if pause:
                time.sleep(pause)

    def _is_needed(self, chore: Callable[[], float]) -> bool:
        with self._lock:
            if self._is_closed or not self._streams:
                del self._threads[chore]
                self._at_work = set()  # or the next stream, however late, would get them noted
            return chore in self._threads

    def _drop_all(self) -> None:
        with self._lock:
            streams = list(self._streams)
        for stream in streams:
            stream.drop()

    def _follow(self) -> float:
        """One frame. What is urgent is shown first, and the rest until the next frame is due.

        A large floor's frames are further apart, since several drawings in a row cost less each.
        """
        next_frame = time.monotonic() + _POLL_SECONDS_PER_TABLE * self.drawings.tables
        self.catch_up()
        redraw_all(urgent := self.drawings.take_urgent())
        self.feeds.publish(self.views.position)
        # At least as many as were urgent, or a floor full of cards would never show a bet.
        at_least = max(1, len(urgent))
        while due := self.drawings.take_others(at_least):
            redraw_all(due)
            if time.monotonic() >= next_frame:
                return 0
            at_least = 1
        if self.feeds.is_behind(self.views.position):
            return 0
        return max(_POLL_SECONDS, next_frame - time.monotonic())

    def _draw_costly(self) -> float:
        for drawing in self.drawings.take_rested():
            redraw_all([drawing])
        return _COSTLY_POLL_SECONDS

    def _check(self) -> float:
        began = time.monotonic()
        if due := self._share(next(self._check_turns)):
            found = watchers(self._casino, {stream.access.secret for stream in due})
            for stream in due:
                _judge(stream, found.get(stream.access.secret))
        return max(0, began + BEAT_SECONDS / _SHARES - time.monotonic())

    def _note_work(self) -> float:
        """Apart from the checks, since it writes: a locked database must not stop the beats."""
        turn = next(self._note_turns)
        due = self._share(turn)
        self._at_work.update(stream.access.secret for stream in due if stream.access.is_at_work())
        if self._at_work and turn % _SHARES_A_NOTE == 0:
            at_work, self._at_work = self._at_work, set()
            note_work(self._casino, at_work)
        return BEAT_SECONDS * _BEATS_BETWEEN_NOTES / _SHARES

    def _share(self, turn: int) -> list[Stream]:
        with self._lock:
            return list(self._shares[turn % _SHARES])


def _judge(stream: Stream, now: Watcher | None) -> None:
    query = stream.access.query
    if now == stream.access.watcher:
        stream.beat()
    elif now and now.actor and query and may_use(now.actor, query):
        stream.drop()  # they may still watch, but perhaps see less
    else:
        stream.dismiss()
