"""The member list as the cage keeps it, with nothing of anybody's play or cash."""

from flask import render_template, url_for

from domain.application.patrons import members, queries
from domain.errors import SabotError
from domain.language import _
from domain.model.patron import MemberStatus
from webadmin.schemas.fields import Values
from webadmin.schemas.page_requests import from_address
from webadmin.schemas.patrons import MemberStatusEdit, NewMember, Search
from webadmin.site.context import permit, run
from webadmin.site.forms import Notice, Pages

blueprint = Pages("members", __name__, url_prefix="/members")


@blueprint.get("")
def listing(problem: SabotError | None = None) -> str:
    permit(queries.member_list)
    sought = from_address(Search)["search"]
    found = run(queries.member_list, sought)
    return render_template("members/list.html", found=found, sought=sought, problem=problem)


@blueprint.form("", members.add_member, NewMember, listing)
def add(given: Values) -> Notice:
    page = url_for(".member", patron_id=run(members.add_member, **given))
    return Notice(_("The member is added."), _("They are a member already."), page)


@blueprint.get("/<patron_id>")
def member(patron_id: str, problem: SabotError | None = None) -> str:
    who, standing = run(queries.member, patron_id)
    return render_template(
        "members/member.html",
        who=who,
        standing=standing,
        statuses=list(MemberStatus),
        status_seen=members.status_fingerprint(standing),
        problem=problem,
    )


@blueprint.form("/<patron_id>/status", members.set_status, MemberStatusEdit, member)
def set_status(given: Values, patron_id: str) -> Notice:
    run(members.set_status, patron_id, seen=given.pop("status_seen"), **given)
    return Notice(_("The status is saved."))
