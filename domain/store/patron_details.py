"""Who patrons are. This is kept outside the log, so that it can be erased."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import BindParameter, bindparam, delete, insert, select

from domain.store.database import ROWS_AT_ONCE, Connection, Row
from domain.store.schema import patron_details
from domain.store.statements import Upsert

_BY_ID = select(patron_details).filter_by(id=bindparam("id"))
_BY_NUMBER = select(patron_details).filter_by(member_number=bindparam("number"))
_SAVE = Upsert(patron_details)
_PAGE = (
    select(patron_details)
    .where(patron_details.c.id > bindparam("after"))
    .order_by(patron_details.c.id)
    .limit(ROWS_AT_ONCE)
)
_ADDED_AT_ONCE = 250  # an older SQLite takes 999 values in a statement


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


def add_details(sql: Connection, rows: Sequence[Row]) -> None:
    """New ids, numbers and names, many to a statement, since a server answers each one."""
    rows, columns = sorted(rows), patron_details.c.keys()
    whole = len(rows) - len(rows) % _ADDED_AT_ONCE
    if whole:
        places: list[dict[str, BindParameter[str]]] = [
            {c: bindparam(f"{c}{n}") for c in columns} for n in range(_ADDED_AT_ONCE)
        ]
        names = [each.key for place in places for each in place.values()]
        statement = insert(patron_details).values(places)
        for start in range(0, whole, _ADDED_AT_ONCE):
            values = (value for row in rows[start : start + _ADDED_AT_ONCE] for value in row)
            sql.execute(statement, dict(zip(names, values, strict=True)))
    for row in rows[whole:]:
        save_details(sql, Details(*row))


def all_details(sql: Connection) -> Iterator[Row]:
    """Each id, number and name."""
    after = ""
    while page := sql.execute(_PAGE, {"after": after}):
        yield from page
        after = page[-1][0]


def erase_details(sql: Connection, patron_id: str) -> None:
    sql.execute(delete(patron_details).filter_by(id=patron_id))
