"""Turning a refusal into a status and a page that says what to do."""

import logging

from flask import Flask, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, InternalServerError, NotFound, RequestEntityTooLarge
from werkzeug.http import HTTP_STATUS_CODES

from domain import errors
from domain.application.failures import as_reported, damage_behind
from domain.errors import SabotError
from domain.store.database import STORED_EVENTS
from webadmin.live import streams as live
from webadmin.site.context import casino

_STATUSES: dict[type[SabotError], int] = {
    errors.NotSignedIn: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.WrongMoment: 409,
    errors.StoreUnavailable: 503,
    errors.DamagedLog: 503,
}
_TITLES = {
    400: "That cannot be used",
    403: "Not allowed",
    404: "Not found",
    409: "Not possible now",
    413: "Too large",
    500: "Something went wrong",
    503: "Not available",
}
log = logging.getLogger(__name__)


def register(app: Flask) -> None:
    # First, since a thread serves one request after another.
    app.before_request_funcs.setdefault(None, []).insert(0, _start_request)
    app.register_error_handler(Exception, _failure_page)
    app.register_error_handler(HTTPException, http_error_page)


def _start_request() -> None:
    STORED_EVENTS.set(False)


def explained(error: Exception) -> SabotError:
    """What to tell the caller. An error that nothing explains is raised again, as a bug."""
    if damage := damage_behind(error, casino().installation.database):
        log.error("%s It may have caused this:", damage, exc_info=error)
        error = damage
    if not isinstance(error, SabotError):
        raise error
    return as_reported(error, only_reads=request.method in ("GET", "HEAD"))


def _failure_page(error: Exception) -> ResponseReturnValue:
    return refusal_page(explained(error))


def status_of(error: SabotError) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)


def refusal_page(error: SabotError) -> ResponseReturnValue:
    if live.is_wanted() and status_of(error) in (401, 403, 404):
        return live.refusal(live.SIGNED_OUT if status_of(error) == 401 else str(error))
    if isinstance(error, errors.NotSignedIn):
        here = request.full_path.removesuffix("?") if request.method == "GET" else None
        return redirect(url_for("account.login", next=None if here == "/" else here))
    return _page(status_of(error), str(error))


def http_error_page(error: HTTPException) -> ResponseReturnValue:
    message = error.description or ""
    if isinstance(error, CSRFError):
        message = "This form is out of date, or came from another site. Reload its page."
    elif isinstance(error, NotFound) and request.url_rule is None:
        message = "There is no page at this address."
    elif isinstance(error, InternalServerError):
        message = (
            "Sabot failed, and its log has the details. Look at the result before you repeat a"
            " change. If this goes on, `sabot verify --deep` tells whether `sabot rebuild` is due."
        )
    elif isinstance(error, RequestEntityTooLarge):
        message = (
            f"The most that this page takes is {(request.max_content_length or 0) >> 10:,} KB."
        )
    headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
    return *_page(error.code or 500, message), headers


def _page(status: int, message: str) -> tuple[str, int]:
    facts = {"title": _TITLES.get(status) or HTTP_STATUS_CODES[status], "message": message}
    try:
        return render_template("error.html", **facts), status
    except (errors.StoreUnavailable, errors.DamagedLog) as error:
        log.warning("Showing an error without the menu, which needs the database: %s", error)
        return render_template("error.html", bare=True, **facts), status
