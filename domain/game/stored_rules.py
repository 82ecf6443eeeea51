"""Rules as the log keeps them: TOML with every setting spelt out.

This reading is frozen. It uses no default and no limit of today's, so a round is always replayed
under the very rules that it was played by. A setting that is added later is absent from older
text, and is given here the value that describes how those rounds were played.
"""

import tomllib
from decimal import Decimal
from functools import lru_cache
from typing import Any

from domain.game.rules import Offer, Preset, Rules
from domain.game.side_bets import Line, SideBet


@lru_cache(maxsize=256)
def stored_rules(text: str) -> Rules:
    stored = tomllib.loads(text, parse_float=Decimal)
    own = stored.get("side_bets", {})
    side_bets = {name: _side_bet(terms) for name, terms in own.items()}
    offers = {name: _offer(terms) for name, terms in stored["bets"].items()}
    for name, terms in own.items():
        offers[name] = Offer(side_bets[name].odds, *_limits(terms))
    return Rules(
        name=stored["name"],
        decks=stored["decks"],
        seats=tuple(stored["seats"]),
        chips=tuple(map(Decimal, stored["chips"])),
        payout_unit=_amount_or_none(stored.get("payout_unit")),
        rounding=stored["rounding"],
        commission_percent=Decimal(stored["commission_percent"]),
        commission_taken=stored["commission_taken"],
        burn=stored["burn"],
        cut_card=stored["cut_card"],
        extra_card=stored["extra_card"],
        reveal=stored["reveal"],
        max_gap=_amount_or_none(stored.get("max_gap")),
        bets={kind: offers[kind] for kind in stored["offer"]},
        side_bets=side_bets,
        presets={
            name: Preset(**{limit: Decimal(amount) for limit, amount in limits.items()})
            for name, limits in stored.get("presets", {}).items()
        },
        large_payout=_amount_or_none(stored.get("large_payout")),
        variance_threshold=_amount_or_none(stored.get("variance_threshold")),
    )


def _side_bet(terms: dict[str, Any]) -> SideBet:
    lines = (
        Line(Decimal(line["pays"]), {n: tuple(v) for n, v in line.items() if n != "pays"})
        for line in terms["lines"]
    )
    return SideBet(terms["label"], tuple(lines))


def _amount_or_none(amount: int | Decimal | None) -> Decimal | None:
    return None if amount is None else Decimal(amount)


def _offer(terms: dict[str, Any]) -> Offer:
    odds = {
        line: Decimal(value) for line, value in terms.items() if line not in ("min", "max", "cap")
    }
    return Offer(odds, *_limits(terms))


def _limits(terms: dict[str, Any]) -> tuple[Decimal, Decimal, Decimal | None]:
    return Decimal(terms["min"]), Decimal(terms["max"]), _amount_or_none(terms.get("cap"))
