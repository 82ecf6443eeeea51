"""The log of significant events."""

from flask import Blueprint, render_template

from domain.application.audit.queries import significant_events
from domain.application.tables.queries import tables_and_staff
from domain.model.patron import short_name
from domain.views.rows.significant_rows import Significance
from webadmin.schemas.audit import SignificantQuery, log_filter
from webadmin.schemas.page_requests import filters_in_address, from_address
from webadmin.site.context import permit, run

blueprint = Blueprint("log", __name__)


@blueprint.get("/log")
def log() -> str:
    permit(significant_events)
    wanted = from_address(SignificantQuery)
    tables, staff = run(tables_and_staff)
    return render_template(
        "log.html",
        page=run(significant_events, log_filter(wanted), wanted["before"]),
        given=filters_in_address(SignificantQuery),
        kinds=list(Significance),
        alias_of=short_name,
        tables=tables,
        staff=staff,
    )
