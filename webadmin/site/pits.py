"""The pit that a screen shows. `?pit=NAME` chooses one, `?pit=` all, and the browser remembers."""

from datetime import timedelta
from urllib.parse import quote, urlencode

from flask import Flask, after_this_request, request

from domain.application.tables import queries
from domain.errors import NotFound
from domain.language import _
from webadmin.live import streams as live
from webadmin.site.context import run
from webadmin.site.preferences import recall, remember

_REMEMBERED_FOR = timedelta(days=365)
_PLACE_IN_A_LIST = ("page", "before", "after")


def register(app: Flask) -> None:
    app.add_template_global(pit_names)
    app.add_template_global(address_for_pit)


def pit_names() -> list[str]:
    return list(run(queries.pits))


def chosen_pit() -> str | None:
    """As it is stored, or None for every pit. A remembered pit that has gone is forgotten."""
    asked = request.args.get("pit")
    wanted = recall("pit") if asked is None else asked.strip()
    known = pit_names() if wanted else []
    pit = next((name for name in known if name.casefold() == wanted.casefold()), None)
    if asked is None or live.is_wanted():  # a stream calls by itself, and chooses nothing
        return pit
    if wanted and not pit:
        raise NotFound(_("There is no pit named {name}.", name=repr(wanted[:40])))
    after_this_request(lambda response: remember(response, "pit", pit or "", _REMEMBERED_FOR))
    return pit


def address_for_pit(pit: str, path: str | None = None) -> str:
    """This page with its other filters, from the start of its list."""
    others = {name: text for name, text in request.args.items() if name not in _PLACE_IN_A_LIST}
    return f"{quote(path or request.path)}?{urlencode(others | {'pit': pit})}"
