"""Staff accounts: roles and passwords."""

from collections.abc import Sequence

from werkzeug.security import generate_password_hash

from domain.application.access import SYSTEM_PREFIX, Actor, Permission
from domain.application.casino import Casino
from domain.application.contexts import CommandContext
from domain.application.edits import check_unchanged
from domain.application.rounds.dealing import vacate
from domain.application.rounds.play import Play
from domain.application.staff.tokens import end_sessions, tell_pit
from domain.application.use_cases import command, needs
from domain.errors import BadValue, Forbidden
from domain.language import _
from domain.model.base import clean_name
from domain.model.staff import Role, Staff
from domain.model.table import Table
from domain.model.wordings import Alarm, Refusal
from domain.store import credentials
from domain.views.directory import everyone, get_by_name, natural_order

MIN_PASSWORD_LENGTH, MAX_PASSWORD_LENGTH = 8, 200


@needs(Permission.MANAGE)
def add_user(
    casino: Casino,
    actor: Actor,
    name: str,
    role: Role,
    password: str | None,
    tables: Sequence[str] = (),
) -> str:
    """Without a password, the user can act only through a token. Returns the name as stored."""
    casino.permit(actor, Permission.MANAGE)
    hashed = None if password is None else hash_password(password)
    with casino.command(actor, Permission.MANAGE) as context:
        name = clean_name(name)
        check_not_reserved(name)
        if context.tx.find(Staff, Staff.id_of(name)):
            raise BadValue(_("There is already a user named {name!r}.", name=name), "name")
        staff = context.tx.add(Staff.add(name, role, context.moment))
        if tables:
            staff.set_tables(_tables_for(context, staff, tables), context.moment)
        tell_pit(context, staff, Alarm.SUPERVISOR_ROLE)
        if hashed:
            credentials.save_password_hash(context.tx.sql, name, hashed)
        return name


def check_not_reserved(name: str) -> None:
    if name.casefold().partition(":")[0] == SYSTEM_PREFIX:
        text = _("The name {system_prefix!r} is kept for commands.", system_prefix=SYSTEM_PREFIX)
        raise BadValue(text, "name")


@command(Permission.MANAGE)
def change_user(
    context: CommandContext,
    name: str,
    role: Role | None,
    enabled: bool | None,
    seen: str | None = None,
) -> bool:
    """None leaves a setting as it is. Returns False if nothing changed.

    `seen` is the fingerprint of the role and the switch that were edited.
    """
    staff = get_by_name(context.tx, Staff, name)
    check_unchanged(seen, _("the account of {name}", name=staff.name), staff.role, staff.enabled)
    role, enabled = role or staff.role, staff.enabled if enabled is None else enabled
    if (role, enabled) == (staff.role, staff.enabled):
        return False
    if staff.name == context.actor.name:
        raise Forbidden(Refusal.OWN_ACCOUNT())
    change_account(context, staff, role, enabled)
    if enabled:
        tell_pit(context, staff, Alarm.SUPERVISOR_ROLE)
    return True


@command(Permission.MANAGE)
def set_tables(
    context: CommandContext, name: str, tables: Sequence[str], seen: str | None = None
) -> None:
    """All the tables of a device. `seen` is the fingerprint of those that it had."""
    device = get_by_name(context.tx, Staff, name)
    given = _tables_for(context, device, tables)
    if given != device.tables:
        check_unchanged(seen, _("the account of {name}", name=device.name), device.tables)
        device.set_tables(given, context.moment)


def _tables_for(context: CommandContext, device: Staff, tables: Sequence[str]) -> list[str]:
    if device.role is not Role.DEVICE:
        raise BadValue(_("Only a device is given tables."), "tables")
    return sorted({get_by_name(context.tx, Table, each).name for each in tables}, key=natural_order)


def change_account(context: CommandContext, staff: Staff, role: Role, enabled: bool) -> None:
    staff.change_role(role, context.moment)
    staff.set_enabled(enabled, context.moment)
    if not (enabled and Actor(staff.name, role).may(Permission.DEAL)):
        for table in everyone(context.tx, Table):
            if table.dealer.now == staff.name:
                vacate(Play(context, table))
    end_sessions(context, staff.name)


@needs(Permission.MANAGE)
def reset_password(casino: Casino, actor: Actor, name: str, password: str) -> None:
    """Also lifts a lock-out, and ends the user's sessions."""
    casino.permit(actor, Permission.MANAGE)
    hashed = hash_password(password)
    with casino.command(actor, Permission.MANAGE) as context:
        staff = get_by_name(context.tx, Staff, name)
        staff.note_new_password(context.moment)
        tell_pit(context, staff, Alarm.SUPERVISOR_PASSWORD)
        credentials.save_password_hash(context.tx.sql, staff.name, hashed)
        end_sessions(context, staff.name)


def hash_password(password: str) -> str:
    """Slow by design, so never called under the write lock."""
    if (
        not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH
        or not password.isprintable()
    ):
        lengths = {"least": MIN_PASSWORD_LENGTH, "most": MAX_PASSWORD_LENGTH}
        text = _("A password has {least} to {most} printable characters.", **lengths)
        raise BadValue(text, "password")
    return generate_password_hash(password)
