"""The site's factory."""

import mimetypes
from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from flask import Flask

from domain.application.casino import Casino
from webadmin import api, pages
from webadmin.drawing import fragments
from webadmin.live.hub import Hub
from webadmin.site import context, error_pages, formats, language, menu, pits, security

# On Windows, Python takes these from the registry, and a browser refuses a script sent as text.
_STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class _Site(Flask):
    def ensure_sync(self, func: Callable[..., Any]) -> Callable[..., Any]:
        """No view or hook is a coroutine, which Flask would ask of ten at every request."""
        return func


def create_app(casino: Casino, demo: object = None) -> Flask:
    """`demo` is the `webadmin.demo.controls.Demo` of a demonstration, and None everywhere else."""
    for suffix, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = _without_routes(casino, demo)
    for module in iter_modules(pages.__path__, f"{pages.__name__}."):
        if blueprint := getattr(import_module(module.name), "blueprint", None):
            app.register_blueprint(blueprint)
    api.register(app)
    return app


def create_app_for_play(casino: Casino) -> Flask:
    """Only the API's bets and dealers' steps, for the command process, which is thus smaller."""
    app = _without_routes(casino, None)
    app.register_error_handler(500, lambda error: error)  # the site's page links to other pages
    api.register_play(app)
    return app


def _without_routes(casino: Casino, demo: object) -> Flask:
    app = _Site("webadmin")
    app.extensions.update(casino=casino, demo=demo, live=Hub(casino))
    security.register(app, casino.installation)
    context.register(app)
    language.register(app)
    menu.register(app)
    pits.register(app)
    formats.register(app, casino.installation)
    fragments.register(app)
    error_pages.register(app)
    return app
