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


@lru_cache(maxsize=256)
def stored_rules(text: str) -> Rules:
    stored = tomllib.loads(text, parse_float=Decimal)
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
        bets={kind: _offer(stored["bets"][kind]) for kind in stored["offer"]},
    )


def _amount_or_none(amount: int | Decimal | None) -> Decimal | None:
    return None if amount is None else Decimal(amount)


def _offer(terms: dict[str, Any]) -> Offer:
    odds = {line: Decimal(value) for line, value in terms.items() if line not in ("min", "max")}
    return Offer(odds, Decimal(terms["min"]), Decimal(terms["max"]))
