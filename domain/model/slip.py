"""A fill or a credit: chips between the cage and a table. Numbered without gaps, never edited."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any
from uuid import UUID

from domain.errors import BadValue, Forbidden, WrongMoment
from domain.language import Labelled, _, joined, pgettext
from domain.model.base import Aggregate, Created, Event, Moment, clean_text, id_for
from domain.model.ledger import LEDGER, SLIP_FLOWS
from domain.model.tray import Chips, Flow, Stack, chips_of, stacks_of, value_of
from domain.model.wordings import Refusal


class SlipStatus(Labelled):
    REQUESTED = "requested", pgettext("a slip is", "Requested")
    CONFIRMED = "confirmed", pgettext("a slip is", "Confirmed")
    VOID = "void", pgettext("a slip is", "Void")


class Slip(Aggregate):
    TOPIC = "Slip"

    def __init__(
        self,
        number: int,
        table: str,
        flow: str,
        chips: list[Stack],
        by: str,
        rolling: Sequence[Stack] = (),
    ) -> None:
        self.number = number
        self.table = table
        self.flow = Flow(flow)
        self.chips = chips_of(chips)
        self.rolling = chips_of(rolling)
        self.amount = value_of(self.chips) + value_of(self.rolling)
        self.requested_by = by
        self.status = SlipStatus.REQUESTED
        self.cage_signature: CageSigned | None = None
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
    def request(
        cls,
        number: int,
        table: str,
        flow: Flow,
        chips: Chips,
        moment: Moment,
        rolling: Chips | None = None,
    ) -> "Slip":
        stacks = {"chips": stacks_of(chips), "rolling": stacks_of(rolling or {})}
        if flow not in SLIP_FLOWS:
            raise BadValue(
                _(
                    "A slip is one of these: {kinds}.",
                    kinds=joined((f.word for f in SLIP_FLOWS), ", "),
                ),
                "kind",
            )
        if not any(stacks.values()):
            raise BadValue(_("A slip needs some chips."), "chips")
        fields = {"number": number, "table": table, "flow": flow, **stacks}
        return cls._begin(Requested, cls.id_of(number), moment, **fields)

    @property
    def rolling_into_tray(self) -> int:
        return LEDGER[self.flow].sign * value_of(self.rolling)

    def sign_for_cage(self, moment: Moment) -> None:
        """The cage has handed the chips out, or has them. It may be said after the table has."""
        if self.status is SlipStatus.VOID:
            raise WrongMoment(_("Slip {number} is already void.", number=self.number))
        if moment.by in (self.requested_by, self.confirmed_by):
            raise Forbidden(Refusal.OWN_SLIP())
        if self.cage_signature is None:
            self._record(CageSigned, moment)

    def confirm(self, period: int, day: date, moment: Moment, needs_cage: bool = False) -> None:
        if self.status is not SlipStatus.REQUESTED:
            raise WrongMoment(
                _("Slip {number} is already {status}.", number=self.number, status=self.status.word)
            )
        if needs_cage and self.cage_signature is None:
            raise WrongMoment(_("The cage has not signed slip {number} yet.", number=self.number))
        if moment.by == self.requested_by:
            raise Forbidden(Refusal.OWN_SLIP())
        self._record(Confirmed, moment, period=period, gaming_day=day.isoformat())

    def void(self, reason: str, asked_by: str | None, moment: Moment) -> None:
        if self.status is SlipStatus.VOID:
            raise WrongMoment(_("Slip {number} is already void.", number=self.number))
        chips_moved = self.status is SlipStatus.CONFIRMED or self.cage_signature
        if chips_moved and asked_by in (None, moment.by):
            raise Forbidden(Refusal.SLIP_ALONE())
        self._record(Voided, moment, reason=clean_text(reason, "reason", 300), asked_by=asked_by)


class Requested(Created):
    TOPIC = "Slip.Requested"
    class_version = 2
    number: int
    table: str
    flow: str
    chips: list[Stack]
    rolling: list[Stack]

    @staticmethod
    def upcast_v1_v2(state: dict[str, Any]) -> None:
        state["rolling"] = []


class CageSigned(Event):
    TOPIC = "Slip.CageSigned"

    def apply(self, slip: Slip) -> None:
        slip.cage_signature = self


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
