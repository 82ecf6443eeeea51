"""A fill or a credit: chips between the cage and a table. Numbered without gaps, never edited."""

from datetime import date, datetime
from uuid import UUID

from domain.errors import BadValue, Forbidden, WrongMoment
from domain.language import Labelled, _, joined, pgettext
from domain.model.base import Aggregate, Created, Event, Moment, clean_text, id_for
from domain.model.ledger import SLIP_FLOWS
from domain.model.tray import Chips, Flow, Stack, chips_of, stacks_of, value_of
from domain.model.wordings import Refusal


class SlipStatus(Labelled):
    REQUESTED = "requested", pgettext("a slip is", "Requested")
    CONFIRMED = "confirmed", pgettext("a slip is", "Confirmed")
    VOID = "void", pgettext("a slip is", "Void")


class Slip(Aggregate):
    TOPIC = "Slip"

    def __init__(self, number: int, table: str, flow: str, chips: list[Stack], by: str) -> None:
        self.number = number
        self.table = table
        self.flow = Flow(flow)
        self.chips = chips_of(chips)
        self.amount = value_of(self.chips)
        self.requested_by = by
        self.status = SlipStatus.REQUESTED
        self.confirmed_by: str | None = None
        self.confirmed_at: datetime | None = None
        self.gaming_day: date | None = None  # on which the chips moved
        self.period: int | None = None  # of the tray that they moved in
        self.voided_by: str | None = None
        self.void_reason: str | None = None

    @staticmethod
    def id_of(number: int) -> UUID:
        return id_for("slip", number)

    @classmethod
    def request(cls, number: int, table: str, flow: Flow, chips: Chips, moment: Moment) -> "Slip":
        stacks = stacks_of(chips)
        if flow not in SLIP_FLOWS:
            raise BadValue(
                _(
                    "A slip is one of these: {kinds}.",
                    kinds=joined((f.word for f in SLIP_FLOWS), ", "),
                ),
                "kind",
            )
        if not stacks:
            raise BadValue(_("A slip needs some chips."), "chips")
        fields = {"number": number, "table": table, "flow": flow, "chips": stacks}
        return cls._begin(Requested, cls.id_of(number), moment, **fields)

    def confirm(self, period: int, day: date, moment: Moment) -> None:
        if self.status is not SlipStatus.REQUESTED:
            raise WrongMoment(
                _("Slip {number} is already {status}.", number=self.number, status=self.status.word)
            )
        if moment.by == self.requested_by:
            raise Forbidden(Refusal.OWN_SLIP())
        self._record(Confirmed, moment, period=period, gaming_day=day.isoformat())

    def void(self, reason: str, asked_by: str | None, moment: Moment) -> None:
        if self.status is SlipStatus.VOID:
            raise WrongMoment(_("Slip {number} is already void.", number=self.number))
        if self.status is SlipStatus.CONFIRMED and asked_by in (None, moment.by):
            raise Forbidden(Refusal.SLIP_ALONE())
        self._record(Voided, moment, reason=clean_text(reason, "reason", 300), asked_by=asked_by)


class Requested(Created):
    TOPIC = "Slip.Requested"
    number: int
    table: str
    flow: str
    chips: list[Stack]


class Confirmed(Event):
    TOPIC = "Slip.Confirmed"
    period: int
    gaming_day: str

    def apply(self, slip: Slip) -> None:
        slip.status, slip.period = SlipStatus.CONFIRMED, self.period
        slip.confirmed_by, slip.confirmed_at = self.by, self.timestamp
        slip.gaming_day = date.fromisoformat(self.gaming_day)


class Voided(Event):
    TOPIC = "Slip.Voided"
    reason: str
    asked_by: str | None

    def apply(self, slip: Slip) -> None:
        slip.status, slip.voided_by, slip.void_reason = SlipStatus.VOID, self.by, self.reason
