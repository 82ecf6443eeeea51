"""Patrons."""

from marshmallow import fields

from domain.application import patrons
from domain.application.patrons import queries
from domain.application.patrons import seats as seating
from domain.model.patron import MemberStatus
from domain.model.round_state import Status
from domain.views.patrons.visits import Basis
from webadmin.api.replies import Money, Reply, Time, listing
from webadmin.api.routes import Routes
from webadmin.schemas.fields import Choice, Values, about, many
from webadmin.schemas.money import ChairName
from webadmin.schemas.patrons import Naming, PatronPageQuery, Search, Seating
from webadmin.site.context import run

routes = Routes("patrons", "Play while anonymous counts as the member's once they are recognised.")


class PatronId(Reply):
    id = fields.String()


class Identity(PatronId):
    member_number = fields.String(allow_none=True)
    name = fields.String()


class Sitter(Reply):
    seat = fields.String()
    slot = fields.Integer()
    patron = fields.Nested(Identity)


class FoundPatron(Reply):
    patron = fields.Nested(Identity, attribute="who")
    visits = fields.Integer()
    last_seated_at = Time(allow_none=True)
    status = Choice(MemberStatus)
    until = fields.Date(allow_none=True)
    description = fields.String()


class DayOfCash(Reply):
    day = fields.Date()
    amount = Money()


class Account(Reply):
    patron = fields.Nested(Identity, attribute="who")
    visits = fields.Integer()
    seconds_at_table = fields.Integer()
    rounds = fields.Integer(metadata=about("Settled, with a bet of theirs or when rated."))
    average_bet = Money(allow_none=True, metadata=about("Turnover for each round."))
    turnover = Money(allow_none=True, metadata=about("Null if only a rating could give it."))
    win = Money(allow_none=True, metadata=about("The house's, as is theo."))
    theo = Money(allow_none=True)
    rated_visits = fields.Integer(metadata=about("The figures above include their estimates."))
    without_chips_out = fields.Integer(metadata=about("Rated visits that are not in `win`."))
    unrated_visits = fields.Integer(metadata=about("They are in no figure of play."))
    cash = many(DayOfCash, metadata=about("Bought in for, by gaming day, newest first."))


class Visit(Reply):
    id = fields.String()
    patron = fields.Nested(Identity, attribute="who")
    table = fields.String()
    seat = fields.String()
    slot = fields.Integer()
    seated_at = Time()
    left_at = Time(allow_none=True)
    basis = Choice(Basis, metadata=about("Whether its figures are from bets or from a rating."))
    rated_by = fields.String(allow_none=True)
    rounds = fields.Integer(metadata=about("Settled during it. If keyed, with a bet of theirs."))
    average_bet = Money(allow_none=True)
    turnover = Money(allow_none=True)
    buy_ins = Money()
    chips_in = Money(allow_none=True)
    chips_out = Money(allow_none=True)
    win = Money(allow_none=True, metadata=about("The house's. If rated, null until chips out."))
    theo = Money(allow_none=True)
    edge = fields.String(allow_none=True, metadata=about("Theo over turnover, as a decimal."))


class PatronBet(Reply):
    round_id = fields.String()
    table = fields.String()
    shoe = fields.Integer()
    number = fields.Integer()
    opened_at = Time()
    status = Choice(Status)
    seat = fields.String()
    slot = fields.Integer()
    kind = fields.String()
    stake = Money()
    net = Money(allow_none=True)


SitterList = listing("seats", Sitter)
VisitList = listing("visits", Visit, next=fields.String(allow_none=True))
BetList = listing("bets", PatronBet, next=fields.String(allow_none=True))


@routes.get("/tables/<name>/patrons", seating.sitters, SitterList)
def list_seated_patrons(name: str) -> dict[str, object]:
    """Who sits at a table. A dealer is told names and numbers only at their own."""
    seated = run(seating.sitters, name)
    return {"seats": [{**place._asdict(), "patron": who} for place, who in seated.items()]}


@routes.post("/tables/<name>/patrons", patrons.seat, PatronId, Seating)
def seat_patron(given: Values, name: str) -> dict[str, str]:
    """Seat a member, or somebody anonymous. A number that is new enrols its holder."""
    return {"id": run(patrons.seat, name, **given)}


routes.post("/tables/<name>/patrons/leave", patrons.leave, takes=ChairName).direct(
    "free_seat", "End a visit. Commission that is owed comes first."
)


@routes.post("/patrons/<patron_id>/name", patrons.identify, PatronId, Naming)
def name_patron(given: Values, patron_id: str) -> dict[str, str]:
    """Name a patron. If the number is a member's, the reply has that member's id."""
    return {"id": run(patrons.identify, patron_id, **given)}


routes.post("/patrons/<patron_id>/separate", patrons.separate).direct(
    "separate_patron", "Undo a merge. The id is the one that the patron had before it."
)
routes.post("/patrons/<patron_id>/erase", patrons.erase).direct(
    "erase_patron", "Forget a patron's details and notes. An excluded member's number is kept."
)
routes.get("/patrons", queries.search, listing("patrons", FoundPatron), Search).direct(
    "list_patrons", "The first hundred who match or, with no search, who came last."
)
routes.get("/patrons/<patron_id>", queries.account, Account).direct(
    "get_patron", "A patron and their totals."
)


@routes.get("/patrons/<patron_id>/visits", queries.visits, VisitList, PatronPageQuery)
def list_visits(given: Values, patron_id: str) -> dict[str, object]:
    """Newest first."""
    visits, following = run(queries.visits, patron_id, given["after"], given["limit"])
    return {"visits": visits, "next": following}


@routes.get("/patrons/<patron_id>/bets", queries.bets, BetList, PatronPageQuery)
def list_patron_bets(given: Values, patron_id: str) -> dict[str, object]:
    """Newest first. `limit` counts rounds."""
    bets, following = run(queries.bets, patron_id, given["after"], given["limit"])
    return {"bets": bets, "next": following}
