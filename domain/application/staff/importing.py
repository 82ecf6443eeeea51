"""Importing a list of staff. A new user has no password until an admin sets one."""

from typing import IO

from domain.application.access import Actor, Permission
from domain.application.alerts.raising import raise_alert
from domain.application.casino import Casino
from domain.application.contexts import CommandContext
from domain.application.imports import Imported
from domain.application.staff.accounts import change_account, check_not_reserved
from domain.application.use_cases import needs
from domain.errors import BadValue
from domain.files.lists import BadRows, ParsedList, read_list
from domain.files.staff_list import STAFF, ListedUser
from domain.language import _
from domain.model.alert import AlertKind
from domain.model.staff import Role, Staff
from domain.model.wordings import Alarm, Refusal
from domain.store.aggregate_cache import AggregateCache

_Change = tuple[ListedUser, Staff | None]  # as they are to be, and their account if they have one


@needs(Permission.MANAGE)
def import_staff(
    casino: Casino, actor: Actor, file: IO[bytes], encoding: str | None, dry_run: bool
) -> Imported:
    """Adds and updates users: all of them, or none. Whoever is not listed stays as they are."""
    casino.permit(actor, Permission.MANAGE)
    listing = read_list(file, encoding, STAFF)
    if dry_run:
        with casino.query(actor, Permission.MANAGE) as sql:
            changes = _compare(AggregateCache(sql), actor, listing)
    else:
        with casino.command(actor, Permission.MANAGE) as context:
            _store(context, changes := _compare(context.tx, actor, listing))
    added, notes = sum(staff is None for _listed, staff in changes), listing.notes
    if supervisors := _supervisors(changes):
        notes.append(_("The file grants the supervisor role to {names}.", names=supervisors))
    if added:
        notes.append(_("A new user cannot sign in until an admin gives them a password."))
    return Imported(dry_run, added, len(changes) - added, len(listing.rows) - len(changes), notes)


def _compare(cache: AggregateCache, actor: Actor, listing: ParsedList[ListedUser]) -> list[_Change]:
    changes, faults = list[_Change](), list[str]()
    for place, listed in listing.rows.values():
        staff = cache.find(Staff, Staff.id_of(listed.name))
        if listed.enabled is None:
            listed = listed._replace(enabled=staff is None or staff.enabled)
        if staff and (staff.role, staff.enabled) == (listed.role, listed.enabled):
            continue
        try:
            check_not_reserved(listed.name)
            if staff and staff.name == actor.name:
                raise BadValue(Refusal.OWN_ACCOUNT())
        except BadValue as error:
            faults.append(place.fault(error.message))
        changes.append((listed, staff))
    if faults:
        raise BadRows(faults)
    return changes


def _store(context: CommandContext, changes: list[_Change]) -> None:
    for (name, role, enabled), staff in changes:
        if staff:
            change_account(context, staff, role, bool(enabled))
        else:
            added = context.tx.add(Staff.add(name, role, context.moment))
            added.set_enabled(bool(enabled), context.moment)
    if names := _supervisors(changes):
        text = Alarm.SUPERVISORS_IMPORTED(who=context.actor.name, names=names)
        raise_alert(context, AlertKind.SUPERVISOR_ACCESS, text)


def _supervisors(changes: list[_Change]) -> str:
    return ", ".join(u.name for u, _staff in changes if u.role is Role.SUPERVISOR and u.enabled)
