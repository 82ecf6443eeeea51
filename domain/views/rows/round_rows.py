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
from sqlalchemy import bindparam, delete, insert, select

from domain.clock import utc_text
from domain.model.book import Spot, on_the_felt
from domain.model.round import Round
from domain.model.round_state import Status
from domain.store.database import Connection
from domain.store.histories import BEGINNINGS
from domain.store.statements import Upsert, select_among
from domain.views.rounds.record import net_of, round_record
from domain.views.rows.schema import (
    bets,
    countdowns,
    owing,
    rolling_bets,
    rounds,
    side_bets,
    table_days,
    unkeyed_rounds,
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


_STORED = select(
    *BEGINNINGS.c["aggregate", "position"], *rounds.c[_Row._fields[1:]]
).outerjoin_from(BEGINNINGS, rounds, rounds.c.position == BEGINNINGS.c.position)
# Columns that never change are left alone, and so are the pages of their indexes.
_FIXED = {
    "position",
    "table_name",
    "opened_at",
    "day",
    "shoe",
    "number",
    "dealer",
    "rules",
    "opened_ms",
}
_PUT_ROUND = Upsert(rounds, only=[each.name for each in rounds.c if each.name not in _FIXED])
_DROP_ROUND = delete(rounds).filter_by(position=bindparam("position"))
_ADD_BET, _DROP_BETS = insert(bets), delete(bets).filter_by(round=bindparam("position"))
_ADD_SIDE_BET, _PUT_UNKEYED = Upsert(side_bets), Upsert(unkeyed_rounds, only=["status"])
_PUT_COUNTDOWN, _DROP_COUNTDOWN = (
    Upsert(countdowns),
    delete(countdowns).filter_by(id=bindparam("id")),
)
_DUE = select(countdowns.c.id).where(countdowns.c.closes_steady <= bindparam("now"))
_ADD_ROLLING = insert(rolling_bets)
_DROP_ROLLING = delete(rolling_bets).filter_by(round_id=bindparam("round_id"))
_ADD_TO_DAY = Upsert(table_days, adding=_Share._fields)


def project_rounds(sql: Connection, changed: Sequence[Round]) -> None:
    ids = [round_.id.hex for round_ in changed]
    stored = select_among(sql, _STORED, BEGINNINGS.c.aggregate, ids)
    rows = {row[0]: _Row(*row[1:]) for row in stored}
    for identity, round_ in zip(ids, changed, strict=True):
        _project_round(sql, round_, rows[identity])
        if rows[identity].status is None:
            for kind, label in round_.rules.own_labels.items():
                sql.execute(_ADD_SIDE_BET, {"kind": kind, "label": label})
        if round_.betting_closes_steady:
            _project_countdown(sql, round_, round_.betting_closes_steady)
        if round_.programmes and round_.is_closed:
            _project_rolling(sql, round_, rows[identity].position)
        if round_.debts:
            _project_debts(sql, round_, rows[identity].position)


def countdowns_due(sql: Connection, steady: datetime) -> list[str]:
    """The ids of the rounds."""
    return [identity for (identity,) in sql.execute(_DUE, {"now": utc_text(steady)})]


def _project_countdown(sql: Connection, round_: Round, closes: datetime) -> None:
    if round_.betting_closed or round_.is_closed:
        sql.execute(_DROP_COUNTDOWN, {"id": str(round_.id)})
    else:
        sql.execute(_PUT_COUNTDOWN, {"id": str(round_.id), "closes_steady": utc_text(closes)})


def _project_rolling(sql: Connection, round_: Round, position: int) -> None:
    which = {"round_id": str(round_.id)}
    sql.execute(_DROP_ROLLING, which)
    where = {"round": position, "gaming_day": str(round_.gaming_day), "table_name": round_.table}
    for spot, payout in round_.payouts.items():
        if programme := round_.programmes.get(spot.chair):
            bet = {
                "patron": round_.patrons[spot.chair],
                "programme": programme.name,
                "rate": programme.rate,
                "rules": _digest(round_.rules_text),
                "stake": round_.book.stakes[spot],
                "net": payout.net,
            }
            sql.execute(_ADD_ROLLING, bet | which | where | spot._asdict())


def _project_debts(sql: Connection, round_: Round, position: int) -> None:
    sql.execute(delete(owing).filter_by(position=position))
    if round_.open_debts:
        sql.execute(insert(owing), {"position": position, "id": str(round_.id), **_day_of(round_)})


def _project_round(sql: Connection, round_: Round, old: _Row) -> None:
    flags = "".join(f" {flag} " for flag in round_.visible_flags)
    is_listed = not round_.is_blank
    stays_open = is_listed and round_.status is Status.OPEN and old.status == Status.OPEN
    if stays_open and (old.flags, old.dealer) == (flags, round_.dealer):
        return
    if old.status and (old.dealer != round_.dealer or not is_listed):
        sql.execute(_DROP_ROUND, {"position": old.position})
    if old.status and old.status != Status.OPEN:
        sql.execute(_DROP_BETS, {"position": old.position})
    share = _put_round(sql, old.position, round_, flags) if is_listed else _Share()
    if share != old.share:
        _move_day(sql, round_, old.share, share)


def _put_round(sql: Connection, position: int, round_: Round, flags: str) -> _Share:
    is_open = round_.status is Status.OPEN
    record = None if is_open else round_record(round_)
    payouts = round_.payouts.values() if round_.status is Status.SETTLED else []
    stakes = {} if is_open else round_.book.stakes
    on_felt = on_the_felt(round_.payouts) if payouts else {}
    money = {
        "turnover": sum(stakes[spot] for spot in on_felt),
        "win": -sum(payout.net for payout in on_felt.values()),
        "commission": sum(payout.commission for payout in on_felt.values()),
    }
    closed = round_.closed_steady
    row = {
        "position": position,
        "opened_at": utc_text(round_.created_on),
        "shoe": round_.shoe,
        "number": round_.number,
        "dealer": round_.dealer,
        "status": round_.status.value,
        "flags": flags,
        "winner": record["winner"] if record else None,
        "largest_stake": max(stakes.values(), default=None),
        "largest_payout": max((payout.net for payout in payouts), default=None),
        "rules": _digest(round_.rules_text),
        "opened_ms": (round_.created_on - _EPOCH) // _MILLISECOND,
        "lasted_ms": (closed - round_.began) // _MILLISECOND if closed else None,
        "record": orjson.dumps(record).decode() if record else str(round_.id),
    }
    sql.execute(_PUT_ROUND, row | money | _day_of(round_))
    if closed and not round_.keyed:
        ending = {"status": round_.status.value, "closed_steady": utc_text(closed)}
        sql.execute(_PUT_UNKEYED, {"position": position, **_day_of(round_), **ending})
    sql.execute_many(_ADD_BET, (_bet_row(round_, position, spot) for spot in stakes))
    return _Share.of(round_.status, *money.values())


def _bet_row(round_: Round, position: int, spot: Spot) -> dict[str, object]:
    payout = round_.payouts.get(spot)
    return spot._asdict() | {
        "round": position,
        "patron": round_.patrons.get(spot.chair),
        "stake": round_.book.stakes[spot],
        "net": net_of(round_, spot),
        "commission": payout.commission if payout else 0,
    }


@lru_cache(maxsize=100)
def _digest(rules_text: str) -> str:
    """The same for rounds that were played under the same rules."""
    return hashlib.sha256(rules_text.encode()).hexdigest()[:20]


def _day_of(round_: Round) -> dict[str, str]:
    return {"day": str(round_.gaming_day), "table_name": round_.table}


def _move_day(sql: Connection, round_: Round, before: _Share, after: _Share) -> None:
    change = _Share(*map(operator.sub, after, before))
    sql.execute(_ADD_TO_DAY, change._asdict() | _day_of(round_))
    if after == _Share():
        sql.execute(delete(table_days).filter_by(**_day_of(round_), rounds=0, voids=0))
