"""The kinds of value that a request can hold."""

import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import partial
from typing import Any, Self, TypeVar

from marshmallow import Schema, ValidationError, fields, validate

from domain import language
from domain.errors import BadValue
from domain.game.cards import Card
from domain.language import _
from webadmin.site.context import casino

T = TypeVar("T")
MAX_POSITION = 10**18 - 1
MAX_PAGE = 500
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_FURTHEST_EXPONENT = 25


Values = dict[str, Any]


class Shared(Schema):
    def __deepcopy__(self, memo: object) -> Self:
        """flask-smorest would copy each route's schemas four times, and none is ever changed."""
        return self


class Request(Shared):
    def read_form(self, form: Mapping[str, str]) -> Values:
        """The values that a form spells in a way of its own, unlike JSON."""
        return {}


class Days(Request):
    """A list's filter by date."""

    from_day = fields.Date(load_default=None, metadata={"description": "The first gaming day."})
    to_day = fields.Date(load_default=None, metadata={"description": "The last gaming day."})


class _Finished(language.Text):
    """marshmallow would fill in a validator's message, and so lose its translation."""

    def format(self, *args: object, **kwargs: object) -> str:
        return self


def _finished(text: str) -> str:
    return _Finished(lambda _catalogue: str(text))


class Text(fields.String):
    """What is required cannot be empty."""

    def __init__(self, longest: int, shortest: int | None = None, **options: Any) -> None:
        super().__init__(**options)
        shortest = shortest or int(self.required) or None
        text = _("Longer than maximum length {most}.", most=longest)
        if shortest:
            text = _("Length must be between {least} and {most}.", least=shortest, most=longest)
        self.validators[:0] = _check_text, validate.Length(shortest, longest, error=_finished(text))


class Choice(fields.String):
    """One of some strings, such as the members of a `StrEnum`."""

    def __init__(self, among: Iterable[str], **options: Any) -> None:
        self.among = {str(member): member for member in among}
        text = _("Must be one of: {choices}.", choices=", ".join(self.among))
        one_of = validate.OneOf(list(self.among), error=_finished(text))
        super().__init__(validate=one_of, **options)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        text = super()._deserialize(value, *args, **kwargs)
        return self.among.get(text, text)


class Whole(fields.Integer):
    """A whole number in a body. To JSON Schema, 2.0 is one too."""

    def __init__(self, least: int, most: int, **options: Any) -> None:
        super().__init__(strict=True, validate=_range(least, most), **options)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> int:
        if isinstance(value, Decimal) and _is_modest(value) and value == value.to_integral_value():
            value = int(value)
        return super()._deserialize(value, *args, **kwargs)


class Switch(fields.Boolean):
    """Only `true` and `false`: not 1, and not "no"."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> bool:
        if not isinstance(value, bool):
            raise ValidationError(_("Give true or false."))
        return value


class Stake(fields.Field[int]):
    """An amount that is given to us. A JSON number arrives as a Decimal, digit for digit."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> int:
        if isinstance(value, Decimal | int) and not isinstance(value, bool):
            number = Decimal(value)
            if not _is_modest(number):
                raise ValidationError(_("That number is not an amount of money."))
            value = f"{number:f}"
        if not isinstance(value, str):
            raise ValidationError(_('Give an amount as a decimal string, such as "25".'))
        return _parsed(casino().currency.parse, value)


class Face(fields.Field[Card]):
    def _serialize(self, value: Card | None, *args: Any, **kwargs: Any) -> str | None:
        return value.code if value else None

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Card:
        if not isinstance(value, str):
            raise ValidationError(_('Give a card as a string, such as "TH".'))
        return _parsed(Card.parse, value)


def many(schema: type[Schema], **options: Any) -> fields.List[Any]:
    return fields.List(fields.Nested(schema), **options)


def position(meaning: str | None = None, default: int | None = None) -> fields.Integer:
    """A place in a list or in the log, in a query string."""
    facts = about(meaning) if meaning else {}
    return fields.Integer(load_default=default, validate=_range(0, MAX_POSITION), metadata=facts)


def request_key() -> Text:
    return Text(
        80, required=True, metadata=about("New for each request, the same for its retries.")
    )


def page_size(default: int = 50) -> fields.Integer:
    return fields.Integer(load_default=default, validate=_range(1, MAX_PAGE))


def about(description: str) -> dict[str, str]:
    """A field's `metadata`."""
    return {"description": description}


def judged_by(check: Callable[[Any], object]) -> Callable[[Any], object]:
    """A field's `validate`, from a check that does not know what the field is called here."""
    return partial(_parsed, check)


def _parsed(parse: Callable[[Any], T], value: object) -> T:
    try:
        return parse(value)
    except BadValue as error:
        raise ValidationError(error.message) from error


def _range(least: int, most: int) -> validate.Range:
    text = _(
        "Must be greater than or equal to {least} and less than or equal to {most}.",
        least=least,
        most=most,
    )
    return validate.Range(least, most, error=_finished(text))


def _is_modest(number: Decimal) -> bool:
    return number.is_finite() and abs(number.adjusted()) <= _FURTHEST_EXPONENT


def _check_text(text: str) -> None:
    if _NOT_TEXT.search(text):
        raise ValidationError(_("Holds a NUL or half of a surrogate pair."))
