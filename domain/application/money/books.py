"""Reactions: carrying a round's money into the tray, its debts and a day that is signed off."""

from collections import Counter
from datetime import date

from domain.application.contexts import CommandContext
from domain.application.rounds.play import Play
from domain.model.base import Event, Moment
from domain.model.book import Chair
from domain.model.debt import Due
from domain.model.round import Round
from domain.model.round_state import Status
from domain.model.signed_day import Difference, SignedDay
from domain.model.situation import tray_of
from domain.model.table import Table
from domain.model.tray import Tray
from domain.model.wordings import Adjustment


def book_in_tray(context: CommandContext, round_: Round, event: Event) -> None:
    """A correction is made good in chips, commission and all, so it leaves the marks alone."""
    play, marked = Play.at(context, round_.table), {} if round_.reversals else round_.marks
    if play.table.tray or marked:
        win = sum(b["net"] for b in round_.taken_back) - sum(b["net"] for b in round_.paid)
        tray_for(context, play.table, event.moment).book_round(round_.id, win, marked, event.moment)
    for chair in marked:
        if chair not in play.table.seated:  # the mark would pass to whoever sits there next
            round_.name_unseated(chair, play.occupant(chair), event.moment)


def adjust_signed_day(context: CommandContext, round_: Round, event: Event) -> None:
    # Only a day that is over, or was before a clock stepped back, can have been signed.
    over = round_.gaming_day < context.today or bool(context.moment.skew)
    if over and not round_.is_blank and (day := _signed(context, round_.gaming_day)):
        is_void, corrections = round_.status is Status.VOID, len(round_.reversals)
        difference = Difference(
            rounds=(not is_void) - bool(corrections),
            voids=int(is_void),
            corrections=int(corrections == 1),  # a round counts once, however often
        )
        settled = Adjustment.CORRECTED if corrections else Adjustment.SETTLED
        cause = (Adjustment.VOID if is_void else settled)(round=round_.number, shoe=round_.shoe)
        bets = round_.taken_back, round_.paid
        day.adjust(round_.table, cause, difference, event.moment, round_.id, bets)


def owe_what_is_left(context: CommandContext, round_: Round, event: Event) -> None:
    """The chips that a ruling leaves to move, unless the round's own pay sheet is about to."""
    dues: Counter[Chair] = Counter()
    if not round_.reversals:
        if not round_.is_closed or round_ is Play.at(context, round_.table).round:
            return
        dues.update(round_.marks)
        for spot, stake in round_.book.stakes.items() if round_.status is Status.VOID else ():
            dues[spot.chair] += stake
    for sign, bets in ((1, round_.paid), (-1, round_.taken_back)):
        for bet in bets:
            dues[Chair(bet["seat"], bet["slot"])] += sign * bet["net"]
    chairs = sorted(dues, key=lambda chair: (round_.rules.seats.index(chair.seat), chair.slot))
    owed = [Due(seat=c.seat, slot=c.slot, amount=dues[c]) for c in chairs if dues[c]]
    round_.owe(owed, event.moment)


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
