"""A stored round as a script's round: several drafts of it, the most faithful first.

No draft holds a face that is concealed, a patron's name or number, or anything that staff typed.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from domain.game.cards import Card, face_of
from domain.game.drawing import OPENING, PLACES, Layout, Place, layout_of, next_place, undue_card
from domain.model import round_events as events
from domain.model.base import Event
from domain.model.book import Spot, on_the_felt, spot_of
from domain.model.deal import Fate, Origin
from domain.model.doubts import Doubt
from domain.model.round import Round
from domain.model.round_state import Status
from domain.model.ruling import Action
from domain.model.verdict import dealt_by_the_rules
from domain.views.rounds.record import net_of, round_record, spots_in_order
from shoe_driver.scenarios.notation import faces_text, layout_text
from shoe_driver.scenarios.script import Incident
from shoe_driver.simulator.faults import Fault
from shoe_driver.simulator.mistakes import Mistake

Draft = dict[str, Any]  # by the keys of a round
_BY_DOUBT = {Doubt.RESULT_DIFFERS: Fault.WRONG_RESULT, Doubt.IMPOSSIBLE_CARD: Fault.IMPOSSIBLE_CARD}


class Drafts:
    def __init__(
        self,
        round_: Round,
        history: Sequence[Event],
        gives_places: bool,
        alias: Callable[[str], str],
    ) -> None:
        self._round, self._gives_places, self._alias = round_, gives_places, alias
        self._history = [] if round_.is_concealed else history
        self._rulings = [event for event in self._history if isinstance(event, events.Ruled)]
        closing = (
            n for n, e in enumerate(history) if isinstance(e, events.Settled | events.Voided)
        )
        self._until_closed = self._history[: next(closing, None)]
        self._mending = [event for event in self._until_closed if isinstance(event, events.Ruled)]
        self.doubts = [Doubt(event.doubt) for event in history if isinstance(event, events.Held)]

    def __iter__(self) -> Iterator[Draft]:
        if self._history:
            yield self._as_it_happened()
            yield self._stopped_by_the_dealer()
        yield self._result_alone()

    def _as_it_happened(self) -> Draft:
        layout, faults = self._as_read()
        rulings = [self._ruling(each) for each in self._rulings]
        if self._mending:
            first = self._mending[0]
            # Cards out of order come of frames lost in the round before, which are not replayed.
            holds = [doubt for doubt in self._first_doubts()[:1] if doubt is not Doubt.WRONG_ORDER]
            rulings[0]["before"] = {"status": Status.HELD, "holds": holds or None}
            if first.action != Action.VOID and len(first.after) < len(self._first_closed_on()):
                rulings[0]["after_card"] = len(first.after)
        draft = self._draft(layout, faults, rulings, self._first_bets())
        if self._round.holds:
            draft["expect"]["holds"] = list(self._round.holds)[:1]
        return self._with_extra(draft)

    def _stopped_by_the_dealer(self) -> Draft:
        """Whatever held it, the dealer stops it. What was corrected after payment is kept."""
        layout = self._first_closed_on()
        is_void = bool(self._mending) and self._mending[-1].action == Action.VOID
        rulings = [{"action": Action.VOID if is_void else Action.CONFIRM}] * bool(self._mending)
        rulings += [self._ruling(each) for each in self._rulings[len(self._mending) :]]
        faults = self._misdeal(layout) or self._stop(layout) * bool(self.doubts)
        return self._draft(layout, faults, rulings, self._first_bets())

    def _result_alone(self) -> Draft:
        round_, layout = self._round, self._round.visible
        is_stopped = round_.status in (Status.HELD, Status.VOID)
        faults = (self._misdeal(layout) or self._stop(layout)) * is_stopped
        rulings = [{"action": Action.VOID}] * (round_.status is Status.VOID)
        draft = self._draft(layout, faults, rulings, on_the_felt(round_.book.stakes))
        if is_stopped:  # cards that come after the stop wait unplaced
            del draft["expect"]["player"], draft["expect"]["banker"]
        return draft

    def _draft(
        self, layout: Layout, faults: list[Any], rulings: list[Any], stakes: Mapping[Spot, int]
    ) -> Draft:
        round_, record = self._round, round_record(self._round)
        expect: Draft = {"status": round_.status, "winner": record["winner"]}
        expect["player"] = faces_text(map(face_of, record["player"]))
        expect["banker"] = faces_text(map(face_of, record["banker"]))
        if round_.is_closed:
            nets = dict.fromkeys(stakes, 0)
            nets |= {spot: net_of(round_, spot) or 0 for spot in spots_in_order(round_)}
            expect["nets"] = [round_.currency.plain(net) for net in nets.values()] or None
        cards, bets = layout_text(layout), self._bets(stakes)
        return {
            "cards": cards,
            "bets": bets,
            "faults": faults,
            "rulings": rulings,
            "expect": expect,
        }

    def _as_read(self) -> tuple[Layout, list[Any]]:
        """The cards as Sabot first had them, with those that were keyed later, and their faults."""
        closed_on, doubts = self._first_closed_on(), self._first_doubts()
        if not doubts:
            origins = {e.origin for e in self._history if isinstance(e, events.CardDrawn)}
            return closed_on, [Mistake.READER_OUT_OF_ORDER] * (Origin.KEYED in origins)
        first = self._mending[0] if self._mending else None
        read = layout_of(first.before) if first else self._round.deal.layout
        queue = [
            face_of(e.face) for e in self._until(events.Ruled) if isinstance(e, events.CardQueued)
        ]
        keyed = [Place(p) for p in first.keyed] if first and first.action == Action.KEY_IN else []
        layout = closed_on if keyed else self._continued(read, queue, closed_on)
        faults: list[Any] = [_BY_DOUBT[doubt] for doubt in doubts if doubt in _BY_DOUBT]
        if layout and not (read or queue) and doubts[0] is Doubt.CALLED:
            return layout, [Fault.LOST_HAND]
        if Doubt.CUT_SHORT in doubts and self._gives_places and read:
            by_force = any(isinstance(e, events.ShoeResultRead) for e in self._until_closed)
            name = Fault.FORCED_END if by_force else Fault.RESTART_MID_HAND
            return layout, [{"name": name, "card": len(read)}]
        if doubts[0] in (Doubt.MISSING_CARD, Doubt.CALLED) and read.keys() >= {*OPENING}:
            return (read, [Fault.DRAW_LEFT_OUT]) if next_place(read) else (layout, self._stop(read))
        for number, place in enumerate(filter(layout.__contains__, PLACES), 1):
            if place in keyed:
                name = Fault.UNPLUG if doubts[0] is Doubt.GAP else Fault.LOST_FRAME
                faults.append(
                    {"name": Fault.UNREAD_CARD if place in read else name, "card": number}
                )
        faults += self._misdeal(layout)
        return layout, faults or ([] if None in layout.values() else self._stop(read))

    def _continued(self, read: Layout, queue: list[Card | None], closed_on: Layout) -> Layout:
        layout = dealt_by_the_rules(read, queue)[0]
        went_on = self._mending and len(self._mending[0].after) < len(closed_on)
        return {**closed_on, **layout} if went_on else layout

    def _misdeal(self, layout: Layout) -> list[Any]:
        if undue_card(layout):
            return [Fault.UNDUE_DRAW]
        if not next_place(layout):
            return []
        return [Fault.DRAW_LEFT_OUT if layout.keys() >= {*OPENING} else Fault.TOO_FEW_CARDS]

    def _stop(self, layout: Layout) -> list[Any]:
        """A reader of cards settles the hand with its last card, so the stop must come before."""
        is_late = not self._gives_places and not next_place(layout)
        return [{"name": Incident.STOPPED, "card": max(1, len(layout) - is_late)}]

    def _with_extra(self, draft: Draft) -> Draft:
        """Only one that was burned: until then, an extra card's face is not shown."""
        match self._round.deal.extras:
            case [extra] if extra.fate is Fate.BURNED and extra.face:
                draft["cards"] += f" {extra.face.code}"
                draft["faults"].append(Fault.EXTRA_WITHDRAWN)
                draft["rulings"] += [{"action": Action.BURN_EXTRA}] * (not self._gives_places)
        return draft

    def _ruling(self, ruled: events.Ruled) -> Draft:
        ruling: Draft = {"action": ruled.action}
        if ruled.action == Action.KEY_IN:
            ruling["cards"] = " ".join(f"{place}:{ruled.after[place]}" for place in ruled.keyed)
        elif ruled.action == Action.CORRECT_BETS:
            ruling["bets"] = self._bets({spot_of(each): each["after"] for each in ruled.changes})
        elif ruled.action == Action.CORRECT_CARDS or (ruled.action == Action.VOID and ruled.keyed):
            ruling["cards"] = layout_text(layout_of(ruled.after))
        return ruling

    def _bets(self, stakes: Mapping[Spot, int]) -> list[Draft]:
        round_ = self._round
        shared = {spot.seat for spot in (*stakes, *round_.book.stakes) if spot.slot > 1}
        return [
            {
                "seat": spot.seat,
                "slot": spot.slot if spot.seat in shared else None,
                "kind": spot.kind,
                "stake": round_.currency.plain(stake),
                "member": (patron := round_.patrons.get(spot.chair)) and self._alias(patron),
            }
            for spot, stake in on_the_felt(stakes).items()
        ]

    def _first_bets(self) -> dict[Spot, int]:
        """Before any correction, but without those that a ruling struck as late."""
        stakes = dict(self._round.book.stakes)
        for ruled in reversed(self._rulings):
            if ruled.action == Action.CORRECT_BETS:
                stakes |= {spot_of(change): change["before"] for change in ruled.changes}
        return {spot: stake for spot, stake in on_the_felt(stakes).items() if stake}

    def _first_closed_on(self) -> Layout:
        later = self._rulings[len(self._mending) :]
        return layout_of(later[0].before) if later else self._round.visible

    def _first_doubts(self) -> list[Doubt]:
        return [Doubt(e.doubt) for e in self._until(events.Ruled) if isinstance(e, events.Held)]

    def _until(self, kind: type[Event]) -> Sequence[Event]:
        found = (n for n, event in enumerate(self._until_closed) if isinstance(event, kind))
        return self._until_closed[: next(found, None)]
