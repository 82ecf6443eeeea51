"""Refusing a report that would be too long to hold in memory."""

from domain.errors import BadValue
from domain.language import _
from domain.store.database import Connection, Row
from domain.store.statements import Query


def check_size(lines: int, most: int, field: str = "from_day") -> None:
    if lines > most:
        raise BadValue(_("That report has too many lines. Ask for fewer days."), field)


def rows_up_to(sql: Connection, query: Query, most: int, field: str = "from_day") -> list[Row]:
    """All the query's rows. If there are more than `most`, the refusal blames `field`."""
    rows = sql.execute(query.limit(most + 1))
    check_size(len(rows), most, field)
    return rows
