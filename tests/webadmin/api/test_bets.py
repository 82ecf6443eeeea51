import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.pit import SUPERVISOR
from tests.webadmin.api.clients import bet, cause, credentials, stakes


def test_a_bet_is_paid_with_its_commission(api, pit, round_url):
    api.dealer.post(f"{round_url}/bets", bet("100"))
    api.dealer.post(f"{round_url}/bets", bet("20", "k2", kind="tie"))
    pit.deal("K 9 7 K")
    state = api.dealer.get(f"{round_url}/state")
    assert [each["net"] for each in state["bets"]] == ["95.00", "-20.00"]
    assert state["seats"] == [
        {
            "seat": "3",
            "slot": 1,
            "take": "20.00",
            "pay": "95.00",
            "commission": "5.00",
            "rolling": False,
        }
    ]


def test_retries_place_one_bet_even_at_once_or_after_the_deal(api, pit, round_url):
    def place(_):
        return api.holder_of(api.dealer.token).post(f"{round_url}/bets", bet())

    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(place, range(4)))
    pit.deal("K 9 7 K")
    assert [reply["staked"] for reply in (*replies, place(5))] == ["100.00"] * 5
    assert len(pit.events("Round.BetsChanged")) == 1


def test_a_key_serves_one_request(api, round_url):
    api.dealer.post(f"{round_url}/bets", bet("100"))
    assert cause(api.dealer.post(f"{round_url}/bets", bet("200"), 409)) == ("wrong_moment", "key")


def test_a_bet_can_be_added_to_changed_removed_and_brought_back(api, round_url):
    url, spot = f"{round_url}/bets", {"seat": "3", "kind": "banker"}
    api.dealer.post(url, bet("100", "a"))
    assert api.dealer.post(url, bet("25", "b"))["staked"] == "125.00"
    assert api.dealer.post(f"{url}/change", bet("40", "c"))["staked"] == "40.00"
    assert api.dealer.post(f"{url}/remove", {"key": "d", **spot})["bets"] == []
    assert stakes(api.dealer.post(f"{url}/undo", {"key": "e"})) == {("3", "banker"): "40.00"}


def test_the_last_bets_are_repeated_for_a_seat_or_for_all(api, pit):
    pit.play("K 9 7 K", (1, "player", 10), (2, "tie", 5))
    url = f"/rounds/{pit.next_round()}/bets/repeat"
    assert stakes(api.dealer.post(url, {"key": "a", "seat": "2"})) == {("2", "tie"): "5.00"}
    assert api.dealer.post(url, {"key": "b"})["staked"] == "15.00"


def test_a_stale_screen_cannot_bet_on_the_next_round(api, pit, round_url):
    pit.deal("K 9 7 K")
    pit.next_round()
    assert cause(api.dealer.post(f"{round_url}/bets", bet(), 409)) == ("late_bet", None)
    assert pit.view.round.bets == []


@pytest.mark.parametrize("stored", [True, False], ids=["card stored", "card in the journal"])
def test_a_bet_after_the_first_card_is_refused_and_recorded(api, pit, round_url, stored):
    pit.draw("K", store=stored)
    assert cause(api.dealer.post(f"{round_url}/bets", bet(), 409)) == ("late_bet", None)
    topics = [event["topic"] for event in api.auditor.get(f"{round_url}/events")["events"]]
    assert "Round.LateBetRefused" in topics
    assert api.dealer.get(round_url)["bets"] == []


def test_only_a_supervisors_own_password_lets_a_bet_pass_the_limit(api, pit, round_url):
    pit.give_password(SUPERVISOR)
    url = f"{round_url}/bets"
    refused = api.dealer.post(url, bet("10001"), 422)
    assert cause(refused) == ("outside_limits", "stake")
    assert "maximum of 10,000" in refused["error"]["message"]
    guessed = bet("10001", approver=credentials(SUPERVISOR, "a wrong guess"))
    assert cause(api.dealer.post(url, guessed, 403)) == ("wrong_password", "approver")
    placed = api.dealer.post(url, bet("10001", approver=credentials(SUPERVISOR)))
    assert (placed["staked"], placed["flags"]) == ("10001.00", ["outside_limits"])


def with_raw(field, text):
    """A bet in which one value is written exactly so."""
    return json.dumps(bet() | {field: "RAW"}).replace('"RAW"', text)


def test_a_json_number_is_read_digit_for_digit(api, round_url):
    url = f"{round_url}/bets"
    # As a float, this one would be 17.08.
    api.dealer.post(url, data=with_raw("stake", "17.0800000000000001"), status=422)
    assert api.dealer.post(url, data=with_raw("stake", "17.08"))["staked"] == "17.08"


BAD_VALUES = {
    "stake": [
        *("-5", '"-5"', "0", '"0.00"', "-0.0", "10.001", '"10.001"', "1e400", "1e-400", "9" * 5000),
        *('"99999999999999999999"', "NaN", '"NaN"', "Infinity", "-Infinity", '"1e2"', '""'),
        *("true", "null", "[]", "{}", r'"\ud800"', r'"1\u0000"'),
    ],
    "seat": ['"4"', '""', "3", "null", r'"\ud800"'],
    "kind": ['"dragon_seven"', '"BANKER"', "[]", r'"banker\u0000"'],
    "slot": ["0", "4", "1.5", "1e999999999", '"1"', "true", "NaN", "9" * 5000],
    "key": ['""', '" "', "null", "7", f'"{"k" * 81}"'],
    "approver": ['"supervisor"', "[]"],
    "stakes": ['"100"'],
}


@pytest.mark.parametrize("field", BAD_VALUES)
def test_a_bad_value_is_refused_by_name(api, pit, round_url, field):
    for text in BAD_VALUES[field]:
        refused = api.dealer.post(f"{round_url}/bets", data=with_raw(field, text), status=422)
        assert cause(refused) == ("bad_value", field), text
    assert pit.view.round.bets == []


def test_a_whole_number_may_be_written_with_a_point(api, round_url):
    placed = api.dealer.post(f"{round_url}/bets", data=with_raw("slot", "2.0"))
    assert placed["bets"][0]["slot"] == 2


def test_a_bet_needs_a_key(api, round_url):
    keyless = {"seat": "3", "kind": "banker", "stake": "100"}
    assert cause(api.dealer.post(f"{round_url}/bets", keyless, 422)) == ("bad_value", "key")


def test_amounts_have_the_currencys_own_decimal_places(api_of, make_pit):
    pit = make_pit(currency="JPY")
    dealer, url = api_of(pit).dealer, f"/rounds/{pit.next_round()}/bets"
    assert cause(dealer.post(url, bet("100.5"), 422)) == ("bad_value", "stake")
    assert dealer.post(url, bet("100"))["staked"] == "100"


def test_a_caller_that_follows_a_stream_can_do_without_the_reply(api, pit, round_url):
    def post(path, body, prefer):
        return api.dealer.send("POST", round_url + path, body, {"Prefer": prefer})

    placed = post("/bets", bet("100"), "wait=5, Return=Minimal")
    assert (placed.status_code, placed.headers["Preference-Applied"]) == (204, "return=minimal")
    assert post("/bets", bet("25", "k2"), "return=representation").json["staked"] == "125.00"
    assert post("/close-betting", {}, "return=minimal").status_code == 204
    assert cause(post("/bets", bet("25", "k3"), "return=minimal").json) == ("late_bet", None)
