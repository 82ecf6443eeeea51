"""Commission that was marked, and is still owed."""

from domain.application.access import Permission
from domain.application.contexts import CommandContext
from domain.application.rounds.play import Play
from domain.application.use_cases import command
from domain.errors import Forbidden
from domain.model.book import Chair
from domain.model.wordings import Refusal


@command(Permission.DEAL)
def collect_commission(context: CommandContext, table: str, chair: Chair, amount: int) -> bool:
    """False if the chair owed nothing."""
    return _clear_commission(Play.as_dealer(context, table), chair, amount, None)


@command(Permission.SUPERVISE)
def waive_commission(
    context: CommandContext, table: str, chair: Chair, amount: int, reason: str
) -> bool:
    """False if the chair owed nothing."""
    play = Play.at(context, table)
    if play.table.dealer.now == context.actor.name:
        raise Forbidden(Refusal.OWN_COMMISSION())
    return _clear_commission(play, chair, amount, reason)


def _clear_commission(play: Play, chair: Chair, amount: int, waiver: str | None) -> bool:
    if play.tray is None or chair not in play.tray.owed:
        return False
    play.tray.clear_commission(chair, amount, play.context.today, waiver, play.context.moment)
    return True
