"""Managing staff, their API tokens and the links that open table displays."""

import secrets

from werkzeug.security import generate_password_hash

from domain.application.access import SYSTEM_PREFIX, Actor, Permission
from domain.application.alerts import sound
from domain.application.casino import Casino, Work
from domain.application.dealing import vacate
from domain.application.edits import check_unchanged
from domain.application.play import Play
from domain.errors import BadValue, Forbidden, NotFound, WrongMoment
from domain.model.alert import AlertKind
from domain.model.base import typed_name, typed_text
from domain.model.note import Access
from domain.model.staff import Role, Staff
from domain.model.table import Table
from domain.store import credentials
from domain.store.credentials import Grant, GrantKind
from domain.views.directory import everyone, named

MIN_PASSWORD_LENGTH, MAX_PASSWORD_LENGTH = 8, 200
MAX_GRANTS = 50  # of one kind, for one user or table


def add_user(casino: Casino, actor: Actor, name: str, role: Role, password: str | None) -> str:
    """Without a password, the user can act only through a token. Returns the name as stored."""
    casino.permit(actor, Permission.MANAGE)
    hashed = None if password is None else hash_password(password)
    with casino.command(actor, Permission.MANAGE) as work:
        name = typed_name(name)
        if name.casefold().partition(":")[0] == SYSTEM_PREFIX:
            raise BadValue(f"The name {SYSTEM_PREFIX!r} is kept for commands.", "name")
        if work.tx.find(Staff, Staff.id_of(name)):
            raise BadValue(f"There is already a user named {name!r}.", "name")
        staff = work.tx.add(Staff.add(name, role, work.moment))
        _tell_pit(work, staff, "granted the supervisor role to")
        if hashed:
            credentials.save_password_hash(work.tx.sql, name, hashed)
        return name


def change_user(
    casino: Casino,
    actor: Actor,
    name: str,
    role: Role | None,
    enabled: bool | None,
    seen: str | None = None,
) -> bool:
    """None leaves a setting as it is. Returns False if nothing changed.

    `seen` is the fingerprint of the role and the switch that were edited.
    """
    with casino.command(actor, Permission.MANAGE) as work:
        staff = named(work.tx, Staff, name)
        check_unchanged(seen, f"the account of {staff.name}", staff.role, staff.enabled)
        role, enabled = role or staff.role, staff.enabled if enabled is None else enabled
        if (role, enabled) == (staff.role, staff.enabled):
            return False
        if staff.name == actor.name:
            raise Forbidden("Another admin has to change your role or disable you.")
        staff.change_role(role, work.moment)
        staff.set_enabled(enabled, work.moment)
        if enabled:
            _tell_pit(work, staff, "granted the supervisor role to")
        if not (enabled and Actor(staff.name, role).may(Permission.DEAL)):
            for table in everyone(work.tx, Table):
                if table.dealer.now == staff.name:
                    vacate(Play(work, table))
        end_sessions(work, staff.name)
        return True


def reset_password(casino: Casino, actor: Actor, name: str, password: str) -> None:
    """Also lifts a lock-out, and ends the user's sessions."""
    casino.permit(actor, Permission.MANAGE)
    hashed = hash_password(password)
    with casino.command(actor, Permission.MANAGE) as work:
        staff = named(work.tx, Staff, name)
        staff.note_new_password(work.moment)
        _tell_pit(work, staff, "reset the password of supervisor")
        credentials.save_password_hash(work.tx.sql, staff.name, hashed)
        end_sessions(work, staff.name)


def add_token(casino: Casino, actor: Actor, name: str, label: str = "") -> str:
    """Returns the secret, which is never shown again."""
    with casino.command(actor, Permission.MANAGE) as work:
        staff = named(work.tx, Staff, name)
        if not staff.enabled:
            raise WrongMoment(f"{staff.name} is disabled.")
        _tell_pit(work, staff, "made an API token for supervisor")
        return _grant_and_log(work, GrantKind.TOKEN, staff.name, label)


def add_display_link(casino: Casino, actor: Actor, table: str, label: str = "") -> str:
    """Returns the secret, which is never shown again."""
    with casino.command(actor, Permission.MANAGE) as work:
        return _grant_and_log(work, GrantKind.DISPLAY, named(work.tx, Table, table).name, label)


def grants(casino: Casino, actor: Actor, kind: GrantKind, subject: str) -> list[Grant]:
    with casino.query(actor, Permission.AUDIT) as sql:
        return credentials.grants_of(sql, kind, subject)


def revoke(casino: Casino, actor: Actor, kind: GrantKind, subject: str, grant_id: str) -> None:
    with casino.command(actor, Permission.MANAGE) as work:
        owner = named(work.tx, Table, subject) if kind is GrantKind.DISPLAY else None
        subject = (owner or named(work.tx, Staff, subject)).name
        found = [g for g in credentials.grants_of(work.tx.sql, kind, subject) if g.id == grant_id]
        if not found:
            raise NotFound(f"{subject} has no such {_NOUNS[kind]}.")
        work.log_access(Access.REVOKED, f"Revoked {_described(found[0])}.")
        credentials.delete_grants(work.tx.sql, found)


def hash_password(password: str) -> str:
    """Slow by design, so never called under the write lock."""
    if (
        not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH
        or not password.isprintable()
    ):
        lengths = f"{MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH}"
        raise BadValue(f"A password has {lengths} printable characters.", "password")
    return generate_password_hash(password)


def new_grant(work: Work, kind: GrantKind, subject: str, label: str = "") -> tuple[Grant, str]:
    # Never from the casino's own source of chance, which a simulation seeds.
    secret, now = secrets.token_hex(32), work.moment.at
    grant = Grant(secrets.token_hex(6), kind, subject, label, now, now)
    credentials.save_grant(work.tx.sql, grant, secret)
    return grant, secret


def end_sessions(work: Work, name: str) -> None:
    sessions = credentials.grants_of(work.tx.sql, GrantKind.SESSION, name)
    credentials.delete_grants(work.tx.sql, sessions)


_NOUNS = {
    GrantKind.TOKEN: "API token",
    GrantKind.DISPLAY: "display link",
    GrantKind.SESSION: "session",
}


def _grant_and_log(work: Work, kind: GrantKind, subject: str, label: str) -> str:
    label = typed_text(label, "label", 60, required=False)
    if len(credentials.grants_of(work.tx.sql, kind, subject)) >= MAX_GRANTS:
        raise WrongMoment(f"{subject} has {MAX_GRANTS} of these already. Revoke one first.")
    grant, secret = new_grant(work, kind, subject, label)
    work.log_access(Access.GRANTED, f"Made {_described(grant)}.")
    return secret


def _described(grant: Grant) -> str:
    label = f" ({grant.label})" if grant.label else ""
    return f"the {_NOUNS[grant.kind]} {grant.id}{label} of {grant.subject}"


def _tell_pit(work: Work, staff: Staff, deed: str) -> None:
    """An admin cannot rule, but could make themselves a supervisor's double."""
    if staff.role is Role.SUPERVISOR:
        sound(work, AlertKind.SUPERVISOR_ACCESS, f"{work.moment.by} {deed} {staff.name}.")
