"""What a rules file may say, and the sentence that refuses each mistake.

marshmallow would lose the translation of a message, so its messages are codes here. A validator's
`error`, or else a field's `refusal`, names the sentence. A field's other metadata are its values.
"""

import re
from collections.abc import Callable, Collection
from decimal import Decimal
from functools import lru_cache
from typing import Any, get_args, get_type_hints

from marshmallow import Schema, ValidationError, fields
from marshmallow.validate import Length, OneOf, Predicate, Range

from domain.errors import BadValue
from domain.game.bets import KINDS
from domain.game.outcome import Winner
from domain.game.rules import BUILT_IN, LONGEST_NAME, Preset, Rules
from domain.game.side_bets import CONDITIONS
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
    "truth": lambda **v: _("{key} must be true or false, not {got}.", **v),
    "twice": lambda **v: _("seats names a seat twice."),
    "kind": lambda **v: _("{got} is not a kind of bet. Choose from {choices}.", **v),
    "setting": lambda **v: _("{got} is not a setting. Choose from {choices}.", **v),
    "term": lambda **v: _("{got} is not a setting of {key}. Choose from {choices}.", **v),
}
MOST_SIDE_BETS, _MOST_LINES = 12, 24
MOST_SEATS, MOST_CHIPS, MOST_PRESETS, LONGEST_PRESET_NAME = 14, 14, 8, 24
_BURNS = {"turned_card": "turned_card", "none": 0} | {str(cards): cards for cards in range(21)}


def checked(settings: dict[str, Any]) -> dict[str, Any]:
    """The settings that are given, as `Rules` holds them. The first mistake is refused."""
    if isinstance(presets := settings.get("presets"), dict):  # their names are read as labels are
        settings = settings | {"presets": {" ".join(n.split()): p for n, p in presets.items()}}
    file = _file(_own_names(settings.get("side_bets")), _preset_names(settings.get("presets")))
    try:
        return dict(file.deserialize(settings))
    except ValidationError as error:
        raise _refusal(file, error.messages, "", settings) from error


def _own_names(side_bets: object) -> tuple[str, ...]:
    names = tuple(side_bets) if isinstance(side_bets, dict) else ()
    if len(names) > MOST_SIDE_BETS:
        raise BadValue(_("side_bets may define at most {most} bets.", most=MOST_SIDE_BETS))
    for name in names:
        if name in KINDS:
            raise BadValue(_("side_bets.{name} has the name of a built-in bet.", name=name))
        if not re.fullmatch("[a-z][a-z0-9_]{0,29}", name):
            text = _(
                "a side bet is named like ox_six, in up to 30 small letters, digits and "
                "underscores, not {got}.",
                got=repr(name[:40]),
            )
            raise BadValue(text)
    return names


def _preset_names(presets: object) -> tuple[str, ...]:
    names = tuple(presets) if isinstance(presets, dict) else ()
    if len(names) > MOST_PRESETS:
        raise BadValue(_("presets may have at most {most} entries.", most=MOST_PRESETS))
    for name in names:
        # marshmallow would take a dot in a field's name for a path.
        if not (name.isprintable() and 0 < len(name) <= LONGEST_PRESET_NAME) or "." in name:
            text = _(
                "a preset is named in up to {most} characters, with no full stop, not {got}.",
                most=LONGEST_PRESET_NAME,
                got=repr(name[:40]),
            )
            raise BadValue(text, f"presets.{name}")
    return names


def _refusal(field: Field, problems: Any, key: str, value: Any) -> BadValue:
    code, values = field.metadata["refusal"], {"key": key, **field.metadata}
    if isinstance(field, fields.Nested) and isinstance(value, dict):
        name, known = next(iter(problems)), field.schema.fields
        if name not in value:
            return BadValue(_("{key} lacks {name}.", key=key, name=name), key)
        if name in known:
            return _refusal(known[name], problems[name], f"{key}.{name}".lstrip("."), value[name])
        text = _SENTENCES[values["unknown"]](got=repr(name), choices=", ".join(known), **values)
        return BadValue(text, key or None)
    if isinstance(field, fields.List) and isinstance(problems, dict):
        at = min(problems)
        if isinstance(field.inner, fields.Nested):
            key += f"[{at + 1}]"
        return _refusal(field.inner, problems[at], key, _listed(value)[at])
    if isinstance(problems, list) and problems[0] in _SENTENCES:
        code = problems[0]
    got = repr(value) if isinstance(value, str) else value
    return BadValue(_SENTENCES[code](got=got, **values), key)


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


def _list(entry: Field, most: int, **options: Any) -> Field:
    about, options = {"refusal": "list", "most": most}, {"post_load": tuple} | options
    return fields.List(entry, validate=Length(1, most), metadata=about, **options)


def _table(known: dict[str, Field], unknown: str) -> Field:
    return fields.Nested(Schema.from_dict(known), metadata={"refusal": "table", "unknown": unknown})


def _distinct(seats: list[str]) -> tuple[str, ...]:
    if len(set(seats)) < len(seats):
        raise ValidationError("twice")
    return tuple(seats)


def _limits() -> dict[str, Field]:
    return {"min": _number(), "max": _number(), "cap": _number()}


def _terms(lines: Collection[str]) -> Field:
    odds = {line: _number(most=10_000) for line in lines}
    return _table(odds | _limits(), unknown="term")


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _required(field: Field) -> Field:
    field.required = True
    return field


def _side_bet() -> Field:
    truth = fields.Boolean(pre_load=keyword, metadata={"refusal": "truth"})
    conditions = {
        "winner": _choice([winner.value for winner in Winner]),
        **{name: _whole(0, 9) for name in ("player_total", "banker_total", "margin")},
        **{name: _whole(2, 3) for name in ("player_cards", "banker_cards")},
        "cards": _whole(4, 6),
        **dict.fromkeys(("natural", "player_pair", "banker_pair"), truth),
    }
    line = {"pays": _required(_number(most=10_000, or_zero=True))}
    line |= {name: _list(conditions[name], most=10, pre_load=_listed) for name in CONDITIONS}
    lines = _required(_list(_table(line, unknown="term"), most=_MOST_LINES))
    terms = {"label": _label(most=24), **_limits(), "lines": lines}
    return _table(terms, unknown="term")


def _preset() -> Field:
    return _table({limit: _number() for limit in Preset._fields}, unknown="term")


@lru_cache(maxsize=16)
def _file(own_names: tuple[str, ...], preset_names: tuple[str, ...]) -> Field:
    choices = {name: get_args(kind) for name, kind in get_type_hints(Rules).items()}
    kinds = [*KINDS, *own_names]
    settings = {
        "name": _label(most=LONGEST_NAME),
        "decks": _whole(1, 10),
        "seats": _list(_label(most=4), most=MOST_SEATS, post_load=_distinct),
        "chips": _list(
            _number(), most=MOST_CHIPS, post_load=lambda chips: tuple(sorted(set(chips)))
        ),
        "payout_unit": _number(),
        "rounding": _choice(choices["rounding"]),
        "commission_percent": _number(most=100, or_zero=True),
        "commission_taken": _choice(choices["commission_taken"]),
        "burn": _choice(_BURNS, refusal="burn", post_load=_BURNS.get),
        "cut_card": _choice(choices["cut_card"]),
        "extra_card": _choice(choices["extra_card"]),
        "reveal": _choice(choices["reveal"]),
        "max_gap": _number(),
        "bets": _table({name: _terms(kind.lines) for name, kind in KINDS.items()}, unknown="kind"),
        "side_bets": _table({name: _side_bet() for name in own_names}, unknown="kind"),
        "presets": _table({name: _preset() for name in preset_names}, unknown="setting"),
        "large_payout": _number(),
        "variance_threshold": _number(or_zero=True),
        "extends": _choice(BUILT_IN),
        "offer": _list(_choice(kinds, refusal="kind"), most=len(kinds)),
    }
    return _table(settings, unknown="setting")
