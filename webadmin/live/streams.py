"""Live parts of pages, as the Server-Sent Events that static/live.js expects.

@blueprint.get("/tables/<name>/stream")
def stream(name: str) -> Response:
    allowed = while_signed_in(queries.activity)
    return live.stream(lambda: render_template("x.html", table=live.table(name)), name, allowed)
"""

import hashlib
import logging
import math
import random
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar, cast

from flask import Flask, Response, current_app, g, request, stream_with_context
from werkzeug.exceptions import ServiceUnavailable

from domain.errors import DamagedLog, Forbidden, NotSignedIn, StoreUnavailable
from domain.language import _
from domain.views.tables.table_view import TableView
from webadmin.live.follower import Follower
from webadmin.site.language import translated

T = TypeVar("T")

MAX_STREAMS = 240  # each holds a thread of the server, which must have some left for commands
BEAT_SECONDS = 2.0
_GIVE_WAY_SECONDS, _SLOW_RETURN_SECONDS, _STAND_BACK_SECONDS = 0.0001, 0.001, 0.01
SIGNED_OUT = _("You have been signed out.")
# Hundreds of threads that all want the interpreter's lock spend the processor on asking for it,
# and never catch up. So streams take turns, and those that wait for one are asleep.
_turns = threading.BoundedSemaphore(4)
log = logging.getLogger(__name__)


def table(name: str) -> TableView:
    """The table as it now stands. The caller has checked who is asking."""
    return tables([name])[0]


def tables(names: Iterable[str]) -> list[TableView]:
    follower = _follower(current_app)
    if not g.get("streaming"):  # a page must show the command that came just before it
        follower.catch_up()
    return [follower.views.view(name) for name in names]


def stream(
    render: Callable[[], str],
    table: str | None,
    still_allowed: Callable[[], bool],
    ended: str = SIGNED_OUT,
    rest_seconds: float = 0,
) -> Response:
    """Sends `render()` whenever `table` changes, or anything does if that is None.

    `still_allowed` is asked at every beat; when it says no, the screen is told `ended`.
    `rest_seconds` is the least time between two renderings, for a page that is costly to draw.
    """
    follower, drawings = _follower(current_app), _Drawings(render)
    bell = follower.watch(table, MAX_STREAMS)
    if bell is None:
        text = _("This server already feeds {most} live screens. Close one.", most=MAX_STREAMS)
        raise ServiceUnavailable(text, retry_after=5)
    try:
        with _turns:
            follower.catch_up()
            drawings.update()  # here a refusal can still become a status
    except BaseException:
        follower.unwatch(bell)
        raise

    def events() -> Iterator[bytes]:
        g.streaming = True
        try:
            yield from _updates(follower, bell, drawings, still_allowed, rest_seconds)
        except (NotSignedIn, Forbidden):
            yield _event("ended", translated(ended))
        except (StoreUnavailable, DamagedLog) as error:
            log.warning("Dropping a live screen, which will say so and call again: %s", error)

    response = Response(stream_with_context(events()), mimetype="text/event-stream")
    response.headers["X-Accel-Buffering"] = "no"  # or nginx holds events back
    response.call_on_close(lambda: follower.unwatch(bell))
    return response


def is_wanted() -> bool:
    """Whether the current request comes from live.js, and not from a person."""
    return request.headers.get("Accept") == "text/event-stream"


def refusal(message: str) -> Response:
    """A browser hides a stream's status from live.js, which would go on calling for ever."""
    return Response(_event("ended", translated(message)), mimetype="text/event-stream")


def giving_way(steps: Iterable[T]) -> Iterator[T]:
    """For long work, which would keep cards and bets waiting for the interpreter's lock."""
    quickest = math.inf  # systems differ in how briefly they can sleep
    for step in steps:
        began = time.perf_counter()
        time.sleep(_GIVE_WAY_SECONDS)
        away = time.perf_counter() - began
        quickest = min(quickest, away)
        if away > quickest + _SLOW_RETURN_SECONDS:  # others are at work: let them finish
            time.sleep(_STAND_BACK_SECONDS)
        yield step


def close(app: Flask) -> None:
    """Ends every stream, so that the server can stop. Screens reconnect when it is back."""
    _follower(app).close()


class _Drawings:
    """Keeps no drawing once it is sent: those of 200 screens would take tens of megabytes."""

    def __init__(self, render: Callable[[], str]) -> None:
        self._render = render
        self._digest = b""
        self._unsent: list[bytes] = []

    def update(self) -> None:
        event = _event("html", self._render())
        if (digest := hashlib.sha256(event).digest()) != self._digest:
            self._digest, self._unsent = digest, [event]

    def news(self) -> Iterator[bytes]:
        if self._unsent:
            yield self._unsent.pop()


def _updates(
    follower: Follower,
    bell: threading.Event,
    drawings: _Drawings,
    still_allowed: Callable[[], bool],
    rest_seconds: float,
) -> Iterator[bytes]:
    yield from drawings.news()
    # Screens that reconnect together must not go on beating together.
    beat_due = time.monotonic() + BEAT_SECONDS * random.uniform(0.1, 1)
    while True:
        if rest_seconds:
            time.sleep(rest_seconds)
        rang = bell.wait(max(0, beat_due - time.monotonic()))
        if follower.closed:
            return
        if time.monotonic() >= beat_due:
            with _turns:
                if not still_allowed():
                    raise NotSignedIn(SIGNED_OUT)
            yield _event("beat", "ok")
            beat_due = time.monotonic() + BEAT_SECONDS
        if rang:
            with _turns:
                bell.clear()
                drawings.update()
            yield from drawings.news()


def _event(name: str, text: str) -> bytes:
    data = text.replace("\r\n", "\n").replace("\r", "\n").replace("\n", "\ndata: ")
    return f"event: {name}\ndata: {data}\n\n".encode()


def _follower(app: Flask) -> Follower:
    return cast(Follower, app.extensions["follower"])
