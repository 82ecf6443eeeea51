"""Patrons."""

from marshmallow import Schema, fields

from domain.application import patrons
from domain.application.access import Permission
from domain.application.patrons import seats as seating
from domain.model.round_state import Status
from domain.views.patrons.identities import find_patrons, identity
from domain.views.patrons.play import PatronAccount, bet_page, patron_account, visit_page
from webadmin.api.callers import Call
from webadmin.api.chips import ChairName, chair
from webadmin.api.routes import Routes
from webadmin.api.values import Money, Reply, Text, Time, about, choice, listing, many, page_size

routes = Routes("patrons", "Play while anonymous counts as the member's once they are recognised.")


class Details(Schema):
    member_number = Text(40, load_default="")
    name = Text(80, load_default="")


class Naming(Details):
    confirmation = Text(
        80,
        load_default=None,
        metadata=about(
            "Give an empty one to be asked before a merge with a member, and then the one that "
            "the refusal holds. A supervisor who does so can also merge one member into another."
        ),
    )


class Seating(ChairName, Details):
    confirmation = Text(
        80,
        load_default=None,
        metadata=about(
            "Give an empty one to be told whose number it is before a member is seated, and then "
            "the one that the refusal holds."
        ),
    )


class Search(Schema):
    search = Text(80, load_default="", metadata=about("Part of a member number or a name."))


class PatronPageQuery(Schema):
    after = Text(80, load_default=None, metadata=about("The `next` of the page before."))
    limit = page_size()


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
    last_seated_at = Time()


class DayOfCash(Reply):
    day = fields.Date()
    amount = Money()


class Account(Reply):
    patron = fields.Nested(Identity, attribute="who")
    visits = fields.Integer()
    seconds_at_table = fields.Integer()
    rounds = fields.Integer(metadata=about("Settled, with a bet of theirs."))
    average_bet = Money(allow_none=True, metadata=about("Turnover for each round."))
    turnover = Money()
    win = Money(metadata=about("The house's, as is theo."))
    theo = Money()
    cash = many(DayOfCash, metadata=about("Bought in for, by gaming day, newest first."))


class Visit(Reply):
    table = fields.String()
    seat = fields.String()
    slot = fields.Integer()
    seated_at = Time()
    left_at = Time(allow_none=True)


class PatronBet(Reply):
    round_id = fields.String()
    table = fields.String()
    shoe = fields.Integer()
    number = fields.Integer()
    opened_at = Time()
    status = choice(Status)
    seat = fields.String()
    slot = fields.Integer()
    kind = fields.String()
    stake = Money()
    net = Money(allow_none=True)


SitterList = listing("seats", Sitter)
VisitList = listing("visits", Visit, next=fields.String(allow_none=True))
BetList = listing("bets", PatronBet, next=fields.String(allow_none=True))


@routes.get("/tables/<name>/patrons", Permission.VIEW, SitterList)
def list_seated_patrons(call: Call, name: str) -> dict[str, object]:
    """Who sits at a table. A dealer is told names and numbers only at their own."""
    seated = seating.sitters(call.casino, call.actor, name)
    return {"seats": [{**place._asdict(), "patron": who} for place, who in seated.items()]}


@routes.post("/tables/<name>/patrons", Permission.DEAL, PatronId, Seating)
def seat_patron(call: Call, name: str) -> dict[str, str]:
    """Seat a member, or somebody anonymous. A number that is new enrols its holder."""
    details = call["member_number"], call["name"], call["confirmation"]
    return {"id": patrons.seat(call.casino, call.actor, name, chair(call), *details)}


@routes.post("/tables/<name>/patrons/leave", Permission.DEAL, takes=ChairName)
def free_seat(call: Call, name: str) -> None:
    """End a visit. Commission that is owed comes first."""
    patrons.leave(call.casino, call.actor, name, chair(call))


@routes.post("/patrons/<patron_id>/name", Permission.DEAL, PatronId, Naming)
def name_patron(call: Call, patron_id: str) -> dict[str, str]:
    """Name a patron. If the number is a member's, the reply has that member's id."""
    details = call["member_number"], call["name"]
    return {
        "id": patrons.identify(call.casino, call.actor, patron_id, *details, call["confirmation"])
    }


@routes.post("/patrons/<patron_id>/separate", Permission.SUPERVISE)
def separate_patron(call: Call, patron_id: str) -> None:
    """Undo a merge. The id is the one that the patron had before it."""
    patrons.separate(call.casino, call.actor, patron_id)


@routes.post("/patrons/<patron_id>/erase", Permission.MANAGE)
def erase_patron(call: Call, patron_id: str) -> None:
    """Forget a patron's name and number for good. Their play stays."""
    patrons.erase(call.casino, call.actor, patron_id)


@routes.get("/patrons", Permission.AUDIT, listing("patrons", FoundPatron), Search)
def list_patrons(call: Call) -> dict[str, object]:
    """The first hundred who match or, with no search, who came last."""
    with call.casino.query(call.actor, Permission.AUDIT) as sql:
        return {"patrons": find_patrons(sql, call["search"])}


@routes.get("/patrons/<patron_id>", Permission.AUDIT, Account)
def get_patron(call: Call, patron_id: str) -> PatronAccount:
    """A patron and their totals."""
    with call.casino.query(call.actor, Permission.AUDIT) as sql:
        return patron_account(sql, patron_id, call.casino.clock())


@routes.get("/patrons/<patron_id>/visits", Permission.AUDIT, VisitList, PatronPageQuery)
def list_visits(call: Call, patron_id: str) -> dict[str, object]:
    """Newest first."""
    with call.casino.query(call.actor, Permission.AUDIT) as sql:
        visits, following = visit_page(sql, identity(sql, patron_id), call["after"], call["limit"])
    return {"visits": visits, "next": following}


@routes.get("/patrons/<patron_id>/bets", Permission.AUDIT, BetList, PatronPageQuery)
def list_patron_bets(call: Call, patron_id: str) -> dict[str, object]:
    """Newest first. `limit` counts rounds."""
    with call.casino.query(call.actor, Permission.AUDIT) as sql:
        bets, following = bet_page(sql, identity(sql, patron_id), call["after"], call["limit"])
    return {"bets": bets, "next": following}
