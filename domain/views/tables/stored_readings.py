"""What the log itself says of how far a table's journal has been stored."""

import re

from sqlalchemy import bindparam

from domain.model.base import EVENT_TYPES
from domain.model.round import Round
from domain.model.shoe import Shoe
from domain.model.table import LinkChanged, Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.store.histories import latest_of
from domain.store.statements import Query

_SOURCED = [topic for topic, kind in EVENT_TYPES.items() if kind.has_source]
_SOURCE = re.compile(rb'"source":\{"frame":"[0-9a-f]*","journal":([0-9]{1,18})')
_ROUNDS_LOOKED_AT = 3
_EVENTS_LOOKED_AT = 8
_READINGS = latest_of("state", bindparam("aggregate"), _SOURCED, _EVENTS_LOOKED_AT)
_LINK_CHANGES = latest_of("state", bindparam("aggregate"), [LinkChanged.TOPIC], _EVENTS_LOOKED_AT)


def last_stored_position(sql: Connection, name: str) -> int | None:
    """Where the latest journal record that bore on the table's play begins."""
    cache = AggregateCache(sql)
    table = cache.get(Table, Table.id_of(name))
    positions = _positions(sql, table.id.hex, _LINK_CHANGES)
    for number in range(table.shoe, max(0, table.shoe - 2), -1):
        shoe = Shoe.id_of(name, number)
        rounds = cache.get(Shoe, shoe).rounds
        latest = range(rounds, max(0, rounds - _ROUNDS_LOOKED_AT), -1)
        found = [
            position
            for identity in (shoe, *(Round.id_of(name, number, each) for each in latest))
            for position in _positions(sql, identity.hex, _READINGS)
        ]
        if found:
            return max(positions + found)
    return max(positions, default=None)


def journal_position_in(state: bytes) -> int | None:
    """Without decoding the event. Typed text cannot match, since its quotes are escaped."""
    source = _SOURCE.search(state)
    return int(source[1]) if source else None


def _positions(sql: Connection, identity: str, states: Query) -> list[int]:
    rows = sql.execute(states, {"aggregate": identity})
    positions = (journal_position_in(state) for (state,) in rows)
    return [position for position in positions if position is not None]
