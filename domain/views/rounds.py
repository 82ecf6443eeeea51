"""Lists of round records, in keyset pages."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from domain.errors import BadValue
from domain.store.database import Connection
from domain.views.record import RoundRecord

_BOOKMARK = re.compile(r"([0-9T:.Z-]{24})_([0-9]{1,18})")


@dataclass(frozen=True, slots=True)
class RoundFilter:
    table: str | None = None
    status: str | None = None


@dataclass(frozen=True, slots=True)
class RoundPage:
    records: list[RoundRecord]
    next: str | None  # pass it as `after` for the following page


def round_page(
    sql: Connection,
    wanted: RoundFilter,
    after: str | None = None,
    limit: int = 50,
    newest_first: bool = True,
) -> RoundPage:
    conditions, parameters = _conditions(wanted)
    if after:
        bookmark = _BOOKMARK.fullmatch(after)
        if not bookmark:
            raise BadValue("That is not the mark of a page.", "after")
        conditions.append(f"(opened_at, position) {'<' if newest_first else '>'} (?, ?)")
        parameters += [bookmark[1], int(bookmark[2])]
    order = "DESC" if newest_first else "ASC"
    rows = sql.execute(
        f"SELECT opened_at, position, record FROM rounds WHERE {' AND '.join(conditions)}"
        f" ORDER BY opened_at {order}, position {order} LIMIT ?",
        (*parameters, limit + 1),
    )
    following = "{}_{}".format(*rows[limit - 1]) if len(rows) > limit else None
    return RoundPage([json.loads(row[2]) for row in rows[:limit]], following)


def every_round(sql: Connection, wanted: RoundFilter) -> Iterator[RoundRecord]:
    """Oldest first, in constant memory."""
    after = None
    while True:
        page = round_page(sql, wanted, after, limit=500, newest_first=False)
        yield from page.records
        if (after := page.next) is None:
            return


def _conditions(wanted: RoundFilter) -> tuple[list[str], list[object]]:
    columns = {"table_name": wanted.table, "status": wanted.status}
    given = {column: value for column, value in columns.items() if value is not None}
    return ["TRUE", *(f"{column} = ?" for column in given)], list(given.values())
