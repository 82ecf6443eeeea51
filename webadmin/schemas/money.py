"""Chips, counts, buy-ins, slips, commission and debts."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from marshmallow import fields, post_load, validate

from domain.errors import BadValue
from domain.game.money import MAX_MINOR_UNITS
from domain.game.rules import PATRONS_PER_SEAT
from domain.model.book import Chair
from domain.model.ledger import SLIP_FLOWS
from domain.model.marker import MarkerStatus, Tender
from domain.model.slip import SlipStatus
from domain.model.tray import MAX_DENOMINATIONS, Purpose
from domain.views.money.markers import MarkerFilter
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


def given_stacks(meaning: str | None = None) -> fields.List[Any]:
    facts, most = about(meaning) if meaning else {}, validate.Length(max=MAX_DENOMINATIONS)
    return many(GivenStack, load_default=None, validate=most, metadata=facts)


def by_denomination(stacks: list[Values] | None, small_change: int | None) -> dict[int, int] | None:
    """None if nothing was given."""
    if stacks is None and small_change is None:
        return None
    counted = Counter({SMALL_CHANGE: small_change or 0})
    for stack in stacks or ():
        counted[stack["denomination"]] += stack["count"]
    return dict(+counted)


def typed_stacks(form: Mapping[str, str], prefix: str) -> dict[int, int] | None:
    """A form has a field for each denomination. `prefix` is a pattern."""
    counted: Counter[int] = Counter()
    for name, text in form.items():
        if (field := re.fullmatch(f"{prefix}-([0-9]{{1,14}})", name)) and text.strip():
            read = typed_amount if int(field[1]) == SMALL_CHANGE else whole_number
            counted[int(field[1])] += read(text, name)
    return dict(counted) or None


class GivenChips(Request):
    chips = given_stacks()
    small_change = Stake(load_default=None, metadata=about("What is less than a chip, as a sum."))
    rolling_chips = given_stacks("Apart from `chips`, which are the cash chips.")
    rolling_change = Stake(
        load_default=None, metadata=about("As `small_change`, in rolling chips.")
    )

    @post_load
    def _count(self, values: Values, **kwargs: object) -> Values:
        return values | {
            "chips": by_denomination(values["chips"], values["small_change"]),
            "rolling": by_denomination(values["rolling_chips"], values["rolling_change"]),
        }

    def read_form(self, form: Mapping[str, str]) -> Values:
        chips = typed_stacks(form, "(?:count|slip)")
        rolling = typed_stacks(form, "(?:count|slip)-rolling")
        return super().read_form(form) | {"chips": chips, "rolling": rolling}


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


class SeenPatron(ChairName, Approvable):
    patron = Text(40, load_default=None, metadata=about("An id. If another is in the seat, 409."))


class Purchase(SeenPatron):
    key = request_key()
    amount = Stake(required=True)
    tender = Choice(
        Tender, load_default=Tender.CASH, metadata=about("Any but cash takes an `approver`.")
    )


class Joining(SeenPatron):
    programme = Text(40, required=True)


class ProgrammeForm(SeenPatron):
    programme = Text(40, load_default="")  # without one, they go back to cash chips


class Outstanding(Approvable):
    outstanding = Stake(
        load_default=None, metadata=about("As it was shown. If it has changed, 409.")
    )


class Repayment(Outstanding):
    key = request_key()
    amount = Stake(required=True)


class MarkerQuery(Days):
    table = Text(40, load_default=None)
    status = Choice(MarkerStatus, load_default=None)
    before = position("The last `number` of the page before.")
    limit = page_size()


def marker_filter(given: Values) -> MarkerFilter:
    return MarkerFilter(given["table"], given["status"], given["from_day"], given["to_day"])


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


def typed_amount(text: str, name: str) -> int:
    try:
        return casino().currency.parse(text)
    except BadValue as error:
        raise BadValue(error.message, name) from error
