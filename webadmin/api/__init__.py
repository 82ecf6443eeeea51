"""The JSON API. Any module here that has `routes` is part of it."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Any

from flask import Flask, Response, jsonify

from webadmin.api.errors import refuse_unrouted
from webadmin.api.openapi import describe
from webadmin.api.reference import reference_page
from webadmin.api.routes import PREFIX, Routes


def register(app: Flask) -> None:
    # First, so that no check meant for pages answers a program in HTML.
    app.before_request_funcs.setdefault(None, []).insert(0, refuse_unrouted)
    app.add_url_rule(f"{PREFIX}/openapi.json", "api_document", _serve_document)
    app.add_url_rule(f"{PREFIX}/docs", "api_reference", lambda: reference_page(document()))
    for routes in _subjects():
        app.register_blueprint(routes.blueprint)
        app.extensions["csrf"].exempt(routes.blueprint)  # see `callers`


@cache
def document() -> dict[str, Any]:
    return describe(_subjects())


def _serve_document() -> Response:
    """Open to all: it says nothing about this installation."""
    return jsonify(document())


def _subjects() -> list[Routes]:
    modules = (import_module(f"{__name__}.{info.name}") for info in pkgutil.iter_modules(__path__))
    found = (getattr(module, "routes", None) for module in modules)
    return [routes for routes in found if isinstance(routes, Routes)]
