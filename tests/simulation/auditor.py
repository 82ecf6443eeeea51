"""Judges what Sabot recorded by what really happened. It imports nothing from the product.

It looks at every settlement in the log, not only the last, so a wrong payment is found even if the
simulated supervisor noticed it and had it corrected.
"""

from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal

from tests.simulation import referee


@dataclass
class TrueRound:
    id: str
    cards: list  # in the order dealt, an undue one included
    extra: str | None
    chips: dict  # (seat, kind, slot) -> minor units on the felt before the first card
    entered: dict  # the same, as the dealer was told they were placed
    trouble: list  # names of what went wrong
    hidden: bool  # the readings could pass for a legal game
    unseen_late_bet: dict  # tried after a first card of which Sabot never heard
    rounding: str


@dataclass
class TrueShoe:
    cards: list = field(default_factory=list)  # all that left it
    unheard: list = field(default_factory=list)  # those that left while nothing could listen
    rounds: list = field(default_factory=list)


@dataclass
class Books:
    """Sabot's side: the public round records, and each aggregate's events as (topic, fields)."""

    records: dict
    events: dict


def audit(shoes, books):
    """Every complaint, as a sentence."""
    complaints = []
    counts = {
        (events[0][1]["table"], events[0][1]["number"]): events
        for events in books.events.values()
        if events[0][0] == "Shoe.Started"
    }
    for shoe in shoes:
        places = set()
        for truth in shoe.rounds:
            opened = books.events[truth.id][0][1]
            places.add((opened["table"], opened["shoe"]))
            where = f"{opened['table']} shoe {opened['shoe']} round {opened['number']}"
            found = _about_round(truth, books.records.get(truth.id), books.events[truth.id])
            complaints += [f"{where} {truth.trouble}: {text}" for text in found]
        for table, number in places:
            found = _about_shoe(shoe, counts[table, number], books)
            complaints += [f"{table} shoe {number}: {text}" for text in found]
    dealt = Counter(truth.id for shoe in shoes for truth in shoe.rounds)
    complaints += [f"Round {i} stands for {n} hands." for i, n in dealt.items() if n > 1]
    for identity in books.records.keys() - dealt.keys():
        if (record := books.records[identity])["status"] != "void" or record["bets"]:
            complaints.append(f"No hand was dealt for {record}.")
    return complaints


def _about_round(truth, record, events):
    coup = referee.play(truth.cards)
    settlements = [fields for topic, fields in events if topic == "Round.Settled"]
    yield from _about_resolutions(events)
    if record is None:
        if truth.entered or not any(topic == "Round.Voided" for topic, _ in events):
            yield "it is not listed."
        return
    if record["status"] == "open":
        yield "it was left open."
    if settlements and coup is None and not truth.hidden:
        yield "an unfinished hand was settled."
    if coup:
        # Without bets, a bad line only flags a round. A hidden fault is for people to find.
        flagged = bool({"gap", "doubled_record"} & set(record["flags"]))
        excused = truth.hidden or (not truth.entered and flagged)
        for settled in settlements[excused:]:
            yield from _about_payment(settled, coup, truth.rounding)
    booked = {_spot(bet): _minor(bet["stake"]) for bet in record["bets"]}
    first = {_spot(bet): bet["stake"] for bet in settlements[0]["bets"]} if settlements else booked
    with_late_bet = Counter(truth.entered) + Counter(truth.unseen_late_bet)
    if first not in (truth.entered, with_late_bet) and record["status"] != "held":
        yield f"it resolved the bets {first}, but {truth.entered} were placed in time."
    if record["status"] == "settled":
        yield from _about_record(truth, record, coup, booked)
    elif any(bet["net"] is not None for bet in record["bets"]):
        yield f"it is {record['status']}, yet shows a bet as won or lost."


def _about_resolutions(events):
    standing = None
    for topic, fields in events:
        if topic in ("Round.Settled", "Round.Voided"):
            if standing is not None:
                yield "its bets were resolved twice."
            standing = fields.get("bets", "returned")
        elif topic == "Round.SettlementReversed":
            if fields["bets"] != standing:
                yield "a reversal differs from what was paid."
            standing = None


def _about_payment(settled, coup, rounding):
    said = settled["winner"], settled["player_total"], settled["banker_total"]
    if said != (coup.winner, *coup.totals):
        yield f"it was settled as {said}, but the cards were {coup}."
    for bet in settled["bets"]:
        if bet["net"] != (due := referee.net(bet["kind"], bet["stake"], coup, rounding)):
            yield f"{bet} was paid, but {due} was due on {coup}."


def _about_record(truth, record, coup, booked):
    if coup is None or (record["player"], record["banker"], record["winner"]) != (
        coup.player,
        coup.banker,
        coup.winner,
    ):
        yield f"it shows {record['player']} and {record['banker']}, but the hand was {coup}."
        return
    if booked != truth.chips:
        yield f"it shows the bets {booked}, but the chips were {truth.chips}."
    for bet in record["bets"]:
        due = referee.net(bet["kind"], _minor(bet["stake"]), coup, truth.rounding)
        if _minor(bet["net"]) != due:
            yield f"it shows {bet}, but {due} was due."


def _about_shoe(shoe, events, books):
    """Every card is counted once, or else its loss was reported."""
    burned, counts = [], {}
    for topic, fields in events:
        if topic == "Shoe.CardBurned":
            burned.append(fields["face"])
        elif topic == "Shoe.RoundCounted":
            counts[fields["number"]] = fields["dealt"] + fields["extra"]
    counted = Counter(burned + [card for cards in counts.values() for card in cards])
    faceless, real = counted.pop(None, 0), Counter(shoe.cards)
    if surplus := counted - real:
        yield f"{sorted(surplus.elements())} were counted, but did not leave the shoe so often."
    elif faceless > (real - counted).total():
        yield f"{counted.total() + faceless} cards were counted, but {real.total()} left the shoe."
    reported = Counter()
    if any(topic == "Shoe.GapNoticed" for topic, _ in events):
        reported.update(shoe.unheard)
    for truth in shoe.rounds:
        if any(topic == "Round.Voided" for topic, _ in books.events[truth.id]):
            reported.update([*truth.cards, truth.extra])
    if (lost := real - counted - reported).total() > faceless:
        yield f"of {sorted(lost.elements())}, only {faceless} are counted or reported lost."


def _spot(bet):
    return bet["seat"], bet["kind"], bet["slot"]


def _minor(amount):
    return int(Decimal(amount) * 100)
