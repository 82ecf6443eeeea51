"""A table's limits, and a supervisor's choice among its presets."""

from marshmallow import fields

from domain.application.tables import limits, queries
from webadmin.api.replies import Money, Reply
from webadmin.api.routes import Routes
from webadmin.api.table_state import Offer
from webadmin.schemas.fields import Values, about, many
from webadmin.schemas.tables import LimitsChange
from webadmin.site.context import run

routes = Routes("limits", "A table's limits, and the presets among which a supervisor chooses.")


def _bets(meaning: str) -> fields.Dict:
    return fields.Dict(fields.String(), fields.Nested(Offer), metadata=about(meaning))


class Preset(Reply):
    name = fields.String()
    bets = _bets("As they would be under it.")


class KeptMinimums(Reply):
    seat = fields.String()
    slot = fields.Integer()
    minimums = fields.Dict(fields.String(), Money(), metadata=about("By kind of bet."))


class Limits(Reply):
    preset = fields.String(allow_none=True, metadata=about("Null for the profile's own limits."))
    now = _bets("Of the round in play, or else of the next.")
    next_round = _bets("From the next round on.")
    kept = many(KeptMinimums, metadata=about("Each lasts until its patron leaves the seat."))
    presets = many(Preset)
    seen = fields.String(metadata=about("Send it with a change, to undo nobody else's."))


@routes.get("/tables/<name>/limits", limits.choices, Limits)
def get_limits(name: str) -> dict[str, object]:
    """The limits now and from the next round, who keeps a lower minimum, and the presets."""
    choices, view = run(limits.choices, name), run(queries.table_state, name).limits
    return {
        "preset": view.preset,
        "now": view.now.bets,
        "next_round": view.coming.bets,
        "kept": [chair._asdict() | {"minimums": own} for chair, own in view.kept.items()],
        "presets": [{"name": each, "bets": rules.bets} for each, rules in choices.presets.items()],
        "seen": choices.seen,
    }


@routes.put("/tables/<name>/limits", limits.set_limits, Limits, LimitsChange)
def set_limits(given: Values, name: str) -> dict[str, object]:
    """Put one of its profile's presets on a table, from the next round."""
    run(limits.set_limits, name, **given)
    return get_limits(name)
