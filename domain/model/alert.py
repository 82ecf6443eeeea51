"""Something that needs a person from the pit."""

from collections.abc import Collection, Set
from datetime import datetime
from uuid import UUID

from domain.errors import WrongMoment
from domain.language import Labelled, _
from domain.model.base import Aggregate, Created, Event, Moment, clean_text
from domain.model.matter import Clearance, Matter, MatterFields
from domain.model.message import Message


class AlertKind(Labelled):
    HELD = "held", _("Held")
    CALL = "call", _("Call")
    PROPOSAL = "proposal", _("Proposal")
    EXTRA_CARD = "extra_card", _("Extra card")
    LINK_DOWN = "link_down", _("Link down")
    SHORT_BURN = "short_burn", _("Short burn")
    RESULT_DIFFERS = "result_differs", _("Result differs")
    SUPERVISOR_ACCESS = "supervisor_access", _("Supervisor access")
    INTEGRITY = "integrity", _("Integrity")
    IMPOSSIBLE_CARD = "impossible_card", _("Impossible card")
    LARGE_PAYOUT = "large_payout", _("Large payout")
    MANY_CORRECTIONS = "many_corrections", _("Many corrections")
    FACTORY_ORDER = "factory_order", _("Factory order")
    REPEATED_RUN = "repeated_run", _("Repeated run")
    VARIANCE = "variance", _("Variance")
    CASH_THRESHOLD = "cash_threshold", _("Cash threshold")
    LATE_BET = "late_bet", _("Late bet")
    DECLINED = "declined", _("Declined")
    FINDING = "finding", _("Finding")
    EXCLUDED_MEMBER = "excluded_member", _("Excluded member")
    WATCHED_MEMBER = "watched_member", _("Member on watch")
    TWO_TABLES = "two_tables", _("At two tables")
    BATCH_REUSED = "batch_reused", _("Batch used again")
    BOX_VARIANCE = "box_variance", _("Box variance")

    @property
    def severity(self) -> "Severity":
        return Severity.URGENT if self in _URGENT else Severity.REVIEW


class Severity(Labelled):
    URGENT = "urgent", _("Needs somebody now")
    REVIEW = "review", _("To review")


# Play has stopped, or is going on and perhaps should not.
_URGENT = {
    AlertKind.HELD,
    AlertKind.CALL,
    AlertKind.PROPOSAL,
    AlertKind.LINK_DOWN,
    AlertKind.RESULT_DIFFERS,
    AlertKind.INTEGRITY,
    AlertKind.IMPOSSIBLE_CARD,
    AlertKind.FACTORY_ORDER,
    AlertKind.REPEATED_RUN,
    AlertKind.LATE_BET,
    AlertKind.FINDING,
    AlertKind.EXCLUDED_MEMBER,
    AlertKind.BATCH_REUSED,
}


class Alert(Aggregate):
    TOPIC = "Alert"

    def __init__(
        self,
        kind: str,
        text: str,
        table: str | None,
        round_id: str | None,
        matter: MatterFields | None = None,
        staff: Collection[str] = (),
    ) -> None:
        self.kind = AlertKind(kind)
        self.text = text
        self.table = table
        self.round_id = round_id
        # An alert of a finding is only for those who are cleared to see that.
        self.matter = Matter.from_fields(matter) if matter else None
        self.staff = set(staff)
        self.acknowledged_by: str | None = None
        self.closed_by: str | None = None
        self.closed_at: datetime | None = None
        self.closing_note: str | None = None

    @classmethod
    def raise_for(
        cls,
        identity: UUID,
        kind: AlertKind,
        text: str,
        table: str | None,
        round_id: str | None,
        moment: Moment,
    ) -> "Alert":
        return cls._begin(
            Raised, identity, moment, kind=kind, text=text, table=table, round_id=round_id
        )

    sound = raise_for  # its name in the first release

    @classmethod
    def of_finding(
        cls, identity: UUID, matter: Matter, staff: Set[str], text: str, table: str, moment: Moment
    ) -> "Alert":
        about = {
            "matter": matter.fields(),
            "staff": sorted(staff),
            "table": table,
            "round_id": None,
        }
        return cls._begin(
            FindingRaised, identity, moment, kind=AlertKind.FINDING, text=text, **about
        )

    def name_staff(self, staff: Set[str], moment: Moment) -> None:
        if more := staff - self.staff:
            self._record(StaffNamed, moment, staff=sorted(more))

    def is_open_to(self, reader: Clearance) -> bool:
        return self.matter is None or reader.covers(self.staff)

    def acknowledge(self, moment: Moment) -> None:
        if self.acknowledged_by is None and self.closing_note is None:
            self._record(Acknowledged, moment)

    def close(self, note: str, moment: Moment) -> None:
        if self.closing_note is not None:
            raise WrongMoment(
                _("{who} has already closed this alert.", who=self.closed_by or "Sabot")
            )
        note = note if isinstance(note, Message) else clean_text(note, "note", 400)
        self._record(Closed, moment, note=note)


class Raised(Created):
    TOPIC = "Alert.Raised"
    kind: str
    text: str
    table: str | None
    round_id: str | None


class FindingRaised(Raised):
    TOPIC = "Alert.FindingRaised"
    matter: MatterFields
    staff: list[str]


class StaffNamed(Event):
    TOPIC = "Alert.StaffNamed"
    staff: list[str]

    def apply(self, alert: Alert) -> None:
        alert.staff.update(self.staff)


class Acknowledged(Event):
    TOPIC = "Alert.Acknowledged"

    def apply(self, alert: Alert) -> None:
        alert.acknowledged_by = self.by


class Closed(Event):
    TOPIC = "Alert.Closed"
    note: str

    def apply(self, alert: Alert) -> None:
        alert.closed_by, alert.closing_note = self.by, self.note
        alert.closed_at = self.timestamp
