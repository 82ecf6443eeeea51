"""Seating patrons, naming them and forgetting them."""

from collections.abc import Iterable, Sequence
from datetime import date
from uuid import UUID

from domain.application.access import Actor, Permission, as_now
from domain.application.alerts import sound
from domain.application.casino import Casino, Work
from domain.application.edits import check_unchanged
from domain.application.play import Play
from domain.errors import BadValue, Forbidden, Unconfirmed, WrongMoment
from domain.game.stored_rules import stored_rules
from domain.model.alert import Alert, AlertKind
from domain.model.base import id_for, typed_text
from domain.model.book import Chair, check_chair
from domain.model.patron import Patron, Visit, short_name
from domain.model.round import Round
from domain.model.table import Table
from domain.store import patron_details
from domain.store.patron_details import Details
from domain.views.directory import identified, named
from domain.views.money.patrons import identity, labels
from domain.views.rounds.search import ids_of_person
from domain.views.rows.ledger_rows import cash_by_day


def seat(
    casino: Casino,
    actor: Actor,
    table: str,
    chair: Chair,
    member_number: str = "",
    name: str = "",
    confirmation: str | None = None,
) -> str:
    """Without a member number, anonymously. A new number enrols its holder. Returns their id.

    With a `confirmation`, a known number is confirmed by its holder's name, as in `identify`.
    """
    with casino.command(actor, Permission.DEAL) as work:
        play = Play(work, named(work.tx, Table, table))
        play.check_dealer(or_supervisor=actor)
        number, name = _checked(member_number, name)
        known = patron_details.member(work.tx.sql, number) if number else None
        if sitting := play.table.seated.get(chair):
            if number and not (known and known.id == _member_behind(work, sitting.patron)):
                raise WrongMoment(
                    f"Somebody is in seat {chair.seat}. Name them, or let them leave."
                )
            return sitting.patron
        patron = work.tx.get(Patron, UUID(known.id)) if known else _newcomer(work)
        _check_free(play, chair)
        if known and confirmation not in (None, known.id):
            raise Unconfirmed(_introduction(play, known), known.id)
        play.sit(chair, str(patron.id))
        if not known and (number or name):
            patron.note_details(number is not None, work.moment)
            patron_details.save_details(work.tx.sql, Details(str(patron.id), number, name))
        return str(patron.id)


def _introduction(play: Play, member: Details) -> str:
    seats = sorted(
        chair.seat
        for chair, sitting in play.table.seated.items()
        if _member_behind(play.work, sitting.patron) == member.id
    )
    where = f", who is in seat {seats[0]} already" if seats else ""
    return f"{member.member_number} is {member.name or 'a member with no name'}{where}."


def leave(casino: Casino, actor: Actor, table: str, chair: Chair) -> None:
    with casino.command(actor, Permission.DEAL) as work:
        play = Play(work, named(work.tx, Table, table))
        play.check_dealer(or_supervisor=actor)
        for round_ in (play.round, *(identified(work.tx, Round, held) for held in play.table.held)):
            if (
                round_
                and not round_.is_closed
                and any(s.chair == chair for s in round_.book.stakes)
            ):
                which = (
                    "this round"
                    if round_ is play.round
                    else f"round {round_.number}, which is held"
                )
                raise WrongMoment(f"Seat {chair.seat} has a bet on {which}.")
        if play.tray and chair in play.tray.owed:
            owed = casino.currency.shown(play.tray.owed[chair])
            raise WrongMoment(f"Seat {chair.seat} owes {owed} in commission. Collect it first.")
        unseat(play, chair)


def identify(
    casino: Casino,
    actor: Actor,
    patron_id: str,
    member_number: str,
    name: str,
    confirmation: str | None = None,
    seen: str | None = None,
) -> str:
    """Name a patron. If the number is a member's, their play is that member's. Returns whose.

    With a `confirmation`, even an empty one, such a merge is refused as `Unconfirmed` until it is
    the one that the refusal gives. `seen` is the fingerprint of the details that were edited.
    """
    with casino.command(actor, Permission.DEAL) as work:
        work.tx.store_read_rows()
        number, name = _checked(member_number, name)
        if not (number or name):
            raise BadValue("Give a member number or a name.", "member_number")
        given = str(identified(work.tx, Patron, patron_id).id)
        patron = work.tx.get(Patron, UUID(_member_behind(work, given)))
        check_unchanged(seen, "this patron's details", identity(work.tx.sql, given))
        own = patron_details.details_of(work.tx.sql, str(patron.id))
        known = patron_details.member(work.tx.sql, number) if number else None
        if known and known.id != str(patron.id):
            if patron.is_member and (
                confirmation is None or not work.may(actor, Permission.SUPERVISE)
            ):
                text = "That number belongs to another member. A supervisor can join the two."
                raise BadValue(text, "member_number")
            _check_confirmed(work, patron, known, confirmation)
            _recognise(work, patron, known.id)
            return known.id
        was = own or Details(str(patron.id), None, "")
        details = Details(was.id, number or was.member_number, name or was.name)
        if details != own:
            if was.member_number and was.name and not work.may(actor, Permission.SUPERVISE):
                raise Forbidden("Only a supervisor may change a member's details.")
            patron.note_details(details.member_number is not None, work.moment)
            patron_details.save_details(work.tx.sql, details)
        return details.id


def separate(casino: Casino, actor: Actor, patron_id: str) -> bool:
    """Undo a merge: this patron's play and cash are their own again. False if they already were."""
    with casino.command(actor, Permission.SUPERVISE) as work:
        patron = identified(work.tx, Patron, patron_id)
        if patron.known_as is None:
            return False
        patron.separate(work.moment)
        return True


def _check_confirmed(work: Work, patron: Patron, member: Details, confirmation: str | None) -> None:
    if confirmation in (None, member.id):
        return
    who, whose = identity(work.tx.sql, str(patron.id)), member.name or "a member with no name"
    dropped = "" if who.is_anonymous else " Their own name and number are dropped."
    raise Unconfirmed(
        f"{member.member_number} is {whose}. All the play and cash of {who.label} become that "
        f"member's.{dropped}",
        member.id,
    )


def erase(casino: Casino, actor: Actor, patron_id: str) -> None:
    """Forget who a patron is. Their play stays in the log, under an id that means nothing."""
    with casino.command(actor, Permission.MANAGE) as work:
        given = str(identified(work.tx, Patron, patron_id).id)
        patron = work.tx.get(Patron, UUID(_member_behind(work, given)))
        if patron_details.details_of(work.tx.sql, str(patron.id)):
            patron.erase(work.moment)
            patron_details.erase_details(work.tx.sql, str(patron.id))
    casino.store.database.scrub()


def names_for(casino: Casino, actor: Actor, ids: Iterable[str | None]) -> dict[str, str]:
    """What to call these patrons. Somebody who may not know is told nothing."""
    with casino.read(actor, Permission.VIEW) as space:
        return labels(space.sql, ids) if as_now(space, actor).may(Permission.AUDIT) else {}


def occupant(play: Play, chair: Chair) -> str:
    """The patron in this seat. An empty one gets an anonymous patron."""
    if chair not in play.table.seated:
        _check_free(play, chair)
    return play.occupant(chair)


def unseat(play: Play, chair: Chair) -> None:
    if sitting := play.table.seated.get(chair):
        play.space.get(Visit, UUID(sitting.visit)).end(play.work.moment)
        play.table.change_seat(chair, None, play.work.moment)
        if play.round:
            play.round.change_seat(chair, None, play.work.moment)


def watch_cash(
    work: Work, patrons: Sequence[str], day: date, table: str | None, more: int = 0
) -> None:
    """The first of `patrons` is who they all are. `more` is cash that is not in the rows yet.

    The pit is told each time that the total passes the threshold, which a void can undo.
    """
    members, sql = [_member_behind(work, patrons[0]), *patrons[1:]], work.tx.sql
    earlier = [cash_by_day(sql, who, day).get(day, 0) for who in members]
    cash, threshold = more + sum(earlier), work.casino.installation.cash_threshold
    if cash <= threshold:
        return
    aliases = (alias for who in members for alias in ids_of_person(sql, who))
    was_told = any(work.tx.find(Alert, id_for("cash", alias, day)) for alias in aliases)
    if was_told and max(earlier) > threshold:
        return
    amount = work.casino.currency.shown(cash)
    text = f"{short_name(members[0])} has bought in for {amount} in cash on {day}."
    first = None if was_told else id_for("cash", members[0], day)
    sound(work, AlertKind.CASH_THRESHOLD, text, table, identity=first)


def _recognise(work: Work, patron: Patron, member_id: str) -> None:
    for day in cash_by_day(work.tx.sql, str(patron.id)):
        watch_cash(work, [member_id, str(patron.id)], day, None)
    member = work.tx.get(Patron, UUID(member_id))
    for alias in sorted({str(patron.id), *ids_of_person(work.tx.sql, str(patron.id))}):
        work.tx.get(Patron, UUID(alias)).recognise(member, work.moment)
    patron_details.erase_details(work.tx.sql, str(patron.id))


def _member_behind(work: Work, patron_id: str) -> str:
    return work.tx.get(Patron, UUID(patron_id)).known_as or patron_id


def _newcomer(work: Work) -> Patron:
    return work.tx.add(Patron.arrive(work.casino.new_id(), work.moment))


def _check_free(play: Play, chair: Chair) -> None:
    check_chair(chair, stored_rules(play.table.rules.now))
    if play.tray and chair in play.tray.owed:
        raise WrongMoment(
            f"Commission is still owed at seat {chair.seat}. Collect or waive it first."
        )


def _checked(member_number: str, name: str) -> tuple[str | None, str]:
    number = typed_text(member_number, "member_number", 40, required=False).upper()
    return number or None, typed_text(name, "name", 80, required=False)
