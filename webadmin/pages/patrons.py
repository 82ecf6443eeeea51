"""Finding a patron, and their page."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from domain.application import patrons
from domain.application.access import Permission
from domain.errors import BadValue, SabotError
from domain.views.money.patron_play import bet_page, patron_account, visit_page
from domain.views.money.patrons import MOST_FOUND, find_patrons
from webadmin.context import actor, casino
from webadmin.forms import submit, typed

blueprint = Blueprint("patrons", __name__, url_prefix="/patrons")
_VISITS_PER_PAGE = 10
_ROUNDS_PER_PAGE = 40


@blueprint.get("")
def search() -> str:
    sought = request.args.get("search", "")
    with casino().query(actor(), Permission.AUDIT) as sql:
        found = find_patrons(sql, sought)
    return render_template("money/patrons.html", found=found, sought=sought, most=MOST_FOUND)


@blueprint.get("/<patron_id>")
def patron(patron_id: str, problem: SabotError | None = None) -> str:
    with casino().query(actor(), Permission.AUDIT) as sql:
        account = patron_account(sql, patron_id, casino().clock())
        visits = visit_page(sql, account.who, request.args.get("visits"), _VISITS_PER_PAGE)
        bets = bet_page(sql, account.who, request.args.get("bets"), _ROUNDS_PER_PAGE)
    return render_template(
        "money/patron.html", account=account, visit_page=visits, bet_page=bets, problem=problem
    )


@blueprint.post("/<patron_id>/name")
def name(patron_id: str) -> ResponseReturnValue:
    def command() -> str:
        casino().permit(actor(), Permission.SUPERVISE)
        details = typed("member_number"), typed("name")
        member = patrons.identify(casino(), actor(), patron_id, *details)
        return url_for(".patron", patron_id=member)

    return submit(command, "The details are saved.", lambda problem: patron(patron_id, problem))


@blueprint.post("/<patron_id>/erase")
def erase(patron_id: str) -> ResponseReturnValue:
    def command() -> str:
        casino().permit(actor(), Permission.MANAGE)
        if not typed("sure"):
            raise BadValue("Tick the box: an erasure cannot be undone.", "sure")
        patrons.erase(casino(), actor(), patron_id)
        return url_for(".patron", patron_id=patron_id)

    return submit(command, "The details are erased.", lambda problem: patron(patron_id, problem))
