"""The tables of the stored format, apart from the read rows, which can be made again.

Every store is made by the same numbered migrations, whether it is new or is being upgraded. So the
tables are declared as a history. What has been released is never edited: a change is a further
migration, at the end.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlalchemy import Column, MetaData, Table, UniqueConstraint, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.schema import CreateColumn, CreateTable
from sqlalchemy.sql.compiler import DDLCompiler

from domain.errors import BadValue
from domain.store.columns import BIGINT, BLOB, INTEGER, key, optional, required
from domain.store.database import LOG_TABLE, Connection
from domain.store.statements import Upsert

FORMAT_VERSION = 2
_TABLES = MetaData()


def _created(*tables: Table) -> list[CreateTable]:
    """As they are declared up to here. A copy is spared the columns that are added later."""
    return [CreateTable(table.to_metadata(MetaData())) for table in tables]


class _AddColumn(CreateColumn):
    def __init__(self, table: Table, column: Column[Any]) -> None:
        table.append_column(column)
        super().__init__(column)


@compiles(_AddColumn)
def _alter_table(added: _AddColumn, compiler: DDLCompiler, **_: Any) -> str:
    column = added.element
    return f"ALTER TABLE {column.table.name} ADD COLUMN {compiler.process(CreateColumn(column))}"


facts = Table("facts", _TABLES, key("name"), required("value"))
stored_events = Table(
    LOG_TABLE,
    _TABLES,
    key("rowid", INTEGER),  # under this name, SQLite keeps the numbers through a dump and restore
    required("originator_id"),
    required("originator_version", INTEGER),
    required("topic"),
    required("state", BLOB),
    required("hash"),
    UniqueConstraint("originator_id", "originator_version"),
)
feeds = Table(
    "feeds",
    _TABLES,
    key("table_name"),
    required("position", BIGINT),
    required("protocol"),
    required("memory", BLOB),
)
pulses = Table("pulses", _TABLES, key("table_name"), required("at"), optional("problem"))
floors = Table("floors", _TABLES, key("name"), required("at"), required("figures"))
patron_details = Table(
    "patron_details", _TABLES, key("id"), optional("member_number", unique=True), required("name")
)
passwords = Table("passwords", _TABLES, key("name"), required("hash"))
failures = Table("failures", _TABLES, key("name"), required("count", INTEGER), required("last_at"))
grants = Table(
    "grants",
    _TABLES,
    key("id"),
    required("kind"),
    required("subject"),
    required("label"),
    required("secret_hash", unique=True),
    required("created_at"),
    required("used_at"),
)
_FIRST_TABLES = _created(*_TABLES.tables.values())

clock = Table("clock", _TABLES, key("id", INTEGER), required("wall"), required("steady"))
_STEADY_TIME = [
    *_created(clock),
    _AddColumn(feeds, required("pace", server_default="")),
    _AddColumn(pulses, optional("heard_until")),
]

patron_remarks = Table(
    "patron_remarks",
    _TABLES,
    key("patron"),
    key("version", INTEGER),  # of the patron's event that tells of it
    required("kind"),
    required("text"),
    required("author"),
    required("at"),
)
badges = Table(
    "badges", _TABLES, key("name"), required("badge_hash", unique=True), required("pin_hash")
)
_REMARKS_AND_BADGES = _created(patron_remarks, badges)

brand = Table(
    "brand",
    _TABLES,
    key("id", INTEGER),
    required("name"),
    required("colour"),
    required("accent"),
    required("logo_hash"),
    required("logo", BLOB),
)
_BRAND = _created(brand)

languages = Table("languages", _TABLES, key("name"), required("tag"))
_LANGUAGES = _created(languages)

MIGRATIONS = (_FIRST_TABLES, _STEADY_TIME, _REMARKS_AND_BADGES, _BRAND, _LANGUAGES)
_ALL_FACTS, _SAVE_FACT = select(facts), Upsert(facts)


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
    return dict(connection.execute(_ALL_FACTS))


def save_facts(connection: Connection, values: Mapping[str, object]) -> None:
    rows = [{"name": name, "value": str(value)} for name, value in values.items()]
    connection.execute_many(_SAVE_FACT, rows)
