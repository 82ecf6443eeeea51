"""A finding that somebody is looking into: its notes, its status and the rounds that show it."""

from collections.abc import Iterable, Set
from datetime import datetime
from uuid import UUID

from domain.errors import BadValue, Overtaken, WrongMoment
from domain.language import Labelled, _, pgettext
from domain.model.base import Aggregate, Created, Event, Moment, clean_text, id_for
from domain.model.matter import Clearance, Matter, MatterFields
from domain.model.round_state import Remark

MOST_ROUNDS = 200
MOST_NOTES = 200
LONGEST_NOTE = 1000


class CaseStatus(Labelled):
    OPEN = "open", pgettext("a case is", "Open")
    WATCHING = "watching", pgettext("a case is", "Watching")
    CONFIRMED = "confirmed", pgettext("a case is", "Confirmed")
    DISMISSED = "dismissed", pgettext("a case is", "Dismissed")

    @property
    def is_decided(self) -> bool:
        return self in (CaseStatus.CONFIRMED, CaseStatus.DISMISSED)


class Case(Aggregate):
    TOPIC = "Case"

    def __init__(self, matter: MatterFields, staff: list[str], by: str | None) -> None:
        self.matter = Matter.from_fields(matter)
        self.staff = set(staff)  # whom it names, and who therefore never see it
        self.opened_by = by
        self.status = CaseStatus.OPEN
        self.decided_at: datetime | None = None
        self.notes: list[Remark] = []
        self.rounds: list[str] = []

    @classmethod
    def open(cls, matter: Matter, staff: Set[str], moment: Moment) -> "Case":
        identity = id_for("case", matter.id)
        return cls._begin(Opened, identity, moment, matter=matter.fields(), staff=sorted(staff))

    def is_open_to(self, reader: Clearance) -> bool:
        return reader.covers(self.staff, is_case=True)

    def add_note(self, text: str, moment: Moment) -> None:
        text = clean_text(text, "note", LONGEST_NOTE)
        if self.notes and (self.notes[-1].by, self.notes[-1].text) == (moment.by, text):
            return
        if len(self.notes) >= MOST_NOTES:
            raise WrongMoment(_("A case takes at most {most} notes.", most=MOST_NOTES))
        self._record(NoteAdded, moment, text=text)

    def set_status(
        self, status: CaseStatus, reason: str, seen: CaseStatus | None, moment: Moment
    ) -> None:
        """`seen` is the status that the person was looking at."""
        if status is self.status:
            return
        if seen not in (None, self.status):
            raise Overtaken(
                _("Somebody has marked this case {status} meanwhile.", status=self.status.word)
            )
        reason = clean_text(reason, "reason", LONGEST_NOTE)
        self._record(StatusSet, moment, status=status, reason=reason)

    def add_rounds(self, round_ids: Iterable[UUID], moment: Moment) -> None:
        new = [each for each in dict.fromkeys(map(str, round_ids)) if each not in self.rounds]
        if len(self.rounds) + len(new) > MOST_ROUNDS:
            raise BadValue(_("A case holds at most {most} rounds.", most=MOST_ROUNDS), "rounds")
        if new:
            self._record(RoundsAdded, moment, rounds=new)

    def remove_round(self, round_id: UUID, moment: Moment) -> None:
        if str(round_id) in self.rounds:
            self._record(RoundRemoved, moment, round=str(round_id))

    def name_staff(self, staff: Set[str], moment: Moment) -> None:
        if more := staff - self.staff:
            self._record(StaffNamed, moment, staff=sorted(more))


class Opened(Created):
    TOPIC = "Case.Opened"
    matter: MatterFields
    staff: list[str]


class NoteAdded(Event):
    TOPIC = "Case.NoteAdded"
    text: str

    def apply(self, case: Case) -> None:
        case.notes.append(Remark(self.timestamp, self.by, self.text))


class StatusSet(Event):
    TOPIC = "Case.StatusSet"
    status: str
    reason: str

    def apply(self, case: Case) -> None:
        case.status = CaseStatus(self.status)
        case.decided_at = self.timestamp if case.status.is_decided else None


class RoundsAdded(Event):
    TOPIC = "Case.RoundsAdded"
    rounds: list[str]

    def apply(self, case: Case) -> None:
        case.rounds += self.rounds


class RoundRemoved(Event):
    TOPIC = "Case.RoundRemoved"
    round: str

    def apply(self, case: Case) -> None:
        case.rounds.remove(self.round)


class StaffNamed(Event):
    TOPIC = "Case.StaffNamed"
    staff: list[str]

    def apply(self, case: Case) -> None:
        case.staff.update(self.staff)
