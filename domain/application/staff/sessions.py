"""Proving who somebody is: by password, session, token or display link."""

import logging
import secrets
from datetime import datetime, timedelta
from functools import cache

from werkzeug.security import check_password_hash, generate_password_hash

from domain.application.access import Actor, Permission
from domain.application.casino import Casino
from domain.application.contexts import CommandContext
from domain.application.staff.accounts import MAX_PASSWORD_LENGTH, hash_password
from domain.application.staff.tokens import MAX_GRANTS, end_sessions, new_grant
from domain.application.use_cases import command, needs
from domain.errors import NotSignedIn, StoreUnavailable
from domain.language import _
from domain.model.note import Access
from domain.model.staff import Staff
from domain.model.wordings import Entrance
from domain.store import credentials
from domain.store.aggregate_cache import AggregateCache
from domain.store.credentials import Grant, GrantKind
from domain.store.database import Connection
from domain.views.directory import get_by_name

FAILURES_TO_LOCK = 5
LOCK_MINUTES = 15
_LOCK = timedelta(minutes=LOCK_MINUTES)
# Each note is a commit. A session lapses by it, where a token's is only shown.
_SESSION_NOTED_EVERY, _TOKEN_NOTED_EVERY = timedelta(seconds=20), timedelta(minutes=10)
log = logging.getLogger(__name__)


def authenticate(casino: Casino, name: str, password: str) -> Actor:
    """Check a password. An unknown name is treated just like a known one."""
    name = " ".join(name.split())[:80]
    return judge_secret(casino, name, password)


def judge_secret(
    casino: Casino, name: str, secret: str, hashed: str | None = None, by_badge: bool = False
) -> Actor:
    """A password, or else the PIN whose hash is given. Both count towards one lock-out."""
    with casino.store.read() as cache:
        staff = cache.find(Staff, Staff.id_of(name)) if name.isprintable() else None
        actor = Actor(staff.name, staff.role) if staff and staff.enabled else None
        actor = actor if actor and actor.may(Permission.ACCOUNT) else None  # a device has tokens
        known_as = staff.name if staff else None
        if actor and not by_badge:
            hashed = credentials.password_hash(cache.sql, actor.name)
    plausible = secret.isprintable() and len(secret) <= MAX_PASSWORD_LENGTH
    matches = plausible and check_password_hash(hashed or _decoy_hash(), secret)
    # Judged under the lock, so that guesses made in parallel are counted too.
    with casino.unchecked(known_as) as context:
        who = known_as or (Entrance.UNKNOWN_BADGE if by_badge else Entrance.UNKNOWN_NAME)()
        locked = is_locked_out(casino, context.tx.sql, name)
        if actor and matches and not locked:
            credentials.clear_failures(context.tx.sql, name)
            return actor
        wrong = Entrance.WRONG_PIN if by_badge else Entrance.WRONG_PASSWORD
        why = Entrance.DISABLED if known_as and not actor else wrong
        context.log_access(
            Access.SIGN_IN_REFUSED, (Entrance.STILL_LOCKED if locked else why)(who=who)
        )
        if not locked:
            since = context.moment.at - _LOCK
            failures = credentials.count_failure(context.tx.sql, name, context.moment.at, since)
            if locked := failures >= FAILURES_TO_LOCK:
                context.log_access(
                    Access.LOCKED_OUT, Entrance.LOCKED(who=who, minutes=LOCK_MINUTES)
                )
    if locked and by_badge:
        text = _(
            "Too many wrong tries. Wait {minutes} minutes, or ask an admin.", minutes=LOCK_MINUTES
        )
        raise NotSignedIn(text)
    if by_badge:
        raise NotSignedIn(_("That badge and PIN do not match."))
    if locked:
        raise NotSignedIn(
            _(
                "Too many wrong passwords. Wait {lock_minutes} minutes, or ask an admin for a new "
                "one.",
                lock_minutes=LOCK_MINUTES,
            )
        )
    raise NotSignedIn(_("That name and password do not match."))


def is_locked_out(casino: Casino, sql: Connection, name: str) -> bool:
    return credentials.failures(sql, name, casino.clock() - _LOCK) >= FAILURES_TO_LOCK


@command(Permission.ACCOUNT)
def open_session(context: CommandContext, origin: str) -> str:
    """Returns the session's secret. `origin` says where the request came from."""
    sessions = credentials.grants_of(context.tx.sql, GrantKind.SESSION, context.actor.name)
    credentials.delete_grants(context.tx.sql, sessions[: -MAX_GRANTS + 1])
    context.log_access(Access.SIGNED_IN, Entrance.SIGNED_IN(who=context.actor.name, origin=origin))
    return new_grant(context, GrantKind.SESSION, context.actor.name)[1]


def close_session(casino: Casino, secret: str) -> None:
    with casino.store.query() as sql:
        grant = credentials.grant_for(sql, GrantKind.SESSION, secret)
    if grant:
        with casino.unchecked(grant.subject) as context:
            context.log_access(Access.SIGNED_OUT, Entrance.SIGNED_OUT(who=grant.subject))
            credentials.delete_grants(context.tx.sql, [grant])


@needs(Permission.ACCOUNT)
def change_own_password(casino: Casino, actor: Actor, old: str, new: str) -> None:
    """Ends all of the user's sessions."""
    authenticate(casino, actor.name, old)
    hashed = hash_password(new)
    with casino.command(actor, Permission.ACCOUNT) as context:
        get_by_name(context.tx, Staff, actor.name).note_new_password(context.moment)
        credentials.save_password_hash(context.tx.sql, actor.name, hashed)
        end_sessions(context, actor.name)


def actor_for(casino: Casino, kind: GrantKind, secret: str, active: bool = True) -> Actor | None:
    """Who holds this session or token. Only `active` use puts off the idle sign-out."""
    with casino.store.read() as cache:
        grant = credentials.grant_for(cache.sql, kind, secret)
        actor = user_of(casino, cache, grant) if grant else None
    if grant and actor and active:
        note_use(casino, [grant])
    return actor


def user_of(casino: Casino, cache: AggregateCache, grant: Grant) -> Actor | None:
    """None if they are disabled, or the session has lapsed."""
    staff = cache.find(Staff, Staff.id_of(grant.subject))
    if staff is None or not staff.enabled:
        return None
    idle = casino.clock() - grant.used_at
    if grant.kind is GrantKind.SESSION and idle > casino.installation.idle_limit:
        return None
    return Actor(staff.name, staff.role)


def display_table(casino: Casino, secret: str) -> str | None:
    """The table whose display this link opens."""
    with casino.store.query() as sql:
        grant = credentials.grant_for(sql, GrantKind.DISPLAY, secret)
    return grant.subject if grant else None


def note_use(casino: Casino, grants: list[Grant], ahead: timedelta = timedelta(0)) -> None:
    """In one commit, and only of those that are due a note, or will be within `ahead`."""
    soon = casino.clock() + ahead
    if not (grants := [grant for grant in grants if is_due_a_note(grant, soon)]):
        return
    try:
        with casino.unchecked() as context:
            credentials.mark_used(context.tx.sql, grants, context.moment.at)
    except StoreUnavailable as error:
        # Screens must still be able to say that the database takes no writes.
        log.warning("Could not note the use of a %s: %s", grants[0].kind, error)


def is_due_a_note(grant: Grant, now: datetime) -> bool:
    is_used_token = grant.kind is GrantKind.TOKEN and grant.used_at > grant.created_at
    return now - grant.used_at > (_TOKEN_NOTED_EVERY if is_used_token else _SESSION_NOTED_EVERY)


@cache
def _decoy_hash() -> str:
    return generate_password_hash(secrets.token_hex())
