"""How money, cards, times and text cross the API."""

import re
from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from enum import Enum
from functools import partial
from typing import Any, TypeVar

from marshmallow import INCLUDE, Schema, ValidationError, fields, validate

from domain.clock import utc_text
from domain.errors import BadValue
from domain.game.cards import RANKS, SUITS, Card
from webadmin.site.context import casino

T = TypeVar("T")
E = TypeVar("E", bound=Enum)
CARD_PATTERN = f"^[{RANKS}][{SUITS}]$"
MAX_POSITION = 10**18 - 1
MAX_PAGE = 500
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_FURTHEST_EXPONENT = 25


class Reply(Schema):
    """A reply has all of its fields, always. What is unknown is null."""

    class Meta:
        unknown = INCLUDE  # tells clients, through the document, that a reply may gain fields

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        field_obj.required = True


class Text(fields.String):
    """What is required cannot be empty."""

    def __init__(self, longest: int, shortest: int | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.validators.insert(0, validate.Length(shortest or int(self.required) or None, longest))

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> str:
        text = super()._deserialize(value, *args, **kwargs)
        if _NOT_TEXT.search(text):
            raise ValidationError("Holds a NUL or half of a surrogate pair.")
        return text


class Switch(fields.Boolean):
    """Only `true` and `false`: not 1, and not "no"."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> bool:
        if not isinstance(value, bool):
            raise ValidationError("Give true or false.")
        return value


class _Whole(fields.Integer):
    """To JSON Schema, 2.0 is an integer too."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> int:
        is_finite = isinstance(value, Decimal) and value.is_finite()
        if (
            is_finite
            and abs(value.adjusted()) <= _FURTHEST_EXPONENT
            and value == value.to_integral_value()
        ):
            value = int(value)
        return super()._deserialize(value, *args, **kwargs)


class Money(fields.Field[int]):
    """Minor units inside."""

    def _serialize(self, value: int | None, *args: Any, **kwargs: Any) -> str | None:
        return None if value is None else casino().currency.plain(value)


class Stake(fields.Field[int]):
    """An amount that is given to us. A JSON number arrives as a Decimal, digit for digit."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> int:
        if isinstance(value, Decimal | int) and not isinstance(value, bool):
            number = Decimal(value)
            if not number.is_finite() or abs(number.adjusted()) > _FURTHEST_EXPONENT:
                raise ValidationError("That number is not an amount of money.")
            value = f"{number:f}"
        if not isinstance(value, str):
            raise ValidationError('Give an amount as a decimal string, such as "25".')
        return _parsed(casino().currency.parse, value)


class Face(fields.Field[Card]):
    def _serialize(self, value: Card | None, *args: Any, **kwargs: Any) -> str | None:
        return value.code if value else None

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Card:
        if not isinstance(value, str):
            raise ValidationError('Give a card as a string, such as "TH".')
        return _parsed(Card.parse, value)


class Time(fields.Field[datetime]):
    def _serialize(self, value: datetime | None, *args: Any, **kwargs: Any) -> str | None:
        return utc_text(value) if value else None


class Hex(fields.Field[bytes]):
    def _serialize(self, value: bytes | None, *args: Any, **kwargs: Any) -> str | None:
        return None if value is None else value.hex()


# What the OpenAPI document says of each.
JSON_SCHEMAS: dict[type, dict[str, Any]] = {
    Money: {"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]+)?$", "examples": ["95.00"]},
    Stake: {"type": ["string", "number"], "examples": ["100.00"]},
    Face: {"type": "string", "pattern": CARD_PATTERN},
    Time: {"type": "string", "format": "date-time"},
    Hex: {"type": "string", "pattern": "^[0-9a-f]*$"},
}


def choice(kind: type[E], **options: Any) -> fields.Enum[E]:
    return fields.Enum(kind, by_value=fields.String, **options)


def many(schema: type[Schema], **options: Any) -> fields.List[Any]:
    return fields.List(fields.Nested(schema), **options)


def listing(name: str, schema: type[Schema], **more: fields.Field[Any]) -> type[Schema]:
    """A reply such as `{"tokens": […]}`. Unlike a bare array, it can gain fields."""
    return Reply.from_dict({name: many(schema), **more}, name=f"{schema.__name__}List")


def whole(least: int, most: int, **options: Any) -> fields.Integer:
    """A whole number in a body."""
    return _Whole(strict=True, validate=validate.Range(least, most), **options)


def position(**options: Any) -> fields.Integer:
    """A place in the log, in a query string."""
    return fields.Integer(validate=validate.Range(0, MAX_POSITION), **options)


def page_size(default: int = 50) -> fields.Integer:
    return fields.Integer(load_default=default, validate=validate.Range(1, MAX_PAGE))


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
        raise ValidationError(str(error)) from error
