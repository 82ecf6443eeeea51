"""The order of the cards in the shoes that ended most recently, at any table."""

from collections.abc import Sequence

from domain.game.shuffle import SHOES_COMPARED
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection, Row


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
        latest = sql.execute("SELECT MAX(ended_at) FROM shoe_orders")[0][0]
        if latest != self._latest:
            self._shoes = sql.execute(
                "SELECT table_name, shoe, cards FROM shoe_orders ORDER BY ended_at DESC LIMIT ?",
                (SHOES_COMPARED,),
            )
            self._all_cards = " ".join(cards for _, _, cards in self._shoes)
            self._latest = latest
