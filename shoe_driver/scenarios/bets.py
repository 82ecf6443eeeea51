"""From a round's `bets` and `faults` to who sits where, and what the dealer keys."""

from collections.abc import Mapping, Sequence
from typing import Any

from domain.errors import BadValue
from domain.game.money import Currency
from domain.game.rules import PATRONS_PER_SEAT, Rules
from domain.model.book import Chair, Spot, check_spots
from domain.saved_text import keyword
from shoe_driver.scenarios.hands import is_of_a_bet
from shoe_driver.scenarios.script import Bets, Incident, at
from shoe_driver.simulator.mistakes import Bet, Mistake

Given = Mapping[str, Any]


def bets_of(given: Given, rules: Rules, currency: Currency) -> Bets:
    bets, written = Bets(), given.get("bets", [])
    for each in written:  # a slot that is named is not given to anybody else
        if "slot" in each:
            bets.members.setdefault(Chair(each["seat"], each["slot"]), _member(each))
    for number, each in enumerate(written, 1):
        with at(f"bets[{number}]"):
            bets.felt.append(bet := _bet(each, bets, rules, currency))
            if not bet[1]:
                raise BadValue("a stake must be more than nothing.")
    keyed = dict(enumerate(bets.felt, 1))
    for number, fault in enumerate(given.get("faults", []), 1):
        if is_of_a_bet(fault["name"]):
            with at(f"faults[{number}]"):
                _make_mistake(fault, keyed, bets, rules, currency)
    bets.entered = list(keyed.values())
    return bets


def corrected(written: Sequence[Given], bets: Bets, rules: Rules, currency: Currency) -> list[Bet]:
    """A ruling's bets. With no member or slot, one is that of the seat's first patron."""
    found = []
    for number, each in enumerate(written, 1):
        with at(f"bets[{number}]"):
            if "member" not in each:
                chair = Chair(each["seat"], each.get("slot", 1))
                each = {**each, "slot": chair.slot, "member": bets.members.get(chair)}
            found.append(_bet(each, bets, rules, currency))
    return found


def _member(given: Given) -> str | None:
    return str(given["member"]).upper() if given.get("member") else None


def _bet(given: Given, bets: Bets, rules: Rules, currency: Currency) -> Bet:
    seat, member = given["seat"], _member(given)
    chairs = [Chair(seat, slot) for slot in range(1, PATRONS_PER_SEAT + 1)]
    chairs = [chair for chair in chairs if given.get("slot", chair.slot) == chair.slot]
    own = [chair for chair in chairs if bets.members.get(chair, "") == member]
    if not (free := own or [chair for chair in chairs if chair not in bets.members]):
        raise BadValue(
            f"another patron has that slot of seat {seat} in this round."
            if "slot" in given
            else f"at most {PATRONS_PER_SEAT} patrons share seat {seat}."
        )
    bets.members[free[0]] = member
    spot, stake = Spot(seat, given["kind"], free[0].slot), currency.parse(given["stake"])
    check_spots({spot: stake}, rules)
    return spot, stake


def _make_mistake(
    fault: Given, keyed: dict[int, Bet], bets: Bets, rules: Rules, currency: Currency
) -> None:
    name, number = fault["name"], fault.get("bet", 1)
    if number not in keyed:
        raise BadValue(f"there is no bet {number} for {name} to strike.")
    spot, stake = keyed[number]
    match name:
        case Mistake.WRONG_SEAT:
            spot = spot._replace(seat=fault.get("as") or _other(spot.seat, rules.seats))
        case Mistake.WRONG_KIND:
            spot = spot._replace(kind=keyword(fault.get("as") or _other(spot.kind, [*rules.bets])))
        case Mistake.WRONG_STAKE:
            stake = currency.parse(fault["as"]) if "as" in fault else 2 * stake
        case _:
            aside = {Mistake.LATE_BET: bets.late, Incident.NOT_APPROVED: bets.not_approved}
            aside.get(name, []).append(keyed.pop(number))
            return
    check_spots({spot: stake}, rules)
    if not stake or (spot, stake) == keyed[number]:
        raise BadValue(f"{name} must enter another bet than the one that was made.")
    keyed[number] = spot, stake


def _other(right: str, choices: Sequence[str]) -> str:
    return next((choice for choice in choices if choice != right), right)
