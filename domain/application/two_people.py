"""The two-person rule: somebody asks, and a supervisor agrees."""

from domain.application.access import Actor, Permission, require
from domain.application.casino import Casino
from domain.application.contexts import CommandContext
from domain.application.use_cases import Declared, P, R, needs


def asker_and_supervisor(context: CommandContext, second: Actor) -> tuple[Actor, Actor]:
    """Either of the two may be the one who calls. The aggregates check that they are two."""
    is_supervisor = context.may(second, Permission.SUPERVISE)
    asker, supervisor = (context.actor, second) if is_supervisor else (second, context.actor)
    require(context.tx, supervisor, Permission.SUPERVISE)
    require(context.tx, asker, Permission.DEAL)
    return asker, supervisor


@needs(Permission.DEAL)
def by_approver(
    casino: Casino,
    actor: Actor,
    approver: Actor | None,
    use_case: Declared[P, R],
    *args: P.args,
    **kwargs: P.kwargs,
) -> R:
    """A command of whoever gave their credentials at the actor's screen, or else of the actor."""
    casino.permit(actor, Permission.DEAL)
    return use_case(casino, approver or actor, *args, **kwargs)
