"""Rules as the log keeps them: TOML with every setting spelt out.

This reading is frozen. It uses no default and no limit of today's, so a round is always replayed
under the very rules that it was played by. A setting that is added later is absent from older
text, and is given here the value that describes how those rounds were played.
"""

import tomllib
from decimal import Decimal
from functools import lru_cache
from typing import Any

from domain.game.rules import Offer, Rules
from domain.game.side_bets import Line, SideBet


@lru_cache(maxsize=256)
def stored_rules(text: str) -> Rules:
    stored = tomllib.loads(text, parse_float=Decimal)
    own = stored.get("side_bets", {})
    side_bets = {name: _side_bet(terms) for name, terms in own.items()}
    offers = {name: _offer(terms) for name, terms in stored["bets"].items()}
    for name, terms in own.items():
        offers[name] = Offer(side_bets[name].odds, Decimal(terms["min"]), Decimal(terms["max"]))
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
    odds = {line: Decimal(value) for line, value in terms.items() if line not in ("min", "max")}
    return Offer(odds, Decimal(terms["min"]), Decimal(terms["max"]))
