"""Reactions: carrying a round's money into the tray, its debts and a day that is signed off."""

from collections import Counter
from datetime import date

from domain.application.contexts import CommandContext
from domain.application.rounds.play import Play
from domain.model.base import Event, Moment
from domain.model.book import Chair, on_the_felt
from domain.model.debt import due_of
from domain.model.marker import Marker
from domain.model.round import Round
from domain.model.round_state import Paid, Status
from domain.model.signed_day import Difference, SignedDay
from domain.model.situation import tray_of
from domain.model.table import Table
from domain.model.terminal import terminal_of
from domain.model.tray import Counted, Flow, Tray
from domain.model.wordings import Adjustment


def book_in_tray(context: CommandContext, round_: Round, event: Event) -> None:
    """A correction is made good in chips, commission and all, so it leaves the marks alone."""
    play, marked = Play.at(context, round_.table), {} if round_.reversals else round_.marks
    if play.table.tray or marked:
        win = sum(b["net"] for b in _in_chips(round_.taken_back))
        win -= sum(b["net"] for b in _in_chips(round_.paid))
        tray = tray_for(context, play.table, event.moment)
        tray.book_round(round_.id, win, marked, event.moment, round_.rolling_taken.total())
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


def adjust_for_count(context: CommandContext, tray: Tray, count: Counted) -> None:
    if tray.counted_win is None:
        return
    difference = Difference(counted_win=tray.counted_win, variance=count.variance)
    if not tray.keyed:
        difference = dict.fromkeys(("counted_win", "win", "win_by_counts"), tray.counted_win)
        difference |= Difference(unkeyed_rounds=0, drop_in_counts=tray.flows[Flow.DROP])
    day = date.fromisoformat(count.gaming_day)
    adjust_day(context, day, tray.table, Adjustment.COUNTED(), difference)


def track_marker(context: CommandContext, marker: Marker, event: Event) -> None:
    tray = tray_for(context, Play.at(context, marker.table).table, event.moment)
    tray.track_marker(marker.number, bool(marker.outstanding), event.moment)


def owe_what_is_left(context: CommandContext, round_: Round, event: Event) -> None:
    """The chips that a ruling leaves to move, unless the round's own pay sheet is about to."""
    dues: Counter[tuple[Chair, bool]] = Counter()  # by whether they are in rolling chips
    if not round_.reversals:
        if not round_.is_closed or round_ is Play.at(context, round_.table).round:
            return
        dues.update({(chair, False): mark for chair, mark in round_.marks.items()})
        for spot, stake in (
            on_the_felt(round_.book.stakes).items() if round_.status is Status.VOID else ()
        ):
            dues[spot.chair, spot.chair in round_.programmes] += stake
    for sign, bets in ((1, round_.paid), (-1, round_.taken_back)):
        for bet in _in_chips(bets):
            chair = Chair(bet["seat"], bet["slot"])
            dues[chair, bet["net"] < 0 and chair in round_.programmes] += sign * bet["net"]
    in_order = sorted(dues, key=lambda due: (round_.rules.seats.index(due[0].seat), due))
    owed = [due_of(chair, dues[chair, rolling], rolling) for chair, rolling in in_order]
    round_.owe([due for due in owed if due["amount"]], event.moment)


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


def _in_chips(bets: list[Paid]) -> list[Paid]:
    return [bet for bet in bets if not terminal_of(bet["seat"])]


def _signed(context: CommandContext, day: date) -> SignedDay | None:
    return context.tx.find(SignedDay, SignedDay.id_of(day))
