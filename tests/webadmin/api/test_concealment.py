"""Two installations that differ only in their concealed cards must give the very same replies."""

import random
import re
from functools import partial

import pytest

from domain.application.rounds import dealing
from domain.game.cards import Card
from domain.model.readings import Passed
from domain.model.ruling import Action
from shoe_driver.feed import open_casino
from tests.pit import DEALER
from tests.webadmin.api.clients import Feed, bet, operations

RULES = 'name = "squeeze"\nreveal = "when_turned"'
PAIRS_OF_HANDS = {
    "naturals": ("9H 2C KD 3C", "4D 8S 4H AS"),
    "a natural, and a hand that needs a card": ("9H 2C KD 3C", "2D 3S 2H AS"),
    "a third card to either side": ("2H 7C 3D KC 9S", "7D 2S KH 3S 9H"),
    "an unread card": ("9H ? KD 3C", "2D ? 2H AS"),
}


@pytest.fixture
def twin(make_pit, api_of, monkeypatch):
    """Ids and tokens are always the same. `seed` gives the salts of the cards."""

    def make(protocol, cards, seed=1):
        chance = random.Random(0)
        seeded = partial(open_casino, random_bytes=chance.randbytes)
        monkeypatch.setattr("tests.pit.open_casino", seeded)
        monkeypatch.setattr("secrets.token_hex", lambda size=32: chance.randbytes(size).hex())
        pit = make_pit(protocol, RULES)
        api, round_id = api_of(pit), pit.next_round()
        pit.bet(3, "banker", 100)
        chance.seed(seed)
        pit.draw(cards)
        return pit, api, round_id

    return make


def without_chance(text):
    """The hash of a later event is chained to the concealed ones, whose salt makes it noise.

    That, and each installation's own public key, is all that is left out of the comparison.
    """
    return re.sub(r"\b[0-9a-f]{64}\b", "", text)


def everything_said(api, round_id):
    replies = {}
    for method, path, operation in operations():
        if path == "/feed":
            with Feed(api.supervisor, "?after=0") as feed:
                replies[path] = str(feed.read())
        elif method == "GET" and "supervisor" in operation["x-roles"]:
            url = path.replace("{round_id}", round_id).replace("{name}", "T1")
            replies[path] = api.supervisor.send(method, url.replace("{number}", "1")).text
    for query in ("winner=player", "winner=banker", "status=held", "flag=extra_card"):
        replies[query] = api.supervisor.send("GET", f"/rounds?{query}").text
    url = f"/rounds/{round_id}"
    attempts = [
        *((f"{url}/ruling/preview", {"action": a, "cards": {"P1": "9H"}}) for a in Action),
        (f"{url}/bets", bet()),
        (f"{url}/cards", {"place": "P1", "card": "9H"}),
        (f"{url}/close-betting", None),
        ("/tables/T1/next-round", None),
        ("/tables/T1/new-shoe", {"batch": "B-2"}),
    ]
    for attempt in attempts:
        replies[str(attempt)] = api.dealer.send("POST", *attempt).text
    replies["the log at the end"] = api.supervisor.send("GET", "/events").text
    return {asked: without_chance(text) for asked, text in replies.items()}


def differences(first, second):
    said, other = (everything_said(api, round_id) for _, api, round_id in (first, second))
    return {asked for asked in said if said[asked] != other[asked]}


@pytest.mark.parametrize(
    ("protocol", "hands"),
    [
        *(("barcode", hands) for hands in PAIRS_OF_HANDS),
        ("angel", "naturals"),
        ("angel", "an unread card"),
    ],
)
def test_no_reply_tells_of_a_card_until_it_is_turned(twin, protocol, hands):
    twins = [twin(protocol, cards) for cards in PAIRS_OF_HANDS[hands]]
    assert differences(*twins) == set()
    for _, api, round_id in twins:
        api.dealer.post(f"/rounds/{round_id}/turn")
    assert {"/rounds/{round_id}", "/feed"} <= differences(*twins)


def test_holding_the_round_does_not_lift_the_veil(twin):
    twins = [twin("barcode", cards) for cards in PAIRS_OF_HANDS["naturals"]]
    for pit, _, round_id in twins:
        dealing.hold_round(pit.casino, DEALER, round_id, "A card fell")
    assert differences(*twins) == set()


def test_turning_one_hand_tells_nothing_of_the_other(twin):
    twins = [twin("barcode", cards) for cards in ("2H 4C KD 5C", "2H 3S KD AS")]
    for _, api, round_id in twins:
        cards = api.dealer.post(f"/rounds/{round_id}/turn", {"side": "player"})["cards"]
        assert (cards["P1"]["face"], cards["B1"]["face"]) == ("2H", None)
    assert differences(*twins) == set()


def test_a_hand_cannot_be_guessed_from_the_hashes_that_follow_it(twin):
    hashes = []
    for seed in (1, 2):
        _, api, round_id = twin("barcode", "9H 2C KD 3C", seed)
        api.dealer.post(f"/rounds/{round_id}/turn", {"side": "player"})
        events = api.auditor.get(f"/rounds/{round_id}/events")["events"]
        (placeholder,) = [event for event in events if event["concealed"]]
        shown = {name for name, value in placeholder.items() if value is not None}
        assert shown == {"position", "concealed", "sentence"}
        hashes.append((events[0]["hash"], events[-1]["hash"]))
    (opened, turned), (opened_again, turned_again) = hashes
    assert opened == opened_again
    assert turned != turned_again


def test_a_placeholder_is_filled_once_its_round_has_closed(twin):
    _, api, round_id = twin("barcode", "9H 2C KD 3C")
    withheld = [e["position"] for e in api.auditor.get("/events")["events"] if e["concealed"]]
    api.dealer.post(f"/rounds/{round_id}/turn")
    events = api.auditor.get(f"/events?after={withheld[0] - 1}")["events"]
    shown = [event["data"].get("face") for event in events if event["position"] in withheld]
    assert [face for face in shown if face] == ["9H", "2C", "KD", "3C"]


def test_the_feed_tells_each_face_at_its_turn_to_those_who_follow_and_those_who_resume(twin):
    pit, api, round_id = twin("barcode", "2H 7C 3D KC")

    def cards(messages):
        return [(data["place"], data["face"]) for _, name, data in messages if name == "card"]

    with Feed(api.auditor, "?after=0") as feed:
        told = [feed.read()]
        pit.say(Passed(Card.parse("9S")))
        told.append(feed.read())
        for side in "player", "banker", "player":
            api.dealer.post(f"/rounds/{round_id}/turn", {"side": side})
            told.append(feed.read())
    assert list(map(cards, told)) == [
        [("P1", None), ("B1", None), ("P2", None), ("B2", None)],
        [],  # where a third card went would tell of the first four
        [("P1", "2H"), ("P2", "3D")],
        [("B1", "7C"), ("B2", "KC"), ("P3", None)],
        [("P3", "9S")],
    ]
    assert [name for _, name, _ in told[-1]] == ["card", "result", "settlement"]
    with Feed(api.auditor, "?after=0") as later:
        assert later.read() == [message for messages in told for message in messages]
