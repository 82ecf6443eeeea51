"""Reading a form or a page's address, where every value is text that somebody may have typed."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, cast

from flask import request
from marshmallow import Schema, ValidationError, fields

from domain.errors import BadValue
from domain.language import _
from domain.saved_text import half_width
from webadmin.schemas.fields import Choice, Request, Switch, Text, Values, Whole, position

_TICKED = ("yes", "on")
_PAGING = ("before", "after", "limit", "order")


class Edit(Request):
    """A form that says what it showed, so that it undoes nobody else's change."""

    seen = fields.String(load_default=None)


class PageQuery(Request):
    """Which part of a long page is in view."""

    before = position()
    after = position()
    page = position()
    shoe = position()
    slot = position()
    step = position()


def from_form(schema: type[Request]) -> Values:
    reader, values = schema(), dict[str, object]()
    spelt_its_own_way = reader.read_form(request.form)
    for name, field in reader.fields.items():
        text = request.form.get(name, "")
        if isinstance(field, Text):
            # The use case judges it once its white space is folded, and in words for a person.
            field.validators = []
        if isinstance(field, Switch):
            values[name] = text in _TICKED
        elif name not in spelt_its_own_way and (name in request.form or field.required):
            values[name] = whole_number(text, name) if isinstance(field, Whole) else text
    return _load(reader, values) | spelt_its_own_way


def from_address(schema: type[Request]) -> Values:
    """A page sets its own length, and passes over what it does not know."""
    reader = schema()
    return _load(reader, _filled_in(name for name in reader.fields if name != "limit"))


def filters_in_address(schema: type[Schema]) -> dict[str, str]:
    """As they were typed, for the page to show again."""
    return _filled_in(name for name in schema().fields if name not in _PAGING)


def whole_number(text: str, name: str) -> int:
    text = half_width(text).strip()
    if not re.fullmatch(r"[0-9]{1,13}|[0-9]{1,3}(,[0-9]{3}){1,3}", text):
        raise BadValue(_("{text} is not a whole number.", text=repr(text[:30])), name)
    return int(text.replace(",", ""))


def _filled_in(names: Iterable[str]) -> dict[str, str]:
    return {name: text for name in names if (text := request.args.get(name, "").strip())}


def _load(reader: Request, values: Mapping[str, object]) -> Values:
    try:
        return cast(Values, reader.load(values))
    except ValidationError as error:
        name, problems = next(iter(error.messages_dict.items()))
        raise BadValue(_in_words(reader.fields[name], name, problems[0]), name) from error


def _in_words(field: fields.Field[Any], name: str, problem: str) -> str:
    match field:
        case Choice():
            choices = ", ".join(field.among)
            return _("The {name} must be one of {choices}.", name=name, choices=choices)
        case Whole():
            return _("{field}: {problem}", field=name, problem=problem)
        case fields.Integer():
            return _("In the address, {name} must be a whole number.", name=name)
        case fields.Date():
            return _("That is not a day: write it like 2026-03-01.")
        case Text():
            return _("Cannot filter by {name}. It is too long, or cannot be printed.", name=name)
    return problem
