"""Which rulings fit a round, and what each would do. The preview and the ruling share this."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from domain.errors import BadValue, WrongMoment
from domain.game.cards import Card
from domain.game.drawing import (
    OPENING,
    PLACES,
    Layout,
    Place,
    decisions,
    fault,
    is_complete,
    next_place,
    undue_card,
)
from domain.game.outcome import Outcome
from domain.game.paytable import Payout, pay
from domain.language import _
from domain.model.book import Spot, Stakes, check_spots, timed_bets, with_their_times
from domain.model.deal import Deal, Extra, Fate
from domain.model.doubts import Doubt, Stock
from domain.model.limits import stakes_outside, totals_outside
from domain.model.round_state import RoundState, Status
from domain.model.ruling import Action, Ruling

Faces = list[Card | None]


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status  # OPEN: the hold is lifted and the deal goes on
    layout: Layout
    stakes: Stakes
    keyed: list[Place] = field(default_factory=list)
    spoiled: Faces = field(default_factory=list)  # out of the shoe, but in no hand
    released: Faces = field(default_factory=list)  # to be dealt as the next rounds
    extras_placed: list[int] = field(default_factory=list)  # they were the hand's own
    payouts: Mapping[Spot, Payout] = field(default_factory=dict)
    struck: list[int] = field(default_factory=list)  # the numbers of entries in the book
    outside_limits: list[str] = field(default_factory=list)  # a sentence for each breach


def payouts_for(round_: RoundState, layout: Layout, stakes: Stakes) -> dict[Spot, Payout]:
    outcome = Outcome.of(layout)
    return {
        spot: pay(round_.rules, round_.currency, spot.kind, stake, outcome)
        for spot, stake in stakes.items()
    }


def fitting_actions(round_: RoundState) -> list[Action]:
    actions = []
    if round_.status is Status.HELD and not round_.conceals_faces:
        actions += _ways_to_mend(round_)
    if round_.status is Status.SETTLED:
        actions += [Action.CORRECT_CARDS] + [Action.CORRECT_BETS] * round_.keyed
    if round_.deal.waiting_extras and round_.is_closed:
        actions += [Action.DROP_EXTRA] * (round_.deal.doubled_extra is not None)
        actions += [Action.CARRY_EXTRA, Action.BURN_EXTRA]
    if round_.status in (Status.HELD, Status.SETTLED):
        actions.append(Action.VOID)
    return actions


def _ways_to_mend(round_: RoundState) -> list[Action]:
    if Doubt.SHOE_EMPTY in round_.holds:
        return []
    layout = dealt_by_the_rules(round_.deal.layout, round_.deal.queue)[0]
    actions = []
    if _doubled_in_queue(round_.deal):
        actions.append(Action.COUNT_ONCE)
    if _problem(round_, layout) is None:
        actions.append(Action.CONFIRM)
    if undue := undue_card(layout):
        if undue.place is Place.P3 and decisions(layout)[1].draws:
            actions.append(Action.GIVE_TO_BANKER)
        if is_complete(_without_undue_cards(layout)[0]):
            actions.append(Action.TREAT_AS_EXTRA)
    elif not is_complete(round_.deal.layout):
        actions.append(Action.KEY_IN)
    if round_.deal.has_cards:
        actions.append(Action.CORRECT_CARDS)
    return actions


def verdict_on(round_: RoundState, ruling: Ruling, stock: Stock | None) -> Verdict:
    """What the round would become. Refuses a ruling that does not fit or leaves a bad hand."""
    if ruling.action not in fitting_actions(round_):
        values = {"ruling": ruling.action.label, "status": round_.status.word}
        if round_.conceals_faces:
            text = _(
                "“{ruling}” does not fit this {status} round until its cards are turned.", **values
            )
            raise WrongMoment(text)
        raise WrongMoment(_("“{ruling}” does not fit this {status} round.", **values))
    deal, struck = round_.deal, _struck(round_, ruling)
    stakes = _stakes_that_stand(round_, ruling, struck)
    if ruling.action.is_about_extras:
        return Verdict(round_.status, deal.layout, stakes, payouts=round_.payouts)
    if ruling.queued is not None and not 0 <= ruling.queued <= len(deal.queue):
        raise BadValue(_("Only {count} cards are unplaced.", count=len(deal.queue)), "queued")
    if ruling.action is Action.VOID and ruling.cards:
        if round_.conceals_faces:
            raise WrongMoment(_("Turn the cards before replacing them."))
        verdict = replace(_mended(round_, ruling, stakes), status=Status.VOID)
    elif ruling.action is Action.VOID:
        own = len(deal.queue) if ruling.queued is None else ruling.queued
        spoiled = _less_doubled(deal, deal.queue[:own], {})
        verdict = Verdict(Status.VOID, deal.layout, stakes, [], spoiled, deal.queue[own:])
    else:
        verdict = _mended(round_, ruling, stakes)
        _check_hand(round_, ruling, verdict.layout, stock)
        _check_doubts_are_answered(round_, ruling)
    if verdict.status is Status.SETTLED:
        verdict = replace(verdict, payouts=payouts_for(round_, verdict.layout, stakes))
    if ruling.burn_rest:
        verdict = replace(verdict, spoiled=verdict.spoiled + verdict.released, released=[])
    return replace(verdict, struck=struck, outside_limits=_outside_limits(round_, ruling))


def _outside_limits(round_: RoundState, ruling: Ruling) -> list[str]:
    if ruling.action is not Action.CORRECT_BETS:
        return []
    before, terms = round_.book.stakes, (round_.rules, round_.currency)
    changed = {spot: stake for spot, stake in ruling.stakes.items() if stake != before.get(spot, 0)}
    return stakes_outside(changed, *terms) + totals_outside(before, changed, *terms)


def _struck(round_: RoundState, ruling: Ruling) -> list[int]:
    """A change that is known to be late is struck, whatever the ruling says."""
    if unknown := (ruling.stand | ruling.strike) - round_.bets_in_doubt.keys():
        field = "stand" if unknown & ruling.stand else "strike"
        raise BadValue(
            _("Change {unknown} to the bets is not in doubt.", unknown=min(unknown)), field
        )
    if both := ruling.stand & ruling.strike:
        raise BadValue(
            _("Change {both} cannot both stand and be struck.", both=min(both)), "strike"
        )
    # A correction names the bets that should stand itself.
    late = [] if round_.is_closed else round_.book.changes_after(round_.late_after)
    return sorted({*late, *ruling.strike})


def _check_doubts_are_answered(round_: RoundState, ruling: Ruling) -> None:
    answered = ruling.stand | ruling.strike
    left = [entry for number, entry in round_.bets_in_doubt.items() if number not in answered]
    if left and round_.book.needs_answer:
        bets = with_their_times(timed_bets(left, round_.currency, round_.rules))
        raise BadValue(_("Let each bet in doubt stand, or strike it: {bets}.", bets=bets), "strike")


def _stakes_that_stand(round_: RoundState, ruling: Ruling, struck: list[int]) -> Stakes:
    stakes = round_.book.without(struck)
    if ruling.action is not Action.CORRECT_BETS:
        return stakes
    check_spots(ruling.stakes, round_.rules, round_.terminals)
    corrected = {spot: stake for spot, stake in {**stakes, **ruling.stakes}.items() if stake}
    if corrected == stakes:
        raise BadValue(_("That changes no bet."), "stakes")
    return corrected


def _mended(round_: RoundState, ruling: Ruling, stakes: Stakes) -> Verdict:
    read, queue = round_.deal.layout, round_.deal.queue
    layout: Layout = read
    keyed: list[Place] = []
    spoiled: Faces = []
    phantoms = 0  # records that were no cards
    match ruling.action:
        case Action.KEY_IN:
            layout, rest = _keyed_in(read, queue, ruling.cards)
            keyed = list(ruling.cards)
        case Action.CORRECT_CARDS | Action.VOID:
            layout = ruling.cards
            own = _matching(read, queue, layout) if ruling.queued is None else ruling.queued
            keyed, rest = _never_read(layout, [*read.values(), *queue[:own]]), queue[own:]
            records = [*_skipped(read), *read.values(), *queue[:own]]
            seen = _less_doubled(round_.deal, records, layout)
            spoiled, phantoms = _left_over(layout, seen), len(records) - len(seen)
        case Action.COUNT_ONCE:
            doubled = _doubled_in_queue(round_.deal)
            cards = [face for index, face in enumerate(queue) if index not in doubled]
            (layout, rest), phantoms = dealt_by_the_rules(read, cards), len(doubled)
        case Action.GIVE_TO_BANKER:
            layout = {**{place: read[place] for place in OPENING}, Place.B3: read[Place.P3]}
            spoiled, rest = [read[Place.B3]] if Place.B3 in read else [], queue
        case Action.TREAT_AS_EXTRA:
            (layout, spoiled), rest = _without_undue_cards(read), queue
        case _:
            layout, rest = dealt_by_the_rules(read, queue)
    status = Status.SETTLED if is_complete(layout) else Status.OPEN
    if status is Status.OPEN and rest and ruling.action is not Action.VOID:
        raise BadValue(
            _("{layout} Key it in, so that later cards find their places.", layout=fault(layout)),
            "cards",
        )
    unaccounted = len(layout) - len(read) - (len(queue) - len(rest)) + phantoms
    # A hand that has grown at its end may have taken extra cards that misread ones resemble.
    added = [p for p in PLACES if p in layout][len(read) :]
    if [layout[p] for p in added] != [extra.face for extra in round_.deal.extras[: len(added)]]:
        added = added[-1:]
    candidates = [*(place for place in added if place not in keyed), *keyed]
    placed = _extras_among([layout[place] for place in candidates], round_.deal.extras)
    return Verdict(status, layout, stakes, keyed, spoiled, rest, placed[: max(0, unaccounted)])


def _check_hand(round_: RoundState, ruling: Ruling, layout: Layout, stock: Stock | None) -> None:
    if problem := _problem(round_, layout):
        raise BadValue(problem, "cards")
    unchanged = round_.status is Status.SETTLED and layout == round_.deal.layout
    if unchanged and ruling.action is Action.CORRECT_CARDS:
        raise BadValue(_("That changes no card."), "cards")
    if not unchanged and stock and (card := stock.impossible_card(layout)):
        raise BadValue(_("Every {card} in this shoe is already accounted for.", card=card), "cards")


def _problem(round_: RoundState, layout: Layout) -> str | None:
    """Why the round can neither settle on these cards nor go on from them."""
    deal = round_.deal
    if is_complete(layout):
        return None
    faces_may_follow = deal.awaits_shoe_result and Doubt.UNREAD_CARD not in round_.holds
    can_go_on = (
        not (round_.is_closed or deal.ended or undue_card(layout))
        and is_in_order(layout)
        and (faces_may_follow or None not in layout.values())
    )
    return None if can_go_on else fault(layout)


def is_in_order(layout: Layout) -> bool:
    """No card lies beyond a place that is still due."""
    due = next_place(layout)
    return due is None or not any(place in layout for place in PLACES[PLACES.index(due) :])


def dealt_by_the_rules(layout: Layout, queue: Faces) -> tuple[Layout, Faces]:
    """Deal unplaced cards by the rules, as far as that goes. Returns the rest too."""
    filled, rest = dict(layout), list(queue)
    while rest and (place := next_place(filled)):
        filled[place] = rest.pop(0)
    return filled, rest


def _keyed_in(read: Layout, queue: Faces, cards: Mapping[Place, Card]) -> tuple[Layout, Faces]:
    """Keyed cards take their places, and the unplaced ones flow around them."""
    if not cards:
        raise BadValue(_("Key in at least one card."), "cards")
    if taken := [place for place in cards if read.get(place)]:
        raise BadValue(
            _("{taken} was read. To change it, replace the cards.", taken=taken[0].label), "cards"
        )
    layout, rest = {place: face or cards.get(place) for place, face in read.items()}, list(queue)
    while (place := next_place(layout)) and (place in cards or rest):
        # A keyed card stands for an unread one that waits at this point, or else for a lost one.
        if place in cards and rest and rest[0] is None:
            rest.pop(0)
        layout[place] = cards[place] if place in cards else rest.pop(0)
    return {**layout, **cards}, rest


def _without_undue_cards(read: Layout) -> tuple[Layout, Faces]:
    layout, spoiled = dict(read), []
    while undue := undue_card(layout):
        spoiled.append(layout.pop(undue.place))
    return layout, spoiled


def _doubled_in_queue(deal: Deal) -> set[int]:
    return {doubled.queued for doubled in deal.doubled if doubled.queued is not None}


def _less_doubled(deal: Deal, records: Faces, hand: Layout) -> Faces:
    """A doubled record that the hand has no use for was no card."""
    cards = list(records)
    for face, _queued in deal.doubled:
        if cards.count(face) > list(hand.values()).count(face):
            cards.remove(face)
    return cards


def _matching(read: Layout, queue: Faces, hand: Layout) -> int:
    """How many unplaced cards, from the first on, the corrected hand accounts for."""
    wanted = Counter(hand.values()) - Counter(read.values())
    room = len(hand) - len(read)
    for count, face in enumerate(queue):
        if count >= room or (face is not None and not wanted[face]):
            return count
        wanted[face] -= 1
    return len(queue)


def _never_read(hand: Layout, seen: Faces) -> list[Place]:
    left = Counter(seen)
    keyed = []
    for place, face in hand.items():
        left[face] -= 1
        if left[face] < 0:
            keyed.append(place)
    return keyed


def _skipped(read: Layout) -> Faces:
    """Opening cards that must have left the shoe unseen, since a later one was read."""
    last = max((PLACES.index(place) for place in read), default=0)
    return [None for place in OPENING[:last] if place not in read]


def _left_over(hand: Layout, seen: Faces) -> Faces:
    """A hand that is corrected to fewer cards leaves some that are still out of the shoe."""
    unused = list((Counter(seen) - Counter(hand.values())).elements())
    return unused[len(unused) - max(0, len(seen) - len(hand)) :]


def _extras_among(keyed: Faces, extras: list[Extra]) -> list[int]:
    """The extra cards that keyed ones stand for, so that neither is counted twice."""
    free = {i: extra for i, extra in enumerate(extras) if extra.fate in (None, Fate.BURNED)}
    placed = []
    for face in reversed(keyed):
        alike = [index for index, extra in free.items() if extra.face == face]
        faceless = [index for index, extra in free.items() if not (extra.face or extra.fate)]
        for index in (alike or faceless)[:1]:
            placed.append(index)
            del free[index]
    return placed
