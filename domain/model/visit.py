"""One stay of a patron at one chair, and the pit's rating of it where bets are not keyed."""

from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from domain.errors import BadValue, WrongMoment
from domain.game.money import MAX_MINOR_UNITS
from domain.language import _
from domain.model.base import Aggregate, Created, Event, Moment
from domain.model.book import Chair


class Rating(NamedTuple):
    """A supervisor's estimate, in minor units. Buy-ins are keyed, and so are no part of it."""

    average_bet: int
    chips_in: int = 0  # brought to the table
    chips_out: int | None = None  # taken from it. None if nobody has seen them leave.


class Visit(Aggregate):
    TOPIC = "Visit"

    def __init__(self, patron: str, table: str, seat: str, slot: int, keyed: bool = True) -> None:
        self.patron = patron
        self.table = table
        self.chair = Chair(seat, slot)
        self.keyed = keyed
        self.left_at: datetime | None = None
        self.left_steady: datetime | None = None
        self.rating: Rating | None = None
        self.rated_by: str | None = None

    @classmethod
    def begin(
        cls,
        identity: UUID,
        patron: str,
        table: str,
        chair: Chair,
        moment: Moment,
        keyed: bool = True,
    ) -> "Visit":
        about = {"patron": patron, "table": table, "keyed": keyed}
        return cls._begin(SatDown, identity, moment, **about, **chair._asdict())

    def rate(self, rating: Rating, moment: Moment) -> None:
        """During the visit or after it. A later rating takes the place of an earlier one."""
        if self.keyed:
            raise WrongMoment(_("Every bet of this visit was keyed, so it needs no rating."))
        for name, amount in rating._asdict().items():
            if not 0 <= (amount or 0) <= MAX_MINOR_UNITS:
                raise BadValue(_("That amount is negative or too large."), name)
        if rating != self.rating:
            self._record(Rated, moment, **rating._asdict())

    def end(self, moment: Moment) -> None:
        self._record(Left, moment)


class SatDown(Created):
    TOPIC = "Visit.SatDown"
    class_version = 2
    patron: str
    table: str
    seat: str
    slot: int
    keyed: bool

    @staticmethod
    def upcast_v1_v2(state: dict[str, Any]) -> None:
        state["keyed"] = True


class Rated(Event):
    TOPIC = "Visit.Rated"
    average_bet: int
    chips_in: int
    chips_out: int | None

    def apply(self, visit: Visit) -> None:
        visit.rating = Rating(self.average_bet, self.chips_in, self.chips_out)
        visit.rated_by = self.by


class Left(Event):
    TOPIC = "Visit.Left"

    def apply(self, visit: Visit) -> None:
        visit.left_at, visit.left_steady = self.timestamp, self.steady
