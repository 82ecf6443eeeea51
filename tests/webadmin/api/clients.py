"""Programs that call the API. Every reply they get is checked against the OpenAPI document."""

import json
import re
from functools import cache, partialmethod

from jsonschema import Draft202012Validator

from domain.application import staff
from domain.application.access import Actor
from domain.application.audit.queries import log_length
from domain.views.feed.messages import last_id_at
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


class Feed:
    """A subscriber, in a `with`. Each message is checked against the OpenAPI document."""

    def __init__(self, client, query="", last_id=None):
        resuming = {} if last_id is None else {"Last-Event-ID": str(last_id)}
        self._response = client.send("GET", f"/feed{query}", headers=resuming)
        assert self._response.status_code == 200, self._response.text
        self._chunks = iter(self._response.response)
        self._casino = client.http.application.extensions["casino"]
        self.last_id, self.has_ended = -1, False

    def read(self):
        """(id, event, data) for all that the log now holds, which a beat's id proves."""
        messages, wanted = [], last_id_at(log_length(self._casino))
        while self.last_id < wanted and not self.has_ended:
            messages += self.next_chunk()
        return messages

    def next_chunk(self):
        messages, chunk = [], next(self._chunks, b"")
        self.has_ended = not chunk
        for block in chunk.decode().split("\n\n")[:-1]:
            fields = dict(line.split(": ", 1) for line in block.split("\n"))
            self.last_id = int(fields.get("id", self.last_id))
            if name := fields.get("event"):
                messages.append((self.last_id, name, data := json.loads(fields["data"])))
                if name != "ended":
                    _validator(feed_events()[name]["$ref"]).validate(data)
        return messages

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._response.close()


def feed_events():
    reply = document()["paths"][f"{PREFIX}/feed"]["get"]["responses"]["200"]
    return reply["content"]["text/event-stream"]["x-events"]
