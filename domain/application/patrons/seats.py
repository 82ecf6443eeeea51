"""Who sits where: seating patrons, and letting them leave."""

from uuid import UUID

from domain.application.access import Actor, Permission, as_now
from domain.application.casino import Casino
from domain.application.contexts import CommandContext
from domain.application.patrons.cash import member_behind
from domain.application.patrons.exclusions import announce, check_admitted, check_may_play
from domain.application.patrons.identities import check_enrolment, clean_details, name_of
from domain.application.patrons.records import person
from domain.application.rounds.play import Play
from domain.application.use_cases import command, needs
from domain.errors import Unconfirmed, WrongMoment
from domain.game.stored_rules import stored_rules
from domain.language import _
from domain.model.book import Chair, check_chair
from domain.model.patron import Patron
from domain.model.round import Round
from domain.model.table import Table
from domain.model.visit import Visit
from domain.store import patron_details
from domain.store.patron_details import Details
from domain.views.directory import get_by_id, get_by_name
from domain.views.patrons.identities import Identity, identity


@command(Permission.DEAL)
def seat(
    context: CommandContext,
    table: str,
    chair: Chair,
    member_number: str = "",
    name: str = "",
    confirmation: str | None = None,
) -> str:
    """Without a member number, anonymously. A new number enrols its holder. Returns their id.

    With a `confirmation`, a known number is confirmed by its holder's name, and a new one as new.
    """
    play = Play.as_party(context, table)
    number, name = clean_details(member_number, name)
    known = patron_details.member(context.tx.sql, number) if number else None
    member = person(context, known.id) if known else None
    if member:
        check_admitted(context, member, play.table, chair)
    if sitting := play.table.seated.get(chair):
        if number and not (known and known.id == member_behind(context, sitting.patron)):
            raise WrongMoment(
                _("Somebody is in seat {seat}. Name them, or let them leave.", seat=chair.seat)
            )
        return sitting.patron
    patron = member or _newcomer(context)
    _check_free(play, chair)
    if known and confirmation not in (None, known.id):
        raise Unconfirmed(_introduction(play, known), known.id)
    if number and not known:
        check_enrolment(number, confirmation)
    play.sit(chair, str(patron.id))
    announce(context, patron, play.table, chair)
    if not known and (number or name):
        patron.note_details(number is not None, context.moment)
        patron_details.save_details(context.tx.sql, Details(str(patron.id), number, name))
    return str(patron.id)


def _introduction(play: Play, member: Details) -> str:
    seats = sorted(
        chair.seat
        for chair, sitting in play.table.seated.items()
        if member_behind(play.context, sitting.patron) == member.id
    )
    who = {"number": member.member_number, "name": name_of(member)}
    if seats:
        return _("{number} is {name}, who is in seat {seat} already.", seat=seats[0], **who)
    return _("{number} is {name}.", **who)


@command(Permission.DEAL)
def leave(context: CommandContext, table: str, chair: Chair) -> None:
    play = Play.as_party(context, table)
    held = [get_by_id(context.tx, Round, identity) for identity in play.table.held]
    for round_ in filter(None, [play.round, *held]):
        if round_.is_closed or all(spot.chair != chair for spot in round_.book.stakes):
            continue
        if round_ is play.round:
            raise WrongMoment(_("Seat {seat} has a bet on this round.", seat=chair.seat))
        raise WrongMoment(
            _(
                "Seat {seat} has a bet on round {round}, which is held.",
                seat=chair.seat,
                round=round_.number,
            )
        )
    if play.tray and chair in play.tray.owed:
        owed = context.casino.currency.shown(play.tray.owed[chair])
        raise WrongMoment(
            _(
                "Seat {seat} owes {owed} in commission. Collect it first.",
                seat=chair.seat,
                owed=owed,
            )
        )
    unseat(play, chair)


def occupant(play: Play, chair: Chair) -> str:
    """The patron in this seat, unless they are excluded. An empty one gets an anonymous patron."""
    if chair not in play.table.seated:
        _check_free(play, chair)
    check_may_play(play.context, play.table, [chair])
    return play.occupant(chair)


def unseat(play: Play, chair: Chair) -> None:
    if sitting := play.table.seated.get(chair):
        play.context.tx.get(Visit, UUID(sitting.visit)).end(play.context.moment)
        play.table.change_seat(chair, None, play.context.moment)
        if play.round:
            play.round.change_seat(chair, None, play.context.moment)


def _newcomer(context: CommandContext) -> Patron:
    return context.tx.add(Patron.arrive(context.casino.new_id(), context.moment))


def _check_free(play: Play, chair: Chair) -> None:
    check_chair(chair, stored_rules(play.table.rules.now))
    if play.tray and chair in play.tray.owed:
        raise WrongMoment(
            _(
                "Commission is still owed at seat {seat}. Collect or waive it first.",
                seat=chair.seat,
            )
        )


@needs(Permission.VIEW)
def sitters(casino: Casino, actor: Actor, name: str) -> dict[Chair, Identity]:
    """To anybody else, they are all anonymous."""
    with casino.read(actor, Permission.VIEW) as cache:
        table = get_by_name(cache, Table, name)
        may_know = table.dealer.now == actor.name or as_now(cache, actor).may(Permission.AUDIT)
        return {
            chair: identity(cache.sql, s.patron) if may_know else Identity(s.patron, None, "")
            for chair, s in sorted(table.seated.items())
        }
