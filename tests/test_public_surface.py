"""Nothing that a release offered to programs goes away, or asks for more."""

import inspect
import json
import re
from pkgutil import resolve_name

import pytest

from tests import surface
from tests.releases.frozen import RELEASED, frozen
from webadmin.app import create_app

PROSE = {"description", "summary", "example", "examples", "title"}
UPPER_BOUNDS, LOWER_BOUNDS = {"maximum", "maxLength", "maxItems"}, {"minimum", "minLength"}
every_release = pytest.mark.parametrize("version", RELEASED)


def offered(version, name):
    text = (frozen(version) / name).read_text(encoding="utf-8")
    return json.loads(text) if name.endswith(".json") else text.splitlines()


def losses(old, new, path=()):
    """Whatever the old description has, and the new one lacks or has made stricter."""
    name = path[-1] if path else ""
    if isinstance(old, dict) and isinstance(new, dict):
        names_fields = name == "properties"
        if not names_fields and new.get("required") and not old.get("required"):
            yield (*path, "required")
        looser = {"enum"} - new.keys() if "parameters" in path else set()  # it takes any value now
        for key in old.keys() - (set() if names_fields else PROSE | looser):
            yield from losses(old[key], new[key], (*path, key)) if key in new else [(*path, key)]
    elif isinstance(old, list) and isinstance(new, list):
        gone = [item for item in old if all(any(losses(item, other, path)) for other in new)]
        if gone or (name == "required" and len(new) > len(old)):
            yield path
    elif name in UPPER_BOUNDS | LOWER_BOUNDS:
        if new < old if name in UPPER_BOUNDS else new > old:
            yield path
    elif name == "required" and new is False:
        return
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


@every_release
def test_the_api_and_the_pages_keep_all_that_they_had(pit, version):
    app = create_app(pit.casino)
    today = app.test_client().get("/api/v1/openapi.json").json
    released = offered(version, "openapi.json")
    for name in today["components"]["schemas"].keys() - taken_in_requests(released):
        # A reply may always give more than it did.
        if promised := released["components"]["schemas"].get(name, {}).get("required"):
            schema = today["components"]["schemas"][name]
            schema["required"] = [field for field in schema["required"] if field in promised]
    assert list(losses(released, today)) == []
    assert set(offered(version, "routes.txt")) <= set(surface.routes(app))


@every_release
def test_the_commands_keep_their_options(version):
    released, today = offered(version, "commands.json"), surface.commands()
    assert list(losses(released, today)) == []
    added = [
        today[name][option]
        for name in released
        for option in today[name].keys() - released[name].keys()
    ]
    assert not any(option["required"] for option in added)


def test_a_loss_would_be_noticed():
    old, new = offered(1, "openapi.json"), offered(1, "openapi.json")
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


def break_in(line):
    """Of a line such as `module:Class.method(first, optional=)`, why such a call would now fail."""
    path, is_callable, listed = line.removesuffix(")").partition("(")
    try:
        found = resolve_name(path)
    except (ImportError, AttributeError) as error:
        return str(error)
    if not is_callable:
        return None
    promised, today = [name for name in listed.split(", ") if name], inspect.signature(found)
    if list(today.parameters)[: len(promised)] != [name.rstrip("=") for name in promised]:
        return f"it takes {today}"
    lacking = set(today.parameters) - {name for name in promised if not name.endswith("=")}
    needed = [p for p in map(today.parameters.get, lacking) if p.default is p.empty]
    return next((f"it needs {p.name}" for p in needed if "VAR" not in p.kind.name), None)


@every_release
def test_the_python_names_keep_their_paths_and_arguments(version):
    lines = offered(version, "python.txt")
    assert {line: why for line in lines if (why := break_in(line))} == {}


@pytest.mark.parametrize("call", ["gone", "create_app(house)", "create_app(casino=, demo=)"])
def test_a_break_in_a_python_name_would_be_noticed(call):
    assert break_in(f"webadmin.app:{call}")
