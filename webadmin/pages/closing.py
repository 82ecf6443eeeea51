"""Closing a gaming day: what it still lacks, and the auditor's signature."""

from flask import render_template, url_for

from domain.application.books import audits, reports
from domain.application.reports.days import day_named
from domain.errors import SabotError
from domain.language import _
from domain.views.reports.unfinished import Unfinished
from webadmin.schemas.books import AuditSigning
from webadmin.schemas.fields import Values
from webadmin.site.context import casino, permit, run
from webadmin.site.forms import Notice, Pages

blueprint = Pages("closing", __name__, url_prefix="/closing")
_DAYS_LISTED = 31


@blueprint.get("")
def days() -> str:
    return render_template("books/days.html", days=run(audits.latest_days, _DAYS_LISTED))


@blueprint.get("/<day>")
def closing(day: str, problem: SabotError | None = None) -> str:
    permit(audits.closing)
    # The fingerprint is read first, so that it cannot cover figures later than those shown.
    state = run(audits.closing, day_named(casino(), day))
    given = {"day": str(state.day)}
    return render_template(
        "books/closing.html",
        closing=state,
        master=run(reports.master, given),
        given=given,
        problem=problem,
    )


@blueprint.form("/<day>", audits.sign_audit, AuditSigning, closing)
def sign(given: Values, day: str) -> Notice:
    run(audits.sign_audit, day_named(casino(), day), given["fingerprint"], given["accept_missing"])
    return Notice(_("The day is audited."), _("You had already signed it."))


@blueprint.app_template_global()
def put_right_at(each: Unfinished) -> str:
    if each.round_id:
        return url_for("rounds.audit", round_id=each.round_id)
    if each.slip:
        return url_for("slips.slip", number=each.slip)
    if each.marker:
        return url_for("markers.marker", number=each.marker)
    if each.box:
        return url_for("boxes.box", name=each.table, number=each.box)
    by_kind = {
        "variance": url_for("alerts.alerts", table=each.table, kind="variance"),
        "owed": url_for("debts.listing", name=each.table),
        "box": url_for("admin_books.practice"),
    }
    return by_kind.get(each.kind) or url_for("tray.tray", name=each.table)
