"""The OpenAPI document, made from the schemas that check requests and write replies."""

from collections.abc import Iterable
from typing import Any

import flask_smorest
from flask import Flask
from marshmallow import fields

from webadmin.api.errors import Error
from webadmin.api.replies import JSON_SCHEMAS
from webadmin.api.routes import Routes

_INTRODUCTION = (
    "Whatever a screen of Sabot can do. Money is a decimal string, times are UTC, and a card is"
    " null while its face is unknown or concealed. Each operation's `x-roles` lists who may call"
    " it. Replies may gain fields, and lists of choices may gain members."
)
_SECURITY = {
    "token": {"type": "http", "scheme": "bearer", "description": "From `sabot token add NAME`."},
}


def describe(subjects: Iterable[Routes]) -> dict[str, Any]:
    api = flask_smorest.Api(
        spec_kwargs={
            "title": "Sabot",
            "version": "1",
            "openapi_version": "3.1.0",
            "info": {"description": _INTRODUCTION},
            "security": [{"token": []}],
            "components": {"securitySchemes": _SECURITY},
        }
    )
    api.ERROR_SCHEMA, api.DEFAULT_ERROR_RESPONSE_NAME = Error, None
    # On an app of its own, or the library would take over the site's error pages.
    api.init_app(Flask(__name__))
    api.ma_plugin.converter.add_attribute_function(_own_fields)
    for routes in subjects:
        api.register_blueprint(routes.blueprint)
        for schema in routes.events.values():
            meaning = {"description": schema.__doc__}
            api.spec.components.schema(type(schema).__name__, meaning, schema=schema)
    document: dict[str, Any] = api.spec.to_dict()
    for tag in document["tags"]:
        tag["name"] = tag["name"].removeprefix("api_")
    return document


def _own_fields(_converter: object, field: fields.Field[Any], **_: object) -> dict[str, Any]:
    schema = next((dict(s) for kind, s in JSON_SCHEMAS.items() if isinstance(field, kind)), {})
    if schema and field.allow_none:
        types = schema["type"]
        schema["type"] = [types, "null"] if isinstance(types, str) else [*types, "null"]
    return schema
