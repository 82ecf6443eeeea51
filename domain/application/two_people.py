"""The two-person rule: somebody asks, and a supervisor agrees."""

from domain.application.access import Actor, Permission, require
from domain.application.contexts import CommandContext


def asker_and_supervisor(context: CommandContext, second: Actor) -> tuple[Actor, Actor]:
    """Either of the two may be the one who calls. The aggregates check that they are two."""
    is_supervisor = context.may(second, Permission.SUPERVISE)
    asker, supervisor = (context.actor, second) if is_supervisor else (second, context.actor)
    require(context.tx, supervisor, Permission.SUPERVISE)
    require(context.tx, asker, Permission.DEAL)
    return asker, supervisor
