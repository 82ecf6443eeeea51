"""Finding a patron, and their page."""

from operator import attrgetter

from flask import Response, render_template, request, url_for

from domain.application import patrons
from domain.application.edits import fingerprint
from domain.application.patrons import members, queries, remarks
from domain.application.patrons.identities import edit_details
from domain.application.protection import queries as protection
from domain.application.rounds.queries import kinds_of_bet
from domain.errors import SabotError
from domain.language import _, joined
from domain.model.patron import MemberStatus
from domain.views.patrons.identities import Listed
from webadmin.schemas.fields import Values
from webadmin.schemas.page_requests import PageQuery, filters_in_address, from_address
from webadmin.schemas.patrons import (
    DescriptionEdit,
    DetailsEdit,
    Erasure,
    MemberStatusEdit,
    NewMember,
    PatronNote,
    Search,
    Separation,
)
from webadmin.site.context import may, permit, run
from webadmin.site.forms import Notice, Pages
from webadmin.site.listing import Column, Listing, at_hand, wants_file, whole

blueprint = Pages("patrons", __name__, url_prefix="/patrons")
_VISITS_PER_PAGE = 10
_ROUNDS_PER_PAGE = 40
_MOST_LISTED = 500
_LIST: Listing[Listed] = at_hand(
    "patrons",
    "patrons.search",
    [
        Column("patron", _("Patron"), attrgetter("who.label")),
        Column("number", _("Member number"), attrgetter("who.member_number")),
        Column("status", _("Status"), attrgetter("status")),
        Column("until", None, lambda patron: str(patron.until or "")),
        Column("visits", _("Visits"), attrgetter("visits"), "number"),
        Column("last_seated_at", _("Last sat down"), attrgetter("last_seated_at"), "time"),
        Column("description", None, attrgetter("description")),
        Column("id", None, attrgetter("who.id")),
    ],
)


@blueprint.get("")
def search(problem: SabotError | None = None) -> str | Response:
    permit(queries.search)
    given = from_address(Search)
    found = run(queries.search, **given, most=_MOST_LISTED)
    if wants_file():
        return _LIST.file(whole(found))
    return render_template(
        "money/patrons.html",
        shown=_LIST.show(
            whole(found), filters_in_address(Search), from_address(PageQuery)["after"]
        ),
        found=found,
        sought=given["search"],
        status=given["status"],
        statuses=list(MemberStatus),
        most=_MOST_LISTED,
        problem=problem,
    )


@blueprint.form("", members.add_member, NewMember, search)
def add(given: Values) -> Notice:
    page = url_for(".patron", patron_id=run(members.add_member, **given))
    return Notice(_("The member is added."), _("They are a member already."), page)


@blueprint.get("/<patron_id>")
def patron(patron_id: str, problem: SabotError | None = None) -> str:
    account = run(queries.account, patron_id)
    standing = run(queries.standing_of, patron_id)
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
        standing=standing,
        statuses=list(MemberStatus),
        status_seen=members.status_fingerprint(standing),
        description_seen=fingerprint(standing.description),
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
    if run(patrons.erase, patron_id, given["seen"]):
        kept = _("The member number is kept for as long as they are excluded.")
        return Notice(
            joined([_("The name and notes are erased."), kept]), kept, needs_attention=True
        )
    return Notice(_("The details are erased."), _("There were no details to erase."))


@blueprint.form("/<patron_id>/status", members.set_status, MemberStatusEdit, patron)
def set_status(given: Values, patron_id: str) -> Notice:
    run(members.set_status, patron_id, seen=given.pop("status_seen"), **given)
    return Notice(_("The status is saved."))


@blueprint.form("/<patron_id>/notes", remarks.add_note, PatronNote, patron)
def add_note(given: Values, patron_id: str) -> Notice:
    run(remarks.add_note, patron_id, given["note"])
    return Notice(_("The note is added."), _("That note is there already."))


@blueprint.form("/<patron_id>/description", remarks.describe, DescriptionEdit, patron)
def describe(given: Values, patron_id: str) -> Notice:
    run(remarks.describe, patron_id, given["description"], given["description_seen"])
    return Notice(_("The description is saved."))
