"""Rounds, or their bets, as JSON Lines, CSV or XLSX."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from domain.errors import BadValue
from domain.files.spreadsheets import CSV_TYPE, XLSX_TYPE, Cell, csv_chunks, xlsx_chunks
from domain.game.money import Currency
from domain.language import _
from domain.views.rounds.record import RoundRecord
from domain.views.rounds.round_filter import RoundFilter

MEDIA_TYPES = {"jsonl": "application/x-ndjson", "csv": CSV_TYPE, "xlsx": XLSX_TYPE}
UNKNOWN_FACE = "??"

_ROUND = ("table", "shoe", "number", "status", "opened_at", "closed_at", "dealer")
_HANDS = ("player", "banker", "player_total", "banker_total", "winner")
_PAIRS = ("player_pair", "banker_pair")
_BET = ("seat", "slot", "patron", "kind")
COLUMNS = {
    "rounds": ("id", *_ROUND, *_HANDS, *_PAIRS, "flags", "currency", "bets", "stake", "net"),
    "bets": ("round_id", *_ROUND, "winner", *_BET, "currency", "stake", "net"),
}


def require_one_of(choices: Collection[str], given: str, field: str) -> None:
    if given not in choices:
        problem = _("Give {field} as one of {choices}.", field=field, choices=", ".join(choices))
        raise BadValue(problem, field)


@dataclass(frozen=True, slots=True)
class Export:
    format: str
    of: str = "rounds"

    def __post_init__(self) -> None:
        require_one_of(MEDIA_TYPES, self.format, "format")
        require_one_of(COLUMNS, self.of, "of")

    @property
    def media_type(self) -> str:
        return MEDIA_TYPES[self.format]

    @property
    def file_name(self) -> str:
        return f"sabot-{self.of}.{self.format}"

    def chunks(
        self,
        records: Iterable[RoundRecord],
        wanted: RoundFilter,
        currency: Currency,
        patrons: Collection[str],
    ) -> Iterator[bytes]:
        """`records` are the rounds that `wanted` selects. It also selects among their bets.

        `patrons` are all the ids under which the wanted patron has played.
        """
        bets = (bet for bet in _bets(records) if _is_wanted(bet, wanted, currency, patrons))
        if self.format == "jsonl":
            lines = records if self.of == "rounds" else bets
            return (f"{json.dumps(line, ensure_ascii=False)}\n".encode() for line in lines)
        header = COLUMNS[self.of]
        flat = map(_flat_round, records) if self.of == "rounds" else map(_flat_bet, bets)
        rows: Iterator[list[Cell]] = ([line[column] for column in header] for line in flat)
        if self.format == "csv":
            return csv_chunks(header, rows)
        return xlsx_chunks(self.of.title(), header, rows)


def _bets(records: Iterable[RoundRecord]) -> Iterator[Mapping[str, Any]]:
    for record in records:
        for bet in record["bets"]:
            known = {"round_id": record["id"], **record, **bet}
            yield {column: known[column] for column in COLUMNS["bets"]}


def _is_wanted(
    bet: Mapping[str, Any], wanted: RoundFilter, currency: Currency, patrons: Collection[str]
) -> bool:
    minor = currency.from_plain
    return (
        wanted.seat in (None, bet["seat"])
        and (wanted.patron is None or bet["patron"] in patrons)
        and wanted.kind in (None, bet["kind"])
        and (wanted.min_stake is None or minor(bet["stake"]) >= wanted.min_stake)
        and (wanted.max_stake is None or minor(bet["stake"]) <= wanted.max_stake)
        and (
            wanted.min_payout is None
            or (bet["net"] is not None and minor(bet["net"]) >= wanted.min_payout)
        )
    )


def _flat_round(record: RoundRecord) -> Mapping[str, Any]:
    bets = record["bets"]
    nets = [Decimal(bet["net"]) for bet in bets if bet["net"] is not None]
    return {
        **record,
        "player": " ".join(card or UNKNOWN_FACE for card in record["player"]),
        "banker": " ".join(card or UNKNOWN_FACE for card in record["banker"]),
        "flags": " ".join(record["flags"]),
        "bets": len(bets),
        "stake": sum(Decimal(bet["stake"]) for bet in bets),
        "net": sum(nets) if record["status"] == "settled" else None,
        **dict.fromkeys(() if record.get("keyed", True) else ("bets", "stake", "net")),
    }


def _flat_bet(bet: Mapping[str, Any]) -> Mapping[str, Any]:
    net = None if bet["net"] is None else Decimal(bet["net"])
    return {**bet, "stake": Decimal(bet["stake"]), "net": net}
