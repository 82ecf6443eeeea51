"""A gaming day's books as an auditor signed them. They never change; they gather adjustments."""

from datetime import date
from typing import TypedDict
from uuid import UUID

from domain.model.base import Aggregate, Created, Event, Moment, id_for


class AuditedLine(TypedDict):
    """A shift's `ShiftFigures` or, with no shift, a table's `rolling_volume` and `rebate`."""

    table: str
    shift: str | None
    figures: dict[str, int | None]


class AuditedDay(Aggregate):
    TOPIC = "Audit"

    def __init__(self, day: str, lines: list[AuditedLine], missing: int, by: str) -> None:
        self.day = date.fromisoformat(day)
        self.lines = lines
        self.missing = missing  # how many things the auditor signed without
        self.signed_by = by
        self.adjustments: list[Adjusted] = []

    @staticmethod
    def id_of(day: date) -> UUID:
        return id_for("audit", day.isoformat())

    @classmethod
    def sign(
        cls, day: date, lines: list[AuditedLine], missing: int, moment: Moment
    ) -> "AuditedDay":
        fields = {"day": day.isoformat(), "lines": lines, "missing": missing}
        return cls._begin(Signed, cls.id_of(day), moment, **fields)

    def restate(self, line: AuditedLine, cause: str, today: date, moment: Moment) -> None:
        """Records how a line now differs from what was signed and has been adjusted since."""
        place = line["table"], line["shift"]
        history = [
            each["figures"] for each in self.lines if (each["table"], each["shift"]) == place
        ]
        history += [each.after for each in self.adjustments if (each.table, each.shift) == place]
        before, after = history[-1] if history else {}, line["figures"]
        if any(before.get(name) != value for name, value in after.items()):
            where = {"table": line["table"], "shift": line["shift"], "made_on": today.isoformat()}
            self._record(Adjusted, moment, cause=cause, before=before, after=after, **where)


class Signed(Created):
    TOPIC = "Audit.Signed"
    day: str
    lines: list[AuditedLine]
    missing: int


class Adjusted(Event):
    TOPIC = "Audit.Adjusted"
    table: str
    shift: str | None
    cause: str
    made_on: str  # a gaming day
    before: dict[str, int | None]
    after: dict[str, int | None]

    def apply(self, day: AuditedDay) -> None:
        day.adjustments.append(self)
