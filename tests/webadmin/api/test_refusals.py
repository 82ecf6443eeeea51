import re
import sqlite3
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from domain.model.staff import Role
from tests.pit import DEALER, PASSWORD
from tests.webadmin.api.clients import PREFIX, bet, cause, operations
from webadmin.api import document

ROLES = ("dealer", "supervisor", "auditor", "admin")


def filled(path, round_id="nothing", name="nothing"):
    return re.sub("{.*?}", "1", path.replace("{round_id}", round_id).replace("{name}", name))


def test_the_document_is_open_and_describes_every_route(api):
    served = api.nobody.http.get(f"{PREFIX}/openapi.json").json
    routes = {
        (method, re.sub(r"<(?:[^<>]*:)?(\w+)>", r"{\1}", rule.rule).removeprefix(PREFIX))
        for rule in api.app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.rule.startswith("/api/")
    }
    assert routes - {(method, path) for method, path, _ in operations()} == {
        ("GET", "/openapi.json"),
        ("GET", "/docs"),
    }
    assert len({operation["operationId"] for *_, operation in operations()}) == len(operations())
    for schema in served["components"]["schemas"].values():
        Draft202012Validator.check_schema(schema)


def test_who_calls_is_judged_before_what_they_send(api):
    for method, path, operation in operations():
        url = filled(path) + "?nonsense=1"
        for stranger in (api.nobody, api.holder_of("not a token")):
            response = stranger.send(method, url, data="{")
            assert (response.status_code, response.www_authenticate.type) == (401, "bearer"), url
        for role in ROLES:
            status = getattr(api, role).send(method, url, data="{").status_code
            assert status in ((400, 422) if role in operation["x-roles"] else (403,)), (role, url)


def test_a_refusal_is_logged(api, pit, round_url):
    api.admin.post(f"{round_url}/bets", bet(), 403)
    logged = pit.events("Note.Access")[-1]["text"]["values"]["what"]
    assert logged == {"code": "refusal.deal", "values": {"who": "admin", "role": "admin"}}


def test_a_cookie_reads_freely_but_writes_only_with_the_csrf_header(api, pit, round_url):
    def csrf_token():
        page = screen.http.get("/login", follow_redirects=True).text
        return re.search(r'name="csrf-token" content="(.*?)"', page)[1]

    pit.give_password(DEALER)
    screen, url = api.nobody, f"{round_url}/bets"
    form = {"name": "dealer", "password": PASSWORD, "csrf_token": csrf_token()}
    assert screen.http.post("/login", data=form).status_code in (302, 303)
    assert screen.get("/me")["name"] == "dealer"
    for headers in ({}, {"X-CSRFToken": "stale"}):
        assert cause(screen.post(url, bet(), 403, headers=headers)) == ("csrf", "X-CSRFToken")
    screen.post(url, bet(), 401, headers={"Authorization": "Bearer revoked"})
    assert screen.post(url, bet(), headers={"X-CSRFToken": csrf_token()})["staked"] == "100.00"


def test_what_does_not_exist_is_refused_in_the_same_shape(api):
    for url in ("", "/", "/nothing", "/rounds/7", "/tables/T9", "/tables/%00", "/tables//T1"):
        assert cause(api.dealer.get(url, status=404)) == ("not_found", None)
    for number in ("2", "0", "9" * 30, "9" * 5000):
        assert cause(api.dealer.get(f"/tables/T1/shoes/{number}", status=404))[0] == "not_found"
    assert cause(api.nobody.http.post("/api/v2/rounds").json) == ("not_found", None)
    response = api.dealer.send("DELETE", "/rounds")
    assert (response.status_code, cause(response.json)) == (405, ("wrong_method", None))
    assert "GET" in response.allow


def test_a_body_that_is_no_json_object_is_refused(api, round_url):
    url = f"{round_url}/bets"
    nested, boundless = "[" * 100_000, '{"stake": 1e99999999999999999999}'
    for body in ("{", "[]", "null", "7", '"text"', b"\xff\xfe", "stake=5", nested, boundless):
        assert cause(api.dealer.post(url, data=body, status=400)) == ("malformed", None)
    twice = '{"stake": "5", "stake": "500"}'
    assert cause(api.dealer.post(url, data=twice, status=422)) == ("bad_value", "stake")
    assert cause(api.dealer.post(url, data=" " * 300_000, status=413)) == ("too_large", None)


def test_a_bet_that_could_not_be_stored_is_not_reported_as_placed(api, pit, round_url):
    with closing(sqlite3.connect(pit.folder / "sabot.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        response = api.dealer.send("POST", f"{round_url}/bets", bet())
    assert (response.status_code, cause(response.json)) == (503, ("store_unavailable", None))
    assert response.headers["Retry-After"] == "1"
    assert api.dealer.get(round_url)["bets"] == []
    assert api.dealer.post(f"{round_url}/bets", bet())["staked"] == "100.00"


TEXT = st.text(st.characters(exclude_categories=()), max_size=8) | st.sampled_from(
    ["3", "banker", "KS", "100", "T1", "dealer", "", " ", "\0", "\ud800", "9" * 30, "decks = 0"]
)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.just(10**400) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=4,
)


def shaped_like(schema):
    """Values near enough to what is wanted to get past the schema, and reach the use case."""
    if "$ref" in schema:
        return shaped_like(document()["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
    if "enum" in schema:
        return st.sampled_from(schema["enum"])
    if "properties" in schema:
        values = {name: shaped_like(field) for name, field in schema["properties"].items()}
        required = {name: values.pop(name) for name in schema.get("required", ())}
        return st.fixed_dictionaries(required, optional=values)
    if "items" in schema:
        return st.lists(shaped_like(schema["items"]), max_size=2)
    kind = str(schema.get("type"))
    plain = {"string": TEXT, "integer": st.integers(-1, 9), "boolean": st.booleans()}
    return next((values for name, values in plain.items() if name in kind), ANYTHING)


@st.composite
def requests_to(draw, operation):
    content = operation.get("requestBody", {}).get("content", {}).get("application/json")
    if content is None:
        names = [parameter["name"] for parameter in operation.get("parameters", ())]
        values = st.binary(max_size=6) | TEXT.map(lambda text: text.encode(errors="replace"))
        query = draw(st.dictionaries(st.sampled_from([*names, "x"]), values, max_size=2))
        return {"query_string": query}
    body = draw(shaped_like(content["schema"]))
    if draw(st.booleans()):
        body[draw(st.sampled_from([*body, "x"]))] = draw(ANYTHING)
    return {"body": body}


@pytest.mark.parametrize("reads", [True, False], ids=["queries", "bodies"])
def test_nothing_that_is_sent_is_a_server_error(api, pit, reads):
    rounds = [pit.play("K 9 7 K", (3, "banker", 100)).id, pit.next_round()]
    chosen = [each for each in operations() if (each[0] == "GET") == reads]
    clients = {role: api.client_in(role) for role in Role}

    @settings(max_examples=200 if reads else 600, suppress_health_check=list(HealthCheck))
    @given(st.data())
    def send_anything(data):
        method, path, operation = data.draw(st.sampled_from(chosen))
        name = "relief" if path.startswith("/users") else "T1"
        url = filled(path, data.draw(st.sampled_from(rounds)), name)
        client = clients[Role(operation["x-roles"][0])]
        with client.send(method, url, **data.draw(requests_to(operation))) as reply:
            assert reply.status_code < 500

    send_anything()
