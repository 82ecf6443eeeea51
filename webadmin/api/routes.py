"""Declaring an endpoint. This is the typed face of flask-smorest, which has no types itself.

A request is judged in one order: who calls (401), whether their role may (403), what they sent
(400, 413, 422), and then the use case (403, 404, 409, 422).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar

import flask
import flask_smorest
from marshmallow import RAISE, Schema
from werkzeug.exceptions import HTTPException

from domain.application.access import Actor, Permission
from domain.model.staff import Role
from webadmin.api.callers import Call, identify
from webadmin.api.errors import failure, http_refusal
from webadmin.api.parsing import Parser
from webadmin.site import context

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


class Routes:
    """The endpoints of one subject: `@routes.post(path, permission, reply, takes)`."""

    def __init__(self, subject: str, description: str) -> None:
        self.subject = subject
        self.blueprint = flask_smorest.Blueprint(
            f"api_{subject}", __name__, url_prefix=PREFIX, description=description
        )
        self.blueprint.ARGUMENTS_PARSER = Parser()
        self.get = _Method(self, "GET")
        self.post = _Method(self, "POST")
        self.put = _Method(self, "PUT")
        self.patch = _Method(self, "PATCH")
        self.delete = _Method(self, "DELETE")


@dataclass(frozen=True, slots=True)
class _Method:
    routes: Routes
    name: str

    def __call__(
        self,
        path: str,
        permission: Permission,
        reply: type[Schema] | None = None,
        takes: type[Schema] = NoValues,
        status: int = 200,
    ) -> Callable[[View], View]:
        """A view is given a `Call` and the URL's parts, and returns what `reply` dumps.

        `takes` checks the query of a GET, and the body of the rest. With no `reply` the status is
        204. The view's docstring describes it in the OpenAPI document.
        """
        blueprint, reads = self.routes.blueprint, self.name == "GET"
        roles = [role.value for role in Role if Actor("", role).may(permission)]
        # Not by `alt_response`, which copies all that is documented so far, each time.
        refusals = {
            code: {"description": meaning, "content": {"application/json": {"schema": "Error"}}}
            for code, meaning in _REFUSALS.items()
            if not (reads and code in (400, 413))
        }

        def declare(view: View) -> View:
            handler = blueprint.response(status if reply else 204, reply)(_given_a_call(view))
            handler = blueprint.arguments(
                takes,
                location="query" if reads else "json",
                required=any(field.required for field in takes().fields.values()),
                unknown=RAISE,
            )(handler)
            facts = {"operationId": view.__name__, "x-roles": roles, "responses": refusals}
            handler = guarded(blueprint.doc(**facts)(handler), permission)
            blueprint.route(path, methods=[self.name], tags=[self.routes.subject])(handler)
            return view

        return declare


def _given_a_call(view: Callable[..., object]) -> Callable[..., object]:
    @wraps(view)
    def call(actor: Actor, values: dict[str, Any], **url_parts: object) -> object:
        return view(Call(context.casino(), actor, values), **url_parts)

    return call


def guarded(handler: Callable[..., flask.Response], permission: Permission) -> Callable[..., Any]:
    """Calls `handler(actor, **url_parts)`, and gives any refusal the API's shape."""

    @wraps(handler)
    def guard(**url_parts: object) -> flask.Response:
        try:
            actor = identify()
            if not actor.may(permission):  # the use case judges too; this logs the refusal
                context.casino().permit(actor, permission)
            return handler(actor, **url_parts)
        except HTTPException as error:
            return http_refusal(error)
        except Exception as error:  # noqa: BLE001 - what is no refusal is raised again
            return failure(error)

    return guard
