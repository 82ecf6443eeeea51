"""How far the evidence on one matter has come."""

from datetime import datetime
from typing import NamedTuple

import orjson


class Mark(NamedTuple):
    """A step among all those of a matter."""

    shoe: int  # counted from 1, among the shoes in which it has a trail
    step: int


class Standing(NamedTuple):
    """A matter after some of its trails."""

    shoes: int = 0
    levels: tuple[float, ...] = ()  # the logarithm of each setting's evidence, or a rule's points
    peak: float = 0
    since: Mark = Mark(1, 0)  # where the present run began
    until: Mark | None = None  # the latest step that stood at the threshold, if any has
    at: datetime | None = None  # of the latest trail

    def stored(self) -> bytes:
        return orjson.dumps(self._asdict(), default=list)

    @staticmethod
    def read(stored: bytes) -> "Standing":
        fields = orjson.loads(stored)
        return Standing(
            fields["shoes"],
            tuple(fields["levels"]),
            fields["peak"],
            Mark(*fields["since"]),
            fields["until"] and Mark(*fields["until"]),
            datetime.fromisoformat(fields["at"]),
        )
