"""What each table has done in a gaming day."""

from dataclasses import dataclass
from datetime import date

from domain.store.database import Connection


@dataclass(frozen=True, slots=True)
class DayTotal:
    """Of settled rounds. `win` is the house's. Amounts are minor units."""

    rounds: int = 0
    turnover: int = 0
    win: int = 0


def day_totals(sql: Connection, day: date) -> dict[str, DayTotal]:
    """By table. One that has closed no round is left out."""
    rows = sql.execute(
        "SELECT table_name, rounds, turnover, win FROM table_days WHERE day = ?", (str(day),)
    )
    return {table: DayTotal(*figures) for table, *figures in rows}
