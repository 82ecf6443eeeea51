"""The read rows of a round: its own, its bets' and its share of its table's day.

While a round is open its row has only its id for a record, which a list then makes from the
events. So a bet or a card writes no row. The rest is written when the round is held or closed.
"""

import hashlib
import operator
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

import orjson

from domain.clock import utc_text
from domain.model.round import Round
from domain.model.round_state import Status
from domain.store.database import Connection, select_among
from domain.views.rounds.record import net_of, round_record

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
    # The rounds whose rulings have left chips to be paid or collected.
    "owing": (
        """CREATE TABLE owing (
            position INTEGER PRIMARY KEY,
            id TEXT NOT NULL,
            table_name TEXT NOT NULL,
            day TEXT NOT NULL)""",
        "CREATE INDEX owing_by_table ON owing (table_name, position)",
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
# Columns that never change are left alone, and so are the pages of their indexes.
_CHANGING = (
    *("status", "flags", "winner", "largest_stake", "largest_payout"),
    *("turnover", "win", "commission", "lasted_ms", "record"),
)
_PUT_ROUND = (
    f"INSERT INTO rounds VALUES ({', '.join('?' * 19)}) ON CONFLICT (position) DO UPDATE SET "
    + ", ".join(f"{column} = excluded.{column}" for column in _CHANGING)
)
_EPOCH, _MILLISECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(milliseconds=1)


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


_ADD_TO_DAY = (
    "INSERT INTO table_days VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (day, table_name)"
    " DO UPDATE SET "
    + ", ".join(f"{name} = table_days.{name} + excluded.{name}" for name in _Share._fields)
)


class _Row(NamedTuple):
    """What is stored of a round. One that is not listed has only its position."""

    position: int
    status: str | None
    flags: str | None
    dealer: str | None
    turnover: int
    win: int
    commission: int

    @property
    def share(self) -> _Share:
        money = self.turnover, self.win, self.commission
        return _Share.of(self.status, *money) if self.status else _Share()


def project_rounds(sql: Connection, rounds: Sequence[Round]) -> None:
    if not rounds:
        return
    ids = [round_.id.hex for round_ in rounds]
    stored = select_among(
        sql,
        "SELECT originator_id, e.rowid, status, flags, dealer, turnover, win, commission"
        " FROM stored_events e LEFT JOIN rounds ON position = e.rowid"
        " WHERE originator_version = 1 AND originator_id IN",
        ids,
    )
    rows = {row[0]: _Row(*row[1:]) for row in stored}
    for identity, round_ in zip(ids, rounds, strict=True):
        _project_round(sql, round_, rows[identity])
        if round_.debts:
            _project_debts(sql, round_, rows[identity].position)


def _project_debts(sql: Connection, round_: Round, position: int) -> None:
    sql.execute("DELETE FROM owing WHERE position = ?", (position,))
    if round_.open_debts:
        row = position, str(round_.id), round_.table, str(round_.gaming_day)
        sql.execute("INSERT INTO owing (position, id, table_name, day) VALUES (?, ?, ?, ?)", row)


def _project_round(sql: Connection, round_: Round, old: _Row) -> None:
    flags = "".join(f" {flag} " for flag in round_.visible_flags)
    is_listed = not round_.is_blank
    stays_open = is_listed and round_.status is Status.OPEN and old.status == Status.OPEN
    if stays_open and (old.flags, old.dealer) == (flags, round_.dealer):
        return
    if old.status and (old.dealer != round_.dealer or not is_listed):
        sql.execute("DELETE FROM rounds WHERE position = ?", (old.position,))
    if old.status and old.status != Status.OPEN:
        sql.execute("DELETE FROM bets WHERE round = ?", (old.position,))
    share = _put_round(sql, old.position, round_, flags) if is_listed else _Share()
    if share != old.share:
        _move_day(sql, round_, old.share, share)


def _put_round(sql: Connection, position: int, round_: Round, flags: str) -> _Share:
    is_open = round_.status is Status.OPEN
    record = None if is_open else round_record(round_)
    payouts = round_.payouts.values() if round_.status is Status.SETTLED else []
    stakes = {} if is_open else round_.book.stakes
    money = (
        sum(stakes.values()) if payouts else 0,
        -sum(payout.net for payout in payouts),
        sum(payout.commission for payout in payouts),
    )
    sql.execute(
        _PUT_ROUND,
        (
            *(position, round_.table, utc_text(round_.created_on), str(round_.gaming_day)),
            *(round_.shoe, round_.number, round_.dealer, round_.status.value, flags),
            record["winner"] if record else None,
            max(stakes.values(), default=None),
            max((payout.net for payout in payouts), default=None),
            *(*money, _digest(round_.rules_text), *_timing(round_)),
            orjson.dumps(record).decode() if record else str(round_.id),
        ),
    )
    if stakes:
        _insert_bets(sql, position, round_)
    return _Share.of(round_.status, *money)


@lru_cache(maxsize=100)
def _digest(rules_text: str) -> str:
    """The same for rounds that were played under the same rules."""
    return hashlib.sha256(rules_text.encode()).hexdigest()[:20]


def _timing(round_: Round) -> tuple[int, int | None]:
    closed = round_.closed_steady
    lasted = (closed - round_.began) // _MILLISECOND if closed else None
    return (round_.created_on - _EPOCH) // _MILLISECOND, lasted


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
    sql.execute(_ADD_TO_DAY, (*key, *map(operator.sub, after, before)))
    if after == _Share():
        sql.execute(
            "DELETE FROM table_days WHERE day = ? AND table_name = ? AND rounds + voids = 0", key
        )
