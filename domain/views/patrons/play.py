"""A patron's play, including what they did before they were recognised. Minor units."""

import json
import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from fractions import Fraction
from typing import NamedTuple

from sqlalchemy import func, select, tuple_

from domain.clock import utc_text
from domain.errors import BadValue
from domain.language import _
from domain.model.patron import short_name
from domain.model.round_state import Status
from domain.store.database import Connection
from domain.store.statements import Query
from domain.views.money.theo import theo_of
from domain.views.patrons.identities import Identity, identity
from domain.views.patrons.visits import HAS_BASIS, VISITS, Basis, VisitView, visit_views
from domain.views.rows import schema
from domain.views.rows.ledger_rows import cash_by_day
from domain.views.rows.schema import IS_SETTLED, OF_ROUND, bets, ids_of, visits

_VISIT_MARK = re.compile(r"([0-9T:.Z-]{24})_([0-9a-f-]{36})")
_bet, _visit = bets.c, visits.c
_WITH_ROUNDS = bets.join(schema.rounds, OF_ROUND)


@dataclass(frozen=True, slots=True)
class DayOfCash:
    day: date
    amount: int


@dataclass(frozen=True, slots=True)
class PatronAccount:
    who: Identity
    visits: int
    seconds_at_table: int
    rounds: int  # settled, with a bet of theirs or during a rated visit
    turnover: int | None  # None, as are the next two, if only a rating could give it
    win: int | None  # the house's, as is theo
    theo: int | None
    cash: list[DayOfCash]  # newest first
    rated_visits: int
    without_chips_out: int  # rated visits that add nothing to `win`
    unrated_visits: int  # which add nothing to any figure of play

    @property
    def average_bet(self) -> int | None:
        """All that they stake on one round."""
        return round(Fraction(self.turnover or 0, self.rounds)) if self.rounds else None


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
    is_their_bet = _bet.patron.in_(ids_of(who.id))
    stays = sql.execute(_visits_of(who.id, "seated_at", "left_at"))
    time = sum(((_time(end) or now) - datetime.fromisoformat(at) for at, end in stays), timedelta())
    totals = select(func.count(_bet.round.distinct()), func.sum(_bet.stake), func.sum(_bet.net))
    totals = totals.select_from(_WITH_ROUNDS).where(is_their_bet, IS_SETTLED)
    rounds, turnover, net = (total or 0 for total in sql.execute(totals)[0])
    cash = [DayOfCash(*day) for day in sorted(cash_by_day(sql, who.id).items(), reverse=True)]
    seconds = max(0, time // timedelta(seconds=1))
    theirs = VISITS.where(_visit.patron.in_(ids_of(who.id)), ~HAS_BASIS[Basis.KEYED])
    unkeyed = list(visit_views(sql, theirs))
    rated = [visit for visit in unkeyed if visit.rating]
    theo = theo_of(sql, is_their_bet) + sum(visit.exact_theo or 0 for visit in rated)
    wins = [visit.win for visit in rated if visit.win is not None]
    by_bets = rounds or not unkeyed
    return PatronAccount(
        who,
        len(stays),
        seconds,
        rounds + sum(visit.rounds for visit in rated),
        turnover + sum(visit.turnover or 0 for visit in rated) if by_bets or rated else None,
        sum(wins) - net if by_bets or wins else None,
        round(theo) if by_bets or rated else None,
        cash,
        len(rated),
        len(rated) - len(wins),
        len(unkeyed) - len(rated),
    )


class Merged(NamedTuple):
    """A patron who was found to be a member, with their first visit."""

    id: str
    alias: str
    table: str
    seat: str
    seated_at: datetime


def merged_into(sql: Connection, member: str, most: int = 20) -> list[Merged]:
    """The latest first."""
    query = _visits_of(member, "patron", "table_name", "seat", "seated_at")
    rows = sql.execute(
        query.where(_visit.patron != member).order_by(_visit.seated_at.desc()).limit(most)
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
    query = VISITS.where(_visit.patron.in_(ids_of(who.id)))
    if mark := _mark(_VISIT_MARK, after):
        query = query.where(tuple_(_visit.seated_at, _visit.id) < mark)
    query = query.order_by(_visit.seated_at.desc(), _visit.id.desc()).limit(limit + 1)
    views = list(visit_views(sql, query))
    if len(views) <= limit:
        return views, None
    return views[:limit], f"{utc_text(views[limit - 1].seated_at)}_{views[limit - 1].id}"


def bet_page(
    sql: Connection, who: Identity, after: str | None, rounds: int
) -> tuple[list[PatronBet], str | None]:
    """The bets of so many rounds, newest first, with the mark of the next page."""
    is_theirs = _bet.patron.in_(ids_of(who.id))
    earlier = [_bet.round < int(mark) for mark in _mark(re.compile("([0-9]{1,18})"), after)]
    played = select(_bet.round).distinct().where(is_theirs, *earlier)
    found = sql.execute(played.order_by(_bet.round.desc()).limit(rounds + 1))
    if not found:
        return [], None
    (newest,), (oldest,) = found[0], found[:rounds][-1]
    rows = sql.execute(
        select(schema.rounds.c.record, *_bet["seat", "slot", "kind", "stake", "net"])
        .select_from(_WITH_ROUNDS)
        .where(is_theirs, _bet.round.between(oldest, newest))
        .order_by(_bet.round.desc(), _bet.seat, _bet.slot, _bet.kind)
    )
    page = []
    for text, *bet in rows:
        record = json.loads(text)
        place = record["id"], record["table"], record["shoe"], record["number"]
        opened_at = datetime.fromisoformat(record["opened_at"])
        page.append(PatronBet(*place, opened_at, Status(record["status"]), *bet))
    return page, str(oldest) if len(found) > rounds else None


def _visits_of(member: str, *columns: str) -> Query:
    return select(*_visit[columns]).where(_visit.patron.in_(ids_of(member)))


def _mark(form: re.Pattern[str], text: str | None) -> tuple[str, ...]:
    if not text:
        return ()
    if mark := form.fullmatch(text):
        return mark.groups()
    raise BadValue(_("That is not the mark of a page."), "after")


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
