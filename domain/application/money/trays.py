"""The tray that a movement of chips goes into."""

from domain.application.money.books import tray_for
from domain.application.rounds.play import Play
from domain.errors import WrongMoment
from domain.model.tray import Tray


def open_tray(play: Play) -> Tray:
    tray = tray_for(play.context, play.table, play.context.moment)
    tray.check_open()
    return tray


def uncounted_tray(play: Play, period: int | None) -> Tray:
    if period != play.table.tray:
        raise WrongMoment("The tray has been counted since, so this can no longer be voided.")
    return open_tray(play)
