"""Bets from a table's numbered terminals, in batches."""

from collections.abc import Sequence
from typing import NamedTuple

from domain.application.access import Permission, require_table
from domain.application.contexts import CallSupervisor, CommandContext
from domain.application.patrons.exclusions import announce, check_admitted
from domain.application.patrons.identities import clean_details
from domain.application.patrons.records import person
from domain.application.rounds.betting import refusal_to_keep, request_for
from domain.application.rounds.play import Play
from domain.application.use_cases import command
from domain.errors import BadValue, NotFound, OutsideLimits, SabotError, WrongMoment
from domain.language import _
from domain.model.base import clean_text
from domain.model.book import MAX_ENTRIES, Spot, check_spots
from domain.model.patron import Patron
from domain.model.round import Round
from domain.model.terminal import AtTerminal, seat_of_terminal
from domain.model.wordings import Request
from domain.store import patron_details
from domain.views.directory import get_by_id

MOST_IN_A_BATCH = 600
_KEPT_FOR_THE_FELT = 200  # of a round's changes, so that terminals cannot stop the dealer's keying


class TerminalBet(NamedTuple):
    key: str
    terminal: int
    reference: str
    kind: str
    stake: int
    member_number: str = ""
    replace: bool = False  # if so, it sets the stake instead of adding to it


class Outcome(NamedTuple):
    key: str
    refusal: SabotError | None

    @property
    def taken(self) -> bool:
        return self.refusal is None


@command(Permission.TERMINALS)
def place_bets(
    context: CommandContext, round_id: str, bets: Sequence[TerminalBet]
) -> list[Outcome]:
    """Each is taken or refused by itself, in order. One that is sent again is taken once."""
    if not 0 < len(bets) <= MOST_IN_A_BATCH:
        raise BadValue(_("A batch has from 1 to {most} bets.", most=MOST_IN_A_BATCH), "bets")
    round_ = get_by_id(context.tx, Round, round_id)
    require_table(context.tx, context.actor, round_.table)
    round_.check_keyed()
    play, outcomes = Play.at(context, round_.table), []
    for bet in bets:
        try:
            refusal: SabotError | None = _place(play, round_, bet)
        except (BadValue, NotFound, OutsideLimits, WrongMoment) as error:
            if isinstance(error, CallSupervisor) and error.tell_pit:
                error.tell_pit(context)
            refusal = error
        outcomes.append(Outcome(bet.key, refusal))
    return outcomes


def _place(play: Play, round_: Round, bet: TerminalBet) -> WrongMoment | None:
    context, table = play.context, play.table
    spot = Spot(seat_of_terminal(bet.terminal), bet.kind)
    # A terminal's keys are its own, so that two of them may count from 1.
    key = f"{spot.seat} {clean_text(bet.key, 'key', 80)}"
    asked = Request.CHANGE if bet.replace else Request.PLACE
    request = request_for(context.casino, asked, spot, bet.stake)
    reference = clean_text(bet.reference, "reference", 80)
    # This comes first: a bet that stands is never called refused, whatever has changed since.
    if round_.book.has_served(key, request):
        earlier = AtTerminal(spot.seat, reference, round_.patrons.get(spot.chair))
        round_.check_terminal(earlier, context.actor.name)
        return None
    if not 1 <= bet.terminal <= table.settings.terminals:
        text = _("{table} has no terminal {number}.", table=table.name, number=bet.terminal)
        raise BadValue(text, "terminal")
    if bet.stake <= 0 and not bet.replace:
        raise BadValue(_("A stake must be more than nothing."), "stake")
    check_spots({spot: bet.stake}, round_.rules, [spot.seat])
    member = _member(context, bet)
    terminal = AtTerminal(spot.seat, reference, str(member.id) if member else None)
    round_.check_terminal(terminal, context.actor.name)
    if refusal := refusal_to_keep(play, round_, key, request):
        return refusal
    if len(round_.book.entries) >= MAX_ENTRIES - _KEPT_FOR_THE_FELT:
        raise WrongMoment(_("This round takes no more bets from terminals."))
    before = round_.book.stakes.get(spot, 0)
    stake = bet.stake if bet.replace else before + bet.stake
    if member and stake > before:
        check_admitted(context, member, table, spot.chair)
        announce(context, member, table, spot.chair)
    round_.bet({spot: stake}, key, request, context.moment, terminal=terminal)
    return None


def _member(context: CommandContext, bet: TerminalBet) -> Patron | None:
    if not (number := clean_details(bet.member_number, "")[0]):
        return None
    if (known := patron_details.member(context.tx.sql, number)) is None:
        raise NotFound(
            _("No member has the number {number}.", number=repr(number)), "member_number"
        )
    return person(context, known.id)
