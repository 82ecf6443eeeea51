"""What each table has done in a gaming day."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import select

from domain.store.database import Connection
from domain.views.rows.schema import table_days


@dataclass(frozen=True, slots=True)
class DayTotal:
    """Of settled rounds. `win` is the house's. Amounts are minor units."""

    rounds: int = 0
    turnover: int = 0
    win: int = 0


def day_totals(sql: Connection, day: date) -> dict[str, DayTotal]:
    """By table. One that has closed no round is left out."""
    totals = select(*table_days.c["table_name", "rounds", "turnover", "win"])
    rows = sql.execute(totals.filter_by(day=str(day)))
    return {table: DayTotal(*figures) for table, *figures in rows}
