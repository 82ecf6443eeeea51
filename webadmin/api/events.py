"""The log, for programs that follow it."""

from marshmallow import fields

from domain.application.audit import queries
from domain.views.log.significant import LogPage
from domain.views.rows.significant_rows import Significance
from webadmin.api.replies import Hex, Reply, Time, listing
from webadmin.api.routes import Routes
from webadmin.schemas.audit import EventQuery, SignificantQuery, log_filter
from webadmin.schemas.fields import Choice, Values, about, many
from webadmin.site.context import run

routes = Routes("events", "The log, with whatever is still concealed withheld.")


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


class SignificantEvent(Reply):
    kind = Choice(Significance)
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


@routes.get("/events", queries.events_after, EventPage, EventQuery)
def follow_events(given: Values) -> dict[str, object]:
    """The log after a position, oldest first.

    An event that could tell of a concealed card is a placeholder, so that other tables' events are
    not kept waiting behind it. Ask for its position again once its round has closed.
    """
    events, head = run(queries.events_after, given["after"], given["limit"])
    last = events[-1].position if events else given["after"]
    return {"events": events, "next": last, "head": head}


routes.get("/rounds/<round_id>/events", queries.round_events, listing("events", Event)).direct(
    "list_round_events",
    "A round's events, oldest first. A run of concealed ones stands as one placeholder.",
)


@routes.get("/significant-events", queries.significant_events, SignificantPage, SignificantQuery)
def list_significant_events(given: Values) -> LogPage:
    """Voids, corrections, late bets, link losses, sign-ins and the like, newest first."""
    return run(queries.significant_events, log_filter(given), given["before"], given["limit"])
