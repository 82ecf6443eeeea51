"""Chips, counts, buy-ins, slips, commission and debts."""

import re
from collections import Counter
from collections.abc import Mapping

from marshmallow import fields, post_load, validate

from domain.errors import BadValue
from domain.game.money import MAX_MINOR_UNITS
from domain.game.rules import PATRONS_PER_SEAT
from domain.model.book import Chair
from domain.model.ledger import SLIP_FLOWS
from domain.model.slip import SlipStatus
from domain.model.tray import MAX_DENOMINATIONS, Purpose
from domain.views.money.slips import SlipFilter
from domain.views.money.trays import SMALL_CHANGE
from webadmin.schemas.fields import (
    Choice,
    Days,
    Request,
    Stake,
    Text,
    Values,
    Whole,
    about,
    many,
    page_size,
    position,
    request_key,
)
from webadmin.schemas.page_requests import whole_number
from webadmin.schemas.staff import Approvable
from webadmin.site.context import casino

_MOST_DEBTS = 10_000


class ChairName(Request):
    seat = Text(40, required=True)
    slot = Whole(1, PATRONS_PER_SEAT, load_default=1)

    @post_load
    def _as_chair(self, values: Values, **kwargs: object) -> Values:
        chair = Chair(values.pop("seat"), values.pop("slot"))
        return values | {"chair": chair}


class GivenStack(Request):
    denomination = Stake(required=True)
    count = Whole(0, MAX_MINOR_UNITS, required=True)


class GivenChips(Request):
    chips = many(GivenStack, load_default=None, validate=validate.Length(max=MAX_DENOMINATIONS))
    small_change = Stake(load_default=None, metadata=about("What is less than a chip, as a sum."))

    @post_load
    def _count(self, values: Values, **kwargs: object) -> Values:
        """`chips` becomes a count by denomination, or None if nothing was given."""
        if values["chips"] is None and values["small_change"] is None:
            return values
        chips = Counter({SMALL_CHANGE: values["small_change"] or 0})
        for stack in values["chips"] or ():
            chips[stack["denomination"]] += stack["count"]
        return values | {"chips": dict(+chips)}

    def read_form(self, form: Mapping[str, str]) -> Values:
        """A form has a field for each denomination."""
        chips: Counter[int] = Counter()
        for name, text in form.items():
            if (field := re.fullmatch("(?:count|slip)-([0-9]{1,14})", name)) and text.strip():
                read = _amount if int(field[1]) == SMALL_CHANGE else whole_number
                chips[int(field[1])] += read(text, name)
        return super().read_form(form) | {"chips": dict(chips) or None}


class SlipRequest(GivenChips):
    key = request_key()
    kind = Choice(SLIP_FLOWS, required=True)


class Voiding(Approvable):
    reason = Text(300, required=True)


class SlipQuery(Days):
    table = Text(40, load_default=None)
    day = fields.Date(load_default=None, metadata=about("The gaming day on which the chips moved."))
    status = Choice(SlipStatus, load_default=None)
    before = position("The last `number` of the page before.")
    limit = page_size()


def slip_filter(given: Values) -> SlipFilter:
    requested = casino().installation.calendar.between(given["from_day"], given["to_day"])
    return SlipFilter(given["table"], given["day"], given["status"], *requested)


class Counting(GivenChips, Approvable):
    purpose = Choice(Purpose, required=True)
    period = Whole(0, 10**9, required=True, metadata=about("The tray's, as the signers saw it."))


class Purchase(ChairName):
    key = request_key()
    amount = Stake(required=True)


class Collection(ChairName):
    amount = Stake(required=True, metadata=about("All that is owed, as the caller saw it."))


class Waiver(Collection, Voiding):
    pass


class ClearingForm(Collection):
    reason = Text(300, load_default=None)  # with one, the commission is waived


class CountQuery(Request):
    before = position("The last `period` of the page before.")
    limit = page_size()


class BuyInQuery(Request):
    period = position("Without it, the present one.")


class Settling(Request):
    numbers = fields.List(Whole(1, _MOST_DEBTS), required=True, validate=validate.Length(1, 1000))


class WriteOff(Approvable):
    number = Whole(1, _MOST_DEBTS, required=True)
    reason = Text(300, required=True)


class DebtForm(Request):
    round = fields.String(required=True)
    number = Whole(1, _MOST_DEBTS, required=True)


class SettlingForm(DebtForm):
    def read_form(self, form: Mapping[str, str]) -> Values:
        """`together` names all the debts whose net was moved at once."""
        return {"together": [whole_number(n, "together") for n in form.get("together", "").split()]}


class WriteOffForm(WriteOff, DebtForm):
    pass


def _amount(text: str, name: str) -> int:
    try:
        return casino().currency.parse(text)
    except BadValue as error:
        raise BadValue(error.message, name) from error
