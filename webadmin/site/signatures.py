"""A console sends the same cookie and CSRF token with every tap, and each is checked only once.

The libraries' checks took a fifth of a bet's time. Only what passed is remembered. Whether the
session still stands is the store's to say, at every request.
"""

import time
from functools import lru_cache
from typing import Any, cast

from flask import Flask, Request, current_app, request, session
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from itsdangerous import BadSignature, URLSafeTimedSerializer

_MOST_SCREENS = 2048
_MOST_CHARACTERS = 1000  # of what is remembered for one


class Sessions(SecureCookieSessionInterface):
    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        cookie = request.cookies.get(self.get_cookie_name(app), "")
        if 0 < len(cookie) <= _MOST_CHARACTERS:
            try:
                values, signed_at = _opened(app, app.secret_key, cookie)
            except BadSignature:
                return self.session_class()
            is_fresh = 0 <= time.time() - signed_at < app.permanent_session_lifetime.total_seconds()
            # A list, as of flashed messages, is changed in place and so cannot be shared.
            if is_fresh and all(isinstance(value, str | int) for value in values.values()):
                return self.session_class(values)
        return super().open_session(app, request)


@lru_cache(_MOST_SCREENS)
def _opened(app: Flask, _key: object, cookie: str) -> tuple[dict[str, Any], float]:
    signer = cast(URLSafeTimedSerializer, Sessions().get_signing_serializer(app))
    values, signed_at = signer.loads(cookie, return_timestamp=True)
    return values, signed_at.timestamp()


def check_csrf() -> None:
    """Raises `CSRFError`."""
    token = request.headers.get("X-CSRFToken", "")
    sent = token, request.method, request.scheme, request.host, request.referrer or ""
    # With no form to hold a token, and no time limit, the verdict depends on nothing else.
    is_settled = request.is_json and current_app.config["WTF_CSRF_TIME_LIMIT"] is None
    if token and is_settled and sum(map(len, sent)) <= _MOST_CHARACTERS:
        _check_once(current_app.secret_key, session.get("csrf_token"), *sent)
    else:
        current_app.extensions["csrf"].protect()


@lru_cache(_MOST_SCREENS)
def _check_once(*_all_that_decides: object) -> None:
    """It judges the current request. The arguments are only what that is remembered by."""
    current_app.extensions["csrf"].protect()
