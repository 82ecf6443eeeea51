"""What a round's rulings leave to pay or collect, until it is settled or written off."""

from domain.errors import Forbidden, NotFound, Overtaken
from domain.language import _
from domain.model import debt_events
from domain.model.base import Moment, clean_text
from domain.model.book import Chair
from domain.model.debt import Debt, Due, due_of
from domain.model.round_state import RoundState
from domain.model.ruling import MAX_REASON_LENGTH
from domain.model.wordings import Refusal


class RoundDebts(RoundState):
    def owe(self, dues: list[Due], moment: Moment) -> None:
        if dues:
            self._record(debt_events.ChipsOwed, moment, dues=dues)

    def settle_debt(self, number: int, moment: Moment) -> None:
        debt = self._debt(number)
        if debt.reason or debt.cleared_by != moment.by:  # or it is the same request again
            self._record(debt_events.DebtSettled, moment, number=number, due=_still_due(debt))

    def write_off_debt(self, number: int, reason: str, asked_by: str, moment: Moment) -> None:
        """`moment.by` is the supervisor who approves it."""
        debt, reason = self._debt(number), clean_text(reason, "reason", MAX_REASON_LENGTH)
        if asked_by == moment.by:
            raise Forbidden(Refusal.WRITE_OFF_ALONE())
        if (debt.cleared_by, debt.asked_by, debt.reason) != (moment.by, asked_by, reason):
            fields = {"number": number, "due": _still_due(debt), "reason": reason}
            self._record(debt_events.DebtWrittenOff, moment, asked_by=asked_by, **fields)

    def _debt(self, number: int) -> Debt:
        if not 1 <= number <= len(self.debts):
            raise NotFound(
                _("Round {round} has no debt {number}.", round=self.number, number=number)
            )
        return self.debts[number - 1]


def _still_due(debt: Debt) -> Due:
    if debt.reason:
        raise Overtaken(
            _("{who} has already written that off. Move no chips.", who=debt.cleared_by)
        )
    if debt.cleared_at:
        raise Overtaken(_("{who} has already settled that. Move no chips.", who=debt.cleared_by))
    return due_of(Chair(debt.seat, debt.slot), debt.amount, debt.rolling)
