"""Counting a tray: to open, at a change of shift or day, and to close."""

from domain.application.access import Actor, Permission, require
from domain.application.alerts.raising import raise_alert
from domain.application.contexts import CommandContext
from domain.application.money.books import adjust_day, tray_for
from domain.application.patrons.seats import unseat
from domain.application.rounds.play import Play
from domain.application.use_cases import command
from domain.errors import Forbidden, Overtaken, WrongMoment
from domain.game.stored_rules import stored_rules
from domain.language import _
from domain.model.alert import AlertKind
from domain.model.reader_wordings import Cause
from domain.model.signed_day import Difference
from domain.model.table import Table
from domain.model.tray import Chips, Flow, Purpose, Tray
from domain.model.wordings import Adjustment, Alarm, Refusal


@command(Permission.DEAL)
def count(
    context: CommandContext,
    table: str,
    purpose: Purpose,
    chips: Chips | None,
    period: int,
    cosigner: Actor,
) -> int:
    """Signed by the table's dealer and a supervisor, either way round. Returns the variance.

    `period` is the number of the tray's period that the signers saw, 0 if it has none yet.
    """
    play = Play.at(context, table)
    dealer, supervisor = _signers(context, play.table, context.actor, cosigner)
    if period != play.table.tray:
        raise Overtaken(_("The tray has been counted since you looked."))
    if purpose is Purpose.CLOSE:
        _check_play_is_over(play)
        play.end_empty_round(Cause.TABLE_CLOSED(), context.moment)
    tray, signed = (
        tray_for(context, play.table, context.moment),
        context.moment.caused_by(supervisor),
    )
    # A count at the day's end is never on the stroke, so it goes by the period's middle.
    middle = tray.created_on + (signed.at - tray.created_on) / 2 if tray.is_open else signed.at
    day = context.casino.installation.calendar.day_of(middle)
    variance = tray.take_count(purpose, chips, dealer, day, signed).variance
    context.tx.add(
        Tray.begin(
            tray.table, play.table.begin_tray(signed), tray, signed, play.table.settings.keyed
        )
    )
    if purpose is Purpose.CLOSE:
        for chair in list(play.table.seated):
            unseat(play, chair)
    if tray.counted_win is not None:
        difference = Difference(counted_win=tray.counted_win, variance=variance)
        if not tray.keyed:
            difference = dict.fromkeys(("counted_win", "win", "win_by_counts"), tray.counted_win)
            difference |= Difference(unkeyed_rounds=0, drop_in_counts=tray.flows[Flow.DROP])
        adjust_day(context, day, tray.table, Adjustment.COUNTED(), difference)
    own = stored_rules(play.table.rules.now).variance_threshold
    usual = context.casino.installation.variance_threshold
    if abs(variance) > (usual if own is None else context.casino.currency.minor(own)):
        alarm = Alarm.SHORT if variance < 0 else Alarm.OVER
        text = alarm(amount=context.casino.currency.plain(abs(variance)))
        raise_alert(context, AlertKind.VARIANCE, text, tray.table)
    return variance


def _signers(context: CommandContext, table: Table, one: Actor, other: Actor) -> tuple[str, str]:
    dealer, supervisor = (other, one) if other.name == table.dealer.now else (one, other)
    if dealer.name != table.dealer.now or dealer.name == supervisor.name:
        raise Forbidden(Refusal.COUNT_SIGNERS(table=table.name))
    require(context.tx, dealer, Permission.DEAL)
    require(context.tx, supervisor, Permission.SUPERVISE)
    return dealer.name, supervisor.name


def _check_play_is_over(play: Play) -> None:
    if play.table.held:
        raise WrongMoment(_("A table with a held round cannot close."))
    if play.round and not play.round.is_closed and play.round.book.stakes:
        raise WrongMoment(_("There are bets on the table. Finish the round first."))
