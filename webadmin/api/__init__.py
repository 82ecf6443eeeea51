"""The JSON API. Any module here that has `routes` is part of it."""

import pkgutil
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

from flask import Flask, Response, jsonify

from webadmin.api.errors import refuse_unrouted
from webadmin.api.openapi import describe
from webadmin.api.reference import reference_page
from webadmin.api.routes import PREFIX, Routes

_PLAY_MODULES = "bets", "dealing"  # whose commands come all the time


def register(app: Flask) -> None:
    app.add_url_rule(f"{PREFIX}/openapi.json", "api_document", _serve_document)
    app.add_url_rule(f"{PREFIX}/docs", "api_reference", lambda: reference_page(document()))
    _register(app, _subjects())


def register_play(app: Flask) -> None:
    _register(app, _routes_in(_PLAY_MODULES))


def is_play_route(app: Flask, path: str) -> bool:
    """Whether `register_play` serves a POST to this path."""
    return _paths_of_play(app).fullmatch(path) is not None


@lru_cache(1)
def _paths_of_play(app: Flask) -> re.Pattern[str]:
    """The event loop asks for every command, and Flask's router would take ten times as long."""
    paths = (
        re.sub("<[^>]*>", "[^/]+", re.sub("<path:[^>]*>", ".+", re.escape(rule.rule)))
        for rule in app.url_map.iter_rules()
        if rule.endpoint.partition(".")[0] in _blueprints_of_play()
        and "POST" in (rule.methods or ())
    )
    return re.compile("|".join(paths))


@cache
def _blueprints_of_play() -> set[str]:
    return {routes.blueprint.name for routes in _routes_in(_PLAY_MODULES)}


def _register(app: Flask, subjects: list[Routes]) -> None:
    # First, so that no check meant for pages answers a program in HTML.
    app.before_request_funcs.setdefault(None, []).insert(0, refuse_unrouted)
    for routes in subjects:
        app.register_blueprint(routes.blueprint)
        app.extensions["csrf"].exempt(routes.blueprint)  # see `callers`


@cache
def document() -> dict[str, Any]:
    return describe(_subjects())


def _serve_document() -> Response:
    """Open to all: it says nothing about this installation."""
    return jsonify(document())


def _subjects() -> list[Routes]:
    return _routes_in(info.name for info in pkgutil.iter_modules(__path__))


def _routes_in(modules: Iterable[str]) -> list[Routes]:
    found = (getattr(import_module(f"{__name__}.{name}"), "routes", None) for name in modules)
    return [routes for routes in found if isinstance(routes, Routes)]
