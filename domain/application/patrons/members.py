"""Keeping the member list: enrolling a member, and their status."""

from datetime import date

from domain.application.access import Permission
from domain.application.contexts import CommandContext
from domain.application.edits import check_unchanged, fingerprint
from domain.application.patrons.exclusions import announce_seated, is_excluded
from domain.application.patrons.identities import clean_details, name_of
from domain.application.patrons.records import begin_record, keep_remark, person
from domain.application.use_cases import command
from domain.errors import BadValue, WrongMoment
from domain.language import _
from domain.model.base import clean_text
from domain.model.patron import MemberStatus, Patron
from domain.store import patron_details, patron_remarks
from domain.store.patron_details import Details
from domain.store.patron_remarks import RemarkKind
from domain.views.patrons.identities import identity
from domain.views.patrons.standing import Standing, Term, standing

LONGEST_REASON = 300


@command(Permission.ENROL)
def add_member(context: CommandContext, member_number: str, name: str = "") -> str:
    """Returns their id. The same details again add nobody."""
    number, name = clean_details(member_number, name)
    if number is None:
        raise BadValue(_("Give a member number."), "member_number")
    if known := patron_details.member(context.tx.sql, number):
        if known.name != name:
            text = _("{number} is {name} already.", number=number, name=name_of(known))
            raise WrongMoment(text, "member_number")
        return known.id
    member = str(begin_record(context, str(context.casino.new_id())).id)
    patron_details.save_details(context.tx.sql, Details(member, number, name))
    return member


def status_fingerprint(shown: Standing) -> str:
    return fingerprint(*_as_shown(shown))


def _as_shown(shown: Standing) -> tuple[str, str, str]:
    return shown.status, str(shown.until), shown.reason


@command(Permission.ENROL)
def set_status(
    context: CommandContext,
    patron_id: str,
    status: MemberStatus,
    reason: str = "",
    until: date | None = None,
    seen: str | None = None,
) -> None:
    """`until` is the last gaming day on which it holds. `seen` is a `status_fingerprint`."""
    if status is MemberStatus.ACTIVE:
        reason, until = "", None
    else:
        reason = clean_text(reason, "reason", LONGEST_REASON)
    if until and until < context.today:
        raise BadValue(_("The end date, {day}, has passed.", day=until), "until")
    was = standing(context.tx.sql, identity(context.tx.sql, patron_id).id, context.today)
    if (was.status, was.until, was.reason) == (status, until, reason) and not was.lapsed:
        return
    check_unchanged(seen, _("this member's status"), *_as_shown(was))
    member = person(context, patron_id)
    details = patron_details.details_of(context.tx.sql, str(member.id))
    if status is not MemberStatus.ACTIVE and not (details and details.member_number):
        raise WrongMoment(_("Only a member has a status. Give this patron a number first."))
    give_status(context, member, Term(status, until), reason)
    announce_seated(context, {member.id})
    # An erasure kept the number only for the exclusion's sake.
    if member.erased and details and not details.name and not is_excluded(context, member):
        patron_details.erase_details(context.tx.sql, details.id)


def give_status(context: CommandContext, member: Patron, term: Term, reason: str) -> None:
    if (member.status, member.until) == term:
        member.note_remark(context.moment)  # only the reason changes, and that needs an event too
    member.set_status(*term, context.moment)
    patron_remarks.erase_remarks(context.tx.sql, str(member.id), RemarkKind.REASON)
    if reason:
        keep_remark(context, member, RemarkKind.REASON, reason)
