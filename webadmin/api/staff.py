"""Staff, and the caller's own account."""

from marshmallow import fields

from domain.application.staff import accounts as staff
from domain.application.staff import badges, queries, sessions
from domain.errors import NotSignedIn
from domain.model.staff import Role, Staff
from webadmin.api.replies import Reply, listing
from webadmin.api.routes import Routes
from webadmin.schemas.fields import Choice, Values, about
from webadmin.schemas.staff import (
    DeviceTables,
    NewBadge,
    NewPassword,
    NewUser,
    OwnPassword,
    OwnPin,
    UserChange,
)
from webadmin.site.approvers import WrongPassword
from webadmin.site.context import casino, run

routes = Routes("staff", "The people, and the devices that act like them.")


class User(Reply):
    name = fields.String()
    role = Choice(Role)
    enabled = fields.Boolean()
    tables = fields.List(fields.String(), metadata=about("Those of a device."))
    locked_out = fields.Boolean(metadata=about("For now, after too many wrong passwords."))


class Caller(Reply):
    name = fields.String()
    role = Choice(Role)
    currency = fields.String()
    simulated = fields.Boolean(metadata=about("Whether this installation's rounds are not real."))


@routes.get("/me", queries.caller, Caller)
def get_caller() -> dict[str, object]:
    """Whom this token or session acts as, and in what kind of installation."""
    who, installation = run(queries.caller), casino().installation
    facts = {"currency": installation.currency.code, "simulated": installation.simulated}
    return {"name": who.name, "role": who.role, **facts}


@routes.put("/me/password", sessions.change_own_password, takes=OwnPassword)
def change_own_password(given: Values) -> None:
    """Change the caller's password, which ends their sessions."""
    try:
        run(sessions.change_own_password, given["old_password"], given["password"])
    except NotSignedIn as refusal:
        raise WrongPassword(refusal.message, "old_password") from refusal


@routes.put("/me/pin", badges.change_own_pin, takes=OwnPin)
def change_own_pin(given: Values) -> None:
    """Change the PIN of the caller's badge."""
    try:
        run(badges.change_own_pin, **given)
    except NotSignedIn as refusal:
        raise WrongPassword(refusal.message, "password") from refusal


@routes.get("/users", queries.users, listing("users", User))
def list_users() -> dict[str, object]:
    """Every user, disabled ones too."""
    users, locked = run(queries.users)
    return {"users": [_user(member, member.name in locked) for member in users]}


@routes.post("/users", staff.add_user, User, NewUser, status=201)
def add_user(given: Values) -> dict[str, object]:
    """Add a user. A new supervisor raises an alert."""
    return get_user(run(staff.add_user, **given))


@routes.get("/users/<name>", queries.user, User)
def get_user(name: str) -> dict[str, object]:
    """One user."""
    return _user(*run(queries.user, name))


@routes.patch("/users/<name>", staff.change_user, User, UserChange)
def change_user(given: Values, name: str) -> dict[str, object]:
    """Change a user's role, or disable or enable them."""
    run(staff.change_user, name, given.get("role"), given.get("enabled"))
    return get_user(name)


@routes.put("/users/<name>/tables", staff.set_tables, User, DeviceTables)
def set_device_tables(given: Values, name: str) -> dict[str, object]:
    """Give a device the tables that it may follow and bet at, in place of any that it had."""
    run(staff.set_tables, name, **given)
    return get_user(name)


routes.put("/users/<name>/password", staff.reset_password, takes=NewPassword).direct(
    "reset_password", "Give a user a new password. This lifts a lock-out, and ends their sessions."
)
routes.put("/users/<name>/badge", badges.set_badge, takes=NewBadge).direct(
    "set_badge", "Give a user a badge and a PIN, in place of any that they had."
)
routes.delete("/users/<name>/badge", badges.remove_badge).direct(
    "remove_badge", "Take a user's badge away."
)


def _user(member: Staff, locked_out: bool) -> dict[str, object]:
    account = {"name": member.name, "role": member.role, "enabled": member.enabled}
    return {**account, "tables": member.tables, "locked_out": locked_out}
