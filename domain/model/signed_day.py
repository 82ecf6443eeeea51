"""A gaming day that is signed off. Its figures never change; it gathers adjustments."""

from datetime import date
from uuid import UUID

from domain.model.base import Aggregate, Created, Event, Moment, id_for
from domain.model.round_state import Paid

# One table's figures in the day's report, by the names of its columns. Money is in minor units.
SignedFigures = dict[str, int | str | None]


# What an adjustment adds to the figures that do not follow from bets, by their names.
Difference = dict[str, int]


class SignedDay(Aggregate):
    TOPIC = "Day"

    def __init__(self, day: str, lines: list[SignedFigures], by: str) -> None:
        self.day = date.fromisoformat(day)
        self.lines = lines
        self.signed_by = by
        self.adjustments: list[Adjusted] = []

    @staticmethod
    def id_of(day: date) -> UUID:
        return id_for("day", day.isoformat())

    @classmethod
    def sign(cls, day: date, lines: list[SignedFigures], moment: Moment) -> "SignedDay":
        return cls._begin(Signed, cls.id_of(day), moment, day=day.isoformat(), lines=lines)

    def adjust(
        self,
        table: str,
        cause: str,
        difference: Difference,
        moment: Moment,
        round_id: UUID | None = None,
        bets: tuple[list[Paid], list[Paid]] = ([], []),
    ) -> None:
        self._record(
            Adjusted,
            moment,
            table=table,
            cause=cause,
            difference=difference,
            round=str(round_id) if round_id else None,
            before=bets[0],
            after=bets[1],
        )


class Signed(Created):
    TOPIC = "Day.Signed"
    day: str
    lines: list[SignedFigures]


class Adjusted(Event):
    TOPIC = "Day.Adjusted"
    table: str
    cause: str
    difference: Difference
    round: str | None
    before: list[Paid]  # the round's settled bets
    after: list[Paid]

    def apply(self, day: SignedDay) -> None:
        day.adjustments.append(self)
