"""The live feed, for programs that follow the tables."""

import re
from contextvars import Context
from functools import partial

import orjson
from flask import Response, request

from domain.application import feed
from domain.errors import BadValue
from domain.language import _
from domain.views.feed.messages import Message
from webadmin.api.callers import while_identified
from webadmin.api.feed_messages import SCHEMAS
from webadmin.api.routes import Routes
from webadmin.live import streams as live
from webadmin.live.feeds import Subscriber
from webadmin.schemas.fields import Request, Text, Values, about, position
from webadmin.site.context import run

routes = Routes("feed", "What happens at the tables, as it happens.")
_RESUME = "Last-Event-ID"
_ENDED = b'event: ended\ndata: {"code":"not_signed_in"}\n\n'


class FeedQuery(Request):
    table = Text(
        40, 1, load_default=None, metadata=about("Otherwise all that the caller may follow.")
    )
    after = position("A message's id, as in `Last-Event-ID`, which prevails. 0 is the whole log.")


@routes.get(
    "/feed", feed.subscribe, takes=FeedQuery, events={k.value: s for k, s in SCHEMAS.items()}
)
def follow_feed(given: Values) -> Response:
    """Server-Sent Events, from now on or after `Last-Event-ID`, with none lost or doubled.

    Each message has an `id`, an `event` and JSON `data`. Ids are integers that rise, with gaps. An
    id also comes alone, at the start and every ten seconds: resume from the last that you have.
    """
    access, tables = while_identified(feed.subscribe), [given["table"]] if given["table"] else []
    subscription = run(feed.subscribe, tables, _after(given))
    write = partial(_written, live.app_context())  # money is written by this app's casino
    return live.reply(Subscriber(access, _ENDED, live.hub().feeds, subscription, write))


def _after(given: Values) -> int | None:
    if not (last := request.headers.get(_RESUME, "").strip()):
        return given["after"]  # type: ignore[no-any-return]
    if not re.fullmatch("[0-9]{1,18}", last):
        raise BadValue(_("That is not the id of a message of this feed."), _RESUME)
    return int(last)


def _written(context: Context, message: Message) -> bytes:
    values = message._asdict() | message.body._asdict()
    data = context.copy().run(SCHEMAS[message.kind].dump, values)
    return b"id: %d\nevent: %b\ndata: %b\n\n" % (
        message.id,
        message.kind.encode(),
        orjson.dumps(data, option=orjson.OPT_NON_STR_KEYS),
    )
