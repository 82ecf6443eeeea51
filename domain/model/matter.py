"""What a finding of game protection is about. Its alert and its case keep this."""

from collections.abc import Callable, Collection
from datetime import date
from typing import NamedTuple, TypedDict

from domain.language import Labelled, _
from domain.model.base import id_for
from domain.model.book import Chair
from domain.model.patron import short_name


class FindingKind(Labelled):
    FIRST_CARD = "first_card", _("Knows the first card")
    COUNTING = "counting", _("Counts a side bet")
    WINNING = "winning", _("Wins beyond chance")
    OFFSETTING = "offsetting", _("Offsetting bets")
    RULINGS = "rulings", _("Favoured by rulings")
    LATE_BETS = "late_bets", _("Late bets on the winner")


class MatterFields(TypedDict):
    kind: str
    subjects: list[str]
    bet: str


class Matter(NamedTuple):
    kind: FindingKind
    subjects: tuple[str, ...]  # in order. Each is a patron's id, or else an `UnnamedSeat`.
    bet: str = ""  # the side bet that is counted

    @staticmethod
    def from_fields(fields: MatterFields) -> "Matter":
        return Matter(FindingKind(fields["kind"]), tuple(fields["subjects"]), fields["bet"])

    def fields(self) -> MatterFields:
        return MatterFields(kind=self.kind.value, subjects=list(self.subjects), bet=self.bet)

    @property
    def id(self) -> str:
        return str(id_for("finding", self.kind, self.bet, *self.subjects))

    def renamed(self, member_of: Callable[[str], str]) -> "Matter":
        """The same matter, after patrons have been recognised as members."""
        return self._replace(subjects=tuple(sorted(set(map(member_of, self.subjects)))))


class UnnamedSeat(NamedTuple):
    """Bets at a seat where nobody was seated are followed as one patron's for a gaming day."""

    table: str
    day: date
    chair: Chair

    @property
    def subject(self) -> str:
        return f"{self.table}/{self.day}/{self.chair.slot}/{self.chair.seat}"

    @staticmethod
    def behind(subject: str) -> "UnnamedSeat | None":
        """Neither a patron's id nor a table's name has a slash."""
        if "/" not in subject:
            return None
        table, day, slot, seat = subject.split("/", 3)
        return UnnamedSeat(table, date.fromisoformat(day), Chair(seat, int(slot)))


def alias_of(subject: str) -> str:
    """How the log refers to a subject."""
    if seat := UnnamedSeat.behind(subject):
        return _(
            "Seat {seat} at {table}, {day}", seat=seat.chair.label, table=seat.table, day=seat.day
        )
    return short_name(subject)


class Clearance(NamedTuple):
    """What one reader may know of findings. By default, nothing."""

    name: str = ""
    patrons: bool = False
    staff: bool = False  # findings on staff too, and all cases

    def covers(self, staff: Collection[str], is_case: bool = False) -> bool:
        """Of something that names these members of staff. Nobody sees what names them."""
        return self.staff and self.name not in staff if staff or is_case else self.patrons


UNCLEARED = Clearance()
