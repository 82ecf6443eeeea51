"""Who is calling: a program with a bearer token, or a screen with its session cookie."""

from dataclasses import dataclass
from typing import Any

from flask import current_app, request
from flask_wtf.csrf import CSRFError
from marshmallow import Schema, fields

from domain.application.access import Actor
from domain.application.casino import Casino
from domain.application.staff import sessions
from domain.errors import Forbidden, NotSignedIn
from domain.store.credentials import GrantKind
from webadmin.api.values import Text, about
from webadmin.site import context


class CsrfRefused(Forbidden):
    code = "csrf"


class WrongPassword(Forbidden):
    """Not a 401: the caller's own token or session is still good."""

    code = "wrong_password"


class Credentials(Schema):
    name = Text(80, required=True)
    password = Text(1000, required=True, metadata={"format": "password"})


class Approvable(Schema):
    approver = fields.Nested(
        Credentials,
        load_default=None,
        metadata=about("A supervisor who gives their own credentials at the caller's screen."),
    )


@dataclass(frozen=True, slots=True)
class Call:
    """One request from a known caller. `call["seat"]` is a value that its schema has checked."""

    casino: Casino
    actor: Actor
    values: dict[str, Any]

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    @property
    def is_from_browser(self) -> bool:
        return _bearer_secret() is None

    def approver(self) -> Actor | None:
        given = self["approver"]
        if given is None:
            return None
        try:
            return sessions.authenticate(self.casino, given["name"], given["password"])
        except NotSignedIn as refusal:
            raise WrongPassword(str(refusal), "approver") from refusal


def identify() -> Actor:
    """A bad token never falls back on the cookie. A proxy's Basic header is not ours to judge."""
    if (secret := _bearer_secret()) is None:
        return _session_holder()
    actor = sessions.actor_for(context.casino(), GrantKind.TOKEN, secret)
    if actor is None:
        raise NotSignedIn("That token is unknown or revoked, or its user is disabled.")
    return actor


def _bearer_secret() -> str | None:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.casefold() == "bearer" else None


def _session_holder() -> Actor:
    try:
        actor = context.actor()
    except NotSignedIn as error:
        raise NotSignedIn("Send `Authorization: Bearer <token>`, or sign in.") from error
    # A browser adds the cookie to any site's request, but never a token.
    if current_app.config["WTF_CSRF_ENABLED"]:
        try:
            current_app.extensions["csrf"].protect()
        except CSRFError as error:
            message = f"{error.description} A write with a session cookie needs X-CSRFToken."
            raise CsrfRefused(message, "X-CSRFToken") from error
    return actor
