"""The tables of the stored format, apart from the read rows, which can be made again.

Every store is made by the same numbered migrations, whether it is new or is being upgraded. One
that has been released is never edited: a change is a further migration.
"""

from collections.abc import Mapping
from typing import NamedTuple

from domain.errors import BadValue
from domain.store.database import Connection

FORMAT_VERSION = 2

_FIRST_TABLES = (
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    # Naming the key `rowid` keeps the numbers through a dump and restore.
    """CREATE TABLE stored_events (
        rowid INTEGER PRIMARY KEY,
        originator_id TEXT NOT NULL,
        originator_version INTEGER NOT NULL,
        topic TEXT NOT NULL,
        state BLOB NOT NULL,
        hash TEXT NOT NULL,
        UNIQUE (originator_id, originator_version))""",
    """CREATE TABLE feeds (
        table_name TEXT PRIMARY KEY,
        position BIGINT NOT NULL,
        protocol TEXT NOT NULL,
        memory BLOB NOT NULL)""",
    "CREATE TABLE pulses (table_name TEXT PRIMARY KEY, at TEXT NOT NULL, problem TEXT)",
    "CREATE TABLE floors (name TEXT PRIMARY KEY, at TEXT NOT NULL, figures TEXT NOT NULL)",
    """CREATE TABLE patron_details (
        id TEXT PRIMARY KEY,
        member_number TEXT UNIQUE,
        name TEXT NOT NULL)""",
    "CREATE TABLE passwords (name TEXT PRIMARY KEY, hash TEXT NOT NULL)",
    "CREATE TABLE failures (name TEXT PRIMARY KEY, count INTEGER NOT NULL, last_at TEXT NOT NULL)",
    """CREATE TABLE grants (
        id TEXT PRIMARY KEY,
        kind TEXT NOT NULL,
        subject TEXT NOT NULL,
        label TEXT NOT NULL,
        secret_hash TEXT NOT NULL UNIQUE,
        created_at TEXT NOT NULL,
        used_at TEXT NOT NULL)""",
)

_STEADY_TIME = (
    "CREATE TABLE clock (id INTEGER PRIMARY KEY, wall TEXT NOT NULL, steady TEXT NOT NULL)",
    "ALTER TABLE feeds ADD COLUMN pace TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE pulses ADD COLUMN heard_until TEXT",
)
MIGRATIONS = (_FIRST_TABLES, _STEADY_TIME)


class Versions(NamedTuple):
    """How far a store has been brought. Each is kept in `facts` under its name."""

    format: int
    migration: int  # how many of `MIGRATIONS` have been run
    read_rows: int

    @staticmethod
    def in_facts(facts: Mapping[str, str]) -> "Versions":
        """Format 1 named only its format."""
        given = {"migration": "1", "read_rows": "1"} | dict(facts)
        try:
            return Versions(*(int(given[name]) for name in Versions._fields))
        except (KeyError, ValueError) as error:
            raise BadValue("The store does not say which format it has.") from error

    def require_known(self, newest: "Versions") -> None:
        if any(own > known for own, known in zip(self, newest, strict=True)):
            which = "a later revision of " if self.format <= newest.format else ""
            raise BadValue(
                f"The store has {which}format {self.format}, which is newer than this Sabot. "
                "Upgrade Sabot; the store was not touched."
            )


def migrate(connection: Connection, done: int = 0, up_to: int | None = None) -> None:
    for statements in MIGRATIONS[done:up_to]:
        for statement in statements:
            connection.execute(statement)


def read_facts(connection: Connection) -> dict[str, str]:
    """The store's versions, and what is fixed for the installation's life."""
    return dict(connection.execute("SELECT name, value FROM facts"))


def save_facts(connection: Connection, facts: Mapping[str, object]) -> None:
    connection.execute_many(
        "INSERT INTO facts VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        [(name, str(value)) for name, value in facts.items()],
    )
