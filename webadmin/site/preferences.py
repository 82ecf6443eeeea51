"""A screen's choices, such as its language. Each has a cookie, so it outlasts a sign-out."""

from datetime import timedelta
from urllib.parse import quote, unquote

from flask import Response, current_app, request


def recall(name: str) -> str:
    """Empty if this browser has made no such choice."""
    return unquote(request.cookies.get(_cookie(name), ""))


def remember(response: Response, name: str, value: str, lasts: timedelta) -> Response:
    secure = current_app.config["SESSION_COOKIE_SECURE"]
    response.set_cookie(
        _cookie(name), quote(value), lasts, secure=secure, httponly=True, samesite="Lax"
    )
    return response


def _cookie(name: str) -> str:
    return f"{current_app.config['SESSION_COOKIE_NAME']}-{name}"
