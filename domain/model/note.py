"""Facts that stand alone. Each is an aggregate of one event, so that none grows without end."""

from datetime import timedelta
from enum import StrEnum
from uuid import UUID

from domain.model.base import Aggregate, Created, Moment, Sourced


class Access(StrEnum):
    SIGNED_IN = "signed_in"
    SIGNED_OUT = "signed_out"
    SIGN_IN_REFUSED = "sign_in_refused"
    LOCKED_OUT = "locked_out"
    FORBIDDEN = "forbidden"
    GRANTED = "granted"
    REVOKED = "revoked"


class Note(Aggregate):
    TOPIC = "Note"

    def __init__(self, text: str = "") -> None:
        self.text = text

    @classmethod
    def of_reading(
        cls, identity: UUID, table: str, text: str, veiled_by: UUID | None, moment: Moment
    ) -> "Note":
        round_id = veiled_by and str(veiled_by)
        return cls._begin(
            StrayReadingNoted, identity, moment, table=table, text=text, veiled_by=round_id
        )

    of_line = of_reading  # its name in the first release

    @classmethod
    def of_access(cls, identity: UUID, what: Access, text: str, moment: Moment) -> "Note":
        return cls._begin(AccessNoted, identity, moment, what=what, text=text)

    @classmethod
    def of_import(cls, identity: UUID, added: int, updated: int, moment: Moment) -> "Note":
        return cls._begin(MembersImported, identity, moment, added=added, updated=updated)

    @classmethod
    def of_clock_step(cls, identity: UUID, step: timedelta, moment: Moment) -> "Note":
        milliseconds = round(step / timedelta(milliseconds=1))
        return cls._begin(ClockStepped, identity, moment, milliseconds=milliseconds)


class StrayReadingNoted(Created, Sourced):
    """A reading that belongs to no round."""

    TOPIC = "Note.Line"
    table: str
    text: str
    veiled_by: str | None  # it may show a face, so it is withheld until this round has closed


class AccessNoted(Created):
    TOPIC = "Note.Access"
    what: str
    text: str


class MembersImported(Created):
    """A listed member has only their details, outside the log, until something happens to them."""

    TOPIC = "Note.MembersImported"
    added: int
    updated: int


class ClockStepped(Created):
    """A host's wall clock was set forward or, if negative, back."""

    TOPIC = "Note.ClockStepped"
    milliseconds: int
