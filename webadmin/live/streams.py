"""Live parts of pages, as the Server-Sent Events that static/live.js expects.

@blueprint.get("/tables/<name>/stream")
def stream(name: str) -> Response:
    access = while_signed_in(queries.activity)
    return live.stream(lambda: render_template("x.html", table=live.table(name)), name, access)
"""

import math
import time
from collections.abc import Hashable, Iterable, Iterator, Set
from contextvars import Context, ContextVar, copy_context
from functools import partial
from typing import TypeVar, cast

from flask import Flask, Response, current_app, request
from werkzeug.datastructures import ImmutableMultiDict
from werkzeug.exceptions import ServiceUnavailable

from domain.application.tables.branding import Brand, shown_brand
from domain.application.tables.shared_views import SharedViews
from domain.language import _
from domain.views.rounds.recent_rounds import RecentRound
from domain.views.tables.table_view import TableView
from webadmin.live.hub import Hub
from webadmin.live.screens import Drawing, Render, Screen
from webadmin.live.stream import MOST_STREAMS_KEY, STREAM_KEY, Access, Stream, event
from webadmin.site.language import reader_language, translated

T = TypeVar("T")

MAX_STREAMS_ON_THREADS = 240  # under a WSGI server, which needs some threads left for commands
_GIVE_WAY_SECONDS, _SLOW_RETURN_SECONDS, _STAND_BACK_SECONDS = 0.0001, 0.001, 0.025
SIGNED_OUT = _("You have been signed out.")
_IN_STREAM = ContextVar("in_stream", default=False)


def hub(app: Flask = current_app) -> Hub:
    return cast(Hub, app.extensions["live"])


def table(name: str) -> TableView:
    """The table as it now stands. The caller has checked who is asking."""
    return tables([name])[0]


def tables(names: Iterable[str]) -> list[TableView]:
    views = _views()
    return [views.view(name) for name in names]


def table_with_recent_rounds(name: str) -> tuple[TableView, list[RecentRound]]:
    return _views().with_recent_rounds(name)


def brand() -> Brand:
    return hub().views.brand if _IN_STREAM.get() else shown_brand(current_app.extensions["casino"])


def _views() -> SharedViews:
    shared = hub()
    if not _IN_STREAM.get():  # a page must show the command that came just before it
        shared.catch_up()
    return shared.views


def stream(
    render: Render,
    table: str | None,
    access: Access,
    ended: str = SIGNED_OUT,
    rest_seconds: float = 0,
    shared_as: Hashable = None,
    ignores: Set[str] = frozenset(),
) -> Response:
    """Sends `render()` whenever `table` changes, or anything does if that is None.

    When `access` lapses, the screen is told `ended`. `rest_seconds` is the least time between two
    renderings, for a page that is costly to draw. Events with the topics in `ignores` cause none.

    One rendering serves a browser's screens at the same address. Give `shared_as` if it depends on
    nothing but that value, the table, the language and the viewer's name and role: it then serves
    every screen for which those are the same.
    """
    # A page that was loaded before an upgrade cannot apply patches, so its script has to ask.
    asked = request.args.copy()
    takes_patches = bool(asked.poplist("patches"))
    request.args = ImmutableMultiDict(asked)
    if shared_as is None:
        shared_as = request.path, request.args, request.headers.get("Cookie")
    table = table and table.casefold()
    key = request.endpoint, table, reader_language().catalogue, access.watcher, shared_as
    context = copy_context()  # which keeps this request for `render`, after it has been answered
    context.run(_IN_STREAM.set, True)
    drawing = Drawing(key, table, partial(context.run, render), rest_seconds, ignores)
    return reply(Screen(access, _ending(ended), hub().drawings, drawing, takes_patches))


def reply(stream: Stream) -> Response:
    shared, most = hub(), most_streams()
    if not shared.add(stream, most):
        text = _("This server already feeds {most} live screens. Close one.", most=most)
        raise ServiceUnavailable(text, retry_after=5)
    if MOST_STREAMS_KEY in request.environ:
        request.environ[STREAM_KEY] = stream
    response = Response(stream.on_a_thread(), mimetype="text/event-stream")
    response.headers["X-Accel-Buffering"] = "no"  # or nginx holds events back
    response.call_on_close(lambda: shared.remove(stream))
    return response


def app_context() -> Context:
    """For later work that needs the app, but not this request, which would take up memory."""
    context = Context()
    context.run(current_app.app_context().push)
    return context


def most_streams() -> int:
    return cast(int, request.environ.get(MOST_STREAMS_KEY, MAX_STREAMS_ON_THREADS))


def is_wanted() -> bool:
    """Whether the current request comes from live.js, and not from a person."""
    return request.headers.get("Accept") == "text/event-stream"


def refusal(message: str) -> Response:
    """A browser hides a stream's status from live.js, which would go on calling for ever."""
    return Response(_ending(message), mimetype="text/event-stream")


def giving_way(steps: Iterable[T], for_seconds: float = math.inf) -> Iterator[T]:
    """For long work, which would keep cards and bets waiting for the interpreter's lock."""
    quickest = math.inf  # systems differ in how briefly they can sleep
    until = time.perf_counter() + for_seconds
    for step in steps:
        if (began := time.perf_counter()) < until:
            time.sleep(_GIVE_WAY_SECONDS)
            away = time.perf_counter() - began
            quickest = min(quickest, away)
            if away > quickest + _SLOW_RETURN_SECONDS:  # others are at work: let them finish
                time.sleep(_STAND_BACK_SECONDS)
        yield step


def close(app: Flask) -> None:
    """Ends every stream, so that the server can stop. Screens reconnect when it is back."""
    hub(app).close()


def _ending(message: str) -> bytes:
    return event("ended", " ".join(translated(message).splitlines()).encode())
