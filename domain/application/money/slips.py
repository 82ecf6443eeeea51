"""Slips: chips between the cage and a table."""

from domain.application.access import Actor, Permission
from domain.application.contexts import CommandContext
from domain.application.money.books import tray_for
from domain.application.money.trays import open_tray, take_back, uncounted_tray
from domain.application.rounds.play import Play
from domain.application.two_people import asker_and_supervisor
from domain.application.use_cases import command
from domain.errors import NotFound, WrongMoment
from domain.language import _
from domain.model.base import clean_text
from domain.model.slip import Slip, SlipStatus
from domain.model.tray import Chips, Flow, value_of
from domain.model.wordings import Adjustment
from domain.views.books.practice import practice_of
from domain.views.rows.ledger_rows import last_slip_number, slip_with_key


@command(Permission.DEAL)
def request_slip(
    context: CommandContext,
    table: str,
    flow: Flow,
    chips: Chips,
    key: str,
    rolling: Chips | None = None,
) -> int:
    """Returns the slip's number."""
    play, key = Play.as_party(context, table), clean_text(key, "key", 80)
    tray = tray_for(context, play.table, context.moment)
    if served := tray.slip_keys.get(key) or slip_with_key(context.tx.sql, tray.table, key):
        earlier = _slip(context, served)
        asked = ({d: n for d, n in each.items() if n} for each in (chips, rolling or {}))
        if (earlier.flow, earlier.chips, earlier.rolling) != (flow, *asked):
            raise WrongMoment(_("That key was already used for a different slip."), "key")
        return earlier.number
    tray.check_open()
    number = last_slip_number(context.tx.sql) + 1
    slip = context.tx.add(Slip.request(number, tray.table, flow, chips, context.moment, rolling))
    tray.check_can_give(flow, slip.amount, value_of(slip.rolling))
    tray.await_slip(number, key, context.moment)
    return number


@command(Permission.DEAL)
def confirm_slip(context: CommandContext, number: int) -> None:
    """The chips have moved."""
    slip = _slip(context, number)
    if slip.status is SlipStatus.CONFIRMED and slip.confirmed_by == context.actor.name:
        return
    tray = open_tray(Play.as_party(context, slip.table))
    slip.confirm(tray.number, context.today, context.moment, practice_of(context.tx).cage_signs)
    tray.check_can_give(slip.flow, slip.amount, value_of(slip.rolling))
    tray.release_slip(number, context.moment)
    tray.move(slip.flow, slip.amount, str(number), context.moment, slip.rolling_into_tray)


@command(Permission.CAGE)
def sign_slip_for_cage(context: CommandContext, number: int) -> None:
    _slip(context, number).sign_for_cage(context.moment)


@command(Permission.DEAL)
def void_slip(
    context: CommandContext, number: int, reason: str, approver: Actor | None = None
) -> None:
    """By a supervisor. Once it is confirmed, it takes two people, and `approver` is the second."""
    slip = _slip(context, number)
    asker, supervisor = asker_and_supervisor(context, approver or context.actor)
    if (slip.voided_by, slip.void_reason) == (supervisor.name, reason):
        return
    play, was = Play.as_party(context, slip.table, asker), slip.status
    slip.void(reason, asker.name if approver else None, context.moment.caused_by(supervisor.name))
    if was is SlipStatus.REQUESTED or slip.gaming_day is None:
        open_tray(play).release_slip(number, context.moment)
        return
    tray, cause = uncounted_tray(play, slip.period), Adjustment.SLIP_VOIDED(number=number)
    moved = slip.flow, slip.amount, str(number), slip.gaming_day
    take_back(context, tray, *moved, cause, slip.rolling_into_tray)


def _slip(context: CommandContext, number: int) -> Slip:
    slip = context.tx.find(Slip, Slip.id_of(number))
    if slip is None:
        raise NotFound(_("There is no slip {number}.", number=number))
    return slip
