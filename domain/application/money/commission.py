"""Commission that was marked, and is still owed."""

from domain.application.access import Actor, Permission
from domain.application.casino import Casino
from domain.application.rounds.play import Play
from domain.errors import Forbidden
from domain.model.book import Chair
from domain.model.table import Table
from domain.views.directory import get_by_name


def collect_commission(casino: Casino, actor: Actor, table: str, chair: Chair, amount: int) -> bool:
    """False if the chair owed nothing."""
    with casino.command(actor, Permission.DEAL) as context:
        return _clear_commission(Play.as_dealer(context, table), chair, amount, None)


def waive_commission(
    casino: Casino, actor: Actor, table: str, chair: Chair, amount: int, reason: str
) -> bool:
    """False if the chair owed nothing."""
    with casino.command(actor, Permission.SUPERVISE) as context:
        play = Play(context, get_by_name(context.tx, Table, table))
        if play.table.dealer.now == actor.name:
            raise Forbidden("A supervisor who is dealing cannot waive that table's commission.")
        return _clear_commission(play, chair, amount, reason)


def _clear_commission(play: Play, chair: Chair, amount: int, waiver: str | None) -> bool:
    if play.tray is None or chair not in play.tray.owed:
        return False
    play.tray.clear_commission(chair, amount, play.context.today, waiver, play.context.moment)
    return True
