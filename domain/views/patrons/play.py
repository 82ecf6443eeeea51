"""A patron's play, including what they did before they were recognised. Minor units."""

import json
import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from fractions import Fraction
from typing import NamedTuple

from domain.errors import BadValue
from domain.model.patron import short_name
from domain.model.round_state import Status
from domain.store.database import Connection
from domain.views.money.theo import theo_of
from domain.views.patrons.identities import IDS_OF_MEMBER, Identity, identity
from domain.views.rows.ledger_rows import cash_by_day

_VISIT_MARK = re.compile(r"([0-9T:.Z-]{24})_([0-9a-f-]{36})")
_THEIR_BETS = f"bets JOIN rounds ON position = round WHERE patron IN {IDS_OF_MEMBER}"


@dataclass(frozen=True, slots=True)
class DayOfCash:
    day: date
    amount: int


@dataclass(frozen=True, slots=True)
class PatronAccount:
    who: Identity
    visits: int
    seconds_at_table: int
    rounds: int  # settled, with a bet of theirs
    turnover: int
    win: int  # the house's, as is theo
    theo: int
    cash: list[DayOfCash]  # newest first

    @property
    def average_bet(self) -> int | None:
        """All that they stake on one round."""
        return round(Fraction(self.turnover, self.rounds)) if self.rounds else None


@dataclass(frozen=True, slots=True)
class VisitView:
    table: str
    seat: str
    slot: int
    seated_at: datetime
    left_at: datetime | None


@dataclass(frozen=True, slots=True)
class PatronBet:
    round_id: str
    table: str
    shoe: int
    number: int
    opened_at: datetime
    status: Status
    seat: str
    slot: int
    kind: str
    stake: int
    net: int | None  # the patron's


def patron_account(sql: Connection, patron_id: str, now: datetime) -> PatronAccount:
    who = identity(sql, patron_id)
    stays = sql.execute(
        f"SELECT seated_at, left_at FROM visits WHERE patron IN {IDS_OF_MEMBER}", (who.id,)
    )
    time = sum(((_time(end) or now) - datetime.fromisoformat(at) for at, end in stays), timedelta())
    ((rounds, turnover, net),) = sql.execute(
        "SELECT COUNT(DISTINCT round), COALESCE(SUM(stake), 0), COALESCE(SUM(net), 0)"
        f" FROM {_THEIR_BETS} AND status = 'settled'",
        (who.id,),
    )
    cash = [DayOfCash(*day) for day in sorted(cash_by_day(sql, who.id).items(), reverse=True)]
    seconds = max(0, time // timedelta(seconds=1))
    theo = round(theo_of(sql, f"patron IN {IDS_OF_MEMBER}", (who.id,)))
    return PatronAccount(who, len(stays), seconds, rounds, turnover, -net, theo, cash)


class Merged(NamedTuple):
    """A patron who was found to be a member, with their first visit."""

    id: str
    alias: str
    table: str
    seat: str
    seated_at: datetime


def merged_into(sql: Connection, member: str, most: int = 20) -> list[Merged]:
    """The latest first."""
    rows = sql.execute(
        "SELECT patron, table_name, seat, seated_at FROM visits"
        f" WHERE patron IN {IDS_OF_MEMBER} AND patron <> ? ORDER BY seated_at DESC LIMIT ?",
        (member, member, most),
    )
    found = {
        patron: Merged(patron, short_name(patron), table, seat, datetime.fromisoformat(at))
        for patron, table, seat, at in rows
    }
    return list(found.values())


def visit_page(
    sql: Connection, who: Identity, after: str | None, limit: int
) -> tuple[list[VisitView], str | None]:
    """Newest first, with the mark of the next page."""
    mark = _mark(_VISIT_MARK, after)
    rows = sql.execute(
        "SELECT seated_at, id, table_name, seat, slot, left_at FROM visits"
        f" WHERE patron IN {IDS_OF_MEMBER} {'AND (seated_at, id) < (?, ?)' if mark else ''}"
        " ORDER BY seated_at DESC, id DESC LIMIT ?",
        (who.id, *mark, limit + 1),
    )
    visits = [
        VisitView(table, seat, slot, datetime.fromisoformat(at), _time(left_at))
        for at, _, table, seat, slot, left_at in rows[:limit]
    ]
    return visits, "{}_{}".format(*rows[limit - 1]) if len(rows) > limit else None


def bet_page(
    sql: Connection, who: Identity, after: str | None, rounds: int
) -> tuple[list[PatronBet], str | None]:
    """The bets of so many rounds, newest first, with the mark of the next page."""
    mark = [int(part) for part in _mark(re.compile("([0-9]{1,18})"), after)]
    found = sql.execute(
        f"SELECT DISTINCT round FROM bets WHERE patron IN {IDS_OF_MEMBER}"
        f" {'AND round < ?' if mark else ''} ORDER BY round DESC LIMIT ?",
        (who.id, *mark, rounds + 1),
    )
    if not found:
        return [], None
    (newest,), (oldest,) = found[0], found[:rounds][-1]
    rows = sql.execute(
        f"SELECT record, seat, slot, kind, stake, net FROM {_THEIR_BETS}"
        " AND round BETWEEN ? AND ? ORDER BY round DESC, seat, slot, kind",
        (who.id, oldest, newest),
    )
    bets = []
    for text, *bet in rows:
        record = json.loads(text)
        place = record["id"], record["table"], record["shoe"], record["number"]
        opened_at = datetime.fromisoformat(record["opened_at"])
        bets.append(PatronBet(*place, opened_at, Status(record["status"]), *bet))
    return bets, str(oldest) if len(found) > rounds else None


def _mark(form: re.Pattern[str], text: str | None) -> tuple[str, ...]:
    if not text:
        return ()
    if mark := form.fullmatch(text):
        return mark.groups()
    raise BadValue("That is not the mark of a page.", "after")


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
