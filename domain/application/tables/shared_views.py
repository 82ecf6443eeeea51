"""Each table's view, computed once for each change however many screens show it.

Nobody's permission is asked, since a display has no user. A page runs its own query first.
"""

import logging
import threading

from domain.application.casino import Casino
from domain.store.aggregate_cache import AggregateCache
from domain.store.brand_row import Brand, read_brand
from domain.views.rounds.recent_rounds import RecentRound, recent_rounds
from domain.views.tables.changes import Changes
from domain.views.tables.table_view import TableView, after_cards_and_bets, table_view

_HEARTBEAT = "heartbeat"  # in place of a topic
log = logging.getLogger(__name__)


class SharedViews:
    def __init__(self, casino: Casino) -> None:
        self._casino = casino
        self._changes = Changes()
        self._views: dict[str, TableView] = {}
        self._recent: dict[str, list[RecentRound]] = {}  # of the tables that have had a console
        self._viewing = threading.Lock()  # over the three above
        self.brand = Brand()  # as it was when the heartbeats were last read

    @property
    def position(self) -> int:
        """Of the last event that `catch_up` has seen."""
        return self._changes.position

    def view(self, table: str) -> TableView:
        with self._viewing:
            return self._up_to_date(table)

    def with_recent_rounds(self, table: str) -> tuple[TableView, list[RecentRound]]:
        key = table.casefold()
        with self._viewing:
            if key not in self._recent:
                self._look_at(table, with_recent=True)
            return self._up_to_date(table), self._recent[key]

    def catch_up(self, heartbeats: bool) -> dict[str, set[str]] | None:
        """Returns the topics of what changed, by table, or None if any table may have."""
        with self._viewing, self._casino.store.read() as cache:
            sql = cache.sql
            now, brand = self._casino.clock(), read_brand(sql) if heartbeats else self.brand
            stirred = self._changes.in_heartbeats(sql, now) if heartbeats else set()
            for table in stirred:
                self._views.pop(table, None)
            changed = self._follow_log(cache) if cache.position != self.position else {}
            is_rebranded, self.brand = brand != self.brand, brand
        if changed is None or is_rebranded:
            return None
        return changed | {table: {_HEARTBEAT, *changed.get(table, ())} for table in stirred}

    def forget(self) -> None:
        with self._viewing:
            self._views.clear()

    def _follow_log(self, cache: AggregateCache) -> dict[str, set[str]] | None:
        """Cards and bets are added to a view at once. After other news it is made on demand."""
        if (changed := self._changes.in_log(cache.sql)) is None:
            self._views.clear()
        for table, topics in (changed or {}).items():
            earlier = self._views.pop(table, None)
            try:
                if earlier and (view := after_cards_and_bets(cache, earlier, topics)):
                    self._views[table] = view
            except Exception:  # whoever asks for this table meets it again, and nobody else
                log.exception("The view of %s could not be brought up to date.", table)
        return changed

    def _up_to_date(self, table: str) -> TableView:
        key = table.casefold()
        return self._views.get(key) or self._look_at(table, with_recent=key in self._recent)

    def _look_at(self, table: str, with_recent: bool) -> TableView:
        key = table.casefold()
        with self._casino.store.read() as cache:
            view = table_view(cache, table, self._casino.clock())
            if with_recent:
                self._recent[key] = recent_rounds(cache, table, self._recent.get(key, ()))
        self._views[key] = view  # only now, or a failure would leave it beside stale recent rounds
        return view
