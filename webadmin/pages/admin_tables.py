"""Tables' settings, and the links that open their displays."""

from operator import attrgetter

from flask import Response, render_template, url_for

from domain.application import staff
from domain.application.audit.queries import significant_events
from domain.application.edits import fingerprint
from domain.application.staff.queries import display_links
from domain.application.tables import profiles, queries
from domain.application.tables import settings as tables
from domain.errors import SabotError
from domain.language import _, pgettext
from domain.model.table import DEFAULT_FLOOR, Table
from domain.views.log.significant import LogFilter
from domain.views.rows.significant_rows import Significance
from domain.views.tables.table_view import TableView
from shoe_driver.ports import port_identity
from shoe_driver.reader_file import definition_text
from webadmin.live import streams as live
from webadmin.schemas.fields import Request, Values
from webadmin.schemas.page_requests import PageQuery, from_address
from webadmin.schemas.staff import Label
from webadmin.schemas.tables import PROTOCOL_NAMES, NewTable, TableEdit, settings_from
from webadmin.site.context import run
from webadmin.site.forms import Notice, Pages
from webadmin.site.listing import Column, Listing, at_hand, wants_file, whole

blueprint = Pages("admin_tables", __name__, url_prefix="/admin/tables")


def _protocol(table: TableView) -> str:
    reader = table.settings.reader
    return reader.definition["name"] if reader.definition else reader.protocol


_LIST: Listing[TableView] = at_hand(
    "tables",
    "admin_tables.every_table",
    [
        Column("name", _("Name"), attrgetter("name")),
        Column("pit", _("Pit"), attrgetter("settings.pit")),
        Column("port", _("Port"), attrgetter("settings.reader.port")),
        Column("protocol", _("Protocol"), _protocol),
        Column("rules", _("Rules"), attrgetter("settings.profile")),
        Column("floor", pgettext("process", "Floor"), attrgetter("settings.floor")),
        Column("link", _("Link"), attrgetter("link.state")),
    ],
)


@blueprint.get("")
def every_table(problem: SabotError | None = None) -> str | Response:
    names, views = run(profiles.names), whole(live.tables(run(queries.floor).tables))
    if wants_file():
        return _LIST.file(views)
    return render_template(
        "admin/tables.html",
        profiles=names,
        shown=_LIST.show(views, {}, from_address(PageQuery)["after"]),
        protocols=PROTOCOL_NAMES,
        default_floor=DEFAULT_FLOOR,
        problem=problem,
    )


@blueprint.form("", tables.add_table, NewTable, every_table)
def add(given: Values) -> Notice:
    settings = settings_from(given | {"in_use": True})  # this form has no box to tick
    page = url_for(".table", name=run(tables.add_table, given["name"], settings, port_identity))
    return Notice(_("The table is added. It records cards from now on."), to=page)


@blueprint.get("/<name>")
def table(name: str, problem: SabotError | None = None, secret: str | None = None) -> str:
    links, view = run(display_links, name), live.table(name)
    changes = LogFilter(Significance.SETTINGS, aggregate=Table.id_of(view.name))
    return render_template(
        "admin/table.html",
        table=view,
        seen=fingerprint(view.settings),
        profiles=run(profiles.names),
        protocols=PROTOCOL_NAMES,
        definition=definition_text(view.settings.reader.definition),
        links=links,
        history=run(significant_events, changes, from_address(PageQuery)["before"]),
        problem=problem,
        secret=secret,
    )


@blueprint.form("/<name>", tables.change_table, TableEdit, table)
def change(given: Values, name: str) -> Notice:
    name, present = run(queries.settings_of, name)
    run(tables.change_table, name, settings_from(given, present), port_identity, seen=given["seen"])
    return Notice(_("The settings are saved."))


@blueprint.form("/<name>/displays", staff.add_display_link, Label, table)
def add_display(given: Values, name: str) -> str:
    """Answered with the page itself: a redirect would have to keep the secret somewhere."""
    return table(name, secret=run(staff.add_display_link, name, given["label"]))


@blueprint.form("/<name>/displays/<grant_id>/revoke", staff.revoke, Request, table)
def revoke_display(given: Values, name: str, grant_id: str) -> Notice:
    run(staff.revoke, staff.GrantKind.DISPLAY, name, grant_id)
    return Notice(_("The link is revoked."))
