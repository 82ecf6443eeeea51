"""Carrying a round's money into the tray, and into a day that is already signed off."""

from collections import Counter
from datetime import date
from typing import NamedTuple

from domain.application.contexts import CommandContext
from domain.model.base import Moment
from domain.model.book import Chair
from domain.model.debt import Due
from domain.model.round import Round
from domain.model.round_state import Flag, Paid, Status
from domain.model.signed_day import Difference, SignedDay
from domain.model.situation import tray_of
from domain.model.table import Table
from domain.model.tray import Tray


class Standing(NamedTuple):
    """How a round counts in the books at one moment."""

    status: Status
    corrected: bool
    bets: list[Paid]

    @staticmethod
    def of(round_: Round) -> "Standing":
        return Standing(round_.status, Flag.CORRECTED in round_.flags, round_.paid)

    @property
    def win(self) -> int:
        return -sum(bet["net"] for bet in self.bets)


UNDECIDED = Standing(Status.OPEN, False, [])


def book_round(
    context: CommandContext, table: Table, round_: Round, before: Standing, moment: Moment
) -> None:
    """A correction is made good in chips, commission and all, so it leaves the marks alone."""
    after = Standing.of(round_)
    marked = {} if before.status is Status.SETTLED else round_.marks
    if table.tray or marked:
        tray_for(context, table, moment).book_round(
            round_.id, after.win - before.win, marked, moment
        )
    # Only a day that is over, or was before a clock stepped back, can have been signed.
    today = context.casino.installation.calendar.day_of(context.moment.at)
    over = round_.gaming_day < today or bool(context.moment.skew)
    if over and not round_.is_blank and (day := _signed(context, round_.gaming_day)):
        difference = Difference(
            rounds=(after.status is Status.SETTLED) - (before.status is Status.SETTLED),
            voids=(after.status is Status.VOID) - (before.status is Status.VOID),
            corrections=after.corrected - before.corrected,
        )
        what = "corrected" if after.corrected and after.status is Status.SETTLED else after.status
        cause = f"Round {round_.number} of shoe {round_.shoe} was {what}"
        day.adjust(table.name, cause, difference, moment, round_.id, (before.bets, after.bets))


def dues_after_ruling(round_: Round, before: Standing, is_on_screen: bool) -> list[Due]:
    """The chips that a ruling leaves to move, unless the round's own pay sheet is about to."""
    dues: Counter[Chair] = Counter()
    if before.status is not Status.SETTLED:
        if is_on_screen:
            return []
        dues.update(round_.marks)
        for spot, stake in round_.book.stakes.items() if round_.status is Status.VOID else ():
            dues[spot.chair] += stake
    for sign, bets in ((1, round_.paid), (-1, before.bets)):
        for bet in bets:
            dues[Chair(bet["seat"], bet["slot"])] += sign * bet["net"]
    chairs = sorted(dues, key=lambda chair: (round_.rules.seats.index(chair.seat), chair.slot))
    return [Due(seat=c.seat, slot=c.slot, amount=dues[c]) for c in chairs if dues[c]]


def adjust_day(
    context: CommandContext, day: date, table: str, cause: str, difference: Difference
) -> None:
    if signed := _signed(context, day):
        signed.adjust(table, cause, difference, context.moment)


def tray_for(context: CommandContext, table: Table, moment: Moment) -> Tray:
    """A table that has never been counted gets a tray when it first needs one."""
    if tray := tray_of(context.tx, table):
        return tray
    return context.tx.add(Tray.begin(table.name, table.begin_tray(moment), None, moment))


def _signed(context: CommandContext, day: date) -> SignedDay | None:
    return context.tx.find(SignedDay, SignedDay.id_of(day))
