"""How chips by denomination, and the places where patrons sit, cross the API."""

from collections import Counter
from typing import Any

from marshmallow import Schema, fields, validate

from domain.game.money import MAX_MINOR_UNITS
from domain.game.rules import PATRONS_PER_SEAT
from domain.model.book import Chair
from domain.model.tray import MAX_DENOMINATIONS, stacks_of
from domain.views.money.trays import SMALL_CHANGE
from webadmin.api.callers import Call
from webadmin.api.values import Money, Reply, Stake, Text, about, many, whole


class ChairName(Schema):
    seat = Text(40, required=True)
    slot = whole(1, PATRONS_PER_SEAT, load_default=1)


class GivenStack(Schema):
    denomination = Stake(required=True)
    count = whole(0, MAX_MINOR_UNITS, required=True)


class GivenChips(Schema):
    chips = many(GivenStack, load_default=None, validate=validate.Length(max=MAX_DENOMINATIONS))
    small_change = Stake(load_default=None, metadata=about("What is less than a chip, as a sum."))


class Stack(Reply):
    denomination = Money(metadata=about("Small change is counted in single minor units."))
    count = fields.Integer()


class Stacks(fields.List[Any]):
    def __init__(self) -> None:
        super().__init__(fields.Nested(Stack))

    def _serialize(self, value: Any, *args: Any, **kwargs: Any) -> list[Any] | None:
        return super()._serialize(stacks_of(value), *args, **kwargs)


def chair(call: Call) -> Chair:
    return Chair(call["seat"], call["slot"])


def given_chips(call: Call) -> dict[int, int] | None:
    if call["chips"] is None and call["small_change"] is None:
        return None
    chips = Counter({SMALL_CHANGE: call["small_change"] or 0})
    for stack in call["chips"] or ():
        chips[stack["denomination"]] += stack["count"]
    return dict(+chips)
