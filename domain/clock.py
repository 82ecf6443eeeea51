"""Time is passed in, so that a simulation can bring its own.

There are two times. The *wall* time is what the host's clock says, and is what people are shown.
It can step. The *steady* time cannot go back, and all processes of an installation agree on it, so
it decides which of two things came first. They differ by the *skew*, which is zero until a clock
steps.
"""

import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

Clock = Callable[[], datetime]

NO_SKEW = timedelta(0)
MICROSECOND = timedelta(microseconds=1)
SMALLEST_STEP = timedelta(milliseconds=50)
_STEP_SECONDS = SMALLEST_STEP.total_seconds()
# A link that has not looked at its port for longer than this was blind meanwhile.
BLIND_AFTER = timedelta(milliseconds=250)
LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)
_BETWEEN_HEARTBEATS = timedelta(seconds=1)  # at most, while a floor runs


def system_clock() -> datetime:
    return datetime.now(UTC)


class SimulatedClock:
    def __init__(self, start: datetime) -> None:
        self.now = start
        self.stepped = NO_SKEW

    def __call__(self) -> datetime:
        return self.now

    def advance(self, seconds: float) -> None:
        self.now += timedelta(seconds=seconds)

    def step(self, seconds: float) -> None:
        """Set the clock forward or back, with no time passing."""
        self.advance(seconds)
        self.stepped += timedelta(seconds=seconds)


class Instant(NamedTuple):
    wall: datetime
    skew: timedelta = NO_SKEW

    @property
    def steady(self) -> datetime:
        return self.wall - self.skew


class SteadyClock:
    """One process's steady time: it runs by the monotonic clock, and keeps up with the others'."""

    def __init__(self, wall: Clock) -> None:
        self.wall = wall
        self.last_step_at: datetime | None = None  # when it last saw the wall clock step
        self._lock = threading.RLock()
        self._skew = NO_SKEW
        self._has_followed = False
        self._last_leap: tuple[datetime, datetime] | None = None  # from, to
        # The last reading, between two looks at the monotonic clock.
        self._last: tuple[float, datetime, float] | None = None

    def now(self) -> Instant:
        with self._lock:
            before, wall, after = self._read()
            steady = wall - self._skew
            last_before, last, last_after = self._last or (before, steady, after)
            # The thread may be interrupted between the looks, so the time passed is a range.
            least, most = max(0, before - last_after), max(0, after - last_before)
            if not least - _STEP_SECONDS < (steady - last).total_seconds() < most + _STEP_SECONDS:
                self.last_step_at = steady = last + timedelta(seconds=least)
                self._skew = wall - steady
            self._last = before, steady, after
            return Instant(wall, self._skew)

    def follow(self, other: Instant) -> Instant:
        """The time now, which is never behind one that has passed. The first sets this clock."""
        with self._lock:
            now = self.now()
            if self._has_followed and now.steady >= other.steady:
                return now
            since = now.wall - other.wall
            steady = other.steady + max(since, NO_SKEW)
            if not self._has_followed and since <= -SMALLEST_STEP:
                self.last_step_at = steady  # while this process was not running
            if self._has_followed and steady - now.steady > BLIND_AFTER:
                self._last_leap = now.steady, steady
            self._skew, self._has_followed = now.wall - steady, True
            self._last = self._last and (self._last[0], steady, self._last[2])
            return Instant(now.wall, self._skew)

    def at_the_latest(self, steady: datetime) -> datetime:
        """A time that this clock gave before it found itself behind was too early."""
        if self._last_leap is None or steady > self._last_leap[0]:
            return steady
        start, end = self._last_leap
        return min(steady + (end - start) + _BETWEEN_HEARTBEATS, end)

    def _read(self) -> tuple[float, datetime, float]:
        """With no monotonic clock beside it, any move forward is taken for time passing."""
        if self.wall is system_clock:
            return time.monotonic(), system_clock(), time.monotonic()
        wall = self.wall()
        seconds = (wall - LONG_AGO - getattr(self.wall, "stepped", NO_SKEW)).total_seconds()
        return seconds, wall, seconds


def utc_text(moment: datetime) -> str:
    """As the public interface writes times: `2026-03-01T21:04:05.120Z`."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
