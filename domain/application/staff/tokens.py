"""API tokens, and the links that open table displays."""

import secrets

from domain.application.access import Actor, Permission
from domain.application.alerts.raising import raise_alert
from domain.application.casino import Casino
from domain.application.contexts import CommandContext
from domain.application.use_cases import command, needs
from domain.errors import NotFound, WrongMoment
from domain.language import _
from domain.model.alert import AlertKind
from domain.model.base import clean_text
from domain.model.note import Access
from domain.model.staff import Role, Staff
from domain.model.table import Table
from domain.model.wordings import Alarm, Entrance
from domain.store import credentials
from domain.store.credentials import Grant, GrantKind
from domain.views.directory import get_by_name

MAX_GRANTS = 50  # of one kind, for one user or table


_NOUNS = {
    GrantKind.TOKEN: _("API token"),
    GrantKind.DISPLAY: _("display link"),
    GrantKind.SESSION: _("session"),
}


@command(Permission.MANAGE)
def add_token(context: CommandContext, name: str, label: str = "") -> str:
    """Returns the secret, which is never shown again."""
    staff = get_by_name(context.tx, Staff, name)
    if not staff.enabled:
        raise WrongMoment(_("{staff} is disabled.", staff=staff.name))
    tell_pit(context, staff, Alarm.SUPERVISOR_TOKEN)
    return _grant_and_log(context, GrantKind.TOKEN, staff.name, label)


@command(Permission.MANAGE)
def add_display_link(context: CommandContext, table: str, label: str = "") -> str:
    """Returns the secret, which is never shown again."""
    return _grant_and_log(
        context, GrantKind.DISPLAY, get_by_name(context.tx, Table, table).name, label
    )


@needs(Permission.AUDIT)
def grants(casino: Casino, actor: Actor, kind: GrantKind, subject: str) -> list[Grant]:
    with casino.query(actor, Permission.AUDIT) as sql:
        return credentials.grants_of(sql, kind, subject)


@command(Permission.MANAGE)
def revoke(context: CommandContext, kind: GrantKind, subject: str, grant_id: str) -> None:
    owner = get_by_name(context.tx, Table, subject) if kind is GrantKind.DISPLAY else None
    subject = (owner or get_by_name(context.tx, Staff, subject)).name
    found = [g for g in credentials.grants_of(context.tx.sql, kind, subject) if g.id == grant_id]
    if not found:
        raise NotFound(_("{subject} has no such {kind}.", subject=subject, kind=_NOUNS[kind]))
    context.log_access(Access.REVOKED, Entrance.REVOKED(what=_described(found[0])))
    credentials.delete_grants(context.tx.sql, found)


def new_grant(
    context: CommandContext, kind: GrantKind, subject: str, label: str = ""
) -> tuple[Grant, str]:
    # Never from the casino's own source of chance, which a simulation seeds.
    secret, now = secrets.token_hex(32), context.moment.at
    grant = Grant(secrets.token_hex(6), kind, subject, label, now, now)
    credentials.save_grant(context.tx.sql, grant, secret)
    return grant, secret


def end_sessions(context: CommandContext, name: str) -> None:
    sessions = credentials.grants_of(context.tx.sql, GrantKind.SESSION, name)
    credentials.delete_grants(context.tx.sql, sessions)


def _grant_and_log(context: CommandContext, kind: GrantKind, subject: str, label: str) -> str:
    label = clean_text(label, "label", 60, required=False)
    if len(credentials.grants_of(context.tx.sql, kind, subject)) >= MAX_GRANTS:
        raise WrongMoment(
            _(
                "{subject} has {most} of these already. Revoke one first.",
                subject=subject,
                most=MAX_GRANTS,
            )
        )
    grant, secret = new_grant(context, kind, subject, label)
    context.log_access(Access.GRANTED, Entrance.MADE(what=_described(grant)))
    return secret


def _described(grant: Grant) -> str:
    return Entrance[grant.kind.name](id=grant.id, label=grant.label, name=grant.subject)


def tell_pit(context: CommandContext, staff: Staff, deed: Alarm) -> None:
    """An admin cannot rule, but could make themselves a supervisor's double."""
    if staff.role is Role.SUPERVISOR:
        text = deed(who=context.moment.by, name=staff.name)
        raise_alert(context, AlertKind.SUPERVISOR_ACCESS, text)
