"""The one line that tells the dealer what to do next."""

from dataclasses import dataclass
from enum import StrEnum

from domain.game.drawing import OPENING, Place, Side, decisions, next_place
from domain.language import _, joined, ngettext
from domain.model.deal import Fate
from domain.model.round import Round
from domain.model.round_state import Status
from domain.model.shoe import Shoe
from domain.model.situation import Situation

_WITHDRAW = _("Burn the extra card: withdraw it at the shoe first")


class Step(StrEnum):
    NEW_SHOE = "new_shoe"
    BURN = "burn"
    KEY_BURN = "key_burn"
    NEXT_ROUND = "next_round"
    BETS = "bets"
    CARD = "card"
    TURN = "turn"
    WAIT = "wait"
    SUPERVISOR = "supervisor"
    PAY = "pay"
    OPEN_TABLE = "open_table"


@dataclass(frozen=True, slots=True)
class Prompt:
    step: Step
    text: str
    reason: str = ""
    place: Place | None = None  # where the next card goes

    def __str__(self) -> str:
        return f"{self.text}: {self.reason}" if self.reason else self.text


def prompt_for(situation: Situation, obstacle: str | None) -> Prompt:
    shoe, round_ = situation.shoe, situation.round
    tray = situation.tray
    if tray and tray.is_closed and (round_ is None or round_.is_closed or round_.takes_bets):
        return Prompt(Step.OPEN_TABLE, _("The table is closed"), _("Open it with a count"))
    if shoe is None:
        return Prompt(Step.NEW_SHOE, _("Start a new shoe"))
    if round_ is None:
        return _before_play(shoe)
    if round_.status is Status.HELD:
        why = joined(round_.holds.values())
        if round_.conceals_faces:
            return Prompt(Step.TURN, _("Round held. Turn the cards for the supervisor"), why)
        return Prompt(Step.SUPERVISOR, _("Round held. Wait for a supervisor"), why)
    if round_.is_closed:
        if situation.extras_in_doubt():
            return Prompt(
                Step.SUPERVISOR, _("Wait for a supervisor"), _("Cards came after the hand")
            )
        if situation.has_closed_since(round_) and not round_.open_debts:
            if shoe.is_finished:
                return Prompt(Step.NEW_SHOE, _("Start a new shoe"))
            return Prompt(Step.NEXT_ROUND, _("Start the next round"))
        return _after_play(round_, collect=bool(shoe.is_finished and tray and tray.owed))
    if not round_.takes_bets:
        if not round_.deal.has_cards and (fate := _fate_at_the_shoe(situation)):
            first = _WITHDRAW if fate is Fate.BURNED else _("The extra card: use it, and draw none")
            return Prompt(Step.CARD, _("Card to {side}", side=Side.PLAYER.label), first, Place.P1)
        return _during_play(round_)
    if obstacle:
        return Prompt(Step.WAIT, _("No bets for now"), obstacle)
    return Prompt(Step.BETS, _("Place your bets"), _note_on_betting(situation, round_), Place.P1)


def _before_play(shoe: Shoe) -> Prompt:
    if not shoe.burning:
        count = len(shoe.burned)
        burned = ngettext("{count} card burned", "{count} cards burned", count) if count else ""
        return Prompt(Step.NEXT_ROUND, _("Start the first round"), burned)
    if shoe.burn_size is not None:
        left = max(1, shoe.burn_size - len(shoe.burned))
        is_turned = shoe.rules.burn == "turned_card"
        turned = _("The first card is {card}", card=shoe.burned[0]) if is_turned else ""
        return Prompt(Step.BURN, ngettext("Burn {count} card", "Burn {count} cards", left), turned)
    if shoe.burned:
        return Prompt(Step.KEY_BURN, _("Key in the turned card"), _("It could not be read"))
    return Prompt(Step.BURN, _("Draw one card and turn it"), _("It sets the size of the burn"))


def _note_on_betting(situation: Situation, round_: Round) -> str:
    fate = _fate_at_the_shoe(situation)
    if fate is Fate.BURNED:
        return _WITHDRAW
    if fate is Fate.CARRIED or _is_carried_by_us(situation):
        return _("The extra card will be Player's first. Keep it face down")
    return _("Last hand of this shoe") if situation.shoe and situation.shoe.is_finished else ""


def _is_carried_by_us(situation: Situation) -> bool:
    for earlier, index in situation.waiting_extras():
        extra = earlier.deal.extras[index]
        carried = extra.ruled is Fate.CARRIED or earlier.rules.extra_card == "carry"
        if carried and not extra.shoe_decides:
            return True
    return False


def _fate_at_the_shoe(situation: Situation) -> Fate | None:
    """What the dealer must have the shoe do with its extra card, or the round will be held."""
    for earlier, index in situation.waiting_extras():
        extra = earlier.deal.extras[index]
        if extra.shoe_decides:
            return extra.ruled or (Fate.BURNED if earlier.rules.extra_card == "burn" else None)
    return None


def _during_play(round_: Round) -> Prompt:
    visible = round_.visible
    place = next_place(visible)
    if round_.conceals_faces and place not in OPENING:
        return Prompt(Step.TURN, _("Turn the cards"))
    if place is None:
        if None in visible.values():
            return Prompt(Step.WAIT, _("Follow the shoe"), _("It gives the faces with the result"))
        return Prompt(Step.WAIT, _("No more cards"), _("Waiting for the shoe's result"))
    reasons = [decision.reason for decision in decisions(visible) if decision.place is place]
    reason = reasons[0] if reasons else (_("First card"), _("Second card"))[place.number - 1]
    return Prompt(Step.CARD, _("Card to {side}", side=place.side.label), reason, place)


def _after_play(round_: Round, collect: bool) -> Prompt:
    has_bets = bool(round_.book.stakes) or not round_.keyed
    if round_.is_blank and not (round_.flags or collect):
        return Prompt(Step.NEXT_ROUND, _("Start the next round"))
    text: str
    if round_.outcome is None:
        text, chores = _("Round void"), [_("Return every stake")] if has_bets else []
        if round_.deal.awaits_shoe_result and not round_.deal.ended:
            chores.append(_("Draw out or end the hand at the shoe"))  # or its rest spoils the next
    else:
        text, chores = round_.outcome.text, [_("Take, then pay") if has_bets else _("Free hand")]
    if collect:
        chores.append(_("The shoe is over: collect the commission"))
    return Prompt(Step.PAY, text, joined(chores, ". "))
