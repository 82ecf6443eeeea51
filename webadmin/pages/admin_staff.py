"""Staff and their API tokens. Auditors and supervisors may look; an admin may change."""

from operator import attrgetter

from flask import Response, render_template, url_for

from domain.application import staff
from domain.application.audit.queries import significant_events
from domain.application.edits import fingerprint
from domain.application.staff import badges, queries
from domain.application.staff.accounts import set_tables
from domain.application.tables.queries import tables_and_staff
from domain.errors import SabotError
from domain.language import _
from domain.model.staff import Role, Staff
from domain.views.log.significant import LogFilter
from webadmin.schemas.fields import Request, Values
from webadmin.schemas.page_requests import PageQuery, from_address
from webadmin.schemas.staff import DeviceTablesForm, Label, NewBadge, NewPassword, NewUser, UserEdit
from webadmin.site.context import run
from webadmin.site.forms import Notice, Pages
from webadmin.site.listing import Column, at_hand, wants_file, whole

blueprint = Pages("admin_staff", __name__, url_prefix="/admin/staff")


@blueprint.get("")
def everybody(problem: SabotError | None = None) -> str | Response:
    users, locked = run(queries.users)

    def account(user: Staff) -> str:
        return "disabled" if not user.enabled else "locked" if user.name in locked else "enabled"

    columns: list[Column[Staff]] = [
        Column("name", _("Name"), attrgetter("name")),
        Column("role", _("Role"), attrgetter("role")),
        Column("account", _("Account"), account),
    ]
    listed = at_hand("staff", "admin_staff.everybody", columns)
    if wants_file():
        return listed.file(whole(users))
    shown = listed.show(whole(users), {}, from_address(PageQuery)["after"])
    return render_template(
        "admin/staff.html", shown=shown, locked=locked, roles=list(Role), problem=problem
    )


@blueprint.form("", staff.add_user, NewUser, everybody)
def add(given: Values) -> Notice:
    name = run(staff.add_user, given["name"], given["role"], given["password"] or None)
    return Notice(_("The user is added."), to=url_for(".user", name=name))


@blueprint.get("/<name>")
def user(name: str, problem: SabotError | None = None, secret: str | None = None) -> str:
    member, locked = run(queries.user, name)
    changes = LogFilter(aggregate=member.id)
    return render_template(
        "admin/user.html",
        user=member,
        seen=fingerprint(member.role, member.enabled),
        tables=run(tables_and_staff)[0],
        tables_seen=fingerprint(member.tables),
        locked=locked,
        roles=list(Role),
        has_badge=run(queries.holds_badge, name),
        tokens=run(queries.tokens, name),
        history=run(significant_events, changes, from_address(PageQuery)["before"]),
        problem=problem,
        secret=secret,
    )


@blueprint.form("/<name>", staff.change_user, UserEdit, user)
def change(given: Values, name: str) -> Notice:
    run(staff.change_user, name, **given)
    return Notice(_("The account is saved."))


@blueprint.form("/<name>/tables", set_tables, DeviceTablesForm, user)
def give_tables(given: Values, name: str) -> Notice:
    run(set_tables, name, **given)
    return Notice(_("The device's tables are saved."))


@blueprint.form("/<name>/password", staff.reset_password, NewPassword, user)
def reset_password(given: Values, name: str) -> Notice:
    run(staff.reset_password, name, given["password"])
    return Notice(_("The password is set."))


@blueprint.form("/<name>/badge", badges.set_badge, NewBadge, user)
def set_badge(given: Values, name: str) -> Notice:
    run(badges.set_badge, name, **given)
    return Notice(_("The badge and PIN are set."))


@blueprint.form("/<name>/badge/remove", badges.remove_badge, Request, user)
def remove_badge(given: Values, name: str) -> Notice:
    run(badges.remove_badge, name)
    return Notice(_("The badge is taken away."), _("They had no badge."))


@blueprint.form("/<name>/tokens", staff.add_token, Label, user)
def add_token(given: Values, name: str) -> str:
    """Answered with the page itself: a redirect would have to keep the secret somewhere."""
    return user(name, secret=run(staff.add_token, name, given["label"]))


@blueprint.form("/<name>/tokens/<grant_id>/revoke", staff.revoke, Request, user)
def revoke_token(given: Values, name: str, grant_id: str) -> Notice:
    run(staff.revoke, staff.GrantKind.TOKEN, name, grant_id)
    return Notice(_("The token is revoked."))
