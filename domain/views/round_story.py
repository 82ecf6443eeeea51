"""A round told step by step, by playing its events again.

Every picture is the round's own view at that moment, so it shows no more than the table did.
"""

from dataclasses import dataclass, replace
from typing import cast

from domain.game.drawing import decisions
from domain.model import round_events
from domain.model.round import Round
from domain.model.ruling import Action
from domain.store.recorder import events_of
from domain.store.workspace import Workspace
from domain.views.directory import identified
from domain.views.log import LogEntry, log_entry
from domain.views.round_view import Adjustment, RoundView, round_view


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
        both = self.before.bets, self.after.bets
        moves = [
            Adjustment(
                *patron,
                *(sum(b.net or 0 for b in bets if (b.seat, b.slot) == patron) for bets in both),
            )
            for patron in dict.fromkeys((bet.seat, bet.slot) for bets in both for bet in bets)
        ]
        return [move for move in moves if move.due]


@dataclass(frozen=True, slots=True)
class RoundStory:
    now: RoundView
    steps: list[Step]
    step: int  # counted from 1
    then: RoundView  # the table after that step
    rulings: list[RulingStory]


def round_story(space: Workspace, round_id: str, step: int | None = None) -> RoundStory:
    """A run of concealed events is one step, since their number would tell of the hand."""
    round_ = identified(space, Round, round_id)
    now = then = round_view(round_)
    steps: list[Step] = []
    rulings: list[RulingStory] = []
    state, unfinished = cast(Round, None), False
    decided, told = decisions({}), list[str]()
    for logged in events_of(space.sql, round_.id):
        event, entry = logged.event, log_entry(space, round_.currency, logged)
        if isinstance(event, round_events.Ruled):
            before, action = round_view(state), Action(event.action)
            if unfinished:
                rulings[-1] = replace(rulings[-1], after=before)
            rulings.append(RulingStory(entry, action, event.reason, event.asked_by, before, now))
            unfinished = True
        state = cast(Round, event.mutate(state))
        if unfinished and state.is_closed:
            rulings[-1], unfinished = replace(rulings[-1], after=round_view(state)), False
        if not (entry.concealed and steps[-1].entry.concealed):
            steps.append(Step(entry, []))
        if (made := decisions(state.visible)) != decided:
            decided, earlier, told = made, told, round_view(state).decisions
            steps[-1].decisions.extend(text for text in told if text not in earlier)
        if len(steps) == step:
            then = round_view(state)
    shown = step if step and 1 <= step <= len(steps) else len(steps)
    return RoundStory(now, steps, shown, then, rulings)
