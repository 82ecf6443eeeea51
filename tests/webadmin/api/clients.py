"""Programs that call the API. Every reply they get is checked against the OpenAPI document."""

import re
from functools import cache, partialmethod

from jsonschema import Draft202012Validator

from domain.application import staff
from domain.application.access import Actor
from tests.pit import PASSWORD, STAFF
from webadmin.api import document
from webadmin.app import create_app

PREFIX = "/api/v1"


@cache
def operations():
    """(method, path, operation) for all that the document describes."""
    return [
        (method.upper(), path.removeprefix(PREFIX), operation)
        for path, item in document()["paths"].items()
        for method, operation in item.items()
        if method != "parameters"
    ]


def credentials(actor, password=PASSWORD):
    return {"name": actor.name, "password": password}


def bet(stake="100", key="k1", seat="3", kind="banker", **more):
    return {"key": key, "seat": seat, "kind": kind, "stake": stake, **more}


def stakes(round_):
    return {(each["seat"], each["kind"]): each["stake"] for each in round_["bets"]}


def cause(reply):
    return reply["error"]["code"], reply["error"]["field"]


class Api:
    """`api.dealer`, `api.supervisor` and so on: a client for each of the pit's staff."""

    def __init__(self, pit):
        self._casino, self.app = pit.casino, create_app(pit.casino)
        self.app.testing = True
        self.nobody = self.holder_of(None)
        with pit.casino.store.write():
            for actor in STAFF:
                token = staff.add_token(pit.casino, Actor.system(), actor.name)
                setattr(self, actor.name, self.holder_of(token))

    def client_in(self, role):
        """The pit's own holder of the role, or a new user if it has none."""
        if not hasattr(self, role):
            staff.add_user(self._casino, Actor.system(), role.value, role, password=None)
            token = staff.add_token(self._casino, Actor.system(), role.value)
            setattr(self, role, self.holder_of(token))
        return getattr(self, role)

    def holder_of(self, token):
        return Client(self.app, token)


class Client:
    def __init__(self, app, token):
        self.token = token
        self.http = app.test_client()

    def send(self, method, path, body=None, headers=(), **options):
        bearer = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        options |= {} if body is None else {"json": body}
        response = self.http.open(
            PREFIX + path, method=method, headers=bearer | dict(headers), **options
        )
        _check_documented(method, path.partition("?")[0], response)
        return response

    def expect(self, method, path, body=None, status=200, **options):
        response = self.send(method, path, body, **options)
        assert response.status_code == status, response.text
        return response.json if response.data else None

    get = partialmethod(expect, "GET")
    post = partialmethod(expect, "POST")
    put = partialmethod(expect, "PUT")
    patch = partialmethod(expect, "PATCH")
    delete = partialmethod(expect, "DELETE")


def _check_documented(method, path, response):
    for its_method, template, operation in operations():
        if its_method == method and re.fullmatch(re.sub("{.*?}", "[^/]+", template), path):
            promised = operation["responses"][str(response.status_code)].get("content")
            if promised is None:
                assert response.data == b""
            else:
                kind = promised.get(response.content_type) or promised[response.mimetype]
                schema = kind.get("schema", {})
                if "$ref" in schema:
                    _validator(schema["$ref"]).validate(response.json)
            return
    assert response.status_code in (404, 405)
    _validator("#/components/schemas/Error").validate(response.json)


@cache
def _validator(reference):
    return Draft202012Validator({"$ref": reference, "components": document()["components"]})
