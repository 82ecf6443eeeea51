"""Finding a patron, and their page."""

from flask import render_template, request, url_for

from domain.application import patrons
from domain.application.edits import fingerprint
from domain.application.patrons import queries
from domain.application.patrons.identities import edit_details
from domain.application.protection import queries as protection
from domain.application.rounds.queries import kinds_of_bet
from domain.errors import SabotError
from domain.language import _
from domain.views.patrons.identities import MOST_FOUND
from webadmin.schemas.fields import Values
from webadmin.schemas.page_requests import from_address
from webadmin.schemas.patrons import DetailsEdit, Erasure, Search, Separation
from webadmin.site.context import may, permit, run
from webadmin.site.forms import Notice, Pages

blueprint = Pages("patrons", __name__, url_prefix="/patrons")
_VISITS_PER_PAGE = 10
_ROUNDS_PER_PAGE = 40


@blueprint.get("")
def search() -> str:
    permit(queries.search)
    sought = from_address(Search)["search"]
    found = run(queries.search, sought)
    return render_template("money/patrons.html", found=found, sought=sought, most=MOST_FOUND)


@blueprint.get("/<patron_id>")
def patron(patron_id: str, problem: SabotError | None = None) -> str:
    account = run(queries.account, patron_id)
    return render_template(
        "money/patron.html",
        account=account,
        visit_page=run(queries.visits, patron_id, request.args.get("visits"), _VISITS_PER_PAGE),
        bet_page=run(queries.bets, patron_id, request.args.get("bets"), _ROUNDS_PER_PAGE),
        true_theo=run(protection.true_theo, patron_id),
        findings=run(protection.findings, patron_id).findings if may("PROTECT") else [],
        merged=run(queries.merged_into, account.who.id),
        bet_labels=run(kinds_of_bet),
        seen=fingerprint(account.who),
        problem=problem,
    )


@blueprint.form("/<patron_id>/name", edit_details, DetailsEdit, patron)
def name(given: Values, patron_id: str) -> Notice:
    member = run(edit_details, patron_id, **given)
    return Notice(_("The details are saved."), to=url_for(".patron", patron_id=member))


@blueprint.form("/<patron_id>/separate", patrons.separate, Separation, patron)
def separate(given: Values, patron_id: str) -> Notice:
    run(patrons.separate, given["patron"])
    text = _("This patron is anonymous again, with their own play and cash. Name them if you can.")
    return Notice(text, to=url_for(".patron", patron_id=given["patron"]))


@blueprint.form("/<patron_id>/erase", patrons.erase, Erasure, patron)
def erase(given: Values, patron_id: str) -> Notice:
    run(patrons.erase, patron_id, given["seen"])
    return Notice(_("The details are erased."), _("There were no details to erase."))
