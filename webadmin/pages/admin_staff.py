"""Staff and their API tokens. Auditors and supervisors may look; an admin may change."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from domain.application import staff
from domain.application.access import Permission
from domain.application.edits import fingerprint
from domain.application.staff import sessions
from domain.errors import BadValue, SabotError, WrongMoment
from domain.model.staff import Role, Staff
from domain.store.aggregate_cache import AggregateCache
from domain.store.credentials import GrantKind
from domain.views.directory import everyone, get_by_name
from domain.views.log.significant import LogFilter, significant_page
from webadmin.site.context import actor, casino
from webadmin.site.error_pages import status_of
from webadmin.site.forms import Caution, choice, query_number, saved, submit, typed

blueprint = Blueprint("admin_staff", __name__, url_prefix="/admin/staff")


@blueprint.get("")
def everybody(problem: SabotError | None = None) -> str:
    with casino().query(actor(), Permission.AUDIT) as sql:
        users = everyone(AggregateCache(sql), Staff)
        locked = {user.name for user in users if sessions.is_locked_out(casino(), sql, user.name)}
    return render_template(
        "admin/staff.html", users=users, locked=locked, roles=list(Role), problem=problem
    )


@blueprint.post("")
def add() -> ResponseReturnValue:
    def command() -> str:
        name = staff.add_user(casino(), actor(), typed("name"), _role(), typed("password") or None)
        return url_for(".user", name=name)

    return submit(command, "The user is added.", everybody, Permission.MANAGE)


@blueprint.get("/<name>")
def user(name: str, problem: SabotError | None = None, secret: str | None = None) -> str:
    with casino().query(actor(), Permission.AUDIT) as sql:
        member = get_by_name(AggregateCache(sql), Staff, name)
        locked = sessions.is_locked_out(casino(), sql, member.name)
        wanted = LogFilter(aggregate=member.id)
        history = significant_page(sql, casino().currency, wanted, query_number("before"))
    return render_template(
        "admin/user.html",
        user=member,
        seen=fingerprint(member.role, member.enabled),
        locked=locked,
        roles=list(Role),
        tokens=staff.grants(casino(), actor(), GrantKind.TOKEN, member.name),
        history=history,
        problem=problem,
        secret=secret,
    )


@blueprint.post("/<name>")
def change(name: str) -> ResponseReturnValue:
    def command() -> str | Caution:
        wanted = _role(), typed("enabled") == "yes"
        changed = staff.change_user(casino(), actor(), name, *wanted, request.form.get("seen"))
        return saved(changed, url_for(".user", name=name))

    return submit(
        command, "The account is saved.", lambda problem: user(name, problem), Permission.MANAGE
    )


@blueprint.post("/<name>/password")
def reset_password(name: str) -> ResponseReturnValue:
    def command() -> str:
        staff.reset_password(casino(), actor(), name, typed("password"))
        return url_for(".user", name=name)

    return submit(
        command, "The password is set.", lambda problem: user(name, problem), Permission.MANAGE
    )


@blueprint.post("/<name>/tokens")
def add_token(name: str) -> ResponseReturnValue:
    """Answered with the page itself: a redirect would have to keep the secret somewhere."""
    try:
        return user(name, secret=staff.add_token(casino(), actor(), name, typed("label")))
    except (BadValue, WrongMoment) as problem:
        return user(name, problem), status_of(problem)


@blueprint.post("/<name>/tokens/<grant_id>/revoke")
def revoke_token(name: str, grant_id: str) -> ResponseReturnValue:
    def command() -> str:
        staff.revoke(casino(), actor(), GrantKind.TOKEN, name, grant_id)
        return url_for(".user", name=name)

    return submit(
        command, "The token is revoked.", lambda problem: user(name, problem), Permission.MANAGE
    )


def _role() -> Role:
    return choice(Role, "role", typed("role"))
