"""Tables' settings, and the links that open their displays."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from domain.application import staff
from domain.application.access import Permission
from domain.application.edits import fingerprint
from domain.application.tables import settings as tables
from domain.errors import BadValue, SabotError, WrongMoment
from domain.model.reader import Reader
from domain.model.table import DEFAULT_FLOOR, Settings, Table
from domain.store.aggregate_cache import AggregateCache
from domain.store.credentials import GrantKind
from domain.views.directory import get_by_name, names
from domain.views.log.significant import LogFilter, significant_page
from domain.views.rows.significant_rows import Significance
from shoe_driver.code_table import parse_codes
from shoe_driver.ports import make_reader, port_identity
from shoe_driver.protocols import PROTOCOLS
from webadmin.live import streams as live
from webadmin.site.context import actor, casino
from webadmin.site.error_pages import status_of
from webadmin.site.forms import Caution, query_number, saved, submit, typed

blueprint = Blueprint("admin_tables", __name__, url_prefix="/admin/tables")


@blueprint.get("")
def every_table(problem: SabotError | None = None) -> str:
    with casino().query(actor(), Permission.AUDIT) as sql:
        table_names, profiles = names(sql, Table), tables.profile_names(sql)
    return render_template(
        "admin/tables.html",
        tables=live.tables(table_names),
        profiles=profiles,
        protocols=PROTOCOLS,
        default_floor=DEFAULT_FLOOR,
        problem=problem,
    )


@blueprint.post("")
def add() -> ResponseReturnValue:
    def command() -> str:
        settings = _settings(None, in_use=True)
        name = tables.add_table(casino(), actor(), typed("name"), settings, port_identity)
        return url_for(".table", name=name)

    return submit(
        command, "The table is added. It records cards from now on.", every_table, Permission.MANAGE
    )


@blueprint.get("/<name>")
def table(name: str, problem: SabotError | None = None, secret: str | None = None) -> str:
    with casino().query(actor(), Permission.AUDIT) as sql:
        view, profiles = live.table(name), tables.profile_names(sql)
        wanted = LogFilter(Significance.SETTINGS, aggregate=Table.id_of(view.name))
        history = significant_page(sql, casino().currency, wanted, query_number("before"))
    return render_template(
        "admin/table.html",
        table=view,
        seen=fingerprint(view.settings),
        profiles=profiles,
        protocols=PROTOCOLS,
        links=staff.grants(casino(), actor(), GrantKind.DISPLAY, view.name),
        history=history,
        problem=problem,
        secret=secret,
    )


@blueprint.post("/<name>")
def change(name: str) -> ResponseReturnValue:
    def command() -> str | Caution:
        with casino().query(actor(), Permission.MANAGE) as sql:
            present = get_by_name(AggregateCache(sql), Table, name).settings.reader
        settings = _settings(present, in_use=typed("in_use") == "yes")
        seen = request.form.get("seen")
        changed = tables.change_table(casino(), actor(), name, settings, port_identity, seen=seen)
        return saved(changed, url_for(".table", name=name))

    return submit(
        command, "The settings are saved.", lambda problem: table(name, problem), Permission.MANAGE
    )


@blueprint.post("/<name>/displays")
def add_display(name: str) -> ResponseReturnValue:
    """Answered with the page itself: a redirect would have to keep the secret somewhere."""
    try:
        return table(name, secret=staff.add_display_link(casino(), actor(), name, typed("label")))
    except (BadValue, WrongMoment) as problem:
        return table(name, problem), status_of(problem)


@blueprint.post("/<name>/displays/<grant_id>/revoke")
def revoke_display(name: str, grant_id: str) -> ResponseReturnValue:
    def command() -> str:
        staff.revoke(casino(), actor(), GrantKind.DISPLAY, name, grant_id)
        return url_for(".table", name=name)

    return submit(
        command, "The link is revoked.", lambda problem: table(name, problem), Permission.MANAGE
    )


def _settings(present: Reader | None, in_use: bool) -> Settings:
    port, protocol, line = typed("port").strip(), typed("protocol"), typed("line").strip()
    floor = typed("floor").strip() or DEFAULT_FLOOR
    codes = parse_codes(typed("codes")) if typed("codes").strip() else {}
    if present and (present.port, present.protocol, present.line, present.codes) == (
        (port, protocol, line, codes)
    ):
        reader = present  # even if its device is unplugged just now
    else:
        reader = make_reader(port, protocol, line, codes, must_exist=floor == DEFAULT_FLOOR)
    return Settings(reader, typed("rules"), floor, in_use)
