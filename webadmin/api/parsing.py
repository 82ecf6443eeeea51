"""Reading a request: exact numbers, a bounded body, and the name of the first bad field."""

import json
from decimal import Decimal, DecimalException
from typing import Any, NoReturn

from flask import Request
from marshmallow import Schema, ValidationError
from webargs.flaskparser import FlaskParser
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge

from domain.errors import BadValue

MAX_BODY_BYTES = 256 * 1024
_LONGEST_INTEGER = 18  # digits: what a database column holds
_LONGEST_FIELD_NAME = 80


class Parser(FlaskParser):
    def load_json(self, req: Request, schema: Schema) -> dict[str, Any]:
        """No body is an empty object. The content type is not consulted."""
        req.max_content_length = MAX_BODY_BYTES + 1  # a chunked body is cut there, not refused
        too_large = RequestEntityTooLarge(f"A body has at most {MAX_BODY_BYTES} bytes.")
        if (req.content_length or 0) > MAX_BODY_BYTES:
            raise too_large
        body = req.get_data()
        if len(body) > MAX_BODY_BYTES:
            raise too_large
        return _json_object(body) if body else {}

    def load_querystring(self, req: Request, schema: Schema) -> dict[str, str]:
        return _without_repeats(list(req.args.items(multi=True)))

    def handle_error(self, error: ValidationError, *_: Any, **__: Any) -> NoReturn:
        problems: Any
        (problems,) = error.messages_dict.values()  # keyed by the part of the request
        path: list[str] = []
        while isinstance(problems, dict):
            name, problems = next(iter(problems.items()))
            path += [] if name == "_schema" else [str(name)]
        field = ".".join(path)[:_LONGEST_FIELD_NAME]
        raise BadValue(f"{field}: {problems[0]}" if field else problems[0], field or None)


def _json_object(body: bytes) -> dict[str, Any]:
    try:
        # NaN and long integers become Decimals too, so that the field refuses them by name.
        value = json.loads(
            body.decode("utf-8-sig"),
            parse_float=Decimal,
            parse_constant=Decimal,
            parse_int=lambda text: int(text) if len(text) <= _LONGEST_INTEGER else Decimal(text),
            object_pairs_hook=_without_repeats,
        )
    except RecursionError as error:
        raise BadRequest("The body is nested too deeply.") from error
    except DecimalException as error:
        raise BadRequest("The body holds a number that is out of range.") from error
    except ValueError as error:
        raise BadRequest(f"The body is not JSON in UTF-8: {error}.") from error
    if not isinstance(value, dict):
        raise BadRequest("The body must be a JSON object.")
    return value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Given two stakes, it is not for us to choose one."""
    values: dict[str, Any] = {}
    for name, value in pairs:
        if name in values:
            field = name[:_LONGEST_FIELD_NAME]
            raise BadValue(f"{field}: Given twice.", field)
        values[name] = value
    return values
