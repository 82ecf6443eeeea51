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
        try:
            if 0 < len(cookie) <= _MOST_CHARACTERS:
                values = _values_in(app, cookie, hour=time.time() // 3600)  # since it can expire
                # A list, as of flashed messages, is changed in place and so cannot be shared.
                if all(isinstance(value, str | int) for value in values.values()):
                    return self.session_class(values)
        except BadSignature:
            return self.session_class()
        return super().open_session(app, request)


@lru_cache(_MOST_SCREENS)
def _values_in(app: Flask, cookie: str, hour: float) -> dict[str, Any]:
    signer = cast(URLSafeTimedSerializer, Sessions().get_signing_serializer(app))
    return dict(signer.loads(cookie, int(app.permanent_session_lifetime.total_seconds())))


def check_csrf() -> None:
    """Raises `CSRFError`."""
    token = request.headers.get("X-CSRFToken", "")
    sent = token, request.method, request.scheme, request.host, request.referrer or ""
    # A JSON body has no field for a token, so the verdict depends on nothing else.
    if token and request.is_json and sum(map(len, sent)) <= _MOST_CHARACTERS:
        _check_once(current_app.secret_key, session.get("csrf_token"), *sent)
    else:
        current_app.extensions["csrf"].protect()


@lru_cache(_MOST_SCREENS)
def _check_once(*_all_that_decides: object) -> None:
    current_app.extensions["csrf"].protect()
