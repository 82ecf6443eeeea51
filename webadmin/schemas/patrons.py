"""Seating, naming and finding patrons."""

from marshmallow import ValidationError, fields, validates

from domain.language import _
from webadmin.schemas.fields import Request, Switch, Text, about, page_size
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


class Search(Request):
    search = Text(80, load_default="", metadata=about("Part of a member number or a name."))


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
