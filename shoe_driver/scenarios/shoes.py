"""Which of a script's rounds begin a shoe, and whether their burns fit the rules."""

from collections import Counter
from collections.abc import Sequence

from domain.errors import BadValue
from domain.game.cards import DECK, Card
from domain.model.doubts import Doubt
from domain.model.round_state import Status
from domain.model.ruling import Action
from shoe_driver.scenarios.script import ScriptedRound, at
from shoe_driver.simulator.faults import Fault


def check_burn(round_: ScriptedRound) -> None:
    if not round_.new_shoe:
        raise BadValue("a burn needs new_shoe = true.")
    size = round_.rules.cards_to_burn(round_.burn[0])
    if size is None:
        raise BadValue("give the face of the turned card, which says how many are burned.")
    if size != len(round_.burn):
        turned = ", with the turned card" * (round_.rules.burn == "turned_card")
        raise BadValue(f"these rules burn {size} in all{turned}, not {len(round_.burn)}.")


def change_spent_shoes(rounds: Sequence[ScriptedRound]) -> list[int]:
    """Begin a shoe after a last hand, and where a hand needs a card that is gone, unless the hold
    is what the script is after. Returns the numbers of the rounds that did not ask for theirs.
    """
    spent: Counter[Card | None] = Counter()
    unasked: list[int] = []
    decks, last_hand = 0, None
    for round_ in rounds:
        own = _drawn_in(round_)
        is_finished = last_hand is not None and round_.number > last_hand
        is_spent = not round_.new_shoe and _has_too_many(spent, own, decks)
        is_the_end = round_ is rounds[-1] and not unasked
        if not round_.new_shoe and (
            is_finished or (is_spent and not _is_meant(round_, is_the_end))
        ):
            round_.new_shoe = True
            unasked.append(round_.number)
        with at(round_.place, round_.number):
            if round_.new_shoe:
                spent, decks, last_hand = Counter(round_.burn), round_.rules.decks, None
                if round_.hand.carried:
                    raise BadValue("a new shoe begins here, so no extra card can be kept for it.")
            if Fault.IMPOSSIBLE_CARD in round_.hand.faults and not _has_too_many(spent, own, decks):
                raise BadValue(f"impossible_card needs more than {decks} of a card in one shoe.")
        spent.update(own)
        if round_.hand.cut_card and last_hand is None:
            last_hand = round_.number + (round_.rules.cut_card == "one_more")
    return unasked


def _drawn_in(round_: ScriptedRound) -> list[Card | None]:
    """As Sabot will count them: those that were read, or that a ruling puts in their place."""
    hand = round_.hand
    drawn = Counter(list(hand.layout.values())[hand.carried :] + [hand.extra] * bool(hand.extra))
    for each in round_.rulings:
        if each.round == round_.number and each.ruling.cards:
            drawn |= Counter(list(each.ruling.cards.values())[hand.carried :])
    if hand.faults:
        drawn |= Counter(filter(None, list(hand.read.values())[hand.carried :]))
    return list(drawn.elements())


def _has_too_many(spent: Counter[Card | None], own: list[Card | None], decks: int) -> bool:
    if spent.total() + len(own) > decks * len(DECK):
        return True
    return any(face and spent[face] + own.count(face) > decks for face in own)


def _is_meant(round_: ScriptedRound, is_the_end: bool) -> bool:
    expect, faults = round_.expect, round_.hand.faults
    expected = [expect, *(each.before for each in round_.rulings)]
    holds = [hold for each in expected for hold in each.get("holds", ())]
    if Fault.IMPOSSIBLE_CARD in faults or holds:
        return Fault.IMPOSSIBLE_CARD in faults or Doubt.IMPOSSIBLE_CARD in holds
    if faults:
        return Fault.TOO_FEW_CARDS in faults
    is_voided = any(each.ruling.action is Action.VOID for each in round_.rulings)
    return expect.get("status") is Status.HELD or (is_the_end and not (expect or is_voided))
