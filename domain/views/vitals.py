"""How the whole installation is doing, for monitoring. It tells nothing of cards or money."""

from dataclasses import dataclass
from datetime import datetime

from domain.model.situation import HEARTBEAT_LIFE, LinkState, Situation
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.floors import COMMIT_BOUNDS_SECONDS, FloorFigures, read_figures
from domain.views.alerts import count_open
from domain.views.directory import everyone


@dataclass(frozen=True, slots=True)
class TableVitals:
    name: str
    link: LinkState
    held_rounds: int


@dataclass(frozen=True, slots=True)
class Vitals:
    events: int
    open_alerts: int
    tables: list[TableVitals]
    floors: dict[str, FloorFigures | None]  # None for one that has tables and is not running
    commit_bounds_seconds = COMMIT_BOUNDS_SECONDS  # of the floors' histograms


def vitals(cache: AggregateCache, now: datetime) -> Vitals:
    tables = everyone(cache, Table)
    floors: dict[str, FloorFigures | None] = dict.fromkeys(
        table.settings.floor for table in tables if table.settings.in_use
    )
    floors |= {f.name: f for f in read_figures(cache.sql) if abs(now - f.at) <= HEARTBEAT_LIFE}
    return Vitals(
        cache.position,
        count_open(cache.sql).open,
        [TableVitals(t.name, Situation(cache, t).link(now).state, len(t.held)) for t in tables],
        floors,
    )
