"""How the whole installation is doing, for monitoring. It tells nothing of cards or money."""

from dataclasses import dataclass
from datetime import datetime

from domain.model.table import Table
from domain.store.floors import FloorFigures, read_figures
from domain.store.workspace import Workspace
from domain.views.alerts import count_open
from domain.views.directory import everyone
from domain.views.tables.situation import PULSE_LIFE, LinkState, Situation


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


def vitals(space: Workspace, now: datetime) -> Vitals:
    tables = everyone(space, Table)
    floors: dict[str, FloorFigures | None] = dict.fromkeys(
        table.settings.floor for table in tables if table.settings.in_use
    )
    floors |= {f.name: f for f in read_figures(space.sql) if abs(now - f.at) <= PULSE_LIFE}
    return Vitals(
        space.position,
        count_open(space.sql),
        [TableVitals(t.name, Situation(space, t).link(now).state, len(t.held)) for t in tables],
        floors,
    )
