"""Something that needs a person from the pit."""

from enum import StrEnum
from uuid import UUID

from domain.errors import WrongMoment
from domain.model.base import Aggregate, Created, Event, Moment, clean_text


class AlertKind(StrEnum):
    HELD = "held"
    CALL = "call"
    PROPOSAL = "proposal"
    EXTRA_CARD = "extra_card"
    LINK_DOWN = "link_down"
    SHORT_BURN = "short_burn"
    RESULT_DIFFERS = "result_differs"
    SUPERVISOR_ACCESS = "supervisor_access"
    INTEGRITY = "integrity"
    IMPOSSIBLE_CARD = "impossible_card"
    LARGE_PAYOUT = "large_payout"
    MANY_CORRECTIONS = "many_corrections"
    FACTORY_ORDER = "factory_order"
    REPEATED_RUN = "repeated_run"
    VARIANCE = "variance"
    CASH_THRESHOLD = "cash_threshold"
    LATE_BET = "late_bet"
    DECLINED = "declined"


class Alert(Aggregate):
    TOPIC = "Alert"

    def __init__(self, kind: str, text: str, table: str | None, round_id: str | None) -> None:
        self.kind = AlertKind(kind)
        self.text = text
        self.table = table
        self.round_id = round_id
        self.acknowledged_by: str | None = None
        self.closed_by: str | None = None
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

    def acknowledge(self, moment: Moment) -> None:
        if self.acknowledged_by is None and self.closing_note is None:
            self._record(Acknowledged, moment)

    def close(self, note: str, moment: Moment) -> None:
        if self.closing_note is not None:
            raise WrongMoment(f"{self.closed_by or 'Sabot'} has already closed this alert.")
        self._record(Closed, moment, note=clean_text(note, "note", 400))


class Raised(Created):
    TOPIC = "Alert.Raised"
    kind: str
    text: str
    table: str | None
    round_id: str | None


class Acknowledged(Event):
    TOPIC = "Alert.Acknowledged"

    def apply(self, alert: Alert) -> None:
        alert.acknowledged_by = self.by


class Closed(Event):
    TOPIC = "Alert.Closed"
    note: str

    def apply(self, alert: Alert) -> None:
        alert.closed_by, alert.closing_note = self.by, self.note
