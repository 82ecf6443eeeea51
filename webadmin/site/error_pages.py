"""Turning a refusal into a status and a page that says what to do."""

import logging

from flask import Flask, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, InternalServerError, NotFound, RequestEntityTooLarge
from werkzeug.http import HTTP_STATUS_CODES

from domain import errors
from domain.application.failures import as_reported, damage_behind, start_request
from domain.errors import SabotError
from domain.language import _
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
    400: _("That cannot be used"),
    403: _("Not allowed"),
    404: _("Not found"),
    405: _("Method Not Allowed"),
    409: _("Not possible now"),
    413: _("Too large"),
    500: _("Something went wrong"),
    503: _("Not available"),
}
log = logging.getLogger(__name__)


def register(app: Flask) -> None:
    app.before_request_funcs.setdefault(None, []).insert(0, start_request)
    app.register_error_handler(Exception, _failure_page)
    app.register_error_handler(HTTPException, http_error_page)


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
        return live.refusal(live.SIGNED_OUT if status_of(error) == 401 else error.message)
    if isinstance(error, errors.NotSignedIn):
        here = request.full_path.removesuffix("?") if request.method == "GET" else None
        return redirect(url_for("account.login", next=None if here == "/" else here))
    return _page(status_of(error), error.message)


def http_error_page(error: HTTPException) -> ResponseReturnValue:
    message = error.description or ""
    if isinstance(error, CSRFError):
        message = _("This form is out of date, or came from another site. Reload its page.")
    elif isinstance(error, NotFound) and request.url_rule is None:
        message = _("There is no page at this address.")
    elif isinstance(error, InternalServerError):
        message = _(
            "Sabot failed, and its log has the details. Look at the result before you repeat a"
            " change. If this goes on, `sabot verify --deep` tells whether `sabot rebuild` is due."
        )
    elif isinstance(error, RequestEntityTooLarge):
        size = f"{(request.max_content_length or 0) >> 10:,}"
        message = _("The most that this page takes is {size} KB.", size=size)
    headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
    return *_page(error.code or 500, message), headers


def _page(status: int, message: str) -> tuple[str, int]:
    facts = {"title": _TITLES.get(status) or HTTP_STATUS_CODES[status], "message": message}
    try:
        return render_template("error.html", **facts), status
    except (errors.StoreUnavailable, errors.DamagedLog) as error:
        log.warning("Showing an error without the menu, which needs the database: %s", error)
        return render_template("error.html", bare=True, **facts), status
