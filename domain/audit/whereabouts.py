"""Which table and round an event belongs to. Any row that this reads may be forged."""

import json
from dataclasses import dataclass, replace
from uuid import UUID

from domain.errors import DamagedLog, StoreUnavailable
from domain.model.round import Round
from domain.model.shoe import Shoe
from domain.model.table import Table
from domain.model.tray import Tray
from domain.store.chain import Fault
from domain.store.database import Connection

_LOOK_AHEAD = 5000


@dataclass(frozen=True, slots=True)
class Whereabouts:
    title: str
    table: str
    round_id: UUID | None = None


def located(sql: Connection, fault: Fault) -> Fault:
    """The same fault, saying where it is if that can be told."""
    where = whereabouts(sql, fault.position)
    if where is None or fault.problem.startswith(where.title):
        return fault
    return replace(fault, problem=f"{where.title}. {fault.problem}")


def whereabouts(sql: Connection, position: int | None) -> Whereabouts | None:
    """An id is made from a table's name and a number, so it proves any claim about them."""
    try:
        owner = _owner(sql, position) if position else None
        claims = _claims(sql, owner) if isinstance(owner, str) else []
    except (DamagedLog, StoreUnavailable):  # the fault already says that the row cannot be read
        return None
    for table, shoe, number in claims:
        if not (isinstance(table, str) and table.isprintable()):
            continue
        round_id, title = Round.id_of(table, shoe, number), f"Table {table}"
        if owner == round_id.hex:
            return Whereabouts(f"{title}, shoe {shoe}, round {number}", table, round_id)
        if owner == Shoe.id_of(table, number).hex:
            return Whereabouts(f"{title}, shoe {number}", table)
        if owner == Tray.id_of(table, number).hex:
            return Whereabouts(f"{title}, tray period {number}", table)
        if owner == Table.id_of(table).hex:
            return Whereabouts(title, table)
    return None


def _owner(sql: Connection, position: int) -> object:
    """A deleted event shows as a gap in the versions of its aggregate, if more of them follow."""
    rows = sql.execute("SELECT originator_id FROM stored_events WHERE rowid = ?", (position,))
    rows = rows or sql.execute(
        "SELECT originator_id FROM stored_events AS later"
        " WHERE later.rowid > ? AND later.rowid <= ? AND originator_version > 1 AND NOT EXISTS ("
        "  SELECT 1 FROM stored_events WHERE originator_id = later.originator_id"
        "  AND originator_version = later.originator_version - 1) ORDER BY later.rowid LIMIT 1",
        (position, min(position + _LOOK_AHEAD, 2**63 - 1)),
    )
    return rows[0][0] if rows else None


def _claims(sql: Connection, owner: str) -> list[tuple[object, int, int]]:
    """Table, shoe and number, by the first event and by the read row. Either may be the forgery."""
    claims: list[tuple[object, int, int]] = []
    for position, state in sql.execute(
        "SELECT rowid, state FROM stored_events WHERE originator_id = ? AND originator_version = 1",
        (owner,),
    ):
        query = "SELECT table_name, shoe, number FROM rounds WHERE position = ?"
        claims += [(table, shoe, n) for table, shoe, n in sql.execute(query, (position,))]
        try:
            fields = json.loads(state)
            table = fields.get("table", fields.get("name"))
            claims.append((table, int(fields.get("shoe", 0)), int(fields.get("number", 0))))
        except (ArithmeticError, AttributeError, RecursionError, TypeError, ValueError):
            continue  # it is no longer an event, and claims nothing
    return claims
