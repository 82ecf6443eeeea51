"""A table's drop box for one shift, and what the count room found in it."""

from collections.abc import Set
from datetime import date
from uuid import UUID

from domain.errors import Forbidden, Overtaken, WrongMoment
from domain.language import _
from domain.model.base import Aggregate, Created, Event, Moment, clean_text, id_for
from domain.model.tray import Chips, Flow, Purpose, Stack, Tray, stacks_of, value_of
from domain.model.wordings import Refusal

MOST_COUNTS = 20
MOST_AT_ONCE = 300  # in one command, so that no card waits long for the write lock


class Box(Aggregate):
    """Amounts are minor units. Its `number` is the first period of the tray that it covers."""

    TOPIC = "Box"

    def __init__(self, table: str, number: int, gaming_day: str, shift: str) -> None:
        self.table = table
        self.number = number
        self.gaming_day = date.fromisoformat(gaming_day)
        self.shift = shift
        self.pulls: list[Pulled] = []
        self.counts: list[Counted] = []  # the last one stands
        self.explanation: Explained | None = None  # of the last one

    @staticmethod
    def id_of(table: str, number: int) -> UUID:
        return id_for("box", table.casefold(), number)

    @classmethod
    def begin(cls, table: str, number: int, day: date, shift: str, moment: Moment) -> "Box":
        fields = {"table": table, "number": number, "gaming_day": day.isoformat(), "shift": shift}
        return cls._begin(Begun, cls.id_of(table, number), moment, **fields)

    @property
    def keyed(self) -> int:
        return sum(pull.keyed for pull in self.pulls)

    @property
    def total(self) -> int | None:
        return self.counts[-1].total if self.counts else None

    @property
    def staff(self) -> set[str]:
        return {name for pull in self.pulls for name in pull.staff}

    @property
    def is_unexplained(self) -> bool:
        return bool(self.counts) and self.counts[-1].needs_explaining and not self.explanation

    def stays_for(self, period: int) -> bool:
        """Whether it is still on the table, since the tray was only counted in mid-shift."""
        last = self.pulls[-1]
        return last.period == period - 1 and not last.closes and not self.counts

    def pull(self, tray: Tray, purpose: Purpose, staff: Set[str], moment: Moment) -> None:
        period = {"period": tray.number, "keyed": tray.flows[Flow.DROP], "staff": sorted(staff)}
        self._record(Pulled, moment, **period, closes=purpose is Purpose.CLOSE)

    def take_count(
        self, notes: Chips, witness: str, seen: int, reason: str, threshold: int, moment: Moment
    ) -> bool:
        """`seen` is how many counts the two knew of. False if this is the last one, sent again."""
        stacks, last = stacks_of(notes), self.counts[-1] if self.counts else None
        if witness == moment.by:
            raise Forbidden(Refusal.COUNT_ALONE())
        if worked := self.staff & {witness, moment.by}:
            raise Forbidden(Refusal.WORKED_THERE(who=min(map(str, worked)), table=self.table))
        if last and seen != len(self.counts):
            if last.notes == stacks and {last.by, last.witness} == {moment.by, witness}:
                return False
            text = _("Box {box} of {table} has been counted already, by {who}.", **self._names())
            raise Overtaken(text)
        if len(self.counts) == MOST_COUNTS:
            raise WrongMoment(_("A box takes at most {most} counts.", most=MOST_COUNTS))
        variance = value_of(notes) - self.keyed
        self._record(
            Counted,
            moment,
            notes=stacks,
            total=value_of(notes),
            variance=variance,
            needs_explaining=abs(variance) > threshold,
            witness=witness,
            reason=clean_text(reason, "reason", 300, required=last is not None),
        )
        return True

    def explain(self, text: str, seen: int, moment: Moment) -> None:
        text = clean_text(text, "explanation", 400)
        if not (self.counts and self.counts[-1].variance):
            raise WrongMoment(_("This box has no variance to explain."))
        if seen != len(self.counts):
            text = _("Box {box} of {table} has been counted again, by {who}.", **self._names())
            raise Overtaken(text)
        if moment.by in self.staff:
            raise Forbidden(Refusal.WORKED_THERE(who=moment.by, table=self.table))
        if self.explanation is None:
            self._record(Explained, moment, text=text)
        elif (self.explanation.by, self.explanation.text) != (moment.by, text):
            raise Overtaken(_("{who} has already explained it.", who=self.explanation.by))

    def _names(self) -> dict[str, object]:
        return {"box": self.number, "table": self.table, "who": self.counts[-1].by}


class Begun(Created):
    TOPIC = "Box.Begun"
    table: str
    number: int
    gaming_day: str
    shift: str


class Pulled(Event):
    """A count of the tray has ended a period whose cash is in this box."""

    TOPIC = "Box.Pulled"
    period: int
    keyed: int
    staff: list[str]  # who worked the table
    closes: bool

    def apply(self, box: Box) -> None:
        box.pulls.append(self)


class Counted(Event):
    TOPIC = "Box.Counted"
    notes: list[Stack]
    total: int
    variance: int  # negative: the box is short
    needs_explaining: bool
    witness: str
    reason: str  # of a recount

    def apply(self, box: Box) -> None:
        box.counts.append(self)
        box.explanation = None


class Explained(Event):
    TOPIC = "Box.Explained"
    text: str

    def apply(self, box: Box) -> None:
        box.explanation = self
