"""Rules profiles as TOML: the built-in ones, a house's own, and the text that a round keeps."""

import json
import re
from collections import Counter
from dataclasses import fields
from decimal import Decimal
from functools import cache, lru_cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import tomli_w

from domain.errors import BadValue
from domain.game.bets import KINDS
from domain.game.rules import BUILT_IN as BUILT_IN
from domain.game.rules import LONGEST_NAME, Offer, Preset, Rules
from domain.game.side_bets import Line, SideBet
from domain.game.stored_rules import stored_rules
from domain.language import _
from domain.toml_file import read_toml_file, settings_in

MAX_RULES_BYTES = 32_768


def load_rules(name_or_path: str) -> Rules:
    """A built-in profile by its name, or a house's own from a file."""
    if name_or_path in BUILT_IN:
        return parse_rules(_built_in_text(name_or_path))
    path = Path(name_or_path)
    parse = partial(parse_rules, name=path.stem[:LONGEST_NAME])
    absent = f"there is no such file, and the built-in profiles are {', '.join(BUILT_IN)}."
    return read_toml_file(path, MAX_RULES_BYTES, parse, f"the rules {name_or_path}", absent)


@lru_cache(maxsize=256)
def parse_rules(text: str, name: str = "house") -> Rules:
    """Rules from TOML. What it leaves out comes from the built-in profile that it `extends`."""
    given, defaults = _settings(text, name=name), _built_in("all")
    settings: dict[str, Any] = {"payout_unit": None, "max_gap": None, **defaults}
    settings |= _built_in(given.pop("extends", "standard")) | given
    changed, offered = given.get("bets", {}), settings.pop("offer")
    if "offer" not in given:
        offered = [*offered, *changed]
    if idle := [f"bets.{kind}" for kind in changed if kind not in offered]:
        raise BadValue(
            _("{key} has terms, but is not in offer: add it, or remove them.", key=idle[0])
        )
    settings["bets"] = {
        kind: _offer(kind, defaults["bets"][kind] | changed.get(kind, {}))
        for kind in KINDS
        if kind in offered
    }
    own, usual = settings.pop("side_bets", {}), defaults["bets"]["lucky_six"]
    side_bets = {name: _side_bet(name, terms) for name, terms in own.items()}
    for name, bet in side_bets.items():
        settings["bets"][name] = Offer(bet.odds, *_limits(f"side_bets.{name}", usual | own[name]))
    presets = {name: Preset(**limits) for name, limits in settings.pop("presets", {}).items()}
    rules = Rules(**settings, side_bets=side_bets, presets=presets)
    for preset in presets:
        for kind, offer in rules.with_preset(preset).bets.items():
            _limits(f"presets.{preset} on {kind}", _limits_of(offer), f"presets.{preset}")
    labels = Counter(rules.kind(kind).label.casefold() for kind in rules.bets)
    if twice := [bet.label for bet in side_bets.values() if labels[bet.label.casefold()] > 1]:
        raise BadValue(_("two bets have the label {label}.", label=repr(twice[0])))
    if side_bets and len(rules_text(rules)) > MAX_RULES_BYTES:  # it must open for editing again
        raise BadValue(_("it is longer than {most} characters.", most=f"{MAX_RULES_BYTES:,}"))
    return rules


def rules_text(rules: Rules) -> str:
    """Every setting spelt out, so that the text means the same whatever the defaults become."""
    settings = {key.name: getattr(rules, key.name) for key in fields(rules)}
    del settings["bets"], settings["side_bets"], settings["presets"]
    head = {key: _written(value) for key, value in settings.items() if value is not None}
    lines = [_inline(key, value) for key, value in (head | {"offer": list(rules.bets)}).items()]
    lines += ["", "[bets]"]
    for kind, offer in rules.bets.items():
        if kind not in rules.side_bets:
            terms = {**offer.odds, **_limits_of(offer)}
            lines.append(f"{kind} = {{ {', '.join(f'{k} = {v:f}' for k, v in terms.items())} }}")
    lines += [side_bets_text(rules)] if rules.side_bets else []
    for name, preset in rules.presets.items():
        lines += ["", f"[presets.{json.dumps(name, ensure_ascii=False)}]"]
        lines += [f"{key} = {limit:f}" for key, limit in preset._asdict().items() if limit]
    return "\n".join(lines) + "\n"


def side_bets_text(rules: Rules) -> str:
    lines: list[str] = []
    for name, bet in rules.side_bets.items():
        lines += ["", f"[side_bets.{name}]", _inline("label", bet.label)]
        lines += [f"{key} = {limit:f}" for key, limit in _limits_of(rules.bets[name]).items()]
        lines += ["lines = [", *(f"    {{ {_line_text(line)} }}," for line in bet.lines), "]"]
    return "\n".join(lines)


def side_bets_in(text: str) -> dict[str, Any]:
    """What a text defines that may hold only a house's own side bets, or nothing."""
    if not text.strip():
        return {}
    try:
        if other := [key for key in _settings(text) if key != "side_bets"]:
            raise BadValue(_("{key} is not a side bet.", key=other[0]))
    except BadValue as error:
        raise BadValue(error.message, "side_bets") from error
    return dict(settings_in(text)["side_bets"])


def _limits_of(offer: Offer) -> dict[str, Decimal]:
    return {"min": offer.minimum, "max": offer.maximum} | ({"cap": offer.cap} if offer.cap else {})


@lru_cache(maxsize=256)
def spelt_out(text: str) -> str:
    """Rules as they may be stored. What the text leaves out is taken from today's defaults."""
    try:
        if rules_text(stored_rules(text)) == text:
            return text
    except (LookupError, TypeError, ValueError, ArithmeticError):
        pass  # `parse_rules` fills it in, or names what is wrong
    return rules_text(parse_rules(text))


def _line_text(line: Line) -> str:
    conditions = (f"{name} = {json.dumps(values)}" for name, values in line.conditions.items())
    return ", ".join([f"pays = {line.pays:f}", *conditions])


def _written(value: object) -> object:
    if isinstance(value, tuple):
        return [_written(item) for item in value]
    return int(value) if isinstance(value, Decimal) and value == int(value) else value


def _inline(key: str, value: object) -> str:
    return re.sub(r"\n +", " ", tomli_w.dumps({key: value})).replace(",\n]", " ]").rstrip()


def _built_in_text(name: str) -> str:
    return files("domain.game").joinpath(f"profiles/{name}.toml").read_text(encoding="utf-8")


@cache
def _built_in(name: str) -> dict[str, Any]:
    return _settings(_built_in_text(name))


def _settings(text: str, **unless_given: str) -> dict[str, Any]:
    # marshmallow is slow to import, and most commands read only stored rules.
    from domain.game.rules_schema import checked

    if len(text) > MAX_RULES_BYTES:
        raise BadValue(_("it is longer than {most} characters.", most=f"{MAX_RULES_BYTES:,}"))
    return checked(unless_given | settings_in(text))


def _offer(kind: str, terms: dict[str, Decimal]) -> Offer:
    return Offer({line: terms[line] for line in KINDS[kind].lines}, *_limits(f"bets.{kind}", terms))


def _limits(
    key: str, terms: dict[str, Decimal], field: str = ""
) -> tuple[Decimal, Decimal, Decimal | None]:
    least, most = terms["min"], terms["max"]
    if least > most:
        text = _("{key}: min {min} is above max {max}.", key=key, min=least, max=most)
        raise BadValue(text, field or f"{key}.min")
    if (cap := terms.get("cap")) and most > cap:
        text = _("{key}: max {max} is above cap {cap}.", key=key, max=most, cap=cap)
        raise BadValue(text, field or f"{key}.cap")
    return least, most, cap


def _side_bet(name: str, terms: dict[str, Any]) -> SideBet:
    lines = tuple(Line(line.pop("pays"), line) for line in terms["lines"])
    if not any(line.pays for line in lines):
        raise BadValue(_("side_bets.{name} has no line that pays.", name=name))
    return SideBet(terms.get("label") or name.replace("_", " ").capitalize(), lines)
