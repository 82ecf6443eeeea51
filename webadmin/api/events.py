"""The log, for programs that follow it."""

from marshmallow import Schema, fields

from domain.application.access import Permission
from domain.views.log.entries import entries_after, round_history
from domain.views.log.significant import LogFilter, LogPage, significant_page
from domain.views.rows.significant_rows import Significance
from webadmin.api.callers import Call
from webadmin.api.routes import Routes
from webadmin.api.values import (
    Hex,
    Reply,
    Text,
    Time,
    about,
    choice,
    listing,
    many,
    page_size,
    position,
)

routes = Routes("events", "The log, with whatever is still concealed withheld.")


class EventQuery(Schema):
    after = position(load_default=0, metadata=about("The last position that the caller has."))
    limit = page_size(100)


class Event(Reply):
    position = fields.Integer(metadata=about("Counted from 1, without gaps."))
    concealed = fields.Boolean(metadata=about("If so, it only keeps its place in the log."))
    sentence = fields.String()
    at = Time(allow_none=True)
    by = fields.String(allow_none=True)
    topic = fields.String(allow_none=True)
    aggregate = fields.String(allow_none=True, metadata=about("For `Round.*`, the round's id."))
    version = fields.Integer(allow_none=True)
    data = fields.Dict(allow_none=True, metadata=about("As stored, so amounts are minor units."))
    frame = Hex(allow_none=True, metadata=about("The shoe's own bytes, in hex."))
    journal_position = fields.Integer(allow_none=True)
    hash = fields.String(allow_none=True)


class EventPage(Reply):
    events = many(Event)
    next = fields.Integer(metadata=about("Pass it as `after` to go on."))
    head = fields.Integer(metadata=about("The log's last position."))


class SignificantQuery(Schema):
    kind = choice(Significance, load_default=None)
    table = Text(40, load_default=None)
    dealer = Text(40, load_default=None)
    approver = Text(40, load_default=None)
    before = position(load_default=None, metadata=about("The `next` of the page before."))
    limit = page_size()


class SignificantEvent(Reply):
    kind = choice(Significance)
    event = fields.Nested(Event, attribute="entry")
    subject = fields.String(allow_none=True, metadata=about("The user or profile that changed."))
    table = fields.String(allow_none=True)
    shoe = fields.Integer(allow_none=True)
    number = fields.Integer(allow_none=True, metadata=about("Of the round."))
    dealer = fields.String(allow_none=True)
    approver = fields.String(allow_none=True)


class SignificantPage(Reply):
    events = many(SignificantEvent)
    next = fields.Integer(allow_none=True, metadata=about("Pass it as `before`. Null at the end."))


@routes.get("/events", Permission.AUDIT, EventPage, EventQuery)
def follow_events(call: Call) -> dict[str, object]:
    """The log after a position, oldest first.

    An event that could tell of a concealed card is a placeholder, so that other tables' events are
    not kept waiting behind it. Ask for its position again once its round has closed.
    """
    with call.casino.read(call.actor, Permission.AUDIT) as cache:
        events = entries_after(cache, call.casino.currency, call["after"], call["limit"])
        last = events[-1].position if events else call["after"]
        return {"events": events, "next": last, "head": cache.position}


@routes.get("/rounds/<round_id>/events", Permission.VIEW, listing("events", Event))
def list_round_events(call: Call, round_id: str) -> dict[str, object]:
    """A round's events, oldest first. A run of concealed ones stands as one placeholder."""
    with call.casino.read(call.actor, Permission.VIEW) as cache:
        return {"events": round_history(cache, round_id)}


@routes.get("/significant-events", Permission.AUDIT, SignificantPage, SignificantQuery)
def list_significant_events(call: Call) -> LogPage:
    """Voids, corrections, late bets, link losses, sign-ins and the like, newest first."""
    wanted = LogFilter(call["kind"], call["table"], call["dealer"], call["approver"])
    with call.casino.query(call.actor, Permission.AUDIT) as sql:
        return significant_page(sql, call.casino.currency, wanted, call["before"], call["limit"])
