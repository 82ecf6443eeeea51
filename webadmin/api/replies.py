"""How the API writes money, times and bytes."""

from datetime import datetime
from typing import Any

from marshmallow import INCLUDE, Schema, fields

from domain.clock import utc_text
from domain.game.cards import RANKS, SUITS
from webadmin.schemas.fields import Face, Stake, many
from webadmin.site.context import casino

CARD_PATTERN = f"^[{RANKS}][{SUITS}]$"


class Reply(Schema):
    """A reply has all of its fields, always. What is unknown is null."""

    class Meta:
        unknown = INCLUDE  # tells clients, through the document, that a reply may gain fields

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        field_obj.required = True


class _Listing(Reply):
    def get_attribute(self, obj: Any, attr: str, default: Any) -> Any:
        """A view may return the bare list, if there is nothing more."""
        return obj if isinstance(obj, list) else super().get_attribute(obj, attr, default)


class Money(fields.Field[int]):
    """Minor units inside."""

    def _serialize(self, value: int | None, *args: Any, **kwargs: Any) -> str | None:
        return None if value is None else casino().currency.plain(value)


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
    Face: {"type": "string", "pattern": CARD_PATTERN, "examples": ["TH"]},
    Time: {"type": "string", "format": "date-time"},
    Hex: {"type": "string", "pattern": "^[0-9a-f]*$"},
}


def listing(name: str, schema: type[Schema], **more: fields.Field[Any]) -> type[Schema]:
    """A reply such as `{"tokens": […]}`. Unlike a bare array, it can gain fields."""
    return _Listing.from_dict({name: many(schema), **more}, name=f"{schema.__name__}List")
