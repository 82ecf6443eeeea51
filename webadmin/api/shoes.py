"""A shoe's roads, and where its cards went."""

from collections.abc import Sequence

from marshmallow import fields

from domain.application.tables import queries
from domain.game import roads
from domain.game.outcome import Winner
from webadmin.api.events import Event
from webadmin.api.replies import Reply, Time
from webadmin.api.routes import Routes
from webadmin.api.table_state import Result
from webadmin.schemas.fields import Face, about, many
from webadmin.site.context import run

routes = Routes("shoes", "A shoe's roads, and where its cards went.")
_SHOE = "/tables/<name>/shoes/<int(min=1, max=999999999):number>"


class RoadMark(Reply):
    symbol = fields.String(metadata=about("B, P or T. On a derived road, r or b."))
    column = fields.Integer()
    row = fields.Integer()
    ties = fields.Integer()
    player_pair = fields.Boolean()
    banker_pair = fields.Boolean()


class Roads(Reply):
    bead_plate = many(RoadMark)
    big_road = many(RoadMark)
    big_eye_boy = many(RoadMark)
    small_road = many(RoadMark)
    cockroach_pig = many(RoadMark)
    ask = fields.Dict(
        fields.String(),
        fields.Dict(fields.String(), fields.String(allow_none=True)),
        metadata=about("What each derived road would add if `banker`, or `player`, won next."),
    )


class ShoeAccount(Reply):
    table = fields.String()
    number = fields.Integer()
    is_latest = fields.Boolean()
    batch = fields.String(allow_none=True)
    decks = fields.Integer()
    started_at = Time()
    start_recorded = fields.Boolean(metadata=about("If not, `left` is an upper bound."))
    gaps = fields.Integer(metadata=about("How often readings may have been missed."))
    last_round = fields.Integer(allow_none=True, metadata=about("Known once the cut card is out."))
    cards_in_all = fields.Integer()
    dealt = fields.List(Face(allow_none=True))
    burned = fields.List(Face(allow_none=True))
    extra = fields.Dict(
        fields.String(), fields.List(Face(allow_none=True)), metadata=about("By round number.")
    )
    left = fields.Integer(metadata=about("Below zero if more came out than the shoe should hold."))
    results = many(Result)
    events = many(Event, attribute="history")


routes.get(_SHOE, queries.shoe, ShoeAccount).direct(
    "get_shoe", "Every card of a shoe. A face that was not read, or is still concealed, is null."
)


@routes.get(f"{_SHOE}/roads", queries.shoe, Roads)
def get_shoe_roads(name: str, number: int) -> dict[str, object]:
    """The five roads of any shoe."""
    return _roads(run(queries.shoe, name, number).results)


@routes.get("/tables/<name>/roads", queries.table_state, Roads)
def get_roads(name: str) -> dict[str, object]:
    """The five roads of the present shoe, and the ask road."""
    shoe = run(queries.table_state, name).shoe
    return _roads(shoe.results if shoe else [])


def _roads(results: Sequence[roads.Result]) -> dict[str, object]:
    return {
        "bead_plate": roads.bead_plate(results),
        "big_road": roads.big_road(results),
        **{road: roads.derived_road(results, back) for road, back in roads.DERIVED.items()},
        "ask": {side: roads.ask_road(results, side) for side in (Winner.BANKER, Winner.PLAYER)},
    }
