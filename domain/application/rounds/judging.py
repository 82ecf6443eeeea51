"""Reactions: judging a round that has changed, and keeping its shoe and its table in step."""

from domain.application.alerts.raising import raise_alert
from domain.application.contexts import CommandContext
from domain.application.rounds.play import Play, shoe_of, table_of
from domain.application.rounds.watch import watch_shuffle
from domain.model.alert import AlertKind
from domain.model.base import Event, Moment
from domain.model.round import Round
from domain.model.round_state import Status
from domain.model.table import Table
from domain.model.wordings import Alarm


def judge(context: CommandContext, round_: Round, event: Event) -> None:
    """Settle it, hold it, or let it go on."""
    if not round_.is_closed:
        moment = event.moment.caused_by(None)
        _turn_if_unattended(context, round_, moment)
        round_.review(shoe_of(context, round_).stock_for(round_.number), moment)


def turn_for_departed_dealer(context: CommandContext, table: Table, event: Event) -> None:
    if round_ := Play(context, table).round:
        _turn_if_unattended(context, round_, event.moment.caused_by(None))


def _turn_if_unattended(context: CommandContext, round_: Round, moment: Moment) -> None:
    # With bets down, the faces wait for a supervisor.
    waits = round_.conceals_faces and not round_.book.stakes and (round_.is_dealt or round_.holds)
    if waits and table_of(context, round_).dealer.at(moment.steady) is None:
        round_.turn(None, moment)


def count_in_shoe(context: CommandContext, round_: Round, event: Event) -> None:
    shoe = shoe_of(context, round_)
    is_over = round_.is_closed or (round_.deal.ended and round_.status is Status.HELD)
    if is_over or round_.number in shoe.counts:
        has_changed = shoe.count(round_, event.moment.caused_by(None))
        if has_changed and not shoe.ended:
            watch_shuffle(context, shoe, round_)


def track_hold(context: CommandContext, round_: Round, event: Event) -> None:
    """A held round stops the betting at its table, and calls the pit."""
    table, held = table_of(context, round_), round_.status is Status.HELD
    if held != table.is_holding(round_.id):
        moment = event.moment.caused_by(None)
        table.track_hold(round_.id, held, moment)
        if held:
            text = Alarm.HELD(round=round_.number, holds=list(round_.holds.values()))
            raise_alert(context, AlertKind.HELD, text, round_.table, round_.id, moment)
