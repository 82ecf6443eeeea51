"""Counting a tray: to open, at a change of shift or day, and to close."""

from domain.application.access import Actor, Permission
from domain.application.alerts.raising import raise_alert
from domain.application.contexts import CommandContext
from domain.application.money.books import tray_for
from domain.application.patrons.seats import unseat
from domain.application.rounds.play import Play
from domain.application.use_cases import command
from domain.errors import Overtaken, WrongMoment
from domain.game.stored_rules import stored_rules
from domain.language import _
from domain.model.alert import AlertKind
from domain.model.reader_wordings import Cause
from domain.model.tray import Chips, Counted, Purpose, Tray
from domain.model.wordings import Alarm
from domain.views.books.practice import practice_of


@command(Permission.DEAL)
def count(
    context: CommandContext,
    table: str,
    purpose: Purpose,
    chips: Chips | None,
    period: int,
    cosigner: Actor,
    rolling: Chips | None = None,
) -> int:
    """Signed by the table's dealer and a supervisor, either way round. Returns the variance.

    `period` is the number of the tray's period that the signers saw, 0 if it has none yet.
    `chips` are the cash chips, and `rolling` the rolling chips.
    """
    play = Play.at(context, table)
    dealer, supervisor = play.signers(cosigner)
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
    calendar, practice = context.casino.installation.calendar, practice_of(context.tx)
    day, shift = calendar.day_of(middle), calendar.shift_of(middle, practice.shift_starts)
    counted = tray.take_count(purpose, chips, dealer, day, signed, rolling, shift)
    following = play.table.begin_tray(signed), tray, signed, play.table.settings.keyed
    context.tx.add(Tray.begin(tray.table, *following, practice.blind_counts))
    if purpose is Purpose.CLOSE:
        for chair in list(play.table.seated):
            unseat(play, chair)
    _raise_variances(play, counted)
    return counted.variance


def _raise_variances(play: Play, counted: Counted) -> None:
    """Rolling chips that were swapped for cash chips leave the total as it should be."""
    casino, own = play.context.casino, stored_rules(play.table.rules.now).variance_threshold
    threshold = (
        casino.installation.variance_threshold if own is None else casino.currency.minor(own)
    )
    for variance, short, over in (
        (counted.variance, Alarm.SHORT, Alarm.OVER),
        (counted.rolling_variance, Alarm.ROLLING_SHORT, Alarm.ROLLING_OVER),
    ):
        if abs(variance) > threshold:
            text = (short if variance < 0 else over)(amount=casino.currency.plain(abs(variance)))
            raise_alert(play.context, AlertKind.VARIANCE, text, play.table.name)


def _check_play_is_over(play: Play) -> None:
    if play.table.held:
        raise WrongMoment(_("A table with a held round cannot close."))
    if play.round and not play.round.is_closed and play.round.book.stakes:
        raise WrongMoment(_("There are bets on the table. Finish the round first."))
