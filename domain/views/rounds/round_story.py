"""A round told step by step, by playing its events again.

Every picture is the round's own view at that moment, so it shows no more than the table did.
"""

from dataclasses import dataclass, replace
from typing import cast

from domain.game.drawing import decisions
from domain.model import round_events
from domain.model.base import Created, Event
from domain.model.book import Chair
from domain.model.round import Round
from domain.model.round_state import Status
from domain.model.ruling import Action
from domain.store.aggregate_cache import AggregateCache
from domain.store.recorder import events_of
from domain.views.directory import get_by_id
from domain.views.log.entries import LogEntry, log_entry
from domain.views.rounds.round_view import Adjustment, RoundView, round_view


@dataclass(frozen=True, slots=True)
class Step:
    entry: LogEntry
    decisions: list[str]  # those that the drawing rules could first make at this point


@dataclass(frozen=True, slots=True)
class RulingStory:
    entry: LogEntry
    action: Action
    reason: str
    asked_by: str | None
    before: RoundView
    after: RoundView

    @property
    def adjustments(self) -> list[Adjustment]:
        """The patrons whose money it moved."""
        before, after = _nets(self.before), _nets(self.after)
        marks = {} if self.before.status is Status.SETTLED else self.after.marks
        moves = [
            Adjustment(*chair, before.get(chair, 0), after.get(chair, 0), marks.get(chair, 0))
            for chair in before | after
        ]
        return [move for move in moves if move.due or move.marked]


@dataclass(frozen=True, slots=True)
class RoundStory:
    now: RoundView
    steps: list[Step]
    step: int  # counted from 1
    then: RoundView  # the table after that step
    rulings: list[RulingStory]


def round_story(cache: AggregateCache, round_id: str, step: int | None = None) -> RoundStory:
    """A run of concealed events is one step, since their number would tell of the hand."""
    round_ = get_by_id(cache, Round, round_id)
    now = then = round_view(round_)
    steps: list[Step] = []
    rulings: list[RulingStory] = []
    replay, decided, told, unfinished = _Replay(), decisions({}), list[str](), False
    for logged in events_of(cache.sql, round_.id):
        event, entry = logged.event, log_entry(cache, round_.currency, logged)
        if isinstance(event, round_events.Ruled):
            before, action = replay.taken_back or replay.picture(), Action(event.action)
            if unfinished:
                rulings[-1] = replace(rulings[-1], after=before)
            rulings.append(RulingStory(entry, action, event.reason, event.asked_by, before, now))
            unfinished = True
        replay.play(event)
        if unfinished and replay.round.is_closed:
            rulings[-1], unfinished = replace(rulings[-1], after=replay.picture()), False
        if not (entry.concealed and steps[-1].entry.concealed):
            steps.append(Step(entry, []))
        if (made := decisions(replay.round.visible)) != decided:
            decided, earlier, told = made, told, replay.picture().decisions
            steps[-1].decisions.extend(text for text in told if text not in earlier)
        if len(steps) == step:
            then = replay.picture()
    shown = step if step and 1 <= step <= len(steps) else len(steps)
    return RoundStory(now, steps, shown, then, rulings)


class _Replay:
    round: Round

    def __init__(self) -> None:
        self.taken_back: RoundView | None = None  # the settlement that was reversed just now

    def play(self, event: Event) -> None:
        reverses = isinstance(event, round_events.SettlementReversed)
        self.taken_back = self.picture() if reverses else None
        self.round = cast(Round, event.mutate(None if isinstance(event, Created) else self.round))

    def picture(self) -> RoundView:
        # Between a reversal and its ruling, a round counts as settled but has no payouts to show.
        if self.taken_back:
            return self.taken_back._replace(status=Status.OPEN, outcome=None)
        return round_view(self.round)


def _nets(round_: RoundView) -> dict[Chair, int]:
    return {Chair(s.seat, s.slot): sum(bet.net or 0 for bet in s.bets) for s in round_.seats}
