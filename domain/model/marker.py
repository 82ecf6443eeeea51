"""Chips against a member's signature. Markers are numbered without gaps, and are never cash.

outstanding ──repaid in chips, at once or in parts──> repaid
     ├──what is left goes to the cage──> transferred
     └──two people, before the next count──> void
"""

from datetime import date
from uuid import UUID

from domain.errors import BadValue, Forbidden, NotFound, Overtaken, WrongMoment
from domain.game.money import MAX_MINOR_UNITS
from domain.language import Labelled, _, pgettext
from domain.model.base import Created, Event, Moment, clean_text, id_for
from domain.model.book import Chair
from domain.model.ledger import Entered, Flow, LedgerEntry
from domain.model.tray import Tray
from domain.model.wordings import Refusal

MOST_REPAYMENTS = 100


class Tender(Labelled):
    CASH = "cash", _("Cash")
    MARKER = "marker", _("Marker")
    FRONT_MONEY = "front_money", _("Front money")


class MarkerStatus(Labelled):
    OUTSTANDING = "outstanding", pgettext("a marker is", "Outstanding")
    REPAID = "repaid", pgettext("a marker is", "Repaid")
    TRANSFERRED = "transferred", pgettext("a marker is", "At the cage")
    VOID = "void", pgettext("a marker is", "Void")


class Marker(Entered):
    TOPIC = "Marker"

    def __init__(
        self,
        number: int,
        key: str,
        tender: str,
        table: str,
        period: int,
        seat: str,
        slot: int,
        patron: str,
        amount: int,
        gaming_day: str,
        dealer: str,
        by: str,
    ) -> None:
        self.number = number
        self.key = key
        self.tender = Tender(tender)
        self.table = table
        self.period = period  # of the tray that the chips left
        self.chair = Chair(seat, slot)
        self.patron = patron
        self.amount = amount
        self.gaming_day = date.fromisoformat(gaming_day)
        self.dealer = dealer
        self.approved_by = by
        self.repayments: list[Repaid] = []
        self.void_repayments: dict[int, RepaymentVoided] = {}  # by number, counted from 1
        self.transfer: Transferred | None = None
        self.receipt: Received | None = None
        self.voiding: Voided | None = None

    @staticmethod
    def id_of(number: int) -> UUID:
        return id_for("marker", number)

    @classmethod
    def issue(
        cls,
        number: int,
        key: str,
        tender: Tender,
        tray: Tray,
        chair: Chair,
        patron: str,
        amount: int,
        dealer: str,
        day: date,
        moment: Moment,
    ) -> "Marker":
        """`moment.by` is the supervisor who approves it."""
        if not 0 < amount <= MAX_MINOR_UNITS:
            raise BadValue(_("A marker must be for more than nothing."), "amount")
        return cls._begin(
            Issued,
            cls.id_of(number),
            moment,
            number=number,
            key=key,
            tender=tender,
            table=tray.table,
            period=tray.number,
            **chair._asdict(),
            patron=patron,
            amount=amount,
            gaming_day=day.isoformat(),
            dealer=dealer,
        )

    @property
    def repaid(self) -> int:
        numbered = enumerate(self.repayments, 1)
        return sum(each.amount for n, each in numbered if n not in self.void_repayments)

    @property
    def outstanding(self) -> int:
        """At the table."""
        return 0 if self.voiding or self.transfer else self.amount - self.repaid

    @property
    def status(self) -> MarkerStatus:
        if self.voiding or self.transfer:
            return MarkerStatus.VOID if self.voiding else MarkerStatus.TRANSFERRED
        return MarkerStatus.OUTSTANDING if self.outstanding else MarkerStatus.REPAID

    @property
    def entries(self) -> list[LedgerEntry]:
        issue = LedgerEntry(
            id=self.id,
            flow=Flow.MARKER,
            gaming_day=self.gaming_day,
            at=self.created_on,
            table=self.table,
            period=self.period,
            dealer=self.dealer,
            chair=self.chair,
            patron=self.patron,
            amount=self.amount,
            void_reason=self.voiding.reason if self.voiding else None,
            marker=self.number,
        )
        repayments = [
            issue._replace(
                id=id_for("marker", self.number, number),
                flow=Flow.REPAYMENT,
                gaming_day=date.fromisoformat(each.gaming_day),
                at=each.timestamp,
                period=each.period,
                dealer=each.dealer,
                amount=each.amount,
                void_reason=void.reason if (void := self.void_repayments.get(number)) else None,
            )
            for number, each in enumerate(self.repayments, 1)
        ]
        return [issue, *repayments]

    def has_served(self, key: str, amount: int) -> bool:
        earlier = next((each for each in self.repayments if each.key == key), None)
        if earlier and earlier.amount != amount:
            raise WrongMoment(_("That key was already used for a different repayment."), "key")
        return earlier is not None

    def repay(
        self, amount: int, key: str, period: int, dealer: str, day: date, moment: Moment
    ) -> None:
        self.check_outstanding()
        if not 0 < amount <= self.outstanding:
            text = _("A repayment is more than nothing, and no more than is outstanding.")
            raise BadValue(text, "amount")
        if len(self.repayments) == MOST_REPAYMENTS:
            raise WrongMoment(_("A marker takes at most {most} repayments.", most=MOST_REPAYMENTS))
        where = {"period": period, "dealer": dealer, "gaming_day": day.isoformat()}
        self._record(Repaid, moment, amount=amount, key=key, **where)

    def repayment(self, number: int) -> "Repaid":
        if not 1 <= number <= len(self.repayments):
            raise NotFound(_("That marker has no repayment {number}.", number=number))
        return self.repayments[number - 1]

    def void_repayment(self, number: int, reason: str, asked_by: str, moment: Moment) -> None:
        amount = self.repayment(number).amount
        if number in self.void_repayments:
            raise WrongMoment(_("This repayment is already void."))
        if self.status is not MarkerStatus.REPAID:
            self.check_outstanding()
        if moment.by in (asked_by, self.repayment(number).by):
            raise Forbidden(Refusal.OWN_REPAYMENT())
        why = {"reason": clean_text(reason, "reason", 300), "asked_by": asked_by}
        self._record(RepaymentVoided, moment, repayment=number, amount=amount, **why)

    def send_to_cage(self, day: date, moment: Moment) -> None:
        self.check_outstanding()
        self._record(Transferred, moment, amount=self.outstanding, gaming_day=day.isoformat())

    def receive(self, moment: Moment) -> None:
        if self.transfer is None:
            raise WrongMoment(_("Marker {number} has not been transferred.", number=self.number))
        if self.receipt is None:
            self._record(Received, moment)

    def void(self, reason: str, asked_by: str, moment: Moment) -> None:
        self.check_outstanding()
        if self.repaid:
            raise WrongMoment(_("Some of this marker has been repaid. Void that first."))
        if moment.by in (asked_by, self.dealer):
            raise Forbidden(Refusal.MARKER_ALONE())
        self._record(Voided, moment, reason=clean_text(reason, "reason", 300), asked_by=asked_by)

    def check_outstanding(self, seen: int | None = None) -> None:
        """`seen` is what a screen showed as outstanding."""
        if not self.outstanding:
            text = _(
                "Marker {number} is already {status}.", number=self.number, status=self.status.word
            )
            raise Overtaken(text)
        if seen not in (None, self.outstanding):
            raise Overtaken(_("What is outstanding on this marker has changed. Look again."))


class Issued(Created):
    TOPIC = "Marker.Issued"
    number: int
    key: str
    tender: str
    table: str
    period: int
    seat: str
    slot: int
    patron: str
    amount: int
    gaming_day: str
    dealer: str


class Repaid(Event):
    TOPIC = "Marker.Repaid"
    amount: int
    key: str
    period: int
    dealer: str
    gaming_day: str

    def apply(self, marker: Marker) -> None:
        marker.repayments.append(self)


class RepaymentVoided(Event):
    TOPIC = "Marker.RepaymentVoided"
    repayment: int
    amount: int
    reason: str
    asked_by: str

    def apply(self, marker: Marker) -> None:
        marker.void_repayments[self.repayment] = self


class Transferred(Event):
    TOPIC = "Marker.Transferred"
    amount: int
    gaming_day: str

    def apply(self, marker: Marker) -> None:
        marker.transfer = self


class Received(Event):
    """The cage's signature."""

    TOPIC = "Marker.Received"

    def apply(self, marker: Marker) -> None:
        marker.receipt = self


class Voided(Event):
    TOPIC = "Marker.Voided"
    reason: str
    asked_by: str

    def apply(self, marker: Marker) -> None:
        marker.voiding = self
