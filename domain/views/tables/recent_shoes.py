"""The order of the cards in the shoes that ended most recently, at any table."""

from collections.abc import Sequence

from sqlalchemy import func, select

from domain.game.shuffle import SHOES_COMPARED
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection, Row
from domain.store.statements import first_value
from domain.views.rows.schema import shoe_orders

_order = shoe_orders.c
_LAST_END = select(func.max(_order.ended_at))
_NEWEST = select(*_order["table_name", "shoe", "cards"]).order_by(_order.ended_at.desc())


class RecentShoes:
    """Kept in memory between rounds. Used under the write lock only."""

    def __init__(self) -> None:
        self._position: int | None = None  # of the log, when the database was last asked
        self._latest: str | None = None
        self._shoes: list[Row] = []
        self._all_cards = ""

    def find(self, cache: AggregateCache, runs: Sequence[str]) -> tuple[str, str, int] | None:
        """The first of these runs that an ended shoe has too, with that shoe's table and number."""
        if not runs:
            return None
        if cache.position != self._position:
            self._refresh(cache.sql)
            self._position = cache.position
        for run in runs:
            if run in self._all_cards:
                return next(
                    (run, table, shoe) for table, shoe, cards in self._shoes if run in cards
                )
        return None

    def _refresh(self, sql: Connection) -> None:
        latest = first_value(sql, _LAST_END)
        if latest != self._latest:
            self._shoes = sql.execute(_NEWEST.limit(SHOES_COMPARED))
            self._all_cards = " ".join(cards for _, _, cards in self._shoes)
            self._latest = latest
