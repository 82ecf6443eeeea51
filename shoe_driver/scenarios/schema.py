"""What a scenario may say, key by key. What depends on the rules or the cards is checked later."""

import re
from collections.abc import Callable, Collection, Iterable
from decimal import Decimal
from typing import Any

from marshmallow import Schema, ValidationError, fields

from domain.errors import BadValue
from domain.game.outcome import Winner
from domain.game.rules import PATRONS_PER_SEAT
from domain.model.alert import AlertKind
from domain.model.base import clean_name, clean_text
from domain.model.doubts import Doubt
from domain.model.round_state import Flag, Status
from domain.model.ruling import MAX_REASON_LENGTH, Action
from domain.saved_text import keyword
from shoe_driver.scenarios.notation import cards_in, faces_in
from shoe_driver.scenarios.script import TROUBLES

MOST_ROUNDS, _MOST_BETS, _MOST_OF_OTHERS = 100_000, 800, 20
_NET = re.compile(r"[-+]?\d{1,20}(\.\d{1,6})?", re.ASCII)
Field = fields.Field[Any]
Read = Callable[[Any], object]


def checked_head(settings: dict[str, Any]) -> dict[str, Any]:
    return _checked(_HEAD, settings)


def checked_round(settings: object) -> dict[str, Any]:
    return _checked(_ROUND, settings)


def _checked(table: Field, settings: object) -> dict[str, Any]:
    try:
        loaded: dict[str, Any] = table.deserialize(settings)
    except ValidationError as error:
        raise BadValue(_first_problem(error.messages, "")) from error
    return loaded


def _first_problem(problems: Any, key: str) -> str:
    if not isinstance(problems, dict):
        return f"{key}: {problems[0]}" if key else str(problems[0])
    name, inner = next(iter(problems.items()))
    step = f"[{name + 1}]" if isinstance(name, int) else f".{name[:40]}"
    return _first_problem(inner, key if name == "_schema" else (key + step).lstrip("."))


class _Value(fields.Field[Any]):
    def __init__(self, read: Read, required: bool = False) -> None:
        super().__init__(required=required, error_messages={"required": "it is missing."})
        self._read = read

    def _deserialize(self, value: Any, *_where: Any, **_options: Any) -> Any:
        try:
            return self._read(value)
        except BadValue as error:
            raise ValidationError(error.message) from error


def _refusal(wanted: str, value: object) -> BadValue:
    shown = {dict: "a table", list: "a list", bool: str(value).lower(), str: repr(str(value)[:40])}
    return BadValue(f"give {wanted}, not {shown.get(type(value)) or str(value)[:40]}.")


def _text(value: object) -> str:
    if type(value) not in (str, int):
        raise _refusal("text in quotes", value)
    return str(value).strip()


def _text_or_table(value: object) -> object:
    return value if isinstance(value, dict) else _text(value)


def _amount(value: object) -> str:
    if isinstance(value, Decimal):
        raise BadValue(
            f'write an amount in quotes, as "{str(value)[:40]}". Money is never a float.'
        )
    return _text(value)


def _net(value: object) -> Decimal:
    if not _NET.fullmatch(text := keyword(_amount(value)).replace("−", "-")):
        raise _refusal('an amount such as "-100.00"', value)
    return Decimal(text)


def _truth(value: object) -> bool:
    if (word := keyword(value)) not in ("true", "false"):
        raise _refusal("true or false", value)
    return word == "true"


def _whole(least: int, most: int) -> Read:
    def read(value: object) -> int:
        if not re.fullmatch("[0-9]{1,9}", text := keyword(value)) or not least <= int(text) <= most:
            raise _refusal(f"a whole number from {least} to {most:,}", value)
        return int(text)

    return read


def _choice(choices: Iterable[str]) -> Read:
    known = {str(choice): choice for choice in choices}

    def read(value: object) -> str:
        if (word := keyword(value)) not in known:
            raise _refusal(f"one of {', '.join(known)}", value)
        return known[word]

    return read


def _cards(read: Callable[[str], object]) -> Read:
    return lambda value: read(" ".join(map(_text, value if isinstance(value, list) else [value])))


def _line(field: str, longest: int) -> Read:
    return lambda value: clean_text(_text(value), field, longest)


def _list(entry: Field | Read, most: int = _MOST_OF_OTHERS) -> Field:
    def bounded(value: object) -> object:
        if not isinstance(value, list) or len(value) > most:
            raise ValidationError(f"give a list in square brackets, of at most {most} entries.")
        return value

    return fields.List(
        entry if isinstance(entry, fields.Field) else _Value(entry), pre_load=bounded
    )


def _table(
    known: dict[str, Field | Read], required: Collection[str] = (), short_for: str | None = None
) -> Field:
    """A string in its place is `short_for` the table with only that key."""
    made = {
        key: each if isinstance(each, fields.Field) else _Value(each, key in required)
        for key, each in known.items()
    }

    def spelt_right(value: object) -> object:
        if short_for and isinstance(value, str):
            return {short_for: value}
        if not isinstance(value, dict):
            raise ValidationError(_refusal("a table in braces", value).message)
        if unknown := [key for key in value if key not in made]:
            raise ValidationError(
                f"{unknown[0][:40]!r} is not a key. Choose from {', '.join(made)}."
            )
        return value

    return fields.Nested(Schema.from_dict(made), pre_load=spelt_right)


def _name(value: object) -> str:
    return clean_name(_text(value))


def _rounds(value: object) -> object:
    if not isinstance(value, list) or not 1 <= len(value) <= MOST_ROUNDS:
        raise BadValue(f"give 1 to {MOST_ROUNDS:,} rounds, each under [[round]].")
    return value


_BET = _table(
    {
        "seat": _text,
        "kind": lambda value: keyword(_text(value)),
        "stake": _amount,
        "member": _line("member_number", 40),
        "slot": _whole(1, PATRONS_PER_SEAT),
    },
    required=("seat", "kind", "stake"),
)
_FAULT = _table(
    {
        "name": _choice(TROUBLES.values()),
        "card": _whole(1, 6),
        "bet": _whole(1, _MOST_BETS),
        "as": _amount,
    },
    required=["name"],
    short_for="name",
)
_EXPECT = _table(
    {
        "status": _choice(Status),
        "winner": _choice(Winner),
        "nets": _list(_net, _MOST_BETS),
        "player": _cards(faces_in),
        "banker": _cards(faces_in),
        "player_total": _whole(0, 9),
        "banker_total": _whole(0, 9),
        "holds": _list(_choice(Doubt)),
        "flags": _list(_choice(Flag)),
        "alerts": _list(_choice(AlertKind)),
    }
)
_RULING = _table(
    {
        "action": _choice(Action),
        "cards": _cards(cards_in),
        "bets": _list(_BET, _MOST_BETS),
        "reason": _line("reason", MAX_REASON_LENGTH),
        "dealer": _name,
        "supervisor": _name,
        "round": _whole(1, MOST_ROUNDS),
        "after_card": _whole(1, 5),
        "before": _EXPECT,
    },
    required=["action"],
    short_for="action",
)
_ROUND = _table(
    {
        "cards": _cards(cards_in),
        "bets": _list(_BET, _MOST_BETS),
        "expect": _EXPECT,
        "new_shoe": _truth,
        "burn": _cards(faces_in),
        "cut_card": _truth,
        "faults": _list(_FAULT),
        "rulings": _list(_RULING),
        "name": _text,
        "dealer": _name,
        "rules": _text_or_table,
    },
    required=["cards"],
)
_HEAD = _table(
    {
        "protocol": _text,
        "codes": _text,
        "faces": _choice(["early", "late"]),
        "rules": _text_or_table,
        "currency": _text,
        "dealer": _name,
        "round": _rounds,
    },
    required=["round"],
)
