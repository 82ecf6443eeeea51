"""The buy-ins, slips, counts and waivers behind a report's figures."""

from typing import Any

from domain.model.ledger import LEDGER
from domain.store.database import Connection
from domain.views.reports.query import ReportQuery
from domain.views.reports.sums import tray_tables

MOST_ENTRIES = 1000
# Read table -> its columns, of which the first gives the order within a day.
_COLUMNS = {
    "buy_ins": ("at", "period", "dealer", "seat", "patron", "amount", "void_reason"),
    "slips": ("number", "flow", "status", "amount"),
    "counts": (
        *("at", "period", "purpose", "dealer", "supervisor", "opener", "closer"),
        *("win", "waived", "more_owed", "counted_win"),
        *(f'"{movement.figure}"' for movement in LEDGER.values()),
        "CASE WHEN opener IS NOT NULL THEN variance END AS variance",
    ),
    "waivers": ("period", "amount"),
}


def tray_entries(sql: Connection, query: ReportQuery) -> dict[str, list[dict[str, Any]]]:
    """By read table, oldest first, with one more than `MOST_ENTRIES` if there are more."""
    conditions, parameters = query.where("gaming_day")
    found = {}
    for table in tray_tables(query):
        columns = ("gaming_day", *_COLUMNS[table], "table_name")
        rows = sql.execute(
            f"SELECT {', '.join(columns)} FROM {table} WHERE gaming_day IS NOT NULL"
            f" AND {conditions} ORDER BY 1, 2, table_name LIMIT {MOST_ENTRIES + 1}",
            parameters,
        )
        names = [column.split()[-1].strip('"') for column in columns]
        found[table] = [dict(zip(names, row, strict=True)) for row in rows]
    return found
