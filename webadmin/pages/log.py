"""The log of significant events."""

from flask import Blueprint, render_template, request

from domain.application.access import Permission
from domain.errors import BadValue
from domain.model.staff import Staff
from domain.model.table import Table
from domain.views.directory import names
from domain.views.log.significant import LogFilter, significant_page
from domain.views.rows.significant_rows import Significance
from webadmin.site.context import actor, casino
from webadmin.site.forms import choice, query_number

blueprint = Blueprint("log", __name__)
_FILTERS = ("kind", "table", "dealer", "approver")


@blueprint.get("/log")
def log() -> str:
    with casino().query(actor(), Permission.AUDIT) as sql:
        given = {name: text for name in _FILTERS if (text := request.args.get(name, "").strip())}
        if not all(text.isprintable() for text in given.values()):
            raise BadValue("A filter has a character that cannot be printed.")
        kind = choice(Significance, "kind", given["kind"]) if "kind" in given else None
        wanted = LogFilter(kind, given.get("table"), given.get("dealer"), given.get("approver"))
        page = significant_page(sql, casino().currency, wanted, query_number("before"))
        choices = {"tables": names(sql, Table), "staff": names(sql, Staff)}
    return render_template("log.html", page=page, given=given, kinds=list(Significance), **choices)
