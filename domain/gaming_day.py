"""The gaming day: from the casino's own hour to the same hour next day, on its own clocks."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from domain.clock import utc_text
from domain.errors import BadValue
from domain.language import _

_EARLIEST, _LATEST = date(1900, 1, 1), date(9000, 1, 1)  # a zone's offset overflows the very ends


@dataclass(frozen=True, slots=True)
class Calendar:
    zone: ZoneInfo
    day_starts: time

    def day_of(self, moment: datetime) -> date:
        day = moment.astimezone(self.zone).date()
        # Compared in UTC, since a clock change may repeat or skip the hour in question.
        return day if moment >= self._start(day) else day - timedelta(days=1)

    def span(self, day: date) -> tuple[datetime, datetime]:
        """Its start and the next day's, in UTC: 23 or 25 hours apart when the clocks change."""
        return self._start(day), self._start(day + timedelta(days=1))

    def shift_of(self, moment: datetime, starts: Mapping[str, time]) -> str:
        """The name of the last shift that began. It is empty if the day is not divided."""
        day = self.day_of(moment)

        def began(name: str) -> datetime:
            on = day + timedelta(days=starts[name] < self.day_starts)
            return datetime.combine(on, starts[name], self.zone).astimezone(UTC)

        # If the day's start has been moved, its first hours belong to the shift that ends it.
        begun = [name for name in starts if began(name) <= moment]
        return max(begun or starts, key=began, default="")

    def between(self, first: date | None, last: date | None) -> tuple[str | None, str | None]:
        """As rows store times: the first day's start, and the last one's end."""
        if first and last and first > last:
            why = _("Nothing can match: {low} is beyond {high}.", low="from_day", high="to_day")
            raise BadValue(why, "to_day")
        since, until = (
            self.span(min(max(day or _LATEST, _EARLIEST), _LATEST)) for day in (first, last)
        )
        return utc_text(since[0]) if first else None, utc_text(until[1]) if last else None

    def _start(self, day: date) -> datetime:
        return datetime.combine(day, self.day_starts, self.zone).astimezone(UTC)
