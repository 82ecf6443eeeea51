"""What holds for every request: cookies, CSRF, the size limit and the browser's policies."""

from collections.abc import Callable
from typing import TypeVar

from flask import Flask, Response, current_app, request
from flask_wtf.csrf import CSRFProtect
from werkzeug.middleware.proxy_fix import ProxyFix

from domain.application.installation import Installation
from webadmin.site.signatures import Sessions

MAX_REQUEST_BYTES = 256 * 1024
_POLICIES = {
    "Content-Security-Policy": "default-src 'self'; object-src 'none'; base-uri 'none';"
    " form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    # Proxies log the Referer, and a display's address is its secret. The CSRF check needs the host.
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
View = TypeVar("View", bound=Callable[..., object])


def register(app: Flask, installation: Installation) -> None:
    app.config.update(
        SECRET_KEY=installation.cookie_key,
        # Browsers share cookies among a host's ports, so two installations need two names.
        SESSION_COOKIE_NAME=f"sabot-{installation.id[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=installation.behind_tls_proxy,
        WTF_CSRF_TIME_LIMIT=None,  # a token lasts as long as its session: a whole shift
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
    )
    if installation.behind_tls_proxy:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_host=1)  # type: ignore[method-assign]
    app.before_request(_apply_upload_limit)  # before the CSRF check reads the body
    app.session_interface = Sessions()
    CSRFProtect(app)
    app.after_request(_add_policies)


def accepts_upload(limit_bytes: int) -> Callable[[View], View]:
    """Lets one view take a larger request than the rest. Goes below its route decorator."""

    def mark(view: View) -> View:
        vars(view)["upload_limit"] = limit_bytes
        return view

    return mark


def _apply_upload_limit() -> None:
    view = current_app.view_functions.get(request.endpoint or "")
    if limit := getattr(view, "upload_limit", None):
        request.max_content_length = limit


def _add_policies(response: Response) -> Response:
    own = set(response.headers.keys())
    response.headers.extend([(name, text) for name, text in _POLICIES.items() if name not in own])
    if request.is_secure:
        response.headers["Strict-Transport-Security"] = "max-age=31536000"
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"
    return response
