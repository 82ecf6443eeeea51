"""What is still undecided in a gaming day, and so is missing from the figures that get signed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice

from domain.clock import utc_text
from domain.game.money import Currency
from domain.gaming_day import Calendar
from domain.model.round import Round
from domain.model.table import Table
from domain.model.tray import Purpose
from domain.store.aggregate_cache import AggregateCache
from domain.views.directory import get_by_id, names
from domain.views.money.debts import due_in_words, owing_from
from domain.views.money.slips import slip_view

MOST_OF_A_KIND = 500


@dataclass(frozen=True, slots=True)
class Unfinished:
    """It is put right on its round's page, or else on its slip's, or else on the table's tray."""

    kind: str
    table: str
    text: str
    round_id: str | None = None
    slip: int | None = None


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
    sql = day.cache.sql
    for table in names(sql, Table):
        for period, counted_day, at, purpose in sql.execute(
            "SELECT period, gaming_day, at, purpose FROM counts"
            " WHERE table_name = ? AND gaming_day <= ? ORDER BY period DESC LIMIT 1",
            (table, str(day.date)),
        ):
            ends_the_day = purpose == Purpose.DAY_END or at >= utc_text(day.ends_at)
            if purpose == Purpose.CLOSE or (ends_the_day and counted_day == str(day.date)):
                continue
            text = "The tray was not counted at the end of the day."
            for (later,) in sql.execute(
                "SELECT gaming_day FROM counts WHERE table_name = ? AND period = ?",
                (table, period + 1),
            ):
                text += f" Any variance is in the count of {later}."
            yield Unfinished("tray", table, text)


def _undecided_rounds(day: _Day) -> Iterator[Unfinished]:
    # `status <> 'settled'` names the partial index.
    for table, shoe, number in day.cache.sql.execute(
        "SELECT table_name, shoe, number FROM rounds WHERE status <> 'settled'"
        " AND status <> 'void' AND day = ? ORDER BY opened_at, position LIMIT ?",
        (str(day.date), MOST_OF_A_KIND),
    ):
        round_ = day.cache.get(Round, Round.id_of(table, shoe, number))
        text = f"Round {number} of shoe {shoe} is still {round_.status}"
        if staked := sum(round_.book.stakes.values()):
            text += f", with {day.currency.shown(staked)} at stake"
        yield Unfinished("round", table, f"{text}.", str(round_.id))


def _proposed_corrections(day: _Day) -> Iterator[Unfinished]:
    for (round_id,) in day.cache.sql.execute(
        "SELECT round_id FROM alerts WHERE closing_note IS NULL AND kind = 'proposal'"
        " ORDER BY position"
    ):
        round_ = get_by_id(day.cache, Round, round_id)
        if round_.proposal and round_.is_closed and round_.gaming_day == day.date:
            text = f"A ruling on round {round_.number} of shoe {round_.shoe} waits to be agreed."
            yield Unfinished("proposal", round_.table, text, round_id)


def _waiting_slips(day: _Day) -> Iterator[Unfinished]:
    # A slip has no gaming day until its chips move, so this is served by the index of days.
    for (number,) in day.cache.sql.execute(
        "SELECT number FROM slips WHERE gaming_day IS NULL AND status = 'requested'"
        " AND requested_at < ? ORDER BY number LIMIT ?",
        (utc_text(day.ends_at), MOST_OF_A_KIND),
    ):
        slip = slip_view(day.cache, number)
        what = f"Slip {number}, a {slip.kind} of {day.currency.shown(slip.amount)}"
        yield Unfinished("slip", slip.table, f"{what}, is neither confirmed nor void.", slip=number)


def _chips_owed(day: _Day) -> Iterator[Unfinished]:
    for owing in owing_from(day.cache, day.date):
        dues = "; ".join(due_in_words(d.seat, d.slot, d.amount, day.currency) for d in owing.debts)
        text = f"Round {owing.number} of shoe {owing.shoe} is not settled up: {dues}."
        yield Unfinished("owed", owing.table, text)


_FINDERS: tuple[Callable[[_Day], Iterator[Unfinished]], ...] = (
    _uncounted_trays,
    _undecided_rounds,
    _proposed_corrections,
    _waiting_slips,
    _chips_owed,
)
