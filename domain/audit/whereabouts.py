"""Which table and round an event belongs to. Any row that this reads may be forged."""

import json
from dataclasses import dataclass, replace
from uuid import UUID

from sqlalchemy import select

from domain.audit.retrial import placed, title_of_round
from domain.errors import DamagedLog, StoreUnavailable
from domain.language import _
from domain.model.round import Round
from domain.model.shoe import Shoe
from domain.model.table import Table
from domain.model.tray import Tray
from domain.store.chain import Fault
from domain.store.database import Connection
from domain.store.histories import first_event, owner_of
from domain.views.rows.schema import rounds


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
    return replace(fault, problem=placed(where.title, fault.problem))


def whereabouts(sql: Connection, position: int | None) -> Whereabouts | None:
    """An id is made from a table's name and a number, so it proves any claim about them."""
    try:
        owner = owner_of(sql, position) if position else None
        claims = _claims(sql, owner) if isinstance(owner, str) else []
    except (DamagedLog, StoreUnavailable):  # the fault already says that the row cannot be read
        return None
    for table, shoe, number in claims:
        if not (isinstance(table, str) and table.isprintable()):
            continue
        if owner == (round_id := Round.id_of(table, shoe, number)).hex:
            return Whereabouts(title_of_round(table, shoe, number), table, round_id)
        place = {"table": table, "number": number}
        if owner == Shoe.id_of(table, number).hex:
            return Whereabouts(_("Table {table}, shoe {number}", **place), table)
        if owner == Tray.id_of(table, number).hex:
            return Whereabouts(_("Table {table}, tray period {number}", **place), table)
        if owner == Table.id_of(table).hex:
            return Whereabouts(_("Table {table}", table=table), table)
    return None


def _claims(sql: Connection, owner: str) -> list[tuple[object, int, int]]:
    """Table, shoe and number, by the first event and by the read row. Either may be the forgery."""
    claims: list[tuple[object, int, int]] = []
    for position, _topic, state in first_event(sql, owner):
        row = select(*rounds.c["table_name", "shoe", "number"]).filter_by(position=position)
        claims += sql.execute(row)
        try:
            fields = json.loads(state)
            table = fields.get("table", fields.get("name"))
            claims.append((table, int(fields.get("shoe", 0)), int(fields.get("number", 0))))
        except (ArithmeticError, AttributeError, RecursionError, TypeError, ValueError):
            continue  # it is no longer an event, and claims nothing
    return claims
