"""Settling up after a ruling: each patron's chips are moved, or two people write them off."""

from collections.abc import Sequence

from domain.application.access import Actor, Permission
from domain.application.contexts import CommandContext
from domain.application.rounds.play import Play
from domain.application.two_people import asker_and_supervisor
from domain.application.use_cases import command
from domain.model.round import Round
from domain.views.directory import get_by_id


@command(Permission.DEAL)
def settle(context: CommandContext, round_id: str, numbers: Sequence[int]) -> None:
    """The chips have moved. If somebody else has cleared one of these, none is settled."""
    round_ = get_by_id(context.tx, Round, round_id)
    Play.as_party(context, round_.table)
    for number in numbers:
        round_.settle_debt(number, context.moment)


@command(Permission.DEAL)
def write_off(
    context: CommandContext, round_id: str, number: int, reason: str, approver: Actor
) -> None:
    asker, supervisor = asker_and_supervisor(context, approver)
    round_ = get_by_id(context.tx, Round, round_id)
    Play.as_party(context, round_.table, asker)
    round_.write_off_debt(number, reason, asker.name, context.moment.caused_by(supervisor.name))
