"""How the API writes money, times and bytes."""

from collections.abc import Mapping
from datetime import datetime
from functools import cached_property, partial
from typing import Any

from marshmallow import INCLUDE, Schema, fields, missing

from domain.clock import utc_text
from domain.game.cards import RANKS, SUITS
from webadmin.schemas.fields import Face, Shared, Stake, many
from webadmin.site.context import casino

CARD_PATTERN = f"^[{RANKS}][{SUITS}]$"
_AS_THEY_ARE: dict[type, type] = {fields.String: str, fields.Integer: int, fields.Boolean: bool}


class Reply(Shared):
    """A reply has all of its fields, always. What is unknown is null."""

    class Meta:
        unknown = INCLUDE  # tells clients, through the document, that a reply may gain fields

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        field_obj.required = True

    def dump(self, obj: Any, *, many: bool | None = None) -> Any:
        """The library's took a fifth of a bet's time. It heeds no hook and no `data_key`."""
        if many or self.many or isinstance(obj, list):
            return super().dump(obj, many=many)
        read = obj.get if isinstance(obj, Mapping) else partial(getattr, obj)
        dumped = {}
        for name, field, is_plain, unchanged_type in self._plan:
            value = read(name, missing) if is_plain else missing
            if value is missing:
                value = field.serialize(name, obj, self.get_attribute)
            elif type(value) is not unchanged_type:
                value = field._serialize(value, name, obj)
            if value is not missing:
                dumped[name] = value
        return dumped

    @cached_property
    def _plan(self) -> list[tuple[str, fields.Field[Any], bool, type | None]]:
        return [
            (name, field, _is_plain(field), _AS_THEY_ARE.get(type(field)))
            for name, field in self.dump_fields.items()
        ]


def _is_plain(field: fields.Field[Any]) -> bool:
    """Whether its value is simply the one of the same name."""
    return field.attribute is None and type(field).get_value is fields.Field.get_value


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
