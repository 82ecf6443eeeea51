"""Cash changed for chips."""

from domain.application.access import Actor, Permission, require
from domain.application.casino import Casino
from domain.application.money.books import adjust_day
from domain.application.money.trays import open_tray, uncounted_tray
from domain.application.patrons.cash import watch_cash
from domain.application.patrons.seats import occupant
from domain.application.rounds.play import Play
from domain.errors import WrongMoment
from domain.model.base import clean_text
from domain.model.book import Chair
from domain.model.buy_in import BuyIn
from domain.model.signed_day import Difference
from domain.model.tray import Flow
from domain.views.directory import get_by_id


def buy_in(casino: Casino, actor: Actor, table: str, chair: Chair, amount: int, key: str) -> str:
    """An empty seat gets an anonymous patron, so that all cash is somebody's. Returns its id."""
    with casino.command(actor, Permission.DEAL) as context:
        context.tx.store_read_rows()
        play = Play.as_dealer(context, table)
        key = clean_text(key, "key", 80)
        if earlier := context.tx.find(BuyIn, BuyIn.id_of(play.table.name, key)):
            if (earlier.chair, earlier.amount) != (chair, amount):
                raise WrongMoment("That key was already used for a different buy-in.", "key")
            return str(earlier.id)
        tray, day = open_tray(play), context.today
        patron = occupant(play, chair)
        taken = context.tx.add(BuyIn.take(tray, key, chair, patron, amount, day, context.moment))
        tray.move(Flow.DROP, amount, str(taken.id), context.moment)
        watch_cash(context, [patron], day, tray.table, more=amount)
        return str(taken.id)


def void_buy_in(casino: Casino, actor: Actor, buy_in_id: str, reason: str, approver: Actor) -> None:
    with casino.command(actor, Permission.DEAL) as context:
        require(context.tx, approver, Permission.SUPERVISE)
        taken = get_by_id(context.tx, BuyIn, buy_in_id)
        if taken.void_reason == reason:
            return
        tray = uncounted_tray(Play.as_party(context, actor, taken.table), taken.period)
        taken.void(reason, actor.name, context.moment._replace(by=approver.name))
        tray.move(Flow.DROP, -taken.amount, str(taken.id), context.moment)
        difference = Difference(drop=-taken.amount)
        adjust_day(context, taken.gaming_day, tray.table, "A buy-in was voided", difference)
