"""Every event as a sentence. The caller has already decided that it may be shown."""

import tomllib
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from domain.game.cards import Card
from domain.game.drawing import PLACES, Place, Side
from domain.game.money import Currency
from domain.game.stored_rules import stored_rules
from domain.model import alert, note, profile, shoe, staff, table
from domain.model import round_events as round_
from domain.model.base import Event
from domain.model.book import in_words
from domain.model.deal import Origin
from domain.model.doubts import result_text
from domain.model.ruling import Action
from domain.views.log.ledger_sentences import of_the_ledger


def sentence(event: Event, currency: Currency) -> str:
    for tell in (
        _of_bets,
        _of_cards,
        _of_rulings,
        _of_shoe,
        _of_table,
        _of_the_house,
        of_the_ledger,
    ):
        if text := tell(event, currency):
            return text
    raise LookupError(f"No sentence tells of {event.TOPIC}.")


def _of_bets(event: Event, currency: Currency) -> str | None:
    match event:
        case round_.Opened():
            how = f"{event.by} opened" if event.by else "The shoe's first reading opened"
            rules = stored_rules(event.rules).name
            return f"{how} round {event.number} of shoe {event.shoe}, under the rules “{rules}”."
        case round_.DealerJoined():
            return f"{event.by} took over as dealer."
        case round_.BetsChanged():
            how = "undid a bet" if event.undoes else "entered"
            approval = f" {event.approved_by} let it pass the limits." if event.approved_by else ""
            return f"{event.by} {how}: {in_words(event.changes, currency)}.{approval}"
        case round_.OthersBetChanged():
            whose, changes = " and ".join(event.entered_by), in_words(event.changes, currency)
            return f"{event.by} changed a bet that {whose} had entered: {changes}."
        case round_.LimitsPassed():
            return (
                f"{event.by} let a correction pass the limits: {in_words(event.changes, currency)}."
            )
        case round_.BettingReopened():
            return f"{event.by} reopened the betting."
        case round_.LateBetRefused():
            return f"A late request by {event.by} was refused: {event.request}."
        case round_.LateBetFound():
            return "A card left the shoe at this time, before the last change to the bets."
        case round_.BetsDoubted():
            return (
                f"The shoe was not heard during {_entries(event.entries)} to the bets, so the "
                "first card may have come before."
            )
        case round_.BettingClosed():
            return (
                f"{event.by} called no more bets." if event.by else "The first card closed betting."
            )
        case round_.Settled():
            low, high = sorted((event.player_total, event.banker_total))
            won = f"{event.winner.title()} wins {high} to {low}"
            result = f"Tie on {high}" if event.winner == "tie" else won
            return f"{result}. {_money(event.bets, currency, 'Settled')}"
        case round_.SettlementReversed():
            return f"The result was taken back. {_money(event.bets, currency, 'Reversed')}"
        case round_.Voided():
            return f"The round is void. Stakes returned: {currency.shown(event.returned)}."
    return None


def _of_cards(event: Event, _: Currency) -> str | None:
    match event:
        case round_.CardDrawn():
            label = Place(event.place).label
            how = {Origin.KEYED: f", keyed by {event.by}", Origin.CARRIED: ", carried over"}
            face = f"is {_card(event.face)}" if event.face else "was drawn"
            return f"{label} {face}{how.get(Origin(event.origin), '')}."
        case round_.FaceRead():
            face = f"was read as {_card(event.face)}" if event.face else "could not be read"
            return f"{Place(event.place).label} {face}."
        case round_.KeyedCardRead():
            face = _card(event.face) if event.face else "a card"
            return f"The shoe gave {face} for {Place(event.place).label}, which people had decided."
        case round_.RecordDoubled():
            return f"The record of {_card(event.face)} came twice, faster than a card can be drawn."
        case round_.Overflowed():
            return "More cards came than a shoe holds. Further ones are only in the journal."
        case round_.CardQueued():
            return f"During the hold, {_card(event.face)} came and waits for a place."
        case round_.CardsTurned():
            cards = ", ".join(Place(place).label for place in event.places) or "The unplaced cards"
            return f"{cards}: turned {f'by {event.by}' if event.by else 'with no dealer present'}."
        case round_.ShoeResultRead():
            return f"The shoe says {result_text(event.result)}."
        case round_.HandCutShort():
            return f"The hand ended unfinished: {event.cause}."
        case round_.GapNoticed() | shoe.GapNoticed():
            return f"Readings may have been lost: {event.cause}."
        case round_.ReadingNoted():
            return event.text
        case round_.ExtraCardDrawn():
            face = f": {_card(event.face)}" if event.face else ""
            return f"An extra card was drawn outside the hand{face}."
        case round_.ExtraCardBurned():
            return f"The extra card was burned: {_card(event.face)}."
        case round_.ExtraCardPlaced():
            return "The extra card was this hand's own, by the ruling."
        case round_.ExtraCardCarried():
            return "The extra card joined a later round."
    return None


def _of_rulings(event: Event, currency: Currency) -> str | None:
    match event:
        case round_.Held():
            return f"The round is held. {event.text}"
        case round_.RulingProposed():
            action, reason = Action(event.ruling["action"]).label, event.ruling["reason"]
            return f"{event.by} proposed: {action}. Reason: {reason}"
        case round_.ProposalDeclined():
            return f"{event.by} declined the proposal. Reason: {event.reason}"
        case round_.NoteAdded():
            return f"{event.by} noted: {event.text}"
        case round_.Reviewed():
            return f"{event.by} marked the round reviewed."
        case round_.ExtraCardsRuled():
            return f"{event.by} ruled that the extra card be {event.fate}. Reason: {event.reason}"
        case round_.Ruled():
            asked = f", with {event.asked_by}" if event.asked_by else ""
            parts = [f"{event.by} ruled{asked}: {Action(event.action).label}."]
            if event.before != event.after:
                parts.append(f"Before: {_hands(event.before)}. After: {_hands(event.after)}.")
            if event.stood:
                parts.append(f"Let stand: {_entries(event.stood)}.")
            if event.struck:
                parts.append(f"Struck: {_entries(event.struck)}.")
            if event.changes:
                parts.append(f"Bets: {in_words(event.changes, currency)}.")
            if event.spoiled:
                parts.append(f"Put aside: {', '.join(map(_card, event.spoiled))}.")
            if event.released:
                parts.append(f"Unplaced cards dealt as later rounds: {event.released}.")
            return " ".join([*parts, f"Reason: {event.reason}"])
    return None


def _of_shoe(event: Event, _: Currency) -> str | None:
    match event:
        case shoe.Started() if not event.start_recorded:
            return f"Shoe {event.number} at {event.table} was already in use when first seen."
        case shoe.Started():
            batch = f", with cards of batch {event.batch}" if event.batch else ""
            return f"{event.by or 'The shoe'} started shoe {event.number} at {event.table}{batch}."
        case shoe.BatchNamed():
            return f"{event.by} gave the cards' batch as {event.after}."
        case shoe.CardBurned():
            return f"Burned {_card(event.face)}." + " The burn is complete." * event.done
        case shoe.TurnedCardKeyed():
            return f"{event.by} keyed the turned card as {_card(event.face)}."
        case shoe.CutCardReached():
            return f"The cut card came out. Round {event.last_round} is the last."
        case shoe.RoundBegun():
            return f"Round {event.number} began."
        case shoe.RoundCounted():
            return (
                f"Round {event.number} took {len(event.dealt)} cards and {len(event.extra)} extra."
            )
        case shoe.Ended():
            return f"The shoe ended with {event.cards_left} cards left."
    return None


def _of_table(event: Event, _: Currency) -> str | None:
    match event:
        case table.Added():
            return f"{event.by} added table {event.name}."
        case table.SettingsChanged():
            return f"{event.by} changed the settings: {_differences(event.before, event.after)}."
        case table.RulesChanged() | profile.Changed():
            before, after = (
                tomllib.loads(t, parse_float=Decimal) for t in (event.before, event.after)
            )
            return f"{event.by} changed the rules: {_differences(before, after)}."
        case table.DealerChanged() if event.after:
            relief = f", relieving {event.before}" if event.before else ""
            return f"{event.after} signed in at the table{relief}."
        case table.DealerChanged():
            other = f", signed out by {event.by}" if event.by != event.before else ""
            return f"{event.before} left the table{other}."
        case table.ManualEntrySet() if event.allowed:
            return f"{event.by} allowed manual entry. Reason: {event.reason}"
        case table.ManualEntrySet():
            return f"{event.by} ended manual entry."
        case table.LinkChanged():
            return f"The link is down: {event.problem}." if event.problem else "The link is up."
        case table.ShoeBegun():
            return f"Shoe {event.number} is in use."
        case table.Snapshot():
            return f"The state of {event.name} was restated."
        case table.HoldTracked():
            return "Betting waits for a ruling." if event.held else "A hold was lifted."
    return None


def _of_the_house(event: Event, _: Currency) -> str | None:
    match event:
        case profile.Added():
            return f"{event.by} added the rules profile {event.name}."
        case staff.Added():
            return f"{event.by} added {event.name} as {event.role}."
        case staff.RoleChanged():
            return f"{event.by} changed the role from {event.before} to {event.after}."
        case staff.EnabledSet():
            return f"{event.by} {'enabled' if event.after else 'disabled'} the account."
        case staff.PasswordSet():
            return f"{event.by} set a new password."
        case alert.Raised():
            return f"Alert: {event.text}"
        case alert.Acknowledged():
            return f"{event.by} acknowledged the alert."
        case alert.Closed():
            return f"{event.by} closed the alert: {event.note}"
        case note.ClockStepped():
            way = "back" if event.milliseconds < 0 else "forward"
            return f"A host's clock stepped {way} by {abs(event.milliseconds) / 1000:,.3f} seconds."
        case note.StrayReadingNoted() | note.AccessNoted():
            return event.text
    return None


def _card(code: str | None) -> str:
    return str(Card.parse(code)) if code else "an unread card"


def _entries(numbers: list[int]) -> str:
    return f"change{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"


def _hands(codes: Mapping[str, str | None]) -> str:
    def hand(side: Side) -> str:
        cards = [codes[place] for place in PLACES if place in codes and place.side is side]
        return " ".join(_card(code) if code else "?" for code in cards) or "nothing"

    return ", ".join(f"{side.title()} {hand(side)}" for side in Side)


def _money(bets: list[round_.Paid], currency: Currency, verb: str) -> str:
    if not bets:
        return "There were no bets."
    paid = currency.shown(sum(bet["net"] for bet in bets if bet["net"] > 0))
    taken = currency.shown(-sum(bet["net"] for bet in bets if bet["net"] < 0))
    commission = sum(bet["commission"] for bet in bets)
    # Where commission is marked, that much more was handed over in chips.
    won = f"won after {currency.shown(commission)} commission" if commission else "paid"
    return f"{verb} {len(bets)} bet{'s' * (len(bets) > 1)}: {taken} taken, {paid} {won}."


def _differences(before: Mapping[str, Any], after: Mapping[str, Any]) -> str:
    old, new = _flat(before), _flat(after)
    return "; ".join(
        f"{key} from {old.get(key) or 'none'} to {new.get(key) or 'none'}"
        for key in old | new
        if old.get(key) != new.get(key)
    )


def _flat(settings: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    flat: dict[str, str] = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = (
                " ".join(map(str, value)) if isinstance(value, list) else str(value)
            )
    return flat
