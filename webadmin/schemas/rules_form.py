"""A profile as the fields of a form, and back. Each field is named by its key in a rules file.

The form only builds the text of such a file, so one schema judges both.
"""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import tomli_w

from domain.errors import BadValue
from domain.game.bets import KINDS
from domain.game.money import Currency
from domain.game.rules import Preset, Rules
from domain.game.rules_file import load_rules, parse_rules, side_bets_in, side_bets_text
from domain.game.rules_schema import MOST_CHIPS, MOST_PRESETS, MOST_SEATS
from domain.language import _
from domain.saved_text import keyword

_PLAIN = ("decks", "commission_percent", "burn")
_CHOSEN = ("rounding", "commission_taken", "cut_card", "extra_card", "reveal")
_OPTIONAL_AMOUNTS = ("payout_unit", "max_gap", "large_payout", "variance_threshold")
_LIMITS = ("min", "max", "cap")


def fields_of(rules: Rules, currency: Currency) -> dict[str, str]:
    """A bet that is not offered has the terms that it would get."""

    def amount(value: Decimal | None) -> str:
        text = "" if value is None else currency.brief(currency.minor(value))
        return text.replace(",", "") if currency.digits == 3 else text  # where 1,000 is ambiguous

    shown = {name: str(getattr(rules, name)) for name in (*_PLAIN, *_CHOSEN)}
    shown |= {name: amount(getattr(rules, name)) for name in _OPTIONAL_AMOUNTS}
    shown |= {f"seats.{n}": seat for n, seat in enumerate(rules.seats)}
    shown |= {f"chips.{n}": amount(chip) for n, chip in enumerate(rules.chips)}
    for kind, usual in load_rules("all").bets.items():
        offer = rules.bets.get(kind, usual)
        limits = map(amount, (offer.minimum, offer.maximum, offer.cap))
        terms = {line: f"{odds:f}" for line, odds in offer.odds.items()}
        terms |= dict(zip(_LIMITS, limits, strict=True))
        shown |= {f"bets.{kind}.{term}": text for term, text in terms.items()}
    for n, (name, preset) in enumerate(rules.presets.items()):
        shown[f"presets.{n}.name"] = name
        shown |= {f"presets.{n}.{key}": amount(limit) for key, limit in preset._asdict().items()}
    return shown | {"side_bets": side_bets_text(rules).strip()}


class TypedRules:
    """A refusal names the field that is at fault."""

    def __init__(self, form: Mapping[str, str], currency: Currency) -> None:
        self._form, self._currency = form, currency
        self._fields: dict[str, str] = {}  # a key of the file -> the field, where they differ

    def rules(self, name: str) -> Rules:
        try:
            return parse_rules(tomli_w.dumps(self._settings()), name)
        except BadValue as error:
            field = self._fields.get(error.field or "", error.field or "")
            if field.startswith("side_bets"):
                field = "side_bets"
            text = _("Cannot use these rules: {error}", error=error.message)
            raise BadValue(text, field) from error

    def _settings(self) -> dict[str, Any]:
        settings: dict[str, Any] = {name: self._needed(name) for name in (*_PLAIN, *_CHOSEN)}
        settings |= self._amounts("", _OPTIONAL_AMOUNTS)
        seats = (self._text(f"seats.{n}") for n in range(MOST_SEATS))
        chips = self._amounts("chips.", tuple(map(str, range(MOST_CHIPS))))
        self._fields |= {"seats": "seats.0", "chips": "chips.0"}
        bets = {kind: self._terms(kind) for kind in KINDS if self._text(f"offer.{kind}")}
        own = side_bets_in(self._form.get("side_bets", ""))
        if not (bets or own):
            raise BadValue(_("no bet is offered. Tick at least one."))
        return settings | {
            "seats": list(filter(None, seats)),
            "chips": list(chips.values()),
            "offer": [*bets, *own],
            "bets": bets,
            "side_bets": own,
            "presets": self._presets(),
        }

    def _terms(self, kind: str) -> dict[str, str]:
        key = f"bets.{kind}."
        needed = {term: self._needed(key + term) for term in (*KINDS[kind].lines, "min", "max")}
        return needed | self._amounts(key, _LIMITS)

    def _presets(self) -> dict[str, dict[str, str]]:
        presets: dict[str, dict[str, str]] = {}
        for n in range(MOST_PRESETS):
            key = f"presets.{n}."
            name, limits = self._text(key + "name"), self._amounts(key, Preset._fields)
            if name.casefold() in map(str.casefold, presets):
                problem = _("two presets are named {name}.", name=repr(name[:40]))
                raise BadValue(problem, key + "name")
            if name:
                presets[name] = limits
                self._fields[f"presets.{name}"] = key + "name"
                self._fields |= {f"presets.{name}.{limit}": key + limit for limit in limits}
            elif limits and not self._text(f"was-{key}name"):  # or else it is being removed
                raise BadValue(_("a preset has limits but no name."), key + "name")
        return presets

    def _text(self, field: str) -> str:
        return " ".join(self._form.get(field, "").split())

    def _needed(self, field: str) -> str:
        """A file may leave it to the default. Here, a blank is more likely a slip."""
        if not (text := keyword(self._text(field))):
            raise BadValue(_("{key} cannot be blank.", key=field), field)
        return text

    def _amounts(self, prefix: str, names: tuple[str, ...]) -> dict[str, str]:
        """Those that are filled in, read as any typed amount is."""
        found = {}
        for name in names:
            if text := self._text(prefix + name):
                try:
                    minor = self._currency.parse(text)
                except BadValue as error:
                    raise BadValue(error.message, prefix + name) from error
                found[name] = self._currency.brief(minor).replace(",", "")
        return found
