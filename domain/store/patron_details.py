"""Who patrons are. This is kept outside the log, so that it can be erased."""

from dataclasses import asdict, dataclass

from sqlalchemy import bindparam, delete, select

from domain.store.database import Connection
from domain.store.schema import patron_details
from domain.store.statements import Upsert

_BY_ID = select(patron_details).filter_by(id=bindparam("id"))
_BY_NUMBER = select(patron_details).filter_by(member_number=bindparam("number"))
_SAVE = Upsert(patron_details)


@dataclass(frozen=True, slots=True)
class Details:
    id: str
    member_number: str | None
    name: str


def details_of(sql: Connection, patron_id: str) -> Details | None:
    rows = sql.execute(_BY_ID, {"id": patron_id})
    return Details(*rows[0]) if rows else None


def member(sql: Connection, number: str) -> Details | None:
    rows = sql.execute(_BY_NUMBER, {"number": number})
    return Details(*rows[0]) if rows else None


def save_details(sql: Connection, details: Details) -> None:
    sql.execute(_SAVE, asdict(details))


def erase_details(sql: Connection, patron_id: str) -> None:
    sql.execute(delete(patron_details).filter_by(id=patron_id))
