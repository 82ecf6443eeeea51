"""Rating a visit, and finding visits."""

from collections.abc import Mapping

from marshmallow import post_load

from domain.errors import BadValue
from domain.language import _
from domain.model.book import Chair
from domain.model.visit import Rating
from domain.views.patrons.visits import Basis
from webadmin.schemas.fields import Choice, Request, Stake, Switch, Text, Values, about
from webadmin.schemas.page_requests import whole_number
from webadmin.schemas.patrons import Seating
from webadmin.schemas.reports import PARAMETERS
from webadmin.site.context import casino


class BasisQuery(Request):
    basis = Choice(Basis, load_default=None)


VisitQuery = BasisQuery.from_dict(
    {
        name: field
        for name, field in PARAMETERS.items()
        if name not in ("by", "dealer", "kind", "sort")
    },
    name="VisitQuery",
)


class VisitRating(Request):
    average_bet = Stake(required=True, metadata=about("All that they stake on one round."))
    chips_in = Stake(load_default=0, metadata=about("Brought to the table, buy-ins aside."))
    chips_out = Stake(load_default=None, metadata=about("Taken from it, if that is known."))
    leave = Switch(load_default=False, metadata=about("Also end the visit."))

    @post_load
    def _as_rating(self, values: Values, **kwargs: object) -> Values:
        rating = Rating(*(values.pop(name) for name in Rating._fields))
        return values | {"rating": rating}


class RatingForm(Request):
    seen = Text(64, load_default=None)
    leave = Switch()

    def read_form(self, form: Mapping[str, str]) -> Values:
        """A quick choice goes before what is typed. Blank chips out are unknown, not 0."""
        average = _amount(form.get("quick") or form.get("average_bet", ""), "average_bet")
        if average is None:
            raise BadValue(_("Give the average bet, or 0 if they did not play."), "average_bet")
        chips_in, chips_out = (_amount(form.get(name, ""), name) for name in Rating._fields[1:])
        return {"rating": Rating(average, chips_in or 0, chips_out)}


class SeatingForm(Seating):
    def read_form(self, form: Mapping[str, str]) -> Values:
        """One button names both, as `2 5` for the second patron of seat 5."""
        slot, _space, seat = form.get("chair", "").partition(" ")
        if not seat:
            raise BadValue(_("Choose a seat."), "chair")
        return {"chair": Chair(seat, whole_number(slot, "chair"))}


def _amount(text: str, name: str) -> int | None:
    try:
        return casino().currency.parse(text) if text.strip() else None
    except BadValue as error:
        raise BadValue(error.message, name) from error
