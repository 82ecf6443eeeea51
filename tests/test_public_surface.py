"""Nothing that the first release offered to programs goes away, or asks for more."""

import json
import re
from pathlib import Path

from tests import surface
from webadmin.app import create_app

FROZEN = Path(__file__).parents[1] / "fixtures" / "format-1"
PROSE = {"description", "summary", "example", "examples", "title"}
UPPER_BOUNDS, LOWER_BOUNDS = {"maximum", "maxLength", "maxItems"}, {"minimum", "minLength"}


def frozen(name):
    return json.loads((FROZEN / name).read_text(encoding="utf-8"))


def losses(old, new, path=()):
    """Whatever the old description has, and the new one lacks or has made stricter."""
    name = path[-1] if path else ""
    if isinstance(old, dict) and isinstance(new, dict):
        names_fields = name == "properties"
        if not names_fields and new.get("required") and not old.get("required"):
            yield (*path, "required")
        for key in old.keys() - (set() if names_fields else PROSE):
            yield from losses(old[key], new[key], (*path, key)) if key in new else [(*path, key)]
    elif isinstance(old, list) and isinstance(new, list):
        gone = [item for item in old if all(any(losses(item, other, path)) for other in new)]
        if gone or (name == "required" and len(new) > len(old)):
            yield path
    elif name in UPPER_BOUNDS | LOWER_BOUNDS:
        if new < old if name in UPPER_BOUNDS else new > old:
            yield path
    elif old != new and not (isinstance(new, list) and old in new):
        yield path


def taken_in_requests(document):
    """The names of the schemas that a request's body can hold, however deeply."""
    routes = [route for path in document["paths"].values() for route in path.values()]
    waiting, found = (
        [route.get("requestBody") for route in routes if isinstance(route, dict)],
        set(),
    )
    while waiting:
        named = set(re.findall(r"#/components/schemas/(\w+)", json.dumps(waiting.pop()))) - found
        found |= named
        waiting += [document["components"]["schemas"][name] for name in named]
    return found


def test_the_api_and_the_pages_keep_all_that_they_had(pit):
    app = create_app(pit.casino)
    today = app.test_client().get("/api/v1/openapi.json").json
    released = frozen("openapi.json")
    for name in today["components"]["schemas"].keys() - taken_in_requests(released):
        # A reply may always give more than it did.
        if promised := released["components"]["schemas"].get(name, {}).get("required"):
            schema = today["components"]["schemas"][name]
            schema["required"] = [field for field in schema["required"] if field in promised]
    assert list(losses(released, today)) == []
    assert set((FROZEN / "routes.txt").read_text().splitlines()) <= set(surface.routes(app))


def test_the_commands_keep_their_options():
    released, today = frozen("commands.json"), surface.commands()
    assert list(losses(released, today)) == []
    added = [
        today[name][option]
        for name in released
        for option in today[name].keys() - released[name].keys()
    ]
    assert not any(option["required"] for option in added)


def test_a_loss_would_be_noticed():
    old, new = frozen("openapi.json"), frozen("openapi.json")
    assert {"Bet", "Credentials"} <= taken_in_requests(old)
    bet = new["components"]["schemas"]["Bet"]
    del bet["properties"]["slot"], new["paths"]["/api/v1/rounds"]
    bet["required"].append("approver")
    bet["properties"]["key"]["maxLength"] = 8
    assert {path[-1] for path in losses(old, new)} == {
        "slot",
        "/api/v1/rounds",
        "required",
        "maxLength",
    }
