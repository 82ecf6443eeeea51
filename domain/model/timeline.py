"""A value with its recent past, so that a reading can be judged by the time of its arrival."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Generic, TypeVar

T = TypeVar("T")
REMEMBERED_CHANGES = 16


@dataclass(slots=True)
class Timeline(Generic[T]):
    now: T
    # Each change's steady time, with the value that it replaced.
    _past: list[tuple[datetime, T]] = field(default_factory=list)

    def change(self, at: datetime, value: T) -> None:
        self._past = [*self._past[-REMEMBERED_CHANGES:], (at, self.now)]
        self.now = value

    def at(self, moment: datetime) -> T:
        value = self.now
        for changed_at, earlier in reversed(self._past):
            if changed_at <= moment:
                break
            value = earlier
        return value

    def fields(self) -> dict[str, Any]:
        return {"now": self.now, "past": [[at.isoformat(), value] for at, value in self._past]}

    @staticmethod
    def from_fields(fields: dict[str, Any]) -> "Timeline[Any]":
        past = [(datetime.fromisoformat(at), value) for at, value in fields["past"]]
        return Timeline(fields["now"], past)
