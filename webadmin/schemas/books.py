"""The house's practice, counts of boxes, explanations, and the auditor's signature."""

import re
from collections.abc import Mapping

from marshmallow import ValidationError, fields, post_load, validate

from domain.application.books.count_room import BoxContents
from domain.errors import BadValue
from domain.language import _
from domain.model.box import MOST_AT_ONCE, MOST_COUNTS
from domain.model.procedures import MOST_PROGRAMMES, MOST_SHIFTS, Account, Practice
from domain.model.tray import MAX_DENOMINATIONS
from domain.views.books.boxes import BoxFilter, BoxStatus
from domain.views.reports.parameters import FILTERS
from webadmin.schemas.fields import (
    Choice,
    Days,
    Request,
    Stake,
    Switch,
    Text,
    Values,
    Whole,
    about,
    many,
)
from webadmin.schemas.imports import ImportForm
from webadmin.schemas.money import by_denomination, given_stacks, typed_amount, typed_stacks
from webadmin.schemas.page_requests import whole_number
from webadmin.schemas.reports import PARAMETERS
from webadmin.schemas.staff import Approvable

_MOST_PERIODS = 10**9
_THRESHOLDS = ("box_variance_threshold", "cash_log_threshold")
BookFilters = Request.from_dict({name: PARAMETERS[name] for name in FILTERS if name != "kind"})


def _by_name(most: int, meaning: str) -> fields.Dict:
    limit = validate.Length(max=most)
    return fields.Dict(
        Text(80), Text(80), load_default=dict, validate=limit, metadata=about(meaning)
    )


class PracticeEdit(Request):
    seen = Text(64, load_default=None, metadata=about("The `fingerprint`. If it has changed, 409."))
    shifts = _by_name(MOST_SHIFTS, "Each one's start on the casino's clocks, as `14:00`.")
    count_boxes = Switch(load_default=False)
    notes = fields.List(Stake(), load_default=list, validate=validate.Length(max=MAX_DENOMINATIONS))
    box_variance_threshold = Stake(load_default=None)
    blind_counts = Switch(load_default=False)
    cage_signs = Switch(load_default=False)
    cash_log_threshold = Stake(load_default=None)
    programmes = _by_name(MOST_PROGRAMMES, "Each one's rebate in percent, as `1.25`.")
    accounts = fields.Dict(Choice(Account), Text(80), load_default=dict)

    def read_form(self, form: Mapping[str, str]) -> Values:
        notes = re.split(r",?\s+|;", form.get("notes", ""))
        named = {each: form.get(f"account-{each}", "").strip() for each in Account}
        typed = {name: form.get(name, "").strip() for name in _THRESHOLDS}
        return {
            "shifts": _pairs(form, "shifts", MOST_SHIFTS),
            "programmes": _pairs(form, "programmes", MOST_PROGRAMMES),
            "notes": [typed_amount(note, "notes") for note in notes if note],
            "accounts": {account: name for account, name in named.items() if name},
            **{name: typed_amount(text, name) if text else None for name, text in typed.items()},
        }


def practice_in(given: Values) -> Practice:
    return Practice(**{name: value for name, value in given.items() if name != "seen"})


def _pairs(form: Mapping[str, str], setting: str, most: int) -> dict[str, str]:
    rows = [
        (form.get(f"{setting}-{n}", ""), form.get(f"{setting}-{n}-value", "")) for n in range(most)
    ]
    filled = [(name, value) for name, value in rows if (name + value).strip()]
    if len(dict(filled)) < len(filled):
        raise BadValue(_("Two of these have the same name."), setting)
    return dict(filled)


class GivenBox(Request):
    table = Text(40, required=True)
    box = Whole(1, _MOST_PERIODS, required=True)
    notes = given_stacks()
    coins = Stake(load_default=None, metadata=about("As a sum."))
    counts = Whole(
        0, MOST_COUNTS, load_default=0, metadata=about("The label's. A recount needs it.")
    )

    @post_load
    def _as_contents(self, values: Values, **kwargs: object) -> BoxContents:
        if (notes := by_denomination(values["notes"], values["coins"])) is None:
            raise ValidationError(_("Give the notes. An empty box has an empty list."), "notes")
        return BoxContents(values["table"], values["box"], notes, values["counts"])


class Witnessed(Approvable):
    reason = Text(300, load_default="", metadata=about("Why a box is counted again."))


class BoxCounts(Witnessed):
    boxes = many(GivenBox, required=True, validate=validate.Length(1, MOST_AT_ONCE))


class CountSheet(Witnessed):
    def read_form(self, form: Mapping[str, str]) -> Values:
        """A row's fields are named for its box, so they come back to it though the list moves."""
        contents = []
        for name, table in form.items():
            if row := re.fullmatch("box-[0-9a-f]+-([0-9]{1,9})", name):
                typed = {field: form[field] for field in form if field.startswith(f"{name}-")}
                if (notes := typed_stacks(typed, name)) is not None:
                    counts = whole_number(form.get(f"{name}-counts", "0"), name)
                    contents.append(BoxContents(table, int(row[1]), notes, counts))
        return super().read_form(form) | {"boxes": contents}


class MachineFile(ImportForm, Approvable):
    pass


class BoxQuery(Days):
    table = Text(40, load_default=None)
    status = Choice(BoxStatus, load_default=None)


def box_filter(given: Values) -> BoxFilter:
    return BoxFilter(given["table"], given["status"], given["from_day"], given["to_day"])


class Explaining(Request):
    explanation = Text(400, required=True)
    counts = Whole(1, MOST_COUNTS, required=True, metadata=about("How many the caller saw."))


class AuditSigning(Request):
    fingerprint = Text(64, required=True, metadata=about("The closing's. If it has changed, 409."))
    accept_missing = Switch(load_default=False, metadata=about("Sign without what it lists."))
