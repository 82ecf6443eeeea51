"""Settling up after a ruling: each patron's chips are moved, or two people write them off."""

from collections.abc import Sequence

from domain.application.access import Actor, Permission, require
from domain.application.casino import Casino
from domain.application.contexts import CommandContext
from domain.application.rounds.play import Play
from domain.model.round import Round
from domain.model.table import Table
from domain.views.directory import get_by_id, get_by_name


def settle(casino: Casino, actor: Actor, round_id: str, numbers: Sequence[int]) -> None:
    """The chips have moved. If somebody else has cleared one of these, none is settled."""
    with casino.command(actor, Permission.DEAL) as context:
        round_ = _as_party(context, actor, round_id)
        for number in numbers:
            round_.settle_debt(number, context.moment)


def write_off(
    casino: Casino, actor: Actor, round_id: str, number: int, reason: str, approver: Actor
) -> None:
    with casino.command(actor, Permission.DEAL) as context:
        require(context.tx, approver, Permission.SUPERVISE)
        signed = context.moment.caused_by(approver.name)
        _as_party(context, actor, round_id).write_off_debt(number, reason, actor.name, signed)


def _as_party(context: CommandContext, actor: Actor, round_id: str) -> Round:
    round_ = get_by_id(context.tx, Round, round_id)
    Play(context, get_by_name(context.tx, Table, round_.table)).check_dealer(or_supervisor=actor)
    return round_
