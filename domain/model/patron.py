"""A patron and their visits. The log knows them only by id: who they are is kept outside it."""

from datetime import datetime
from uuid import UUID

from domain.language import _
from domain.model.base import Aggregate, Created, Event, Moment
from domain.model.book import Chair


def short_name(patron_id: str) -> str:
    """How the log, alerts and anonymous seats refer to a patron."""
    return _("Patron {id}", id=patron_id[:6])


class Patron(Aggregate):
    TOPIC = "Patron"

    def __init__(self) -> None:
        self.known_as: str | None = None  # the member whom an anonymous patron proved to be
        self.is_member = False  # has had a member number
        self.erased = False

    @classmethod
    def arrive(cls, identity: UUID, moment: Moment) -> "Patron":
        return cls._begin(Arrived, identity, moment)

    def note_details(self, is_member: bool, moment: Moment) -> None:
        self._record(DetailsSet, moment, is_member=is_member or self.is_member)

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


class Visit(Aggregate):
    TOPIC = "Visit"

    def __init__(self, patron: str, table: str, seat: str, slot: int) -> None:
        self.patron = patron
        self.table = table
        self.chair = Chair(seat, slot)
        self.left_at: datetime | None = None

    @classmethod
    def begin(
        cls, identity: UUID, patron: str, table: str, chair: Chair, moment: Moment
    ) -> "Visit":
        return cls._begin(SatDown, identity, moment, patron=patron, table=table, **chair._asdict())

    def end(self, moment: Moment) -> None:
        self._record(Left, moment)


class SatDown(Created):
    TOPIC = "Visit.SatDown"
    patron: str
    table: str
    seat: str
    slot: int


class Left(Event):
    TOPIC = "Visit.Left"

    def apply(self, visit: Visit) -> None:
        visit.left_at = self.timestamp
