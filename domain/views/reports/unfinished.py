"""What is still undecided in a gaming day, and so is missing from the figures that get signed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice

from sqlalchemy import bindparam, select

from domain.clock import utc_text
from domain.game.money import Currency
from domain.gaming_day import Calendar
from domain.language import _, joined
from domain.model.alert import AlertKind
from domain.model.round import Round
from domain.model.round_state import Status
from domain.model.slip import SlipStatus
from domain.model.table import Table
from domain.model.tray import Purpose
from domain.store.aggregate_cache import AggregateCache
from domain.store.statements import first_value
from domain.views.directory import get_by_id, names
from domain.views.money.debts import due_in_words, owing_from
from domain.views.money.slips import slip_view
from domain.views.rows.schema import IS_UNSETTLED, alerts, counts, rounds, slips

MOST_OF_A_KIND = 500


@dataclass(frozen=True, slots=True)
class Unfinished:
    """It is put right on the page of its round, slip, box or marker, or else by its kind."""

    kind: str
    table: str
    text: str
    round_id: str | None = None
    slip: int | None = None
    box: int | None = None
    marker: int | None = None


@dataclass(frozen=True, slots=True)
class _Day:
    cache: AggregateCache
    currency: Currency
    date: date
    ends_at: datetime


def unfinished_in(
    cache: AggregateCache, currency: Currency, calendar: Calendar, day: date
) -> list[Unfinished]:
    whole = _Day(cache, currency, day, calendar.span(day)[1])
    return [each for find in _FINDERS for each in islice(find(whole), MOST_OF_A_KIND)]


def _uncounted_trays(day: _Day) -> Iterator[Unfinished]:
    """A table that has never been opened with a count keeps no tray."""
    sql, count = day.cache.sql, counts.c
    at_table = select(count.gaming_day).filter_by(table_name=bindparam("table"))
    of_period = at_table.filter_by(period=bindparam("period"))
    latest = at_table.add_columns(count.period, count.at, count.purpose)
    latest = latest.where(count.gaming_day <= str(day.date)).order_by(count.period.desc()).limit(1)
    for table in names(sql, Table):
        for counted_day, period, at, purpose in sql.execute(latest, {"table": table}):
            ends_the_day = purpose == Purpose.DAY_END or at >= utc_text(day.ends_at)
            if purpose == Purpose.CLOSE or (ends_the_day and counted_day == str(day.date)):
                continue
            text = _("The tray was not counted at the end of the day.")
            if later := first_value(sql, of_period, {"table": table, "period": period + 1}):
                text = joined([text, _("Any variance is in the count of {day}.", day=later)])
            yield Unfinished("tray", table, text)


def _undecided_rounds(day: _Day) -> Iterator[Unfinished]:
    for table, shoe, number in day.cache.sql.execute(
        select(*rounds.c["table_name", "shoe", "number"])
        .where(IS_UNSETTLED, rounds.c.status != Status.VOID, rounds.c.day == str(day.date))
        .order_by(rounds.c.opened_at, rounds.c.position)
        .limit(MOST_OF_A_KIND)
    ):
        round_ = day.cache.get(Round, Round.id_of(table, shoe, number))
        yield Unfinished("round", table, _undecided(round_, day.currency), str(round_.id))


def _undecided(round_: Round, currency: Currency) -> str:
    staked = sum(round_.book.stakes.values())
    facts = {"number": round_.number, "shoe": round_.shoe, "stakes": currency.shown(staked)}
    if round_.status is Status.HELD and staked:
        return _("Round {number} of shoe {shoe} is still held, with {stakes} at stake.", **facts)
    if round_.status is Status.HELD:
        return _("Round {number} of shoe {shoe} is still held.", **facts)
    if staked:
        return _("Round {number} of shoe {shoe} is still open, with {stakes} at stake.", **facts)
    return _("Round {number} of shoe {shoe} is still open.", **facts)


def _proposed_corrections(day: _Day) -> Iterator[Unfinished]:
    proposals = select(alerts.c.round_id).filter_by(closing_note=None, kind=AlertKind.PROPOSAL)
    for (round_id,) in day.cache.sql.execute(proposals.order_by(alerts.c.position)):
        round_ = get_by_id(day.cache, Round, round_id)
        if round_.proposal and round_.is_closed and round_.gaming_day == day.date:
            place = {"number": round_.number, "shoe": round_.shoe}
            text = _("A ruling on round {number} of shoe {shoe} waits to be agreed.", **place)
            yield Unfinished("proposal", round_.table, text, round_id)


def _waiting_slips(day: _Day) -> Iterator[Unfinished]:
    # A slip has no gaming day until its chips move, so this is served by the index of days.
    waiting = select(slips.c.number).filter_by(gaming_day=None, status=SlipStatus.REQUESTED)
    waiting = waiting.where(slips.c.requested_at < utc_text(day.ends_at)).order_by(slips.c.number)
    for (number,) in day.cache.sql.execute(waiting.limit(MOST_OF_A_KIND)):
        slip = slip_view(day.cache, number)
        facts = {
            "number": number,
            "kind": slip.kind.word,
            "amount": day.currency.shown(slip.amount),
        }
        text = _("Slip {number}, a {kind} of {amount}, is neither confirmed nor void.", **facts)
        yield Unfinished("slip", slip.table, text, slip=number)


def _chips_owed(day: _Day) -> Iterator[Unfinished]:
    for owing in owing_from(day.cache, day.date):
        dues = (
            due_in_words(d.seat, d.slot, d.amount, d.is_stake, day.currency, d.rolling)
            for d in owing.debts
        )
        facts = {"number": owing.number, "shoe": owing.shoe, "dues": joined(dues, "; ")}
        text = _("Round {number} of shoe {shoe} is not settled up: {dues}.", **facts)
        yield Unfinished("owed", owing.table, text)


_FINDERS: tuple[Callable[[_Day], Iterator[Unfinished]], ...] = (
    _uncounted_trays,
    _undecided_rounds,
    _proposed_corrections,
    _waiting_slips,
    _chips_owed,
)
