"""The entries, slips, counts and waivers behind a report's figures."""

from typing import Any

from domain.model.ledger import LISTINGS
from domain.store.database import Connection
from domain.store.statements import named_rows
from domain.views.money.trays import OF_BETS
from domain.views.reports.query import ReportQuery
from domain.views.reports.sums import tray_tables
from domain.views.rows.ledger_rows import flows_in, is_unkeyed
from domain.views.rows.schema import READ_TABLES

MOST_ENTRIES = 1000
_ORDER_IN_A_DAY = {"slips": "number", "waivers": "period"}  # any other goes by its time


def tray_entries(sql: Connection, query: ReportQuery) -> dict[str, list[dict[str, Any]]]:
    """By read table or listing, oldest first. One more than `MOST_ENTRIES` says there are more."""
    found = {}
    for name in tray_tables(query):
        table = READ_TABLES[name]
        rows = query.rows(table).add_columns(table).where(table.c.gaming_day.is_not(None))
        order = table.c["gaming_day", _ORDER_IN_A_DAY.get(name, "at"), "table_name"]
        rows = rows.order_by(*order).limit(MOST_ENTRIES + 1)
        if name == "entries":
            for flow, listing in LISTINGS.items():
                found[listing.name] = named_rows(sql, rows.where(table.c.flow == flow))
        else:
            found[name] = named_rows(sql, rows)
    for count in found.get("counts", []):
        count |= flows_in(count["flows"])
        if count["opener"] is None:
            count["variance"] = None
        if is_unkeyed(sql, count["table_name"], count["period"]):
            count |= dict.fromkeys(OF_BETS)
    return found
