"""Bets. Each request names its round and carries a key, so a retry places one bet."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from domain.application.access import Actor, Permission, require, require_table
from domain.application.casino import Casino
from domain.application.contexts import CommandContext
from domain.application.patrons.exclusions import check_may_play
from domain.application.rounds.play import Play
from domain.application.use_cases import needs
from domain.errors import BadValue, Forbidden, LateBet, WrongMoment
from domain.language import _
from domain.model.base import clean_text
from domain.model.book import Spot, Stakes, check_spots
from domain.model.round import Round
from domain.model.situation import Situation
from domain.model.wordings import Refusal, Request
from domain.views.directory import get_by_id


class Ticket(NamedTuple):
    """What every betting request carries."""

    actor: Actor
    round_id: str
    key: str
    approver: Actor | None = None  # a supervisor who lets it pass the limits
    approval: str | None = None  # from the refusal that the approver was shown
    own_table_only: bool = False  # as from a browser, where only the table's dealer bets


# From the round and its table: the stakes to set, and the key of the entry that this undoes.
_Wish = Callable[[Round, Situation], tuple[Stakes, str | None]]


@needs(Permission.BET)
def place(casino: Casino, ticket: Ticket, spot: Spot, amount: int) -> None:
    """Add chips to a spot."""
    if amount <= 0:
        raise BadValue(_("A stake must be more than nothing."), "stake")

    def wish(round_: Round, _situation: Situation) -> tuple[Stakes, None]:
        return {spot: round_.book.stakes.get(spot, 0) + amount}, None

    _bet(casino, ticket, request_for(casino, Request.PLACE, spot, amount), wish, {spot: amount})


@needs(Permission.BET)
def change(casino: Casino, ticket: Ticket, spot: Spot, stake: int) -> None:
    """Set a spot's stake. A stake of 0 removes the bet."""
    request = request_for(casino, Request.CHANGE, spot, stake)
    _bet(casino, ticket, request, lambda *_given: ({spot: stake}, None), {spot: stake})


@needs(Permission.BET)
def undo(casino: Casino, ticket: Ticket) -> None:
    """Take back the actor's own latest request."""

    def wish(round_: Round, _situation: Situation) -> tuple[Stakes, str]:
        key, stakes = round_.book.undo_for(ticket.actor.name)
        return stakes, key

    _bet(casino, ticket, Request.UNDO(), wish, {})


@needs(Permission.BET)
def repeat(casino: Casino, ticket: Ticket, seat: str | None = None) -> None:
    """Lay the last round's bets again, for one seat or all. A spot with a bet is left alone."""

    def wish(round_: Round, situation: Situation) -> tuple[Stakes, None]:
        if seat is not None and seat not in round_.rules.seats:
            raise BadValue(_("There is no seat {seat!r}.", seat=seat), "seat")
        stakes = {
            spot: round_.book.stakes.get(spot, stake)
            for spot, stake in situation.last_bets().items()
            # The rules may have changed since.
            if seat in (None, spot.seat)
            and spot.seat in round_.rules.seats
            and spot.kind in round_.rules.bets
        }
        if not stakes:
            raise WrongMoment(_("There are no bets to repeat."))
        return {s: stake for s, stake in stakes.items() if s not in round_.book.stakes}, None

    one_seat = seat is not None and Request.REPEAT(seat=clean_text(seat, "seat", 4))
    _bet(casino, ticket, one_seat or Request.REPEAT_ALL(), wish, {})


def _bet(casino: Casino, ticket: Ticket, request: str, wish: _Wish, named_spots: Stakes) -> None:
    key = clean_text(ticket.key, "key", 80)
    with casino.command(ticket.actor, Permission.BET) as context:
        round_ = get_by_id(context.tx, Round, ticket.round_id)
        require_table(context.tx, ticket.actor, round_.table)
        round_.check_keyed()
        check_spots(named_spots, round_.rules)
        if round_.book.has_served(key, request):
            return
        play = Play.at(context, round_.table)
        if ticket.own_table_only:
            play.check_dealer(ticket.actor)
        if not (refusal := refusal_to_keep(play, round_, key, request)):
            stakes, undoes = wish(round_, play)
            raised = (s.chair for s in stakes if stakes[s] > round_.book.stakes.get(s, 0))
            check_may_play(context, play.table, raised)
            approver = _approver(context, ticket)
            terms = approver, undoes, ticket.approval, play.table.kept_minimums
            round_.bet(stakes, key, request, context.moment, *terms)
            return
    # Outside the transaction, so that what it recorded is kept.
    raise refusal


def refusal_to_keep(play: Play, round_: Round, key: str, request: str) -> WrongMoment | None:
    """Why a bet is not taken, where the refusal has left a record. Any other is raised."""
    context = play.context
    if lateness := _lateness(context, round_, play, key):
        round_.note_late_bet(key, request, context.moment)
        return LateBet(lateness)
    if fresh := play.renew_stale_round(context.moment):
        text = _(
            "That bet was not taken: a new gaming day has begun. "
            "Enter it on round {round}, which is open now.",
            round=fresh.number,
        )
        return WrongMoment(text)
    if obstacle := play.betting_obstacle(context.moment.at):
        raise WrongMoment(_("No bets for now. {obstacle}", obstacle=obstacle))
    if play.table.manual_entry.now == context.actor.name:
        raise Forbidden(Refusal.MANUAL_BETS())
    return None


def _lateness(context: CommandContext, round_: Round, situation: Situation, key: str) -> str | None:
    round_.close_if_time_is_up(context.moment)
    if round_.betting_closed or round_.is_closed or key in round_.book.refused_keys:
        return _("No more bets: betting on round {round} has closed.", round=round_.number)
    if context.has_backlog(situation.table):
        return _("No more bets: the shoe has sent a reading that is still being recorded.")
    return None


def _approver(context: CommandContext, ticket: Ticket) -> str | None:
    if ticket.approver is None:
        return None
    require(context.tx, ticket.actor, Permission.DEAL)  # a device has no screen to approve at
    require(context.tx, ticket.approver, Permission.SUPERVISE)
    if ticket.approver.name == ticket.actor.name:
        raise Forbidden(Refusal.OWN_LIMITS())
    return ticket.approver.name


def request_for(casino: Casino, request: Request, spot: Spot, amount: int) -> str:
    return _worded(request, spot, casino.currency.plain(amount))


@lru_cache(2048)  # the rounds that a process keeps then share their requests
def _worded(request: Request, spot: Spot, amount: str) -> str:
    return request(chair=list(spot.chair), bet=spot.kind, amount=amount)
