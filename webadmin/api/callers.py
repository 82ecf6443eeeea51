"""Who is calling: a program with a bearer token, or a screen with its session cookie."""

from collections.abc import Callable

from flask import current_app, g, request
from flask_wtf.csrf import CSRFError

from domain.application.access import Actor
from domain.application.staff import GrantKind, sessions
from domain.errors import Forbidden, NotSignedIn
from domain.language import _
from webadmin.live.stream import Access
from webadmin.site import context
from webadmin.site.signatures import check_csrf


class CsrfRefused(Forbidden):
    code = "csrf"


def identify() -> Actor:
    """Makes the caller this request's actor."""
    g.caller = caller = _session_holder() if is_from_browser() else _token_holder()
    return caller


def is_from_browser() -> bool:
    """A bad token never falls back on the cookie. A proxy's Basic header is not ours to judge."""
    return request.headers.get("Authorization", "").partition(" ")[0].casefold() != "bearer"


def while_identified(query: Callable[..., object]) -> Access:
    """For a stream, which lasts only as long as the caller's token or session."""
    if is_from_browser():
        return context.while_signed_in(query)
    return context.access_by(_token(), query)


def _token() -> str:
    return request.headers["Authorization"].partition(" ")[2].strip()


def _token_holder() -> Actor:
    actor = sessions.actor_for(context.casino(), GrantKind.TOKEN, _token())
    if actor is None:
        raise NotSignedIn(_("That token is unknown or revoked, or its user is disabled."))
    return actor


def _session_holder() -> Actor:
    actor = context.signed_in()
    if actor is None:
        raise NotSignedIn(_("Send `Authorization: Bearer <token>`, or sign in."))
    # A browser adds the cookie to any site's request, but never a token.
    if current_app.config["WTF_CSRF_ENABLED"]:
        try:
            check_csrf()
        except CSRFError as error:
            text = _(
                "{cause} A write with a session cookie needs X-CSRFToken.", cause=error.description
            )
            raise CsrfRefused(text, "X-CSRFToken") from error
    return actor
