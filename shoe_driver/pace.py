"""What only the times of a table's readings can show: a record sent twice, and a flood of junk."""

from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import takewhile

import orjson

from domain.application.readings.intake import Arrival
from domain.model.reader_wordings import Outage
from domain.model.readings import Gap, LinkDown, LinkUp, Noise, Notice, Passed, Reading
from shoe_driver.journal import Record
from shoe_driver.protocols import Decoded

QUICKEST_DRAW_SECONDS = 0.15
FLOOD_ENDS_AFTER_SECONDS = 2
FLOODED = Outage.FLOODED()
# Each reading that is junk adds one to a level, and each sound reading or second takes one off.
_FLOOD_LEVEL = 40


@dataclass(slots=True)
class Pace:
    """It is stored with the feed's position. Times are steady, in seconds since 1970."""

    frame: str = ""  # the last one, in hex
    frame_at: float = 0
    junk_level: float = 0
    junk_at: float = 0
    flooded: bool = False

    @staticmethod
    def from_text(text: str) -> "Pace":
        return Pace(*orjson.loads(text)) if text else Pace()

    def text(self) -> str:
        fields = self.frame, self.frame_at, self.junk_level, self.junk_at, self.flooded
        return orjson.dumps(fields).decode()

    def flood_is_over(self, steady: datetime) -> bool:
        return self.flooded and steady.timestamp() - self.junk_at >= FLOOD_ENDS_AFTER_SECONDS

    def arrivals(self, record: Record, decoded: list[Decoded]) -> list[Arrival]:
        """A flooded port counts as a link that is down, and its readings stay in the journal."""
        arrivals = [self._arrival(record, one) for one in decoded]
        if record.kind in ("up", "down"):
            kept = arrivals[-1:] if self.flooded else arrivals
            self.flooded, self.junk_level = False, 0
            return kept
        said = []
        if self.flood_is_over(record.steady):
            self.flooded, self.junk_level = False, 0
            said.append(as_read(record, Decoded(LinkUp(), b"")))
        junk, now = sum(map(_is_junk, arrivals)), record.steady.timestamp()
        if junk or self.junk_level:
            drained = max(0, self.junk_level - max(0, now - self.junk_at))
            self.junk_level = max(0, drained + junk - (len(arrivals) - junk))
            self.junk_at = now if junk or not self.flooded else self.junk_at
        if self.flooded:
            return []
        if self.junk_level <= _FLOOD_LEVEL:
            return said + arrivals
        self.flooded = True
        down = as_read(record, Decoded(LinkDown(FLOODED), b""))
        sound = takewhile(lambda arrival: not _is_junk(arrival), arrivals)
        return [*said, *sound, down._replace(blind_since=record.blind_since or record.steady)]

    def _arrival(self, record: Record, decoded: Decoded) -> Arrival:
        arrival = as_read(record, decoded)
        if isinstance(decoded.reading, Gap) and self.frame:
            return arrival._replace(previous_frame_at=datetime.fromtimestamp(self.frame_at, UTC))
        if not decoded.frame:
            return arrival
        frame, earliest = decoded.frame.hex(), (record.blind_since or record.steady).timestamp()
        is_repeat = frame == self.frame and earliest - self.frame_at < QUICKEST_DRAW_SECONDS
        self.frame, self.frame_at = frame, record.steady.timestamp()
        if is_repeat and isinstance(decoded.reading, Passed) and decoded.reading.face:
            return arrival._replace(doubled=True)
        return arrival


def as_read(record: Record, decoded: Decoded) -> Arrival:
    times = record.skew, record.blind_since
    return Arrival(decoded.reading, record.at, decoded.frame, record.position, *times)


def _is_junk(arrival: Arrival) -> bool:
    reading: Reading = arrival.reading
    return arrival.doubled or isinstance(reading, Noise | Gap | Notice) or reading == Passed(None)
