"""What each floor says of itself with its heartbeat, so that any host can report it."""

import json
from bisect import bisect_left
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import select

from domain.clock import utc_text
from domain.store import schema
from domain.store.database import Connection
from domain.store.statements import Upsert

COMMIT_BOUNDS_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5)
_READ, _SAVE = select(schema.floors).order_by(schema.floors.c.name), Upsert(schema.floors)


@dataclass(slots=True)
class CommitTimes:
    """A histogram, with a last bucket for whatever is beyond the bounds."""

    counts: list[int] = field(default_factory=lambda: [0] * (len(COMMIT_BOUNDS_SECONDS) + 1))
    total_seconds: float = 0

    def add(self, seconds: float) -> None:
        self.counts[bisect_left(COMMIT_BOUNDS_SECONDS, seconds)] += 1
        self.total_seconds += seconds


@dataclass(frozen=True, slots=True)
class FloorFigures:
    """Counts run from the start of the floor's process."""

    name: str
    at: datetime
    backlog_bytes: dict[str, int]  # for every table whose journal it has open
    bad_frames: dict[str, int]
    commits: CommitTimes


def save_figures(sql: Connection, floor: FloorFigures) -> None:
    commits = floor.commits
    figures = [floor.backlog_bytes, floor.bad_frames, commits.counts, commits.total_seconds]
    row = {"name": floor.name, "at": utc_text(floor.at), "figures": json.dumps(figures)}
    sql.execute(_SAVE, row)


def read_figures(sql: Connection) -> list[FloorFigures]:
    floors = []
    for name, at, figures in sql.execute(_READ):
        backlog, bad_frames, *commits = json.loads(figures)
        time = datetime.fromisoformat(at)
        floors.append(FloorFigures(name, time, backlog, bad_frames, CommitTimes(*commits)))
    return floors
