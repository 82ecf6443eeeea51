"""The gaming day: from the casino's own hour to the same hour next day, on its own clocks."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo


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

    def _start(self, day: date) -> datetime:
        return datetime.combine(day, self.day_starts, self.zone).astimezone(UTC)
