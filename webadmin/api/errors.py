"""Every refusal has one shape: `{"error": {"code": …, "message": …, "field": …}}`."""

import logging
from typing import Any

from flask import Response, jsonify, request
from marshmallow import fields
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from domain.errors import BadValue, OutsideLimits, SabotError, Unconfirmed
from domain.language import _
from webadmin.api.callers import is_from_browser
from webadmin.api.replies import Reply
from webadmin.site.error_pages import explained, status_of
from webadmin.site.language import translated

_HTTP_CODES = {
    400: "malformed",
    404: "not_found",
    405: "wrong_method",
    413: "too_large",
    503: "too_many_streams",
}
log = logging.getLogger(__name__)


class Problem(Reply):
    code = fields.String(metadata={"description": "Stable, for programs."})
    message = fields.String(metadata={"description": "For people. Its wording may change."})
    field = fields.String(
        allow_none=True, metadata={"description": "The value at fault, such as `stakes.0.seat`."}
    )
    approval = fields.String(
        metadata={"description": "With `outside_limits`: send it back with the `approver`."}
    )
    confirmation = fields.String(
        metadata={
            "description": "With `unconfirmed_merge` or `unknown_member`: send it back to go on."
        }
    )

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        field_obj.required = field_name not in ("approval", "confirmation")


class Error(Reply):
    error = fields.Nested(Problem)


def failure(error: Exception) -> Response:
    return refusal(explained(error))


def refusal(error: SabotError) -> Response:
    status = 422 if isinstance(error, BadValue) else status_of(error)
    response = _reply(status, error.code, error.message, error.field, **_to_send_back(error))
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if status == 503:
        log.error("%s %r: %s", request.method, request.path, error)
        response.headers["Retry-After"] = "1"
    return response


def http_refusal(error: HTTPException) -> Response:
    status = error.code or 400
    response = _reply(status, _HTTP_CODES.get(status, "malformed"), error.description or "")
    if status == 503:
        response.headers["Retry-After"] = "5"
    if isinstance(error, MethodNotAllowed):
        response.allow.update(sorted(error.valid_methods or ()))
    return response


def refuse_unrouted() -> Response | None:
    """An unknown URL or a wrong method belongs to no blueprint, so it is caught here."""
    error = request.routing_exception
    if error is None or not f"{request.path}/".startswith("/api/"):
        return None
    if isinstance(error, MethodNotAllowed):
        return http_refusal(error)
    return _reply(404, "not_found", _("There is no such URL. /api/v1/docs lists them all."))


def _to_send_back(error: SabotError) -> dict[str, str]:
    if isinstance(error, OutsideLimits) and error.approval:
        return {"approval": error.approval}
    return {"confirmation": error.confirmation} if isinstance(error, Unconfirmed) else {}


def _reply(status: int, code: str, message: str, field: str | None = None, **more: str) -> Response:
    # A screen shows the message to a person. JSON holds a text's English unless it is made a `str`.
    message = translated(message) if is_from_browser() else message
    response = jsonify(error={"code": code, "message": message, "field": field, **more})
    response.status_code = status
    return response
