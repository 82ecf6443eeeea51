"""Tables: how they stand, and how they are set up."""

from typing import Any

from marshmallow import fields

from domain.application import tables
from domain.application.tables import queries
from domain.views.tables.table_view import TableView
from shoe_driver.ports import port_identity
from shoe_driver.reader_file import definition_text
from webadmin.api.replies import Money, Reply, listing
from webadmin.api.routes import Routes
from webadmin.api.table_state import TableState, TableSummary
from webadmin.schemas.fields import Values, about, many
from webadmin.schemas.tables import (
    DayQuery,
    NewTable,
    PayoutQuery,
    PitQuery,
    TableChange,
    settings_from,
)
from webadmin.site.context import run

routes = Routes("tables", "Tables: how they stand, and how they are set up.")


class _Toml(fields.String):
    def _serialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        return definition_text(value)


class TableSettings(Reply):
    name = fields.String()
    port = fields.String(attribute="settings.reader.port")
    protocol = fields.String(attribute="settings.reader.protocol")
    definition = _Toml(attribute="settings.reader.definition")
    line = fields.String(attribute="settings.reader.line")
    codes = fields.Dict(fields.String(), fields.String(), attribute="settings.reader.codes")
    rules = fields.String(attribute="settings.profile")
    floor = fields.String(attribute="settings.floor")
    in_use = fields.Boolean(attribute="settings.in_use")
    pit = fields.String(attribute="settings.pit")
    keyed = fields.Boolean(attribute="settings.keyed")
    terminals = fields.Integer(attribute="settings.terminals")
    countdown = fields.Integer(attribute="settings.countdown")
    video = fields.String(attribute="settings.video")


class Pit(Reply):
    name = fields.String()
    tables = fields.List(fields.String())


class Total(Reply):
    rounds = fields.Integer()
    turnover = Money(allow_none=True)
    win = Money(allow_none=True, metadata=about("The house's."))
    unkeyed_rounds = fields.Integer(allow_none=True)
    win_by_counts = Money(allow_none=True, metadata=about("Its part where bets are not keyed."))
    hold_by_counts = fields.String(allow_none=True, metadata=about("A decimal."))


class WorkedPayout(Reply):
    kind = fields.String()
    line = fields.String(metadata=about("The way in which it wins, or `push` or `lose`."))
    net = Money(metadata=about("The patron's, after commission and without the stake."))
    commission = Money()
    working = fields.String()


class Calculation(Reply):
    stake = Money()
    round = fields.Integer(allow_none=True, metadata=about("The one whose result it follows."))
    payouts = many(WorkedPayout)


class DayTotals(Reply):
    day = fields.Date()
    tables = fields.Dict(fields.String(), fields.Nested(Total), metadata=about("By name."))


@routes.get("/tables", queries.table_state, listing("tables", TableSummary), PitQuery)
def list_tables(given: Values) -> dict[str, list[TableView]]:
    """Every table, in brief."""
    names = run(queries.tables_in, given["pit"]) if given["pit"] else run(queries.floor).tables
    # One brief look for each, so that a large floor does not keep the consoles waiting.
    return {"tables": [run(queries.table_state, name) for name in names]}


@routes.get("/pits", queries.pits, listing("pits", Pit))
def list_pits() -> dict[str, object]:
    """Every pit that a table's settings name."""
    return {"pits": [{"name": pit, "tables": its} for pit, its in run(queries.pits).items()]}


routes.get("/tables/<name>", queries.table_state, TableState).direct(
    "get_table",
    "A table as its console sees it: the link, the shoe, the latest round and the prompt.",
)
routes.get("/tables/<name>/payouts", queries.payouts, Calculation, PayoutQuery).direct(
    "calculate_payouts",
    "What a stake pays on each bet: by the result on the table, or else for every way to win.",
)


@routes.get("/totals", queries.totals, DayTotals, DayQuery)
def get_day_totals(given: Values) -> dict[str, object]:
    """What each table has done in a gaming day, by its settled rounds."""
    day, totals = run(queries.totals, given["day"])
    return {"day": day, "tables": totals}


@routes.post("/tables", tables.add_table, TableSettings, NewTable, status=201)
def add_table(given: Values) -> dict[str, object]:
    """Add a table. It records cards from then on. By default its rules are `standard`."""
    return get_table_settings(
        run(tables.add_table, given["name"], settings_from(given), port_identity)
    )


@routes.get("/tables/<name>/settings", queries.settings_of, TableSettings)
def get_table_settings(name: str) -> dict[str, object]:
    """How a table is set up."""
    name, settings = run(queries.settings_of, name)
    return {"name": name, "settings": settings}


@routes.patch("/tables/<name>/settings", tables.change_table, TableSettings, TableChange)
def change_table(given: Values, name: str) -> dict[str, object]:
    """Change the settings that are given. A new protocol brings its own `line`.

    It has no `codes` or `definition` but those given with it.
    """
    name, present = run(queries.settings_of, name)
    run(tables.change_table, name, settings_from(given, present), port_identity)
    return get_table_settings(name)
