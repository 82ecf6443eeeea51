"""The casino and the person behind the request in hand."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

from flask import Flask, current_app, request, session
from flask_login import LoginManager, current_user, login_user

from domain.application.access import Actor, Permission
from domain.application.casino import Casino
from domain.application.staff import sessions
from domain.errors import NotSignedIn
from domain.store.credentials import GrantKind
from domain.views.alerts import count_open
from webadmin.live import streams as live


@dataclass(frozen=True, slots=True)
class _Visitor:
    """Flask-Login's user. The cookie holds only the secret of a session that the store keeps."""

    actor: Actor
    secret: str
    is_active = True
    is_authenticated = True
    is_anonymous = False

    def get_id(self) -> str:
        return self.secret


def register(app: Flask) -> None:
    logins = LoginManager(app, add_context_processor=False)
    logins.session_protection = None  # a supervisor's phone changes address along the floor
    logins.user_loader(_load_visitor)
    app.add_template_global(signed_in)
    app.add_template_global(may)
    app.add_template_global(open_alert_count)
    app.context_processor(_site_facts)


def casino() -> Casino:
    return cast(Casino, current_app.extensions["casino"])


def signed_in() -> Actor | None:
    return cast(Actor, current_user.actor) if current_user.is_authenticated else None


def actor() -> Actor:
    """Who is asking. If nobody is signed in, a page goes to /login."""
    who = signed_in()
    if who is None:
        raise NotSignedIn("Sign in first.")
    return who


def may(permission: str) -> bool:
    """For templates, which leave out what would be refused: `may("SUPERVISE")`."""
    who = signed_in()
    return who is not None and who.may(Permission[permission])


def open_alert_count() -> int:
    with casino().query(actor(), Permission.AUDIT) as sql:
        return count_open(sql)


def sign_in(who: Actor) -> None:
    """Start a session for somebody whose identity is already proven."""
    secret = sessions.open_session(casino(), who, request.remote_addr or "an unknown address")
    sign_out()
    login_user(_Visitor(who, secret))


def sign_out() -> None:
    if secret := session.get("_user_id"):
        sessions.close_session(casino(), secret)
    session.clear()


def while_signed_in(
    permission: Permission, active: bool | Callable[[], bool] = False
) -> Callable[[], bool]:
    """Checks the permission now, and gives a stream its `still_allowed`.

    Watching puts off the idle sign-out only while `active` says so.
    """
    house = casino()
    house.permit(actor(), permission)
    secret = current_user.secret

    def still_allowed() -> bool:
        working = active() if callable(active) else active
        who = sessions.actor_for(house, GrantKind.SESSION, secret, active=working)
        return who is not None and who.may(permission)

    return still_allowed


def _load_visitor(secret: str) -> _Visitor | None:
    # Streams and the session's check call by themselves, which is no sign that anybody is there.
    unattended = live.is_wanted() or request.endpoint == "account.session"
    who = sessions.actor_for(casino(), GrantKind.SESSION, secret, active=not unattended)
    return _Visitor(who, secret) if who else None


def _site_facts() -> dict[str, Any]:
    return {"installation": casino().installation, "demo": current_app.extensions["demo"]}
