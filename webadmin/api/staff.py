"""Staff, and the caller's own account."""

from marshmallow import Schema, fields

from domain.application.access import Permission
from domain.application.staff import accounts as staff
from domain.application.staff import sessions
from domain.errors import NotSignedIn
from domain.model.staff import Role, Staff
from domain.store.aggregate_cache import AggregateCache
from domain.views.directory import everyone, get_by_name
from webadmin.api.callers import Call, WrongPassword
from webadmin.api.routes import Routes
from webadmin.api.values import Reply, Switch, Text, about, choice, listing

routes = Routes("staff", "The people, and the devices that act like them.")


class NewUser(Schema):
    name = Text(40, required=True)
    role = choice(Role, required=True)
    password = Text(
        staff.MAX_PASSWORD_LENGTH,
        staff.MIN_PASSWORD_LENGTH,
        load_default=None,
        metadata=about("Without one, the user can act only through a token."),
    )


class UserChange(Schema):
    role = choice(Role)
    enabled = Switch()


class NewPassword(Schema):
    password = Text(staff.MAX_PASSWORD_LENGTH, staff.MIN_PASSWORD_LENGTH, required=True)


class OwnPassword(NewPassword):
    old_password = Text(staff.MAX_PASSWORD_LENGTH, required=True)


class User(Reply):
    name = fields.String()
    role = choice(Role)
    enabled = fields.Boolean()
    locked_out = fields.Boolean(metadata=about("For now, after too many wrong passwords."))


class Caller(Reply):
    name = fields.String()
    role = choice(Role)
    currency = fields.String()
    simulated = fields.Boolean(metadata=about("Whether this installation's rounds are not real."))


@routes.get("/me", Permission.VIEW, Caller)
def get_caller(call: Call) -> dict[str, object]:
    """Whom this token or session acts as, and in what kind of installation."""
    return {
        "name": call.actor.name,
        "role": call.actor.role,
        "currency": call.casino.currency.code,
        "simulated": call.casino.installation.simulated,
    }


@routes.put("/me/password", Permission.VIEW, takes=OwnPassword)
def change_own_password(call: Call) -> None:
    """Change the caller's password, which ends their sessions."""
    old, new = call["old_password"], call["password"]
    try:
        sessions.change_own_password(call.casino, call.actor, old, new)
    except NotSignedIn as refusal:
        raise WrongPassword(str(refusal), "old_password") from refusal


@routes.get("/users", Permission.AUDIT, listing("users", User))
def list_users(call: Call) -> dict[str, object]:
    """Every user, disabled ones too."""
    with call.casino.read(call.actor, Permission.AUDIT) as cache:
        return {"users": [_user(call, cache, member) for member in everyone(cache, Staff)]}


@routes.post("/users", Permission.MANAGE, User, NewUser, status=201)
def add_user(call: Call) -> dict[str, object]:
    """Add a user. A new supervisor raises an alert."""
    name = staff.add_user(call.casino, call.actor, call["name"], call["role"], call["password"])
    return get_user(call, name)


@routes.get("/users/<name>", Permission.AUDIT, User)
def get_user(call: Call, name: str) -> dict[str, object]:
    """One user."""
    with call.casino.read(call.actor, Permission.AUDIT) as cache:
        return _user(call, cache, get_by_name(cache, Staff, name))


@routes.patch("/users/<name>", Permission.MANAGE, User, UserChange)
def change_user(call: Call, name: str) -> dict[str, object]:
    """Change a user's role, or disable or enable them."""
    role, enabled = call.values.get("role"), call.values.get("enabled")
    staff.change_user(call.casino, call.actor, name, role, enabled)
    return get_user(call, name)


@routes.put("/users/<name>/password", Permission.MANAGE, takes=NewPassword)
def reset_password(call: Call, name: str) -> None:
    """Give a user a new password. This lifts a lock-out, and ends their sessions."""
    staff.reset_password(call.casino, call.actor, name, call["password"])


def _user(call: Call, cache: AggregateCache, member: Staff) -> dict[str, object]:
    return {
        "name": member.name,
        "role": member.role,
        "enabled": member.enabled,
        "locked_out": sessions.is_locked_out(call.casino, cache.sql, member.name),
    }
