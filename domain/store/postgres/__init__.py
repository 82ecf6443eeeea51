"""The PostgreSQL engine. Only this package imports psycopg, and only when a URL asks for it."""

from domain.errors import BadValue
from domain.store.database import Connection, Database


def postgres_at(url: str) -> Database:
    try:
        import psycopg  # noqa: F401
    except ImportError as error:
        raise BadValue(
            "PostgreSQL needs psycopg, which is not installed: "
            "run `pip install 'sabot-baccarat[postgres]'`."
        ) from error
    from domain.store.postgres.address import Address
    from domain.store.postgres.engine import PostgresDatabase

    return PostgresDatabase(Address(url))


def allow_pauses(sql: Connection) -> None:
    """The server would end a write transaction that keeps it waiting."""
    sql.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
