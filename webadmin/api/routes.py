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

from domain.application.access import Actor
from domain.application.use_cases import may_use
from domain.model.staff import Role
from webadmin.api.callers import identify
from webadmin.api.errors import failure, http_refusal
from webadmin.schemas.api_requests import Parser
from webadmin.site.context import permit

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
    """The endpoints of one subject: `@routes.post(path, use_case, reply, takes)`."""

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
        use_case: Callable[..., object],
        reply: type[Schema] | None = None,
        takes: type[Schema] = NoValues,
        status: int = 200,
    ) -> Callable[[View], View]:
        """A view is given the values, if it `takes` any, and the URL's parts.

        Its roles are those of the `use_case`. `takes` checks the query of a GET, and the body of
        the rest. It returns what `reply` dumps, and with no `reply` the status is 204. Its
        docstring describes it in the OpenAPI document.
        """
        blueprint, reads = self.routes.blueprint, self.name == "GET"
        roles = roles_for(use_case)
        # Not by `alt_response`, which copies all that is documented so far, each time.
        refusals = {
            code: {"description": meaning, "content": {"application/json": {"schema": "Error"}}}
            for code, meaning in _REFUSALS.items()
            if not (reads and code in (400, 413))
        }

        def declare(view: View) -> View:
            handler = _without_values(view) if takes is NoValues else view
            handler = blueprint.response(status if reply else 204, reply)(handler)
            handler = blueprint.arguments(
                takes,
                location="query" if reads else "json",
                required=any(field.required for field in takes().fields.values()),
                unknown=RAISE,
            )(handler)
            facts = {"operationId": view.__name__, "x-roles": roles, "responses": refusals}
            handler = guarded(blueprint.doc(**facts)(handler), use_case)
            blueprint.route(path, methods=[self.name], tags=[self.routes.subject])(handler)
            return view

        return declare


def _without_values(view: Callable[..., object]) -> Callable[..., object]:
    return wraps(view)(lambda _values, **url_parts: view(**url_parts))


def roles_for(use_case: Callable[..., object]) -> list[str]:
    return [role.value for role in Role if may_use(Actor("", role), use_case)]


def guarded(
    handler: Callable[..., flask.Response], use_case: Callable[..., object]
) -> Callable[..., Any]:
    """Judges the caller first, and gives any refusal the API's shape."""

    @wraps(handler)
    def guard(**url_parts: object) -> flask.Response:
        try:
            if not may_use(identify(), use_case):  # the use case judges too; this logs the refusal
                permit(use_case)
            return handler(**url_parts)
        except HTTPException as error:
            return http_refusal(error)
        except Exception as error:  # noqa: BLE001 - what is no refusal is raised again
            return failure(error)

    return guard
