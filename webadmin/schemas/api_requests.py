"""Reading a request to the API: exact numbers, a bounded body, and the first bad field's name."""

import json
from decimal import Decimal, DecimalException
from typing import Any, NoReturn

from flask import Request, request
from marshmallow import Schema, ValidationError
from webargs.flaskparser import FlaskParser
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge

from domain.errors import BadValue
from domain.language import _

MAX_BODY_BYTES = 256 * 1024
_LONGEST_INTEGER = 18  # digits: what a database column holds
_LONGEST_FIELD_NAME = 80


# The library's own words that a screen can bring about.
_MARKED = {
    text: text
    for text in (
        _("Missing data for required field."),
        _("Field may not be null."),
        _("Not a valid integer."),
    )
}


class BadField(BadValue):
    def __init__(self, problem: str, path: str) -> None:
        field, self.problem = path[:_LONGEST_FIELD_NAME], problem
        named = _("{field}: {problem}", field=field, problem=problem)
        super().__init__(named if field else problem, field or None)


class Parser(FlaskParser):
    def load_json(self, req: Request, schema: Schema) -> dict[str, Any]:
        """No body is an empty object. The content type is not consulted."""
        too_large = _("A body has at most {most} bytes.", most=MAX_BODY_BYTES)
        body = bounded_body(MAX_BODY_BYTES, too_large)
        return _json_object(body) if body else {}

    def load_querystring(self, req: Request, schema: Schema) -> dict[str, str]:
        return _without_repeats(list(req.args.items(multi=True)))

    def handle_error(self, error: ValidationError, *args: Any, **kwargs: Any) -> NoReturn:
        problems: Any
        (problems,) = error.messages_dict.values()  # keyed by the part of the request
        path: list[str] = []
        while isinstance(problems, dict):
            name, problems = next(iter(problems.items()))
            path += [] if name == "_schema" else [str(name)]
        raise BadField(_MARKED.get(problems[0], problems[0]), ".".join(path))


def bounded_body(most: int, too_large: str) -> bytes:
    request.max_content_length = most + 1  # a chunked body is cut there, not refused
    if (request.content_length or 0) > most or len(body := request.get_data()) > most:
        raise RequestEntityTooLarge(too_large)
    return body


def _json_object(body: bytes) -> dict[str, Any]:
    try:
        value = _DECODER.decode(body.decode("utf-8-sig"))
    except RecursionError as error:
        raise BadRequest(_("The body is nested too deeply.")) from error
    except DecimalException as error:
        raise BadRequest(_("The body holds a number that is out of range.")) from error
    except ValueError as error:
        raise BadRequest(_("The body is not JSON in UTF-8: {cause}.", cause=str(error))) from error
    if not isinstance(value, dict):
        raise BadRequest(_("The body must be a JSON object."))
    return value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Given two stakes, it is not for us to choose one."""
    values: dict[str, Any] = {}
    for name, value in pairs:
        if name in values:
            raise BadField(_("Given twice."), name)
        values[name] = value
    return values


# NaN and long integers become Decimals too, so that the field refuses them by name.
_DECODER = json.JSONDecoder(
    parse_float=Decimal,
    parse_constant=Decimal,
    parse_int=lambda text: int(text) if len(text) <= _LONGEST_INTEGER else Decimal(text),
    object_pairs_hook=_without_repeats,
)
