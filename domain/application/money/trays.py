"""The tray that a movement of chips goes into, and taking a movement back."""

from datetime import date

from domain.application.contexts import CommandContext
from domain.application.money.books import adjust_day, tray_for
from domain.application.rounds.play import Play
from domain.errors import WrongMoment
from domain.language import _
from domain.model.ledger import LEDGER, Flow
from domain.model.signed_day import Difference
from domain.model.tray import Tray


def open_tray(play: Play) -> Tray:
    tray = tray_for(play.context, play.table, play.context.moment)
    tray.check_open()
    return tray


def uncounted_tray(play: Play, period: int | None) -> Tray:
    if period != play.table.tray:
        raise WrongMoment(_("The tray has been counted since, so this can no longer be voided."))
    return open_tray(play)


def take_back(
    context: CommandContext,
    tray: Tray,
    flow: Flow,
    amount: int,
    ref: str,
    day: date,
    cause: str,
    rolling: int = 0,
) -> None:
    """Undo a movement, in the tray and in its day if that is signed off."""
    tray.move(flow, -amount, ref, context.moment, -rolling)
    adjust_day(context, day, tray.table, cause, Difference(**{LEDGER[flow].figure: -amount}))
