"""The read rows of a round: its own, its bets' and its share of its table's day.

While a round is open its row has only its id for a record, which a list then makes from the
events. So a bet or a card writes no row. The rest is written when the round is held or closed.
"""

import hashlib
import json
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, cast
from uuid import UUID

from domain.model.round import Round
from domain.model.round_state import Status
from domain.store.database import Connection
from domain.store.workspace import Workspace
from domain.views.record import RoundRecord, net_of, round_record

SCHEMA = {
    "rounds": (
        """CREATE TABLE rounds (
            position INTEGER PRIMARY KEY,
            table_name TEXT NOT NULL,
            opened_at TEXT NOT NULL,
            day TEXT NOT NULL,
            shoe INTEGER NOT NULL,
            number INTEGER NOT NULL,
            dealer TEXT,
            status TEXT NOT NULL,
            flags TEXT NOT NULL,
            winner TEXT,
            largest_stake BIGINT,
            largest_payout BIGINT,
            turnover BIGINT NOT NULL,
            win BIGINT NOT NULL,
            commission BIGINT NOT NULL,
            rules TEXT NOT NULL,
            opened_ms BIGINT NOT NULL,
            lasted_ms BIGINT,
            record TEXT NOT NULL)""",
        "CREATE INDEX rounds_by_time ON rounds (opened_at, position, day)",
        "CREATE INDEX rounds_by_table ON rounds (table_name, opened_at, position, day)",
        "CREATE INDEX rounds_by_shoe ON rounds (shoe, table_name)",
        "CREATE INDEX rounds_by_dealer ON rounds (dealer, opened_at, position)"
        " WHERE dealer IS NOT NULL",
        "CREATE INDEX rounds_unsettled ON rounds (opened_at, position) WHERE status <> 'settled'",
        "CREATE INDEX rounds_flagged ON rounds (opened_at, position) WHERE flags <> ''",
        "CREATE INDEX rounds_by_stake ON rounds (largest_stake) WHERE largest_stake IS NOT NULL",
        "CREATE INDEX rounds_by_payout ON rounds (largest_payout) WHERE largest_payout IS NOT NULL",
    ),
    "bets": (
        """CREATE TABLE bets (
            round INTEGER NOT NULL,
            seat TEXT NOT NULL,
            slot INTEGER NOT NULL,
            kind TEXT NOT NULL,
            patron TEXT,
            stake BIGINT NOT NULL,
            net BIGINT,
            commission BIGINT NOT NULL,
            PRIMARY KEY (round, seat, slot, kind))""",
        "CREATE INDEX bets_by_patron ON bets (patron, round) WHERE patron IS NOT NULL",
    ),
    "table_days": (
        """CREATE TABLE table_days (
            day TEXT NOT NULL,
            table_name TEXT NOT NULL,
            rounds INTEGER NOT NULL,
            voids INTEGER NOT NULL,
            turnover BIGINT NOT NULL,
            win BIGINT NOT NULL,
            commission BIGINT NOT NULL,
            PRIMARY KEY (day, table_name))""",
    ),
}
# A row's position is that of its aggregate's first event, so a rebuild gives the same order.
POSITION = "(SELECT rowid FROM stored_events WHERE originator_id = ? AND originator_version = 1)"
_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


class _Share(NamedTuple):
    """What one round adds to its table's day. Only settled bets count as money."""

    rounds: int = 0
    voids: int = 0
    turnover: int = 0
    win: int = 0
    commission: int = 0

    @staticmethod
    def of(status: str, *money: int) -> "_Share":
        return _Share(int(status == Status.SETTLED), int(status == Status.VOID), *money)


def project_round(sql: Connection, round_: Round) -> None:
    flags = "".join(f" {flag} " for flag in round_.visible_flags)
    is_listed, is_open = not round_.is_blank, round_.status is Status.OPEN
    if is_listed and is_open and _is_listed_as_open(sql, round_, flags):
        return
    position, before = _remove(sql, round_)
    after = _Share()
    if is_listed:
        record = round_record(round_)
        text = record["id"] if is_open else _JSON.encode(record)
        payouts = round_.payouts.values() if round_.status is Status.SETTLED else []
        stakes = {} if is_open else round_.book.stakes
        money = (
            sum(stakes.values()) if payouts else 0,
            -sum(payout.net for payout in payouts),
            sum(payout.commission for payout in payouts),
        )
        after = _Share.of(round_.status, *money)
        sql.execute(
            f"INSERT INTO rounds VALUES ({', '.join('?' * 19)})",
            (
                *(position, round_.table, record["opened_at"], str(round_.gaming_day)),
                *(round_.shoe, round_.number, round_.dealer, record["status"], flags),
                record["winner"],
                max(stakes.values(), default=None),
                max((payout.net for payout in payouts), default=None),
                *(*money, _digest(round_.rules_text), *_timing(round_), text),
            ),
        )
        if stakes:
            _insert_bets(sql, position, round_)
    if after != before:
        _move_day(sql, round_, before, after)


def _digest(rules_text: str) -> str:
    """The same for rounds that were played under the same rules."""
    return hashlib.sha256(rules_text.encode()).hexdigest()[:20]


def _timing(round_: Round) -> tuple[int, int | None]:
    opened, closed, ms = round_.created_on, round_.closed_at, timedelta(milliseconds=1)
    lasted = (closed - opened) // ms if closed else None
    return (opened - datetime(1970, 1, 1, tzinfo=UTC)) // ms, lasted


def _is_listed_as_open(sql: Connection, round_: Round, flags: str) -> bool:
    rows = sql.execute(
        f"SELECT status, flags, dealer FROM rounds WHERE position = {POSITION}", (round_.id.hex,)
    )
    return rows == [(Status.OPEN, flags, round_.dealer)]


def record_in(sql: Connection, status: str, text: str) -> RoundRecord:
    """The record of the row with these two columns."""
    if status == Status.OPEN:
        return round_record(Workspace(sql).get(Round, UUID(text)))
    return cast(RoundRecord, json.loads(text))


def _remove(sql: Connection, round_: Round) -> tuple[int, _Share]:
    """Returns the round's position, and the share that its old row had."""
    position = sql.execute(f"SELECT {POSITION}", (round_.id.hex,))[0][0]
    old = sql.execute(
        "DELETE FROM rounds WHERE position = ? RETURNING status, turnover, win, commission",
        (position,),
    )
    if old and old[0][0] != Status.OPEN:
        sql.execute("DELETE FROM bets WHERE round = ?", (position,))
    return position, _Share.of(*old[0]) if old else _Share()


def _insert_bets(sql: Connection, position: int, round_: Round) -> None:
    commissions = {spot: payout.commission for spot, payout in round_.payouts.items()}
    sql.execute_many(
        "INSERT INTO bets VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (
                *(position, spot.seat, spot.slot, spot.kind, round_.patrons.get(spot.chair)),
                *(stake, net_of(round_, spot), commissions.get(spot, 0)),
            )
            for spot, stake in round_.book.stakes.items()
        ],
    )


def _move_day(sql: Connection, round_: Round, before: _Share, after: _Share) -> None:
    key = str(round_.gaming_day), round_.table
    sums = ", ".join(f"{name} = table_days.{name} + excluded.{name}" for name in _Share._fields)
    sql.execute(
        "INSERT INTO table_days VALUES (?, ?, ?, ?, ?, ?, ?)"
        f" ON CONFLICT (day, table_name) DO UPDATE SET {sums}",
        (*key, *(new - old for old, new in zip(before, after, strict=True))),
    )
    if after == _Share():
        sql.execute(
            "DELETE FROM table_days WHERE day = ? AND table_name = ? AND rounds + voids = 0", key
        )
