"""Alerts that nobody has to ask for."""

from random import Random

import pytest

from domain.application import alerts
from domain.application.rounds import dealing
from domain.errors import Forbidden, WrongMoment
from domain.game.cards import DECK
from domain.model import readings
from domain.model.book import Spot
from tests.pit import AUDITOR, DEALER, SUPERVISOR, faces

ACE_HIGH = " ".join(rank + suit for suit in "CDHS" for rank in "23456789TJQKA")
NEW_DECK = " ".join(
    [rank + suit for suit in "HC" for rank in "A23456789TJQK"]
    + [rank + suit for suit in "DS" for rank in "KQJT98765432A"]
)


def shuffled(seed, count):
    return Random(seed).sample(list(DECK) * 8, count)


def cards_until(pit, kind, cards):
    """How many of these cards it takes to raise the alert."""
    for count, card in enumerate(cards, start=1):
        pit.say(readings.Passed(card))
        if any(alert.kind == kind for alert in pit.alerts):
            return count
    return None


@pytest.mark.parametrize("deck", [NEW_DECK, ACE_HIGH])
@pytest.mark.parametrize("cut", [0, 9, 11, 23])
def test_an_unshuffled_deck_alerts_within_twelve_cards(make_pit, deck, cut):
    pit = make_pit("beetek", dealer=False)
    assert cards_until(pit, "factory_order", shuffled(cut, 10 + cut % 7)) is None
    assert cards_until(pit, "factory_order", faces(deck)[cut:]) <= 12


@pytest.mark.parametrize("seed", range(5))
def test_a_run_from_a_recent_shoe_alerts_within_twelve_cards(make_pit, seed):
    pit = make_pit("beetek", rules='burn = "none"', dealer=False)
    earlier = shuffled(seed, 60)
    cards_until(pit, "none", earlier[:40])
    while pit.view.round.status == "open":
        pit.say(readings.Passed(earlier.pop()))
    dealing.sign_in(pit.casino, DEALER, pit.table)
    dealing.new_shoe(pit.casino, DEALER, pit.table, "B-17")
    dealing.sign_out(pit.casino, DEALER, pit.table)
    assert cards_until(pit, "repeated_run", shuffled(seed + 100, 7 + seed)) is None
    assert cards_until(pit, "repeated_run", earlier[13:40]) <= 12
    assert "as in shoe 1 at T1" in pit.alerts[0].text


def test_streaks_and_swings_raise_nothing_but_a_large_payout_does(pit):
    for _ in range(12):
        pit.play("K 9 7H K", (1, "banker", 10_000))
    assert pit.alerts == []
    pit.play("8 8 K K", *((2, "tie", 1000),), (2, "player_pair", 5))
    assert pit.alerts == []
    pit.play("4 4 4 4", (2, "tie", 1000), (2, "player_pair", 1000), (2, "banker_pair", 1000))
    assert [alert.text for alert in pit.alerts] == ["Seat 2 won 30,000.00 in round 14."]


def test_a_dealers_fifth_correction_of_the_day_alerts_once(pit):
    for number in range(1, 7):
        pit.play("K 9 7 K", (1, "banker", 10))
        pit.rule("correct_bets", stakes={Spot("1", "banker"): 2000})
        assert [alert.kind for alert in pit.alerts] == ["many_corrections"] * (number >= 5)


def test_a_call_is_acknowledged_and_closed_with_a_note_by_a_supervisor(pit):
    for _ in range(2):
        dealing.call_supervisor(pit.casino, DEALER, pit.table, "A dispute")
    (call,) = pit.alerts
    with pytest.raises(Forbidden):
        alerts.acknowledge(pit.casino, AUDITOR, call.id)
    alerts.acknowledge(pit.casino, SUPERVISOR, call.id)
    assert pit.alerts[0].acknowledged_by == "supervisor"
    alerts.close(pit.casino, SUPERVISOR, call.id, "Explained")
    assert pit.alerts == []


def test_a_held_rounds_alert_cannot_be_closed_without_a_ruling(pit):
    dealing.hold_round(pit.casino, DEALER, pit.next_round(), "A card fell")
    with pytest.raises(WrongMoment, match="still held"):
        alerts.close(pit.casino, SUPERVISOR, pit.alerts[0].id, "Never mind")


def test_a_flapping_link_raises_one_alert(pit):
    for _ in range(3):
        pit.reconnect()
    assert [alert.kind for alert in pit.alerts] == ["link_down"]
