"""Cash changed for chips."""

from domain.application.access import Actor, Permission
from domain.application.contexts import CommandContext
from domain.application.money.trays import open_tray, take_back, uncounted_tray
from domain.application.patrons.cash import watch_cash
from domain.application.patrons.seats import occupant
from domain.application.rounds.play import Play
from domain.application.two_people import asker_and_supervisor
from domain.application.use_cases import command
from domain.errors import WrongMoment
from domain.language import _
from domain.model.base import clean_text
from domain.model.book import Chair
from domain.model.buy_in import BuyIn
from domain.model.tray import Flow
from domain.model.wordings import Adjustment
from domain.views.directory import get_by_id
from domain.views.rows.book_rows import marker_with_key


@command(Permission.DEAL)
def buy_in(context: CommandContext, table: str, chair: Chair, amount: int, key: str) -> str:
    """An empty seat gets an anonymous patron, so that all cash is somebody's. Returns its id."""
    play = Play.as_dealer(context, table)
    key = clean_text(key, "key", 80)
    if earlier := context.tx.find(BuyIn, BuyIn.id_of(play.table.name, key)):
        if (earlier.chair, earlier.amount) != (chair, amount):
            raise WrongMoment(_("That key was already used for a different buy-in."), "key")
        return str(earlier.id)
    if marker_with_key(context.tx.sql, play.table.name, key):
        raise WrongMoment(_("That key was already used for a different marker."), "key")
    tray, day = open_tray(play), context.today
    patron = occupant(play, chair)
    taken = context.tx.add(BuyIn.take(tray, key, chair, patron, amount, day, context.moment))
    watch_cash(context, [patron], day, tray.table, more=amount)
    tray.move(Flow.DROP, amount, str(taken.id), context.moment)
    return str(taken.id)


@command(Permission.DEAL)
def void_buy_in(context: CommandContext, buy_in_id: str, reason: str, approver: Actor) -> None:
    asker, supervisor = asker_and_supervisor(context, approver)
    taken = get_by_id(context.tx, BuyIn, buy_in_id)
    if taken.void_reason == reason:
        return
    tray = uncounted_tray(Play.as_party(context, taken.table, asker), taken.period)
    taken.void(reason, asker.name, context.moment.caused_by(supervisor.name))
    cause = Adjustment.BUY_IN_VOIDED()
    take_back(context, tray, Flow.DROP, taken.amount, str(taken.id), taken.gaming_day, cause)
