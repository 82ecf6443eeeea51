"""Putting a seated patron on a rolling programme, and taking them off it."""

from domain.application.access import Permission
from domain.application.contexts import CommandContext
from domain.application.rounds.play import Play
from domain.application.use_cases import command
from domain.errors import BadValue, Overtaken, WrongMoment
from domain.language import _
from domain.model.book import Chair
from domain.model.rolling import Programme
from domain.views.books.practice import practice_of
from domain.views.patrons.identities import identity


@command(Permission.SUPERVISE)
def join_programme(
    context: CommandContext, table: str, chair: Chair, programme: str, patron: str | None = None
) -> None:
    """They keep today's rate until they leave it. `patron` is who was seen in the seat."""
    play, rates = Play.at(context, table), practice_of(context.tx).programmes
    name = next((name for name in rates if name.casefold() == programme.casefold()), None)
    if name is None:
        raise BadValue(_("There is no programme {name}.", name=repr(programme[:40])), "programme")
    if not play.table.settings.keyed:
        raise WrongMoment(_("Rolling volume comes from the bets, which are not keyed here."))
    if chair not in play.table.seated:
        raise WrongMoment(_("Nobody is in seat {seat}.", seat=chair.label), "seat")
    sitter = identity(context.tx.sql, play.table.seated[chair].patron).id
    if patron is not None and identity(context.tx.sql, patron).id != sitter:
        raise Overtaken(_("Somebody else is in seat {seat} now.", seat=chair.label))
    _set(play, chair, Programme(name, rates[name]))


@command(Permission.DEAL)
def leave_programme(context: CommandContext, table: str, chair: Chair) -> None:
    _set(Play.as_party(context, table), chair, None)


def _set(play: Play, chair: Chair, programme: Programme | None) -> None:
    if play.table.programmes.get(chair) != programme:
        if play.round:
            play.round.set_programme(chair, programme, play.context.moment)
        play.table.set_programme(chair, programme, play.context.moment)
