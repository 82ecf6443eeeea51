"""Asking for findings, and working a case."""

from collections.abc import Mapping

from marshmallow import fields, validate

from domain.model.case import LONGEST_NOTE, MOST_ROUNDS, CaseStatus
from webadmin.schemas.fields import Choice, Request, Stake, Text, Values, Whole, about

_ROUND = "round-"  # a form has a box of this name, and the id, for each round


class FindingQuery(Request):
    patron = Text(40, load_default=None, metadata=about("Only those on this patron, by id."))


class ExposureQuery(Request):
    stake = Stake(load_default=None, metadata=about("By default, each bet's maximum."))


class CaseNote(Request):
    text = Text(LONGEST_NOTE, required=True)


class StatusChange(Request):
    status = Choice(CaseStatus, required=True)
    reason = Text(LONGEST_NOTE, required=True)
    seen = Choice(CaseStatus, load_default=None, metadata=about("Refused if it is not the status."))


class ChosenRounds(Request):
    rounds = fields.List(Text(40), validate=validate.Length(max=MOST_ROUNDS), load_default=list)

    def read_form(self, form: Mapping[str, str]) -> Values:
        return {"rounds": [name.removeprefix(_ROUND) for name in form if name.startswith(_ROUND)]}


class RoundPlace(Request):
    table = Text(40, required=True)
    shoe = Whole(0, 10**9, required=True)
    number = Whole(1, 10**9, required=True)


class StaffName(Request):
    name = Text(40, required=True)
