"""The facts of what a round's rulings left to be paid or collected."""

from dataclasses import replace

from domain.model.base import Event
from domain.model.book import Chair
from domain.model.debt import Debt, Due
from domain.model.round_state import RoundState, Status


class ChipsOwed(Event):
    TOPIC = "Round.ChipsOwed"
    dues: list[Due]

    def apply(self, round_: RoundState) -> None:
        is_stake = round_.status is Status.VOID and not round_.reversals
        for due in self.dues:
            chair, number = Chair(due["seat"], due["slot"]), len(round_.debts) + 1
            patron = round_.patrons.get(chair)
            rolling = due.get("rolling", False)
            round_.debts.append(
                Debt(number, *chair, patron, due["amount"], self.timestamp, is_stake, rolling)
            )


class DebtSettled(Event):
    """The chips have moved."""

    TOPIC = "Round.DebtSettled"
    number: int
    due: Due

    def apply(self, round_: RoundState) -> None:
        debt = round_.debts[self.number - 1]
        round_.debts[self.number - 1] = replace(debt, cleared_at=self.timestamp, cleared_by=self.by)


class DebtWrittenOff(Event):
    """The chips will never move. `by` is the supervisor who approved that."""

    TOPIC = "Round.DebtWrittenOff"
    number: int
    due: Due
    asked_by: str
    reason: str

    def apply(self, round_: RoundState) -> None:
        round_.debts[self.number - 1] = replace(
            round_.debts[self.number - 1],
            cleared_at=self.timestamp,
            cleared_by=self.by,
            asked_by=self.asked_by,
            reason=self.reason,
        )
