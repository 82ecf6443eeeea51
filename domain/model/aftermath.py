"""What a ruling or a settlement leaves behind, worked out once so that its event can carry it."""

from collections import Counter
from collections.abc import Mapping

from domain.game.cards import Card, code_of
from domain.game.drawing import codes_of
from domain.game.paytable import Payout
from domain.model.book import Chair, Spot, on_the_felt
from domain.model.deal import Origin
from domain.model.round_state import Aftermath, Flag, RoundState
from domain.model.ruling import Action
from domain.model.verdict import Verdict


def marks_after(round_: RoundState, payouts: Mapping[Spot, Payout]) -> Mapping[Chair, int]:
    """The commission left owing once these are paid. A correction leaves the first marks."""
    if round_.closed_at or round_.rules.commission_taken != "marked":
        return round_.marks
    marks: Counter[Chair] = Counter()
    for spot, payout in on_the_felt(payouts).items():
        marks[spot.chair] += payout.commission
    return +marks


def aftermath_of(round_: RoundState, action: Action, verdict: Verdict) -> Aftermath:
    deal, layout = round_.deal, verdict.layout
    # A keyed card stays flagged when a later ruling moves it.
    keyed_faces = {deal.layout[p] for p, origin in deal.origins.items() if origin is Origin.KEYED}
    usual = Origin.SHOE if deal.awaits_shoe_result else Origin.READER
    unread = [] if round_.is_closed else [p for p in verdict.keyed if p not in deal.layout]
    flags = {
        Flag.RULED: not round_.is_closed,
        Flag.CORRECTED: round_.is_closed,
        Flag.MANUAL_CARD: bool(verdict.keyed),
        Flag.EXTRA_CARD: action is Action.TREAT_AS_EXTRA,
    }
    return Aftermath(
        origins={
            place.value: Origin.KEYED if place in verdict.keyed or face in keyed_faces else usual
            for place, face in layout.items()
        },
        put_aside=[code_of(face) for face in _still_aside(round_, verdict) + verdict.spoiled],
        unheard=codes_of(deal.unheard | {place: layout[place] for place in unread}),
        flags=[flag for flag, applies in flags.items() if applies],
    )


def _still_aside(round_: RoundState, verdict: Verdict) -> list[Card | None]:
    """A closed hand that grows again takes back what was put aside."""
    aside, before, after = list(round_.deal.spoiled), round_.deal.layout, verdict.layout
    if round_.is_closed:
        regained = Counter(after.values()) - Counter(before.values())
        returning = [face for face in regained.elements() if face in aside]
        for face in dict.fromkeys(returning[: max(0, len(after) - len(before))]):
            aside.remove(face)
    return aside
