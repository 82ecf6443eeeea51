"""Turning a refusal into a status and a page that says what to do."""

import logging

from flask import Flask, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge
from werkzeug.http import HTTP_STATUS_CODES

from domain import errors
from domain.errors import SabotError
from webadmin import live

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
    app.register_error_handler(SabotError, refusal_page)
    app.register_error_handler(HTTPException, http_error_page)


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
