"""A patron. The log knows them only by id: who they are is kept outside it."""

from datetime import date
from uuid import UUID

from domain.language import Labelled, _, pgettext
from domain.model.base import Aggregate, Created, Event, Moment
from domain.model.visit import Visit as Visit  # its place in the first release


def short_name(patron_id: str) -> str:
    """How the log, alerts and anonymous seats refer to a patron."""
    return _("Patron {id}", id=patron_id[:6])


class MemberStatus(Labelled):
    ACTIVE = "active", pgettext("a member is", "Active")
    WATCH = "watch", pgettext("a member is", "On watch")
    EXCLUDED = "excluded", pgettext("a member is", "Excluded")


class Patron(Aggregate):
    TOPIC = "Patron"

    def __init__(self) -> None:
        self.known_as: str | None = None  # the member whom an anonymous patron proved to be
        self.is_member = False  # has had a member number
        self.erased = False
        # An erasure leaves these. The reason for them is personal, and is kept outside the log.
        self.status = MemberStatus.ACTIVE
        self.until: date | None = None  # the last gaming day on which the status holds

    @classmethod
    def arrive(cls, identity: UUID, moment: Moment) -> "Patron":
        return cls._begin(Arrived, identity, moment)

    def note_details(self, is_member: bool, moment: Moment) -> None:
        self._record(DetailsSet, moment, is_member=is_member or self.is_member)

    def status_on(self, day: date) -> MemberStatus:
        return MemberStatus.ACTIVE if self.until and day > self.until else self.status

    def set_status(self, status: MemberStatus, until: date | None, moment: Moment) -> None:
        until = None if status is MemberStatus.ACTIVE else until
        if (status, until) != (self.status, self.until):
            last_day = until and until.isoformat()
            self._record(StatusSet, moment, before=self.status, after=status, until=last_day)

    def note_remark(self, moment: Moment) -> None:
        self._record(RemarkAdded, moment)

    def recognise(self, member: "Patron", moment: Moment) -> None:
        self._record(Recognised, moment, known_as=str(member.id))

    def separate(self, moment: Moment) -> None:
        self._record(Separated, moment, was_known_as=self.known_as)

    def erase(self, moment: Moment) -> None:
        self._record(Erased, moment)


class Arrived(Created):
    TOPIC = "Patron.Arrived"


class DetailsSet(Event):
    TOPIC = "Patron.DetailsSet"
    is_member: bool

    def apply(self, patron: Patron) -> None:
        patron.is_member, patron.erased = self.is_member, False


class StatusSet(Event):
    TOPIC = "Patron.StatusSet"
    before: str
    after: str
    until: str | None

    def apply(self, patron: Patron) -> None:
        patron.status = MemberStatus(self.after)
        patron.until = date.fromisoformat(self.until) if self.until else None


class RemarkAdded(Event):
    """Its text is kept outside the log, under this event's version."""

    TOPIC = "Patron.RemarkAdded"


class Recognised(Event):
    TOPIC = "Patron.Recognised"
    known_as: str

    def apply(self, patron: Patron) -> None:
        patron.known_as = self.known_as


class Separated(Event):
    """They were not that member after all, and are anonymous again."""

    TOPIC = "Patron.Separated"
    was_known_as: str

    def apply(self, patron: Patron) -> None:
        patron.known_as, patron.is_member = None, False


class Erased(Event):
    TOPIC = "Patron.Erased"

    def apply(self, patron: Patron) -> None:
        patron.erased = True
