"""Rules profiles as TOML: the built-in ones, a house's own, and the text that a round keeps."""

import codecs
import re
import tomllib
from collections.abc import Collection
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any, get_args, get_type_hints

import tomli_w

from domain.errors import BadValue
from domain.game.bets import KINDS
from domain.game.rules import Offer, Rules
from domain.game.stored_rules import stored_rules

BUILT_IN = ("standard", "no-commission", "ez", "all")
MAX_RULES_BYTES = 32_768
_SETTING_TYPES = get_type_hints(Rules)
_CHOICES = ("rounding", "commission_taken", "cut_card", "extra_card", "reveal")
_LARGEST_AMOUNT = 10**13
_LONGEST_NAME = 40


def load_rules(name_or_path: str) -> Rules:
    """A built-in profile by its name, or a house's own from a file."""
    if name_or_path in BUILT_IN:
        return parse_rules(_built_in_text(name_or_path))
    path = Path(name_or_path)
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_RULES_BYTES + 1)
        if len(raw) > MAX_RULES_BYTES:
            raise BadValue(f"it is larger than {MAX_RULES_BYTES:,} bytes.")
        is_utf16 = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return parse_rules(
            raw.decode("utf-16" if is_utf16 else "utf-8-sig"), path.stem[:_LONGEST_NAME]
        )
    except FileNotFoundError:
        problem = f"there is no such file, and the built-in profiles are {', '.join(BUILT_IN)}."
    except OSError as error:
        problem = f"{error.strerror}."
    except UnicodeDecodeError:
        problem = "it is not UTF-8 text."
    except BadValue as error:
        problem = str(error)
    raise BadValue(f"Cannot use the rules {name_or_path}: {problem}")


@lru_cache(maxsize=256)
def parse_rules(text: str, name: str = "house") -> Rules:
    """Rules from TOML. What it leaves out comes from the built-in profile that it `extends`."""
    given = _toml(text)
    _only(given, [*_SETTING_TYPES, "extends", "offer"], "setting")
    base = _choice(given.get("extends", "standard"), BUILT_IN, "extends")
    defaults = _toml(_built_in_text("all"))
    settings = defaults | _toml(_built_in_text(base)) | {"name": name} | given
    changed = _table(given.get("bets", {}), "bets")
    _only(changed, KINDS, "kind of bet")
    offered = _list(settings["offer"], "offer", most=len(KINDS))
    _only(offered, KINDS, "kind of bet")
    if "offer" not in given:
        offered = [*offered, *changed]
    if idle := [kind for kind in changed if kind not in offered]:
        raise BadValue(f"bets.{idle[0]} has terms, but is not in offer: add it, or remove them.")
    unit, gap = settings.get("payout_unit"), settings.get("max_gap")
    chips = _list(settings["chips"], "chips", most=8)
    choices: dict[str, Any] = {
        key: _choice(settings[key], get_args(_SETTING_TYPES[key]), key) for key in _CHOICES
    }
    return Rules(
        name=_label(settings["name"], "name", longest=_LONGEST_NAME),
        decks=_whole(settings["decks"], "decks", 1, 10),
        seats=_seats(settings["seats"]),
        chips=tuple(sorted({_number(chip, "chips") for chip in chips})),
        payout_unit=None if unit is None else _number(unit, "payout_unit"),
        commission_percent=_number(settings["commission_percent"], "commission_percent", 100, True),
        burn=_burn(settings["burn"]),
        max_gap=None if gap is None else _number(gap, "max_gap"),
        bets={
            kind: _offer(kind, defaults["bets"][kind], changed.get(kind, {}))
            for kind in KINDS
            if kind in offered
        },
        **choices,
    )


def rules_text(rules: Rules) -> str:
    """Every setting spelt out, so that the text means the same whatever the defaults become."""
    settings = {key: getattr(rules, key) for key in _SETTING_TYPES if key != "bets"}
    head = {key: _written(value) for key, value in settings.items() if value is not None}
    lines = [_inline(key, value) for key, value in (head | {"offer": list(rules.bets)}).items()]
    lines += ["", "[bets]"]
    for kind, offer in rules.bets.items():
        terms = {**offer.odds, "min": offer.minimum, "max": offer.maximum}
        lines.append(f"{kind} = {{ {', '.join(f'{k} = {v:f}' for k, v in terms.items())} }}")
    return "\n".join(lines) + "\n"


@lru_cache(maxsize=256)
def spelt_out(text: str) -> str:
    """Rules as they may be stored. What the text leaves out is taken from today's defaults."""
    try:
        if rules_text(stored_rules(text)) == text:
            return text
    except (LookupError, TypeError, ValueError, ArithmeticError):
        pass  # `parse_rules` fills it in, or names what is wrong
    return rules_text(parse_rules(text))


def _written(value: object) -> object:
    if isinstance(value, tuple):
        return [_written(item) for item in value]
    return int(value) if isinstance(value, Decimal) and value == int(value) else value


def _inline(key: str, value: object) -> str:
    return re.sub(r"\n +", " ", tomli_w.dumps({key: value})).replace(",\n]", " ]").rstrip()


def _built_in_text(name: str) -> str:
    return files("domain.game").joinpath(f"profiles/{name}.toml").read_text(encoding="utf-8")


def _toml(text: str) -> dict[str, Any]:
    if len(text) > MAX_RULES_BYTES:
        raise BadValue(f"it is longer than {MAX_RULES_BYTES:,} characters.")
    try:
        settings = tomllib.loads(re.sub("\r\n?", "\n", text), parse_float=Decimal)
    except (ValueError, RecursionError, InvalidOperation) as error:
        raise BadValue(f"it is not valid TOML: {error}.") from error
    if not settings:
        raise BadValue("it is empty.")
    return settings


def _offer(kind: str, defaults: dict[str, Any], changed: object) -> Offer:
    where = f"bets.{kind}"
    lines = KINDS[kind].lines
    terms = defaults | _table(changed, where)
    _only(terms, [*lines, "min", "max"], f"setting of {where}")
    odds = {line: _number(terms[line], f"{where}.{line}", most=10_000) for line in lines}
    offer = Offer(odds, *(_number(terms[key], f"{where}.{key}") for key in ("min", "max")))
    if offer.minimum > offer.maximum:
        raise BadValue(f"{where}: min {offer.minimum} is above max {offer.maximum}.")
    return offer


def _only(names: Collection[object], known: Collection[str], what: str) -> None:
    for name in names:
        if not isinstance(name, str) or name not in known:
            raise BadValue(f"{name!r} is not a {what}. Choose from {', '.join(known)}.")


def _table(value: object, key: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadValue(f"{key} must be a table of settings.")
    return value


def _list(value: object, key: str, most: int) -> list[Any]:
    if not isinstance(value, list) or not 1 <= len(value) <= most:
        raise BadValue(f"{key} must be a list of 1 to {most} entries.")
    return value


def _choice(value: object, choices: Collection[str], key: str) -> str:
    if not isinstance(value, str) or value.lower() not in choices:
        raise BadValue(f"{key} must be one of {', '.join(choices)}, not {value!r}.")
    return value.lower()


def _whole(value: object, key: str, least: int, most: int) -> int:
    if type(value) is not int or not least <= value <= most:
        given = repr(value) if isinstance(value, str) else value
        raise BadValue(f"{key} must be a whole number from {least} to {most}, not {given}.")
    return value


def _number(value: object, key: str, most: int = _LARGEST_AMOUNT, or_zero: bool = False) -> Decimal:
    if not re.fullmatch(r"\d{1,14}(\.\d{1,6})?", str(value), re.ASCII):
        raise BadValue(f"{key} must be a positive number such as 8 or 0.5, not {value}.")
    number = Decimal(str(value))
    if number > most or not (number or or_zero):
        least = "at least" if or_zero else "above"
        raise BadValue(f"{key} must be {least} 0 and at most {most:,}, not {value}.")
    return number


def _label(value: object, key: str, longest: int) -> str:
    text = " ".join(str(value).split()) if type(value) in (str, int) else ""
    if not 1 <= len(text) <= longest or not text.isprintable():
        raise BadValue(f"{key} must be 1 to {longest} printable characters, not {value!r}.")
    return text


def _seats(value: object) -> tuple[str, ...]:
    seats = tuple(_label(seat, "a seat", longest=4) for seat in _list(value, "seats", most=14))
    if len(set(seats)) < len(seats):
        raise BadValue("seats names a seat twice.")
    return seats


def _burn(value: object) -> Any:
    if (word := str(value).lower()) in ("turned_card", "none"):
        return 0 if word == "none" else word
    if isinstance(value, str):
        raise BadValue(f"burn must be turned_card, none or a number without quotes, not {value!r}.")
    return _whole(value, "burn", 0, 20)
