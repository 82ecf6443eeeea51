"""The catalogue of the log's topics, drawn from the events' classes."""

import dataclasses
from types import NoneType, UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin, get_type_hints, is_typeddict

from domain.model.base import EVENT_TYPES
from domain.views.log.entries import ENVELOPE
from domain.views.log.meanings import MEANINGS

_PLAIN = {str: "string", int: "integer", bool: "boolean", NoneType: "null", Any: "any"}
_HEAD = """# The log's topics

Every kind of event that `GET /api/v1/events` can give, with the fields of its `data`. Amounts are
integers of minor units, and a card is a code such as `TH`. To follow play, the
[feed](feed.md) is simpler. `make topics` writes this page from the source, and a test fails if it
is out of date.
"""


class Topic(NamedTuple):
    name: str
    meaning: str
    fields: dict[str, str]  # with their types, in words


class Catalogue(NamedTuple):
    topics: dict[str, list[Topic]]  # by aggregate
    records: dict[str, dict[str, str]]  # the objects that fields hold, by name


def catalogue() -> Catalogue:
    made, order = Catalogue({}, {}), {name: number for number, name in enumerate(MEANINGS)}
    for name in sorted(EVENT_TYPES, key=lambda name: (order.get(name, len(order)), name)):
        event, types = EVENT_TYPES[name], get_type_hints(EVENT_TYPES[name])
        own = (field.name for field in dataclasses.fields(event) if field.name not in ENVELOPE)
        fields = {field: _in_words(types[field], made.records) for field in own}
        topic = Topic(name, MEANINGS.get(name, ""), fields)
        made.topics.setdefault(name.partition(".")[0], []).append(topic)
    return made


def _in_words(kind: Any, records: dict[str, dict[str, str]]) -> str:
    parts = [_in_words(part, records) for part in get_args(kind)]
    if get_origin(kind) in (UnionType, Union):
        return " or ".join(parts)
    if get_origin(kind) in (list, dict):
        inner = f"({parts[-1]})" if " or " in parts[-1] else parts[-1]
        return f"{'list' if get_origin(kind) is list else 'object'} of {inner}"
    if is_typeddict(kind):
        fields = get_type_hints(kind).items()
        records[kind.__name__] = {name: _in_words(each, records) for name, each in fields}
        return str(kind.__name__)
    return _PLAIN[kind]


def as_markdown() -> str:
    """docs/topics.md."""

    def listed(fields: dict[str, str]) -> str:
        return ", ".join(f"`{name}` {kind}" for name, kind in fields.items())

    topics, records = catalogue()
    lines = [_HEAD]
    for aggregate, its in topics.items():
        lines += [f"## {aggregate}\n", "| Topic | Means | Fields |", "|---|---|---|"]
        lines += [*(f"| `{t.name}` | {t.meaning} | {listed(t.fields)} |" for t in its), ""]
    lines += ["## Objects in fields\n", "| Object | Fields |", "|---|---|"]
    lines += [f"| {name} | {listed(fields)} |" for name, fields in sorted(records.items())]
    return "\n".join(lines) + "\n"
