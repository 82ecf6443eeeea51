"""Everything that follows from what happens at a table, in the order in which it follows.

A command only changes its aggregates. These run before it commits, in the same transaction.
"""

from collections.abc import Callable
from typing import Any

from domain.application.alerts import about_rulings
from domain.application.books import adjustments, count_room
from domain.application.contexts import CommandContext
from domain.application.money import books
from domain.application.rounds import judging, pit_watch, watch
from domain.model import box, marker, tray
from domain.model import round_events as events
from domain.model.base import EVENT_TYPES, Aggregate, Event
from domain.model.box import Box
from domain.model.marker import Marker
from domain.model.patron import Patron, Recognised
from domain.model.round import Round
from domain.model.shoe import BatchNamed, Shoe, Started
from domain.model.table import DealerChanged, SeatChanged, Table
from domain.model.tray import Tray

# It is given the aggregate, and the latest of its new events that are of the row's kinds.
Reaction = Callable[[CommandContext, Any, Any], None]
_CLOSED: set[type[Event]] = {events.Settled, events.Voided}
_PLAY = set(EVENT_TYPES.values()) - {events.BetsChanged, events.TerminalTaken}
_OF_WHAT_IS_OUTSTANDING: set[type[Event]] = {
    marker.Issued,
    marker.Repaid,
    marker.RepaymentVoided,
    marker.Transferred,
    marker.Voided,
}

# A row also sees the events that the rows above it have just caused.
REACTIONS: dict[type[Aggregate], list[tuple[set[type[Event]], Reaction]]] = {
    Table: [
        ({DealerChanged}, judging.turn_for_departed_dealer),
        ({DealerChanged}, pit_watch.watch_dealer),
        ({SeatChanged}, pit_watch.watch_seat),
    ],
    Tray: [
        ({tray.Counted}, books.adjust_for_count),
        ({tray.Counted}, count_room.pull_box),
        ({tray.Counted}, adjustments.adjust_for_tray),
    ],
    Box: [
        ({box.Counted}, count_room.watch_variance),
        ({box.Counted}, adjustments.adjust_for_box),
        ({box.Explained}, count_room.close_explained_alert),
    ],
    Marker: [(_OF_WHAT_IS_OUTSTANDING, books.track_marker)],
    Patron: [({Recognised}, pit_watch.watch_recognised)],
    Shoe: [({Started, BatchNamed}, pit_watch.watch_batch)],
    Round: [
        ({events.RulingProposed}, about_rulings.announce_proposal),
        ({events.ProposalDeclined}, about_rulings.announce_refusal),
        ({events.Ruled, events.ExtraCardsRuled}, about_rulings.close_answered_alerts),
        ({events.Ruled}, judging.track_hold),
        (_PLAY, judging.judge),
        (_CLOSED, books.book_in_tray),
        (_CLOSED, books.adjust_signed_day),
        (_CLOSED, adjustments.adjust_for_rolling),
        ({events.Ruled}, books.owe_what_is_left),
        ({events.Settled}, watch.watch_payouts),
        ({events.SettlementReversed}, watch.watch_corrections),
        (_PLAY, judging.count_in_shoe),
        ({events.Held}, judging.track_hold),
        (_PLAY, watch.watch_cards),
    ],
}


def react(context: CommandContext) -> None:
    """To each of the command's events, once."""
    done = context.reacted_to
    while waiting := [
        aggregate
        for aggregate in context.tx.changed(*REACTIONS)
        if done.get(aggregate.id.int) != aggregate.version
    ]:
        # An earlier round goes first, since what it took from the shoe bears on a later one.
        for aggregate in sorted(waiting, key=_order_of_play):
            _react_to(context, aggregate, after_version=done.get(aggregate.id.int, 0))
            done[aggregate.id.int] = aggregate.version


def _react_to(context: CommandContext, aggregate: Aggregate, after_version: int) -> None:
    pending = aggregate.pending_events
    first = max(0, len(pending) - (aggregate.version - after_version))
    happened = set(map(type, pending[first:]))
    for kinds, reaction in REACTIONS[type(aggregate)]:
        if not kinds.isdisjoint(happened):
            reaction(context, aggregate, [e for e in pending if type(e) in kinds][-1])
            happened.update(map(type, pending[first:]))


def _order_of_play(aggregate: Aggregate) -> tuple[int, int]:
    return (aggregate.shoe, aggregate.number) if isinstance(aggregate, Round) else (0, 0)
