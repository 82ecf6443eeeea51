"""What the first release worked out on replay, and newer events carry. Never change this.

An upcaster sees only its own event, and these need the round as it stood before the event.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from domain.game.cards import code_of
from domain.model.book import Chair, Mark
from domain.model.round_state import Aftermath, Paid, RoundState


def aftermath_of(round_: RoundState, ruled: Mapping[str, Any]) -> Aftermath:
    deal, before, after, keyed = round_.deal, ruled["before"], ruled["after"], ruled["keyed"]
    keyed_faces = {before[place] for place, how in deal.origins.items() if how == "keyed"}
    usual = "shoe" if "shoe" in deal.origins.values() else "reader"
    origins = {p: "keyed" if p in keyed or c in keyed_faces else usual for p, c in after.items()}
    put_aside = list(map(code_of, deal.spoiled))
    unheard = {str(place): code_of(face) for place, face in deal.unheard.items()}
    if round_.is_closed:
        regained = Counter(after.values()) - Counter(before.values())
        returning = [code for code in regained.elements() if code in put_aside]
        for code in dict.fromkeys(returning[: max(0, len(after) - len(before))]):
            put_aside.remove(code)
    else:
        unheard |= {place: after[place] for place in keyed if place not in before}
    flags = ["corrected" if round_.is_closed else "ruled"]
    flags += ["manual_card"] * bool(keyed) + ["extra_card"] * (ruled["action"] == "treat_as_extra")
    put_aside += ruled["spoiled"]
    return Aftermath(origins=origins, put_aside=put_aside, unheard=unheard, flags=flags)


def marks_of(round_: RoundState, bets: list[Paid]) -> list[Mark]:
    marks = Counter(round_.marks)
    if round_.rules.commission_taken == "marked" and not round_.reversals:
        for bet in bets:
            marks[Chair(bet["seat"], bet["slot"])] += bet["commission"]
    return [Mark(seat=seat, slot=slot, amount=amount) for (seat, slot), amount in (+marks).items()]
