"""Seating, naming and finding patrons."""

from collections.abc import Mapping
from datetime import date

from marshmallow import ValidationError, fields, validates

from domain.application.patrons.members import LONGEST_REASON
from domain.application.patrons.remarks import LONGEST_DESCRIPTION, LONGEST_NOTE
from domain.errors import BadValue
from domain.language import _
from domain.model.patron import MemberStatus
from webadmin.schemas.fields import Choice, Days, Request, Switch, Text, Values, about, page_size
from webadmin.schemas.money import ChairName
from webadmin.schemas.page_requests import Edit


class Details(Request):
    member_number = Text(40, load_default="")
    name = Text(80, load_default="")


class Naming(Details):
    confirmation = Text(
        80,
        load_default=None,
        metadata=about(
            "Give an empty one to be asked before a merge or an enrolment, and then the one that "
            "the refusal holds. A supervisor who does so can also merge one member into another."
        ),
    )


class Seating(ChairName, Details):
    confirmation = Text(
        80,
        load_default=None,
        metadata=about(
            "Give an empty one to be told first whose number it is, or that it is nobody's, and "
            "then the one that the refusal holds."
        ),
    )


class Search(Days):
    search = Text(80, load_default="", metadata=about("Part of a number, name or description."))
    status = Choice(MemberStatus, load_default=None)


class NewMember(Details):
    member_number = Text(40, required=True)


class MemberStatusChange(Request):
    status = Choice(MemberStatus, required=True)
    reason = Text(LONGEST_REASON, load_default="", metadata=about("Needed, unless it is `active`."))
    until = fields.Date(load_default=None, metadata=about("The last gaming day on which it holds."))


class MemberStatusEdit(MemberStatusChange):
    status_seen = fields.String(load_default=None)

    def read_form(self, form: Mapping[str, str]) -> Values:
        try:
            return {"until": date.fromisoformat(day) if (day := form.get("until")) else None}
        except ValueError as error:
            raise BadValue(_("That is not a day: write it like 2026-03-01."), "until") from error


class PatronNote(Request):
    note = Text(LONGEST_NOTE, required=True)


class Description(Request):
    description = Text(LONGEST_DESCRIPTION, load_default="")


class DescriptionEdit(Description):
    description_seen = fields.String(load_default=None)


class PatronPageQuery(Request):
    after = Text(80, load_default=None, metadata=about("The `next` of the page before."))
    limit = page_size()


class DetailsEdit(Edit):
    """A detail that the form leaves out is None, unlike one that was emptied."""

    member_number = Text(40, load_default=None)
    name = Text(80, load_default=None)
    confirmation = Text(80, load_default="")  # so a merge is always asked about


class Separation(Request):
    patron = fields.String(required=True)


class Erasure(Edit):
    sure = Switch()

    @validates("sure")
    def _check_sure(self, sure: bool, **kwargs: object) -> None:
        if not sure:
            raise ValidationError(_("Tick the box: an erasure cannot be undone."))
