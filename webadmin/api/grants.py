"""Users' API tokens, and the links that open table displays."""

from marshmallow import fields

from domain.application import staff
from domain.application.staff import GrantKind, queries
from webadmin.api.replies import Reply, Time, listing
from webadmin.api.routes import Routes
from webadmin.schemas.fields import Values, about
from webadmin.schemas.staff import Label
from webadmin.site.context import run

routes = Routes("grants", "Tokens and display links. A secret is shown once, when it is made.")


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


routes.get("/users/<name>/tokens", queries.tokens, listing("tokens", Token)).direct(
    "list_tokens", "A user's tokens, without their secrets."
)


@routes.post("/users/<name>/tokens", staff.add_token, NewToken, Label, status=201)
def add_token(given: Values, name: str) -> dict[str, str]:
    """Make a bearer token that acts as this user."""
    secret = run(staff.add_token, name, given["label"])
    return {"id": run(queries.grant_id, GrantKind.TOKEN, secret), "token": secret}


@routes.delete("/users/<name>/tokens/<token_id>", staff.revoke)
def revoke_token(name: str, token_id: str) -> None:
    """Revoke a token."""
    run(staff.revoke, GrantKind.TOKEN, name, token_id)


routes.get(
    "/tables/<name>/displays", queries.display_links, listing("displays", DisplayLink)
).direct("list_display_links", "A table's display links, without their secrets.")


@routes.post("/tables/<name>/displays", staff.add_display_link, NewDisplayLink, Label, status=201)
def add_display_link(given: Values, name: str) -> dict[str, str]:
    """Make a read-only link to a table's display."""
    secret = run(staff.add_display_link, name, given["label"])
    return {"id": run(queries.grant_id, GrantKind.DISPLAY, secret), "path": f"/display/{secret}"}


@routes.delete("/tables/<name>/displays/<link_id>", staff.revoke)
def revoke_display_link(name: str, link_id: str) -> None:
    """Revoke a display link. A display that is open through it goes dark."""
    run(staff.revoke, GrantKind.DISPLAY, name, link_id)
