"""Declaring an endpoint. This is the typed face of flask-smorest, which has no types itself.

A request is judged in one order: who calls (401), whether their role may (403), what they sent
(400, 413, 422), and then the use case (403, 404, 409, 422).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partialmethod, wraps
from typing import Any, TypeVar

import flask
import flask_smorest
from marshmallow import RAISE, Schema
from werkzeug.exceptions import HTTPException

from domain.application.access import Actor, Permission
from domain.errors import SabotError
from domain.model.staff import Role
from webadmin import context
from webadmin.api.callers import Call, identify
from webadmin.api.errors import Error, http_refusal, refusal
from webadmin.api.parsing import Parser

PREFIX = "/api/v1"
View = TypeVar("View", bound=Callable[..., object])

_REFUSALS = {
    400: "The body is not a JSON object.",
    401: "No token or session, or one that is no longer good.",
    403: "The caller may not do this.",
    404: "Something that the request names does not exist.",
    409: "The wrong moment for it.",
    413: "The body is too large.",
    422: "A bad value. `field` names it.",
    503: "The database is locked, full or away. Send the same request again.",
}


class NoValues(Schema):
    """An endpoint that takes nothing refuses what it would otherwise ignore."""


@dataclass(frozen=True, slots=True)
class Endpoint:
    method: str
    path: str
    permission: Permission
    reply: type[Schema] | None
    takes: type[Schema]
    status: int


class Routes:
    """The endpoints of one subject.

    A view is given a `Call` and the URL's parts. It returns what `reply` dumps, and the first line
    of its docstring is its summary. `takes` checks the query of a GET, and the body of the rest.
    """

    def __init__(self, subject: str, description: str) -> None:
        self.subject = subject
        self.blueprint = flask_smorest.Blueprint(
            f"api_{subject}", __name__, url_prefix=PREFIX, description=description
        )
        self.blueprint.ARGUMENTS_PARSER = Parser()

    def _route(
        self,
        method: str,
        path: str,
        permission: Permission,
        reply: type[Schema] | None = None,
        takes: type[Schema] = NoValues,
        status: int = 200,
    ) -> Callable[[View], View]:
        def declare(view: View) -> View:
            endpoint = Endpoint(method, path, permission, reply, takes, status if reply else 204)
            handler = _guarded(self._documented(endpoint, view), permission)
            self.blueprint.route(path, methods=[method], tags=[self.subject])(handler)
            return view

        return declare

    get = partialmethod(_route, "GET")
    post = partialmethod(_route, "POST")
    put = partialmethod(_route, "PUT")
    patch = partialmethod(_route, "PATCH")
    delete = partialmethod(_route, "DELETE")

    def _documented(self, endpoint: Endpoint, view: Callable[..., object]) -> Any:
        @wraps(view)
        def call(actor: Actor, values: dict[str, Any], **url_parts: object) -> object:
            return view(Call(context.casino(), actor, values), **url_parts)

        blueprint, reads = self.blueprint, endpoint.method == "GET"
        handler = blueprint.response(endpoint.status, endpoint.reply)(call)
        handler = blueprint.arguments(
            endpoint.takes,
            location="query" if reads else "json",
            required=any(field.required for field in endpoint.takes().fields.values()),
            unknown=RAISE,
        )(handler)
        for status, meaning in _REFUSALS.items():
            if not (reads and status in (400, 413)):
                handler = blueprint.alt_response(status, schema=Error, description=meaning)(handler)
        roles = [role.value for role in Role if Actor("", role).may(endpoint.permission)]
        return blueprint.doc(operationId=view.__name__, **{"x-roles": roles})(handler)


def _guarded(handler: Callable[..., flask.Response], permission: Permission) -> Callable[..., Any]:
    @wraps(handler)
    def guard(**url_parts: object) -> flask.Response:
        try:
            actor = identify()
            if not actor.may(permission):  # the use case judges too; this logs the refusal
                context.casino().permit(actor, permission)
            response = handler(actor, **url_parts)
        except SabotError as error:
            response = refusal(error)
        except HTTPException as error:
            response = http_refusal(error)
        response.cache_control.no_store = True
        return response

    return guard
