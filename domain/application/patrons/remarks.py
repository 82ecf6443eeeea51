"""Notes on patrons, and the description by which the pit knows one who gave no name."""

from domain.application.access import Permission
from domain.application.contexts import CommandContext
from domain.application.edits import check_unchanged
from domain.application.patrons.records import keep_remark, person
from domain.application.use_cases import command
from domain.errors import WrongMoment
from domain.language import _
from domain.model.base import clean_text
from domain.store.patron_remarks import RemarkKind, erase_remarks
from domain.views.patrons.identities import identity
from domain.views.patrons.standing import own_ids, standing

LONGEST_NOTE, LONGEST_DESCRIPTION = 500, 120
MOST_NOTES = 200


@command(Permission.ANNOTATE)
def add_note(context: CommandContext, patron_id: str, note: str) -> None:
    """A repeat of the author's latest note adds nothing."""
    note, patron = clean_text(note, "note", LONGEST_NOTE), person(context, patron_id)
    notes = standing(context.tx.sql, str(patron.id), context.today).notes
    if notes and (notes[0].author, notes[0].text) == (context.actor.name, note):
        return
    if len(notes) >= MOST_NOTES:
        raise WrongMoment(_("A patron has at most {most} notes.", most=MOST_NOTES))
    patron.note_remark(context.moment)
    keep_remark(context, patron, RemarkKind.NOTE, note)


@command(Permission.ANNOTATE)
def describe(
    context: CommandContext, patron_id: str, description: str, seen: str | None = None
) -> None:
    """It takes the place of the last one. `seen` is that one's fingerprint."""
    description = clean_text(description, "description", LONGEST_DESCRIPTION, required=False)
    sql = context.tx.sql
    was = standing(sql, identity(sql, patron_id).id, context.today).description
    if description == was:
        return
    check_unchanged(seen, _("this patron's description"), was)
    patron = person(context, patron_id)
    patron.note_remark(context.moment)
    for each in own_ids(sql, str(patron.id)):
        erase_remarks(sql, each, RemarkKind.DESCRIPTION)
    if description:
        keep_remark(context, patron, RemarkKind.DESCRIPTION, description)
