"""Users' API tokens, and the links that open table displays."""

from marshmallow import Schema, fields

from domain.application import staff
from domain.application.access import Permission
from domain.errors import WrongMoment
from domain.model.staff import Staff
from domain.model.table import Table
from domain.store.credentials import Grant, GrantKind, grant_for
from domain.views.directory import get_by_name
from webadmin.api.callers import Call
from webadmin.api.routes import Routes
from webadmin.api.values import Reply, Text, Time, about, listing

routes = Routes("grants", "Tokens and display links. A secret is shown once, when it is made.")


class Label(Schema):
    label = Text(60, load_default="", metadata=about("What or where it is for."))


class Token(Reply):
    id = fields.String()
    label = fields.String()
    created_at = Time()
    used_at = Time()


class DisplayLink(Reply):
    id = fields.String()
    label = fields.String()
    created_at = Time()


class NewToken(Reply):
    id = fields.String()
    token = fields.String()


class NewDisplayLink(Reply):
    id = fields.String()
    path = fields.String(metadata=about("Opens the display on this server, with no sign-in."))


@routes.get("/users/<name>/tokens", Permission.AUDIT, listing("tokens", Token))
def list_tokens(call: Call, name: str) -> dict[str, list[Grant]]:
    """A user's tokens, without their secrets."""
    with call.casino.read(call.actor, Permission.AUDIT) as cache:
        name = get_by_name(cache, Staff, name).name
    return {"tokens": staff.grants(call.casino, call.actor, GrantKind.TOKEN, name)}


@routes.post("/users/<name>/tokens", Permission.MANAGE, NewToken, Label, status=201)
def add_token(call: Call, name: str) -> dict[str, str]:
    """Make a bearer token that acts as this user."""
    secret = staff.add_token(call.casino, call.actor, name, call["label"])
    return {"id": _id_of(call, GrantKind.TOKEN, secret), "token": secret}


@routes.delete("/users/<name>/tokens/<token_id>", Permission.MANAGE)
def revoke_token(call: Call, name: str, token_id: str) -> None:
    """Revoke a token."""
    staff.revoke(call.casino, call.actor, GrantKind.TOKEN, name, token_id)


@routes.get("/tables/<name>/displays", Permission.AUDIT, listing("displays", DisplayLink))
def list_display_links(call: Call, name: str) -> dict[str, list[Grant]]:
    """A table's display links, without their secrets."""
    with call.casino.read(call.actor, Permission.AUDIT) as cache:
        name = get_by_name(cache, Table, name).name
    return {"displays": staff.grants(call.casino, call.actor, GrantKind.DISPLAY, name)}


@routes.post("/tables/<name>/displays", Permission.MANAGE, NewDisplayLink, Label, status=201)
def add_display_link(call: Call, name: str) -> dict[str, str]:
    """Make a read-only link to a table's display."""
    secret = staff.add_display_link(call.casino, call.actor, name, call["label"])
    return {"id": _id_of(call, GrantKind.DISPLAY, secret), "path": f"/display/{secret}"}


@routes.delete("/tables/<name>/displays/<link_id>", Permission.MANAGE)
def revoke_display_link(call: Call, name: str, link_id: str) -> None:
    """Revoke a display link. A display that is open through it goes dark."""
    staff.revoke(call.casino, call.actor, GrantKind.DISPLAY, name, link_id)


def _id_of(call: Call, kind: GrantKind, secret: str) -> str:
    with call.casino.query(call.actor, Permission.MANAGE) as sql:
        grant = grant_for(sql, kind, secret)
    if grant is None:
        raise WrongMoment("Somebody revoked it as soon as it was made.")
    return grant.id
