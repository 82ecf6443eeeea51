"""Naming patrons, joining their records and forgetting them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from uuid import UUID

from domain.application.access import Actor, Permission, as_now
from domain.application.casino import Casino
from domain.application.contexts import CallSupervisor, CommandContext
from domain.application.edits import check_unchanged
from domain.application.patrons.cash import watch_cash
from domain.application.patrons.exclusions import announce_seated, is_excluded, seated_people
from domain.application.patrons.records import person
from domain.application.use_cases import command, needs
from domain.errors import BadValue, Forbidden, Unconfirmed, UnknownMember, WrongMoment
from domain.language import _, joined
from domain.model.base import clean_text
from domain.model.patron import MemberStatus, Patron
from domain.model.swipe import card_number
from domain.model.wordings import Refusal
from domain.saved_text import half_width
from domain.store import patron_details
from domain.store.patron_details import Details
from domain.store.patron_remarks import erase_remarks, remarks_on
from domain.views.directory import get_by_id
from domain.views.patrons.identities import identity, labels
from domain.views.patrons.standing import own_ids
from domain.views.rounds.search import ids_of_person
from domain.views.rows.ledger_rows import cash_by_day


@needs(Permission.DEAL)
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

    With a `confirmation`, even an empty one, such a merge or a new number is refused as
    `Unconfirmed` until it is the one that the refusal gives. `seen` is the fingerprint of the
    details that were edited.
    """
    with casino.command(actor, Permission.DEAL) as context:
        number, name = clean_details(member_number, name)
        patron = person(context, patron_id)
        if is_excluded(context, patron) and not context.may(actor, Permission.SUPERVISE):
            raise CallSupervisor(partial(_announce, patron.id))
        if number and not patron_details.member(context.tx.sql, number):
            check_enrolment(number, confirmation)
        member = _name(context, patron_id, number, name, confirmation, seen)
        if not _must_call(context, member):
            return str(member.id)
    # Outside the transaction: they stay recognised, or they could play on as a stranger.
    raise CallSupervisor


def _announce(member: UUID, context: CommandContext) -> None:
    announce_seated(context, {member})


def _must_call(context: CommandContext, member: Patron) -> bool:
    """Unless a supervisor is the one who asks, and is not dealing to the member."""
    if not is_excluded(context, member):
        return False
    dealers = {table.dealer.now for who, table, _chair in seated_people(context) if who is member}
    return context.actor.name in dealers or not context.may(context.actor, Permission.SUPERVISE)


def check_enrolment(number: str, confirmation: str | None) -> None:
    if confirmation not in (None, expected := f"new {number}"):
        raise UnknownMember(_("No member has the number {number}.", number=number), expected)


def _name(
    context: CommandContext,
    patron_id: str,
    number: str | None,
    name: str,
    confirmation: str | None,
    seen: str | None,
) -> Patron:
    if not (number or name):
        raise BadValue(_("Give a member number or a name."), "member_number")
    sql, patron = context.tx.sql, person(context, patron_id)
    check_unchanged(seen, _("this patron's details"), identity(sql, str(patron.id)))
    own = patron_details.details_of(sql, str(patron.id))
    known = patron_details.member(sql, number) if number else None
    if known and known.id != str(patron.id):
        if patron.is_member and (
            confirmation is None or not context.may(context.actor, Permission.SUPERVISE)
        ):
            text = _("That number belongs to another member. A supervisor can join the two.")
            raise BadValue(text, "member_number")
        if patron.status_on(context.today) is not MemberStatus.ACTIVE:
            text = _("Joining them to another member would drop their status. Lift it first.")
            raise WrongMoment(text, "member_number")
        _check_confirmed(context, patron, known, confirmation)
        return _recognise(context, patron, known.id)
    was = own or Details(str(patron.id), None, "")
    details = Details(was.id, number or was.member_number, name or was.name)
    if details != own:
        if was.member_number and was.name and not context.may(context.actor, Permission.SUPERVISE):
            raise Forbidden(Refusal.MEMBER_DETAILS())
        if details.member_number != was.member_number and is_excluded(context, patron):
            text = _("An excluded member keeps their number, or their card would be let in.")
            raise WrongMoment(text, "member_number")
        patron.note_details(details.member_number is not None, context.moment)
        patron_details.save_details(sql, details)
    return patron


@command(Permission.SUPERVISE)
def edit_details(
    context: CommandContext,
    patron_id: str,
    member_number: str | None,
    name: str | None,
    confirmation: str,
    seen: str | None,
) -> str:
    """`identify`, from a form that showed the details. There, a blank one has been emptied."""
    was = identity(context.tx.sql, patron_id)
    if was.member_number and member_number is not None and not member_number.strip():
        text = _("A member number cannot be emptied. An admin can erase the details.")
        raise BadValue(text, "member_number")
    if was.name and name is not None and not name.strip():
        raise BadValue(_("A name cannot be emptied. An admin can erase the details."), "name")
    details = clean_details(member_number or "", name or "")
    return str(_name(context, patron_id, *details, confirmation, seen).id)


@command(Permission.SUPERVISE)
def separate(context: CommandContext, patron_id: str) -> bool:
    """Undo a merge: this patron's play and cash are their own again. False if they already were."""
    patron = get_by_id(context.tx, Patron, patron_id)
    if patron.known_as is None:
        return False
    patron.separate(context.moment)
    return True


def _check_confirmed(
    context: CommandContext, patron: Patron, member: Details, confirmation: str | None
) -> None:
    if confirmation in (None, member.id):
        return
    who = identity(context.tx.sql, str(patron.id))
    whose = _("{number} is {name}.", number=member.member_number, name=name_of(member))
    effect = _("All the play and cash of {patron} become that member's.", patron=who.label)
    dropped = "" if who.is_anonymous else _("Their own name and number are dropped.")
    raise Unconfirmed(joined([whose, effect, dropped]), member.id)


def name_of(member: Details) -> str:
    return member.name or _("a member with no name")


@needs(Permission.MANAGE)
def erase(casino: Casino, actor: Actor, patron_id: str, seen: str | None = None) -> bool:
    """Forget who a patron is. Their play stays in the log, under an id that means nothing.

    An excluded member's number is kept, or the exclusion would end. Returns whether it was.
    """
    with casino.command(actor, Permission.MANAGE) as context:
        sql, patron = context.tx.sql, person(context, patron_id)
        # The page may have been of a named guest who has been recognised as a member since.
        check_unchanged(seen, _("this patron's details"), identity(sql, str(patron.id)))
        details, ids = patron_details.details_of(sql, str(patron.id)), own_ids(sql, str(patron.id))
        kept = replace(details, name="") if details and is_excluded(context, patron) else None
        if details != kept or remarks_on(sql, ids):
            patron.erase(context.moment)
            patron_details.erase_details(sql, str(patron.id))
            for each in ids:
                erase_remarks(sql, each)
            if kept:
                patron_details.save_details(sql, kept)
    casino.store.database.scrub()
    return kept is not None


@needs(Permission.VIEW)
def names_for(casino: Casino, actor: Actor, ids: Iterable[str | None]) -> dict[str, str]:
    """What to call these patrons. Somebody who may not know is told nothing."""
    with casino.read(actor, Permission.VIEW) as cache:
        return labels(cache.sql, ids) if as_now(cache, actor).may(Permission.AUDIT) else {}


def _recognise(context: CommandContext, patron: Patron, member_id: str) -> Patron:
    member = person(context, member_id)
    for day in cash_by_day(context.tx.sql, str(patron.id)):
        watch_cash(context, [member_id, str(patron.id)], day, None)
    for alias in sorted({str(patron.id), *ids_of_person(context.tx.sql, str(patron.id))}):
        context.tx.get(Patron, UUID(alias)).recognise(member, context.moment)
    patron_details.erase_details(context.tx.sql, str(patron.id))
    if member.status is not MemberStatus.ACTIVE:
        announce_seated(context, {member.id})
    return member


def clean_details(member_number: str, name: str) -> tuple[str | None, str]:
    typed = card_number(half_width(member_number))
    number = clean_text(typed, "member_number", 40, required=False).upper()
    return number or None, clean_text(name, "name", 80, required=False)
