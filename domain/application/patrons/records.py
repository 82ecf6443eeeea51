"""Loading patrons. An imported member has only their details until something happens to them."""

from uuid import UUID

from domain.application.contexts import CommandContext
from domain.model.patron import Patron
from domain.store import patron_remarks
from domain.store.patron_remarks import Remark, RemarkKind
from domain.views.patrons.identities import identity


def person(context: CommandContext, patron_id: str) -> Patron:
    """The member whom this patron proved to be, or else they themselves."""
    try:
        patron = context.tx.find(Patron, UUID(patron_id))
    except ValueError:
        patron = None
    if patron is None:
        return begin_record(context, identity(context.tx.sql, patron_id).id)
    return context.tx.get(Patron, UUID(patron.known_as)) if patron.known_as else patron


def begin_record(context: CommandContext, member_id: str) -> Patron:
    patron = context.tx.add(Patron.arrive(UUID(member_id), context.moment))
    patron.note_details(True, context.moment)
    return patron


def keep_remark(context: CommandContext, patron: Patron, kind: RemarkKind, text: str) -> None:
    """Store the text outside the log, tied to the patron's latest event."""
    remark = Remark(
        str(patron.id), patron.version, kind, text, context.actor.name, context.moment.at
    )
    patron_remarks.add_remark(context.tx.sql, remark)
