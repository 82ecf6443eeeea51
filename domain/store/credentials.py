"""Password hashes and the hashes of secrets. They stay outside the log, so they can be erased."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from domain.clock import utc_text
from domain.store.database import Connection, Row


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
    rows = sql.execute("SELECT hash FROM passwords WHERE name = ?", (name,))
    return rows[0][0] if rows else None


def save_password_hash(sql: Connection, name: str, hashed: str) -> None:
    sql.execute(
        "INSERT INTO passwords VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET hash = excluded.hash",
        (name, hashed),
    )
    clear_failures(sql, name)


def failures(sql: Connection, name: str, since: datetime) -> int:
    rows = sql.execute(
        "SELECT count FROM failures WHERE name = ? AND last_at > ?", (_key(name), utc_text(since))
    )
    return rows[0][0] if rows else 0


def count_failure(sql: Connection, name: str, at: datetime, since: datetime) -> int:
    sql.execute("DELETE FROM failures WHERE last_at <= ?", (utc_text(since),))
    sql.execute(
        "INSERT INTO failures VALUES (?, 1, ?) ON CONFLICT (name) DO UPDATE SET"
        " count = failures.count + 1, last_at = excluded.last_at",
        (_key(name), utc_text(at)),
    )
    return failures(sql, name, since)


def clear_failures(sql: Connection, name: str) -> None:
    sql.execute("DELETE FROM failures WHERE name = ?", (_key(name),))


def save_grant(sql: Connection, grant: Grant, secret: str) -> None:
    times = utc_text(grant.created_at), utc_text(grant.used_at)
    sql.execute(
        "INSERT INTO grants VALUES (?, ?, ?, ?, ?, ?, ?)",
        (grant.id, grant.kind.value, grant.subject, grant.label, _digest(secret), *times),
    )


def grant_for(sql: Connection, kind: GrantKind, secret: str) -> Grant | None:
    rows = sql.execute(f"{_GRANTS} kind = ? AND secret_hash = ?", (kind.value, _digest(secret)))
    return _grant(rows[0]) if rows else None


def grants_of(sql: Connection, kind: GrantKind, subject: str) -> list[Grant]:
    condition = "kind = ? AND subject = ? ORDER BY used_at, id"
    return [_grant(row) for row in sql.execute(f"{_GRANTS} {condition}", (kind.value, subject))]


def mark_used(sql: Connection, grant: Grant, at: datetime) -> None:
    sql.execute("UPDATE grants SET used_at = ? WHERE id = ?", (utc_text(at), grant.id))


def delete_grants(sql: Connection, grants: list[Grant]) -> None:
    sql.execute_many("DELETE FROM grants WHERE id = ?", [(grant.id,) for grant in grants])


_GRANTS = "SELECT id, kind, subject, label, created_at, used_at FROM grants WHERE"


def _grant(row: Row) -> Grant:
    created_at, used_at = map(datetime.fromisoformat, row[4:])
    return Grant(row[0], GrantKind(row[1]), row[2], row[3], created_at, used_at)


def _digest(secret: str) -> str:
    # Secrets are 256 random bits, so a fast hash is enough.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _key(name: str) -> str:
    # What was typed as a name may be a password.
    return _digest(name.casefold())
