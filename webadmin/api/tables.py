"""Tables: how they stand, and how they are set up."""

from dataclasses import replace

from marshmallow import Schema, fields, validate

from domain.application import tables
from domain.application.access import Permission
from domain.model.base import clean_name
from domain.model.reader import Reader
from domain.model.table import DEFAULT_FLOOR, Settings, Table
from domain.views.directory import get_by_name, names
from domain.views.tables.day_totals import day_totals
from domain.views.tables.table_view import TableView
from shoe_driver.code_table import check_codes
from shoe_driver.ports import make_reader, port_identity
from shoe_driver.protocols import PROTOCOLS
from webadmin.api.callers import Call
from webadmin.api.routes import Routes
from webadmin.api.table_state import TableState, TableSummary, table_state
from webadmin.api.values import Money, Reply, Switch, Text, about, judged_by, listing

routes = Routes("tables", "Tables: how they stand, and how they are set up.")
_READER_FIELDS = {"port", "protocol", "line", "codes"}
_PORT = "A device such as /dev/ttyUSB0 or COM3, socket://HOST:PORT or rfc2217://HOST:PORT."


class TableChange(Schema):
    port = Text(255, 1, metadata=about(_PORT))
    protocol = fields.String(validate=validate.OneOf(list(PROTOCOLS)))
    line = Text(40, metadata=about("Such as 9600,8N1. By default, the protocol's own."))
    codes = fields.Dict(
        Text(80),
        Text(10),
        validate=judged_by(check_codes),
        metadata=about("A deck's own codes, and their cards."),
    )
    rules = Text(
        40, 1, validate=judged_by(clean_name), metadata=about("The name of a rules profile.")
    )
    floor = Text(40, 1, validate=judged_by(clean_name))
    in_use = Switch()


class NewTable(TableChange):
    name = Text(40, required=True)
    port = Text(255, required=True, metadata=about(_PORT))
    protocol = fields.String(required=True, validate=validate.OneOf(list(PROTOCOLS)))


class TableSettings(Reply):
    name = fields.String()
    port = fields.String(attribute="settings.reader.port")
    protocol = fields.String(attribute="settings.reader.protocol")
    line = fields.String(attribute="settings.reader.line")
    codes = fields.Dict(fields.String(), fields.String(), attribute="settings.reader.codes")
    rules = fields.String(attribute="settings.profile")
    floor = fields.String(attribute="settings.floor")
    in_use = fields.Boolean(attribute="settings.in_use")


class DayQuery(Schema):
    day = fields.Date(load_default=None, metadata=about("Without it, the present gaming day."))


class Total(Reply):
    rounds = fields.Integer()
    turnover = Money()
    win = Money(metadata=about("The house's."))


class DayTotals(Reply):
    day = fields.Date()
    tables = fields.Dict(fields.String(), fields.Nested(Total), metadata=about("By name."))


@routes.get("/tables", Permission.VIEW, listing("tables", TableSummary))
def list_tables(call: Call) -> dict[str, list[TableView]]:
    """Every table, in brief."""
    with call.casino.query(call.actor, Permission.VIEW) as sql:
        known = names(sql, Table)
    # One brief look for each, so that a large floor does not keep the consoles waiting.
    return {"tables": [table_state(call, name) for name in known]}


@routes.get("/tables/<name>", Permission.VIEW, TableState)
def get_table(call: Call, name: str) -> TableView:
    """A table as its console sees it: the link, the shoe, the latest round and the prompt."""
    return table_state(call, name)


@routes.get("/totals", Permission.AUDIT, DayTotals, DayQuery)
def get_day_totals(call: Call) -> dict[str, object]:
    """What each table has done in a gaming day, by its settled rounds."""
    day = call["day"] or call.casino.installation.calendar.day_of(call.casino.clock())
    with call.casino.query(call.actor, Permission.AUDIT) as sql:
        return {"day": day, "tables": day_totals(sql, day)}


@routes.post("/tables", Permission.MANAGE, TableSettings, NewTable, status=201)
def add_table(call: Call) -> dict[str, object]:
    """Add a table. It records cards from then on. By default its rules are `standard`."""
    settings = _changed(Settings(Reader("", "", ""), "standard"), call)
    name = tables.add_table(call.casino, call.actor, call["name"], settings, port_identity)
    return get_table_settings(call, name)


@routes.get("/tables/<name>/settings", Permission.AUDIT, TableSettings)
def get_table_settings(call: Call, name: str) -> dict[str, object]:
    """How a table is set up."""
    with call.casino.read(call.actor, Permission.AUDIT) as cache:
        table = get_by_name(cache, Table, name)
        return {"name": table.name, "settings": table.settings}


@routes.patch("/tables/<name>/settings", Permission.MANAGE, TableSettings, TableChange)
def change_table(call: Call, name: str) -> dict[str, object]:
    """Change the settings that are given. A new protocol brings its own `line` and no `codes`."""
    settings = _changed(table_state(call, name).settings, call)
    tables.change_table(call.casino, call.actor, name, settings, port_identity)
    return get_table_settings(call, name)


def _changed(settings: Settings, call: Call) -> Settings:
    given, reader = call.values, settings.reader
    floor = given.get("floor", settings.floor)
    if _READER_FIELDS & given.keys():
        if given.get("protocol", reader.protocol) != reader.protocol:
            reader = replace(reader, protocol=given["protocol"], line="", codes={})
        port = given.get("port", reader.port)
        reader = make_reader(
            port,
            reader.protocol,
            given.get("line", reader.line),
            given.get("codes", reader.codes),
            # Another floor's devices are on another host, and this table's may be unplugged.
            must_exist=floor == DEFAULT_FLOOR and port != reader.port,
        )
    profile = given.get("rules", settings.profile)
    return Settings(reader, profile, floor, given.get("in_use", settings.in_use))
