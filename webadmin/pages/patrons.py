"""Finding a patron, and their page."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from domain.application import patrons
from domain.application.access import Permission
from domain.application.edits import check_unchanged, fingerprint
from domain.errors import BadValue, SabotError
from domain.views.patrons.identities import MOST_FOUND, Identity, find_patrons, identity
from domain.views.patrons.play import bet_page, merged_into, patron_account, visit_page
from webadmin.site.context import actor, casino
from webadmin.site.forms import Caution, saved, submit, typed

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
        merged = merged_into(sql, account.who.id)
    return render_template(
        "money/patron.html",
        account=account,
        visit_page=visits,
        bet_page=bets,
        merged=merged,
        seen=fingerprint(account.who),
        problem=problem,
    )


@blueprint.post("/<patron_id>/name")
def name(patron_id: str) -> ResponseReturnValue:
    def command() -> str | Caution:
        before = _identity(patron_id)
        for field in ("member_number", "name"):
            if getattr(before, field) and field in request.form and not typed(field).strip():
                what = field.replace("_", " ")
                raise BadValue(
                    f"A {what} cannot be emptied. An admin can erase the details.", field
                )
        details = typed("member_number"), typed("name")
        member = patrons.identify(
            casino(), actor(), patron_id, *details, typed("confirmation"), request.form.get("seen")
        )
        return saved(_identity(member) != before, url_for(".patron", patron_id=member))

    done = "The details are saved."
    return submit(command, done, lambda problem: patron(patron_id, problem), Permission.SUPERVISE)


@blueprint.post("/<patron_id>/separate")
def separate(patron_id: str) -> ResponseReturnValue:
    def command() -> str | Caution:
        parted = patrons.separate(casino(), actor(), typed("patron"))
        return saved(parted, url_for(".patron", patron_id=typed("patron")))

    done = "This patron is anonymous again, with their own play and cash. Name them if you can."
    return submit(command, done, lambda problem: patron(patron_id, problem), Permission.SUPERVISE)


@blueprint.post("/<patron_id>/erase")
def erase(patron_id: str) -> ResponseReturnValue:
    def command() -> str | Caution:
        if not typed("sure"):
            raise BadValue("Tick the box: an erasure cannot be undone.", "sure")
        before, page = _identity(patron_id), url_for(".patron", patron_id=patron_id)
        # The page may have been of a named guest who has been recognised as a member since.
        check_unchanged(request.form.get("seen"), "this patron's details", before)
        patrons.erase(casino(), actor(), patron_id)
        return Caution(page, "There were no details to erase.") if before.is_anonymous else page

    done = "The details are erased."
    return submit(command, done, lambda problem: patron(patron_id, problem), Permission.MANAGE)


def _identity(patron_id: str) -> Identity:
    with casino().query(actor(), Permission.AUDIT) as sql:
        return identity(sql, patron_id)
