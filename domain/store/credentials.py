"""Password hashes and the hashes of secrets. They stay outside the log, so they can be erased."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import bindparam, delete, insert, select, update

from domain.clock import utc_text
from domain.store import schema
from domain.store.database import Connection
from domain.store.schema import badges, grants, passwords
from domain.store.statements import Upsert, first_value, select_among, update_among

_failures, _grant = schema.failures.c, grants.c
_OF_KIND = select(*_grant["id", "subject", "label", "created_at", "used_at"]).where(
    _grant.kind == bindparam("kind")
)
_BY_SECRET = _OF_KIND.where(_grant.secret_hash == bindparam("secret_hash"))
_WITH_HASH = select(
    *_grant["secret_hash", "kind", "id", "subject", "label", "created_at", "used_at"]
)
# It may run outside the write lock, where waiting for a row could deadlock with a command.
_same = grants.alias()
_IS_FREE = select(_same.c.id).where(_same.c.id == _grant.id).with_for_update(skip_locked=True)
_MARK_USED = update(grants).where(_IS_FREE.exists()).values(used_at=bindparam("at"))


class GrantKind(StrEnum):
    SESSION = "session"
    TOKEN = "token"
    DISPLAY = "display"


@dataclass(frozen=True, slots=True)
class Grant:
    """What a secret opens: a user's session, a user's API token or a table's display."""

    id: str
    kind: GrantKind
    subject: str  # the name of the user or table
    label: str
    created_at: datetime
    used_at: datetime


def password_hash(sql: Connection, name: str) -> str | None:
    hashed: str | None = first_value(sql, select(passwords.c.hash).filter_by(name=name))
    return hashed


def save_password_hash(sql: Connection, name: str, hashed: str) -> None:
    sql.execute(Upsert(passwords), {"name": name, "hash": hashed})
    clear_failures(sql, name)


def badge_holder(sql: Connection, badge: str) -> tuple[str, str] | None:
    """Their name, and the hash of their PIN."""
    query = select(badges.c.name, badges.c.pin_hash).filter_by(badge_hash=_digest(badge))
    return next(((name, hashed) for name, hashed in sql.execute(query)), None)


def has_badge(sql: Connection, name: str) -> bool:
    return bool(sql.execute(select(badges.c.name).filter_by(name=name)))


def save_badge(sql: Connection, name: str, badge: str, pin_hash: str) -> None:
    sql.execute(Upsert(badges), {"name": name, "badge_hash": _digest(badge), "pin_hash": pin_hash})
    clear_failures(sql, name)


def save_pin_hash(sql: Connection, name: str, pin_hash: str) -> None:
    sql.execute(update(badges).filter_by(name=name).values(pin_hash=pin_hash))


def delete_badge(sql: Connection, name: str) -> None:
    sql.execute(delete(badges).filter_by(name=name))


def failures(sql: Connection, name: str, since: datetime) -> int:
    recent = select(_failures["count"]).where(_failures.last_at > utc_text(since))
    return first_value(sql, recent.filter_by(name=_key(name))) or 0


def count_failure(sql: Connection, name: str, at: datetime, since: datetime) -> int:
    sql.execute(delete(schema.failures).where(_failures.last_at <= utc_text(since)))
    failure = {"name": _key(name), "count": 1, "last_at": utc_text(at)}
    sql.execute(Upsert(schema.failures, adding=["count"]), failure)
    return failures(sql, name, since)


def clear_failures(sql: Connection, name: str) -> None:
    sql.execute(delete(schema.failures).filter_by(name=_key(name)))


def save_grant(sql: Connection, grant: Grant, secret: str) -> None:
    times = {"created_at": utc_text(grant.created_at), "used_at": utc_text(grant.used_at)}
    sql.execute(insert(grants), asdict(grant) | times | {"secret_hash": _digest(secret)})


def grant_for(sql: Connection, kind: GrantKind, secret: str) -> Grant | None:
    rows = sql.execute(_BY_SECRET, {"kind": kind, "secret_hash": _digest(secret)})
    return _read(kind, *rows[0]) if rows else None


def grants_for(sql: Connection, secrets: Iterable[str]) -> dict[str, Grant]:
    """By secret, of any kind. One that opens nothing is left out."""
    by_hash = {_digest(secret): secret for secret in secrets}
    rows = select_among(sql, _WITH_HASH, _grant.secret_hash, list(by_hash))
    return {by_hash[hashed]: _read(GrantKind(kind), *row) for hashed, kind, *row in rows}


def grants_of(sql: Connection, kind: GrantKind, subject: str) -> list[Grant]:
    query = _OF_KIND.where(_grant.subject == subject).order_by(_grant.used_at, _grant.id)
    return [_read(kind, *row) for row in sql.execute(query, {"kind": kind})]


def mark_used(sql: Connection, used: list[Grant], at: datetime) -> None:
    update_among(sql, _MARK_USED, _grant.id, [grant.id for grant in used], at=utc_text(at))


def delete_grants(sql: Connection, ended: list[Grant]) -> None:
    statement = delete(grants).where(_grant.id == bindparam("id"))
    sql.execute_many(statement, [{"id": grant.id} for grant in ended])


def _read(kind: GrantKind, identity: str, subject: str, label: str, *times: str) -> Grant:
    return Grant(identity, kind, subject, label, *map(datetime.fromisoformat, times))


def _digest(secret: str) -> str:
    # Secrets are 256 random bits, and a badge opens nothing alone, so a fast hash is enough.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _key(name: str) -> str:
    # What was typed as a name may be a password.
    return _digest(name.casefold())
