"""Cash changed for chips at a table."""

from datetime import date
from uuid import UUID

from domain.errors import BadValue, Forbidden, WrongMoment
from domain.game.money import MAX_MINOR_UNITS
from domain.language import _
from domain.model.base import Created, Event, Moment, clean_text, id_for
from domain.model.book import Chair
from domain.model.ledger import Entered, Flow, LedgerEntry
from domain.model.tray import Tray
from domain.model.wordings import Refusal


class BuyIn(Entered):
    TOPIC = "BuyIn"

    def __init__(
        self,
        table: str,
        period: int,
        seat: str,
        slot: int,
        patron: str,
        amount: int,
        gaming_day: str,
        by: str,
    ) -> None:
        self.table = table
        self.period = period  # of the tray that the chips left
        self.chair = Chair(seat, slot)
        self.patron = patron
        self.amount = amount
        self.gaming_day = date.fromisoformat(gaming_day)
        self.dealer = by
        self.void_reason: str | None = None

    @staticmethod
    def id_of(table: str, key: str) -> UUID:
        return id_for("buy-in", table.casefold(), key)

    @classmethod
    def take(
        cls, tray: Tray, key: str, chair: Chair, patron: str, amount: int, day: date, moment: Moment
    ) -> "BuyIn":
        if not 0 < amount <= MAX_MINOR_UNITS:
            raise BadValue(_("A buy-in must be more than nothing."), "amount")
        return cls._begin(
            Taken,
            cls.id_of(tray.table, key),
            moment,
            table=tray.table,
            period=tray.number,
            seat=chair.seat,
            slot=chair.slot,
            patron=patron,
            amount=amount,
            gaming_day=day.isoformat(),
        )

    @property
    def entries(self) -> list[LedgerEntry]:
        entry = LedgerEntry(
            id=self.id,
            flow=Flow.DROP,
            gaming_day=self.gaming_day,
            at=self.created_on,
            table=self.table,
            period=self.period,
            dealer=self.dealer,
            chair=self.chair,
            patron=self.patron,
            amount=self.amount,
            void_reason=self.void_reason,
        )
        return [entry]

    def void(self, reason: str, asked_by: str, moment: Moment) -> None:
        if self.void_reason:
            raise WrongMoment(_("This buy-in is already void."))
        if moment.by in (asked_by, self.dealer):
            raise Forbidden(Refusal.OWN_BUY_IN())
        self._record(Voided, moment, reason=clean_text(reason, "reason", 300), asked_by=asked_by)


class Taken(Created):
    TOPIC = "BuyIn.Taken"
    table: str
    period: int
    seat: str
    slot: int
    patron: str
    amount: int
    gaming_day: str


class Voided(Event):
    TOPIC = "BuyIn.Voided"
    reason: str
    asked_by: str

    def apply(self, buy_in: BuyIn) -> None:
        buy_in.void_reason = self.reason
