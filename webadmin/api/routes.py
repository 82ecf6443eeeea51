"""Declaring an endpoint. This is the typed face of flask-smorest, which has no types itself.

A request is judged in one order: who calls (401), whether their role may (403), what they sent
(400, 413, 422), and then the use case (403, 404, 409, 422).
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial, wraps
from typing import Any, TypeVar

import flask
import flask_smorest
from marshmallow import RAISE, Schema
from werkzeug.exceptions import HTTPException
from werkzeug.http import parse_dict_header

from domain.application.access import Actor
from domain.application.use_cases import may_use
from domain.model.staff import Role
from webadmin.api.callers import identify
from webadmin.api.errors import failure, http_refusal
from webadmin.schemas.api_requests import Parser
from webadmin.schemas.fields import Shared, Values
from webadmin.site.context import permit, run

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


class NoValues(Shared):
    """An endpoint that takes nothing refuses what it would otherwise ignore."""


class Routes:
    """The endpoints of one subject: `routes.post(path, use_case, reply, takes)`."""

    def __init__(self, subject: str, description: str) -> None:
        self.subject = subject
        self.events: dict[str, Schema] = {}
        self.blueprint = flask_smorest.Blueprint(
            f"api_{subject}", __name__, url_prefix=PREFIX, description=description
        )
        self.blueprint.ARGUMENTS_PARSER = Parser()
        self.get = partial(Endpoint, self, "GET")
        self.post = partial(Endpoint, self, "POST")
        self.put = partial(Endpoint, self, "PUT")
        self.patch = partial(Endpoint, self, "PATCH")
        self.delete = partial(Endpoint, self, "DELETE")


@dataclass(frozen=True, slots=True)
class Endpoint:
    routes: Routes
    method: str
    path: str
    use_case: Callable[..., object]  # which says what roles may call it
    reply: type[Schema] | None = None  # without one, the status is 204
    takes: type[Schema] = NoValues  # checks the query of a GET, and the body of the rest
    status: int = 200
    events: Mapping[str, Schema] | None = None  # in place of a reply: a stream's data, by name
    then: Callable[..., object] | None = None  # the query for the reply, given the URL's parts

    def direct(self, name: str, summary: str, then: Callable[..., object] | None = None) -> None:
        """Runs the use case with the URL's parts in order, and the values by name.

        The reply is what it returns, or else what the query `then` gives for the URL's parts.
        """

        def view(given: Values, **url_parts: object) -> object:
            return run(self.use_case, *url_parts.values(), **given)

        replace(self, then=then)._serve(view, name, summary)

    def __call__(self, view: View) -> View:
        """Decorates a view, which is given the values, if it `takes` any, and the URL's parts."""

        def without_values(_given: Values, **url_parts: object) -> object:
            return view(**url_parts)

        handler = without_values if self.takes is NoValues else view
        self._serve(handler, view.__name__, view.__doc__)
        return view

    def _serve(self, view: Callable[..., object], name: str, summary: str | None) -> None:
        blueprint, reads = self.routes.blueprint, self.method == "GET"
        if self.then:
            view = _followed_by(self.then, view)
        view.__name__, view.__doc__ = name, summary  # the OpenAPI document gives both
        status = self.status if self.reply or self.events else 204
        handler = blueprint.response(status, self.reply)(view)
        takes = self.takes()  # given the class, the library would make one for every request
        handler = blueprint.arguments(
            takes,
            location="query" if reads else "json",
            required=any(field.required for field in takes.fields.values()),
            unknown=RAISE,
        )(handler)
        # Not by `alt_response`, which copies all that is documented so far, each time.
        replies: dict[int, dict[str, Any]] = {
            code: {"description": meaning, "content": {"application/json": {"schema": "Error"}}}
            for code, meaning in _REFUSALS.items()
            if not (reads and code in (400, 413))
        }
        if self.then:
            replies[204] = {"description": "Done, and the request had `Prefer: return=minimal`."}
        facts = {"operationId": name, "x-roles": roles_for(self.use_case), "responses": replies}
        if self.events:
            self.routes.events |= self.events
            replies[status] = _stream_of(self.events)
        handler = guarded(blueprint.doc(**facts)(handler), self.use_case)
        blueprint.route(self.path, methods=[self.method], tags=[self.routes.subject])(handler)


def _followed_by(
    query: Callable[..., object], view: Callable[..., object]
) -> Callable[..., object]:
    def answer(given: Values, **url_parts: object) -> object:
        view(given, **url_parts)
        wishes = parse_dict_header(flask.request.headers.get("Prefer", "").lower())
        if wishes.get("return") == "minimal":
            return flask.Response(status=204, headers={"Preference-Applied": "return=minimal"})
        return run(query, *url_parts.values())

    return answer


def _stream_of(events: Mapping[str, Schema]) -> dict[str, Any]:
    """OpenAPI 3.1 has no word for a stream's events, so `x-events` names the schema of each."""
    named = {
        name: {"$ref": f"#/components/schemas/{type(s).__name__}"} for name, s in events.items()
    }
    content = {"schema": {"type": "string"}, "x-events": named}
    return {"description": "An endless stream.", "content": {"text/event-stream": content}}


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
