"""The OpenAPI document as a page for people. It needs no script, and nothing from elsewhere."""

import re
from typing import Any, NamedTuple

from flask import render_template
from markupsafe import Markup, escape

from webadmin.api.topics import catalogue

Json = dict[str, Any]
_BOUNDS = {
    "minimum": "from {:,}",
    "maximum": "to {:,}",
    "maxLength": "at most {:,} characters",
    "maxItems": "at most {:,} items",
}


class Operation(NamedTuple):
    method: str
    path: str
    facts: Json


def reference_page(document: Json) -> str:
    subjects: dict[str, list[Operation]] = {tag["name"]: [] for tag in document["tags"]}
    for path, item in document["paths"].items():
        for method, facts in item.items():
            if method != "parameters":
                subjects[facts["tags"][0]].append(Operation(method.upper(), path, facts))
    return render_template(
        "api/reference.html",
        document=document,
        subjects=subjects,
        schemas=document["components"]["schemas"],
        catalogue=catalogue(),
        kind_of=_kind_of,
        prose=_prose,
    )


def _prose(text: str | None) -> Markup:
    return Markup(re.sub("`([^`]*)`", r"<code>\1</code>", str(escape(text or ""))))


def _kind_of(schema: Json) -> Markup:
    """A type in words, with a link to each object that it names."""
    if reference := schema.get("$ref"):
        return Markup('<a href="#object-{0}">{0}</a>').format(reference.rpartition("/")[2])
    if choices := schema.get("anyOf") or schema.get("allOf") or schema.get("oneOf"):
        return Markup(" or ").join(map(_kind_of, choices))
    if members := schema.get("enum"):
        code = Markup("<code>{}</code>")
        return Markup(", ").join("null" if each is None else code.format(each) for each in members)
    names = schema.get("type", "any")
    names = [names] if isinstance(names, str) else names
    words = Markup(" or ").join(_named(name, schema) for name in names)
    bounds = [text.format(schema[name]) for name, text in _BOUNDS.items() if name in schema]
    return words + (f", {' '.join(bounds)}" if bounds else "")


def _named(name: str, schema: Json) -> Markup:
    inner = schema.get("items" if name == "array" else "additionalProperties")
    if name in ("array", "object") and isinstance(inner, dict) and inner:
        return Markup("list of " if name == "array" else "object of ") + _kind_of(inner)
    if name == "string" and (example := schema.get("examples")):
        return Markup('string like <code>"{}"</code>').format(example[0])
    return escape(schema.get("format", name) if name == "string" else name)
