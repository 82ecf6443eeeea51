"""The casino and the person behind the current request."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

from flask import Flask, current_app, g, request, session
from flask_login import LoginManager, current_user, login_user

from domain.application.access import Actor, Permission
from domain.application.alerts.queries import urgent_count
from domain.application.casino import Casino
from domain.application.staff import GrantKind, languages, sessions
from domain.application.staff.watchers import watchers
from domain.application.use_cases import Declared, P, R, check_may_use
from domain.errors import NotSignedIn
from domain.language import _
from webadmin.live import streams as live
from webadmin.live.stream import Access
from webadmin.site import language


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
    logins._session_identifier_generator = str  # or it would hash that address at every request
    logins.user_loader(_load_visitor)
    app.add_template_global(signed_in)
    app.add_template_global(may)
    app.add_template_global(urgent_alert_count)
    app.context_processor(_site_facts)


def casino() -> Casino:
    return cast(Casino, current_app.extensions["casino"])


def signed_in() -> Actor | None:
    return getattr(current_user, "actor", None)


def actor() -> Actor:
    """Who is asking. If nobody is signed in, a page goes to /login."""
    who: Actor | None = g.get("caller") or signed_in()  # the API knows callers by token too
    if who is None:
        raise NotSignedIn(_("Sign in first."))
    return who


def run(use_case: Declared[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
    """A command or a query, as whoever is asking."""
    return use_case(casino(), actor(), *args, **kwargs)


def permit(use_case: Callable[..., object]) -> None:
    """Refuses now whoever this use case would refuse for their role."""
    check_may_use(casino(), actor(), use_case)


def may(permission: str) -> bool:
    """For templates, which leave out what would be refused: `may("SUPERVISE")`."""
    who = signed_in()
    return who is not None and who.may(Permission[permission])


def urgent_alert_count() -> int:
    return run(urgent_count)


def sign_in(who: Actor) -> None:
    """Start a session for somebody whose identity is already proven."""
    secret = sessions.open_session(casino(), who, request.remote_addr or "an unknown address")
    if "_user_id" not in session and language.SESSION_KEY in session:  # chosen at the sign-in page
        languages.choose_language(casino(), who, session[language.SESSION_KEY])
    chosen = languages.own_language(casino(), who)
    sign_out()
    login_user(_Visitor(who, secret))
    if chosen:
        session[language.SESSION_KEY] = chosen


def sign_out() -> None:
    if secret := session.get("_user_id"):
        sessions.close_session(casino(), secret)
    session.clear()


def while_signed_in(
    query: Callable[..., object], is_at_work: Callable[[], bool] = lambda: False
) -> Access:
    """Checks the query's permission now, and gives what a stream needs to check it again.

    Watching puts off the idle sign-out only while `is_at_work`, which runs outside any request.
    """
    permit(query)
    return access_by(current_user.secret, query, is_at_work)


def access_by(
    secret: str,
    query: Callable[..., object] | None = None,
    is_at_work: Callable[[], bool] = lambda: False,
) -> Access:
    """For the secret of a session, a token or a display link that has just been accepted."""
    watcher = watchers(casino(), [secret]).get(secret)
    if watcher is None or (watcher.actor and watcher.actor != actor()):
        raise NotSignedIn(_("Sign in first."))
    return Access(secret, watcher, query, is_at_work)


def _load_visitor(secret: str) -> _Visitor | None:
    # Streams and the session's check call by themselves, which is no sign that anybody is there.
    unattended = live.is_wanted() or request.endpoint == "account.session"
    who = sessions.actor_for(casino(), GrantKind.SESSION, secret, active=not unattended)
    return _Visitor(who, secret) if who else None


def _site_facts() -> dict[str, Any]:
    return {"installation": casino().installation, "demo": current_app.extensions["demo"]}
