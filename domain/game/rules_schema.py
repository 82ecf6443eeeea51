"""What a rules file may say, and the sentence that refuses each mistake.

marshmallow would lose the translation of a message, so its messages are codes here. A validator's
`error`, or else a field's `refusal`, names the sentence. A field's other metadata are its values.
"""

from collections.abc import Callable, Collection
from decimal import Decimal
from typing import Any, get_args, get_type_hints

from marshmallow import Schema, ValidationError, fields
from marshmallow.validate import Length, OneOf, Predicate, Range

from domain.errors import BadValue
from domain.game.bets import KINDS
from domain.game.rules import BUILT_IN, LONGEST_NAME, Rules
from domain.language import _
from domain.saved_text import keyword

Field = fields.Field[Any]

_SENTENCES: dict[str, Callable[..., str]] = {
    "whole": lambda **v: _("{key} must be a whole number from {least} to {most}, not {got}.", **v),
    "number": lambda **v: _("{key} must be a positive number such as 8 or 0.5, not {got}.", **v),
    "above_zero": lambda **v: _("{key} must be above 0 and at most {most}, not {got}.", **v),
    "from_zero": lambda **v: _("{key} must be at least 0 and at most {most}, not {got}.", **v),
    "choice": lambda **v: _("{key} must be one of {choices}, not {got}.", **v),
    "label": lambda **v: _("{key} must be 1 to {most} printable characters, not {got}.", **v),
    "list": lambda **v: _("{key} must be a list of 1 to {most} entries.", **v),
    "table": lambda **v: _("{key} must be a table of settings.", **v),
    "burn": lambda **v: _("burn must be turned_card, none or a number up to 20, not {got}.", **v),
    "twice": lambda **v: _("seats names a seat twice."),
    "kind": lambda **v: _("{got} is not a kind of bet. Choose from {choices}.", **v),
    "setting": lambda **v: _("{got} is not a setting. Choose from {choices}.", **v),
    "term": lambda **v: _("{got} is not a setting of {key}. Choose from {choices}.", **v),
}
_BURNS = {"turned_card": "turned_card", "none": 0} | {str(cards): cards for cards in range(21)}


def checked(settings: dict[str, Any]) -> dict[str, Any]:
    """The settings that are given, as `Rules` holds them. The first mistake is refused."""
    try:
        return dict(_FILE.deserialize(settings))
    except ValidationError as error:
        raise BadValue(_refusal(_FILE, error.messages, "", settings)) from error


def _refusal(field: Field, problems: Any, key: str, value: Any) -> str:
    code, values = field.metadata["refusal"], {"key": key, **field.metadata}
    if isinstance(field, fields.Nested) and isinstance(value, dict):
        name, known = next(iter(problems)), field.schema.fields
        if name in known:
            return _refusal(known[name], problems[name], f"{key}.{name}".lstrip("."), value[name])
        return _SENTENCES[values["unknown"]](got=repr(name), choices=", ".join(known), **values)
    if isinstance(field, fields.List) and isinstance(problems, dict):
        at = min(problems)
        return _refusal(field.inner, problems[at], key, value[at])
    if isinstance(problems, list) and problems[0] in _SENTENCES:
        code = problems[0]
    return _SENTENCES[code](got=repr(value) if isinstance(value, str) else value, **values)


def _number(most: int = 10**13, or_zero: bool = False) -> Field:
    def is_plain(number: Decimal) -> None:
        if number < 0 or int(number.as_tuple().exponent) < -6:
            raise ValidationError("number")

    within = Range(0, most, min_inclusive=or_zero, error="from_zero" if or_zero else "above_zero")
    about = {"refusal": "number", "most": f"{most:,}"}
    return fields.Decimal(validate=[is_plain, within], metadata=about)


def _whole(least: int, most: int) -> Field:
    about = {"refusal": "whole", "least": least, "most": most}
    # Through text, so that "8" is eight and 8.5 is not.
    return fields.Integer(pre_load=str, validate=Range(least, most), metadata=about)


def _choice(choices: Collection[str], refusal: str = "choice", **options: Any) -> Field:
    about = {"refusal": refusal, "choices": ", ".join(choices)}
    return fields.String(pre_load=keyword, validate=OneOf(choices), metadata=about, **options)


def _label(most: int) -> Field:
    return fields.String(
        pre_load=lambda value: " ".join(str(value).split()) if type(value) in (str, int) else "",
        validate=[Length(1, most), Predicate("isprintable")],
        metadata={"refusal": "label", "most": most},
    )


def _list(entry: Field, most: int, post_load: Callable[[Any], Any] = tuple) -> Field:
    about = {"refusal": "list", "most": most}
    return fields.List(entry, validate=Length(1, most), post_load=post_load, metadata=about)


def _table(known: dict[str, Field], unknown: str) -> Field:
    return fields.Nested(Schema.from_dict(known), metadata={"refusal": "table", "unknown": unknown})


def _distinct(seats: list[str]) -> tuple[str, ...]:
    if len(set(seats)) < len(seats):
        raise ValidationError("twice")
    return tuple(seats)


def _terms(lines: Collection[str]) -> Field:
    odds = {line: _number(most=10_000) for line in lines}
    return _table(odds | {"min": _number(), "max": _number()}, unknown="term")


_CHOICES = {name: get_args(kind) for name, kind in get_type_hints(Rules).items()}
_FILE = _table(
    {
        "name": _label(most=LONGEST_NAME),
        "decks": _whole(1, 10),
        "seats": _list(_label(most=4), most=14, post_load=_distinct),
        "chips": _list(_number(), most=8, post_load=lambda chips: tuple(sorted(set(chips)))),
        "payout_unit": _number(),
        "rounding": _choice(_CHOICES["rounding"]),
        "commission_percent": _number(most=100, or_zero=True),
        "commission_taken": _choice(_CHOICES["commission_taken"]),
        "burn": _choice(_BURNS, refusal="burn", post_load=_BURNS.get),
        "cut_card": _choice(_CHOICES["cut_card"]),
        "extra_card": _choice(_CHOICES["extra_card"]),
        "reveal": _choice(_CHOICES["reveal"]),
        "max_gap": _number(),
        "bets": _table({name: _terms(kind.lines) for name, kind in KINDS.items()}, unknown="kind"),
        "extends": _choice(BUILT_IN),
        "offer": _list(_choice(KINDS, refusal="kind"), most=len(KINDS)),
    },
    unknown="setting",
)
