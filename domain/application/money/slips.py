"""Slips: chips between the cage and a table."""

from domain.application.access import Actor, Permission, require
from domain.application.casino import Casino
from domain.application.contexts import CommandContext
from domain.application.money.books import adjust_day, tray_for
from domain.application.money.trays import open_tray, uncounted_tray
from domain.application.rounds.play import Play
from domain.errors import NotFound, WrongMoment
from domain.model.base import clean_text
from domain.model.signed_day import Difference
from domain.model.slip import Slip, SlipStatus
from domain.model.tray import Chips, Flow
from domain.views.rows.ledger_rows import last_slip_number, slip_with_key


def request_slip(
    casino: Casino, actor: Actor, table: str, flow: Flow, chips: Chips, key: str
) -> int:
    """Returns the slip's number."""
    with casino.command(actor, Permission.DEAL) as context:
        context.tx.store_read_rows()
        play, key = Play.as_party(context, actor, table), clean_text(key, "key", 80)
        tray = tray_for(context, play.table, context.moment)
        if served := tray.slip_keys.get(key) or slip_with_key(context.tx.sql, tray.table, key):
            earlier = _slip(context, served)
            if (earlier.flow, earlier.chips) != (flow, {d: n for d, n in chips.items() if n}):
                raise WrongMoment("That key was already used for a different slip.", "key")
            return earlier.number
        tray.check_open()
        number = last_slip_number(context.tx.sql) + 1
        slip = context.tx.add(Slip.request(number, tray.table, flow, chips, context.moment))
        tray.check_can_give(flow, slip.amount)
        tray.await_slip(number, key, context.moment)
        return number


def confirm_slip(casino: Casino, actor: Actor, number: int) -> None:
    """The chips have moved."""
    with casino.command(actor, Permission.DEAL) as context:
        slip = _slip(context, number)
        if slip.status is SlipStatus.CONFIRMED and slip.confirmed_by == actor.name:
            return
        tray = open_tray(Play.as_party(context, actor, slip.table))
        slip.confirm(tray.number, context.today, context.moment)
        tray.check_can_give(slip.flow, slip.amount)
        tray.release_slip(number, context.moment)
        tray.move(slip.flow, slip.amount, str(number), context.moment)


def void_slip(
    casino: Casino, actor: Actor, number: int, reason: str, approver: Actor | None = None
) -> None:
    """By a supervisor. Once it is confirmed, `actor` asks and `approver` is the supervisor."""
    with casino.command(actor, Permission.DEAL) as context:
        slip, supervisor = _slip(context, number), approver or actor
        require(context.tx, supervisor, Permission.SUPERVISE)
        if (slip.voided_by, slip.void_reason) == (supervisor.name, reason):
            return
        play, was = Play.as_party(context, actor, slip.table), slip.status
        slip.void(
            reason, actor.name if approver else None, context.moment._replace(by=supervisor.name)
        )
        if was is SlipStatus.REQUESTED or slip.gaming_day is None:
            open_tray(play).release_slip(number, context.moment)
            return
        uncounted_tray(play, slip.period).move(slip.flow, -slip.amount, str(number), context.moment)
        fill = slip.flow is Flow.FILL
        difference = Difference(fills=-slip.amount) if fill else Difference(credits=-slip.amount)
        adjust_day(context, slip.gaming_day, slip.table, f"Slip {number} was voided", difference)


def _slip(context: CommandContext, number: int) -> Slip:
    slip = context.tx.find(Slip, Slip.id_of(number))
    if slip is None:
        raise NotFound(f"There is no slip {number}.")
    return slip
