"""Looking at staff, and at the tokens and links that have been given out."""

from domain.application.access import Actor, Permission
from domain.application.casino import Casino
from domain.application.contexts import QueryContext
from domain.application.staff.sessions import is_locked_out
from domain.application.use_cases import query
from domain.errors import WrongMoment
from domain.language import _
from domain.model.staff import Staff
from domain.store.credentials import Grant, GrantKind, grant_for, grants_of, has_badge
from domain.views.directory import everyone, get_by_name, names


def has_staff(casino: Casino) -> bool:
    """Open to all, since a new installation's sign-in page says how to add the first user."""
    with casino.store.query() as sql:
        return bool(names(sql, Staff))


@query(Permission.ACCOUNT)
def caller(context: QueryContext) -> Actor:
    return context.actor


@query(Permission.AUDIT)
def users(context: QueryContext) -> tuple[list[Staff], set[str]]:
    """With the names of those who are locked out."""
    found = everyone(context.cache, Staff)
    return found, {u.name for u in found if is_locked_out(context.casino, context.sql, u.name)}


@query(Permission.AUDIT)
def user(context: QueryContext, name: str) -> tuple[Staff, bool]:
    """With whether they are locked out."""
    found = get_by_name(context.cache, Staff, name)
    return found, is_locked_out(context.casino, context.sql, found.name)


@query(Permission.AUDIT, brief=True)
def holds_badge(context: QueryContext, name: str) -> bool:
    return has_badge(context.sql, get_by_name(context.cache, Staff, name).name)


@query(Permission.ACCOUNT, brief=True)
def holds_own_badge(context: QueryContext) -> bool:
    return has_badge(context.sql, context.actor.name)


@query(Permission.AUDIT, brief=True)
def tokens(context: QueryContext, name: str) -> list[Grant]:
    return grants_of(context.sql, GrantKind.TOKEN, get_by_name(context.cache, Staff, name).name)


@query(Permission.AUDIT, brief=True)
def display_links(context: QueryContext, table: str) -> list[Grant]:
    return grants_of(context.sql, GrantKind.DISPLAY, context.table(table).name)


@query(Permission.MANAGE)
def grant_id(context: QueryContext, kind: GrantKind, secret: str) -> str:
    """Of a token or a link that has just been made."""
    grant = grant_for(context.sql, kind, secret)
    if grant is None:
        raise WrongMoment(_("Somebody revoked it as soon as it was made."))
    return grant.id
