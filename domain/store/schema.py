"""The tables of the stored format, apart from the read rows, which can be made again."""

from domain.errors import BadValue
from domain.store.database import Connection

FORMAT_VERSION = 1

_TABLES = (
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


def create_schema(connection: Connection, facts: dict[str, str]) -> None:
    for statement in _TABLES:
        connection.execute(statement)
    facts = {"format": str(FORMAT_VERSION), **facts}
    connection.execute_many("INSERT INTO facts VALUES (?, ?)", facts.items())


def read_facts(connection: Connection) -> dict[str, str]:
    """What is fixed for the installation's life. Refuses a format that it does not know."""
    facts: dict[str, str] = dict(connection.execute("SELECT name, value FROM facts"))
    require_known_format(facts.get("format"))
    return facts


def require_known_format(version: str | None) -> None:
    if version != str(FORMAT_VERSION):
        raise BadValue(
            f"The store has format {version}, and this Sabot knows only format "
            f"{FORMAT_VERSION}. Upgrade Sabot; the store was not touched."
        )
