from tests.pit import SUPERVISOR
from tests.webadmin.api.clients import bet, cause, credentials

TABLE = "/tables/T1"


def test_a_relief_takes_over_and_the_dealer_can_then_do_nothing(api):
    assert api.relief.post(f"{TABLE}/sign-in")["dealer"] == "relief"
    assert cause(api.dealer.post(f"{TABLE}/next-round", status=403)) == ("forbidden", None)
    assert api.relief.post(f"{TABLE}/sign-out")["dealer"] is None


def test_a_shoe_is_worked_by_hand_from_burn_to_last_round(api, pit):
    pit.give_password(SUPERVISOR)
    manual = {"allowed": True, "reason": "The reader is broken"}
    api.dealer.post(f"{TABLE}/manual-entry", manual, 403)
    allowed = api.dealer.post(
        f"{TABLE}/manual-entry", manual | {"approver": credentials(SUPERVISOR)}
    )
    assert allowed["link"]["state"] == "manual"
    assert api.dealer.post(f"{TABLE}/new-shoe", {"batch": "B-17"})["prompt"]["step"] == "burn"
    shoe = api.dealer.post(f"{TABLE}/burn-card", {"card": "3H"})["shoe"]
    assert (shoe["batch"], shoe["burned"], shoe["cards_left"]) == ("B-17", 4, 412)

    for is_first in (True, False):
        url = "/rounds/" + api.dealer.post(f"{TABLE}/next-round")["round"]["id"]
        assert api.dealer.post(f"{url}/close-betting")["takes_bets"] is False
        misplaced = api.dealer.post(f"{url}/cards", {"place": "B1", "card": "9H"}, 409)
        assert cause(misplaced) == ("wrong_moment", "place")
        for place, card in {"P1": "KS", "B1": "9H", "P2": "7D", "B2": "KC"}.items():
            state = api.dealer.post(f"{url}/cards", {"place": place, "card": card})
        assert (state["outcome"]["winner"], state["flags"]) == ("banker", ["manual_card"])
        if is_first:
            assert api.dealer.post(f"{TABLE}/cut-card")["shoe"]["cut_card_out"] is True

    assert "last hand" in api.dealer.post(f"{TABLE}/next-round", status=409)["error"]["message"]
    ended = api.supervisor.post(f"{TABLE}/manual-entry", {"allowed": False})
    assert ended["manual_entry"] is False


def test_next_round_twice_opens_one_round(api):
    first, second = (api.dealer.post(f"{TABLE}/next-round")["round"] for _ in range(2))
    assert (second["id"], second["number"]) == (first["id"], 1)


def test_the_table_says_where_the_next_card_goes_and_why(api, pit, round_url):
    pit.draw("2 2 3 3 4")
    table = api.auditor.get(TABLE)
    assert (table["prompt"]["text"], table["prompt"]["place"]) == ("Card to Banker", "B3")
    assert table["round"]["totals"] == {"player": 9, "banker": 5}
    tie = {"odds": {"win": "8"}, "minimum": "1.00", "maximum": "1000.00"}
    assert table["rules"]["bets"]["tie"] == tie | {"cap": None}
    assert [each["name"] for each in api.auditor.get("/tables")["tables"]] == ["T1"]


def test_the_roads_follow_the_results(api, pit):
    for cards in ("K 9 7 K", "9 K K 7", "9 Q Q 7"):
        pit.play(cards)
    roads = api.dealer.get(f"{TABLE}/roads")
    marks = [(mark["symbol"], mark["column"], mark["row"]) for mark in roads["big_road"]]
    assert marks == [("B", 0, 0), ("P", 1, 0), ("P", 1, 1)]
    assert [mark["symbol"] for mark in roads["big_eye_boy"]] == ["b"]
    assert roads["ask"]["player"]["big_eye_boy"] == "r"


def test_a_held_round_takes_no_bets(api, round_url):
    api.dealer.post(f"{round_url}/bets", bet())
    held = api.dealer.post(f"{round_url}/hold", {"reason": "A card fell"})
    assert (held["status"], held["holds"]) == ("held", ["dealer stopped the round: A card fell"])
    api.dealer.post(f"{round_url}/bets", bet(key="k2"), 409)


def test_a_call_is_acknowledged_and_closed_with_a_note(api):
    assert api.dealer.post(f"{TABLE}/call", {"reason": "A dispute"})["supervisor_called"] is True
    (alert,) = api.supervisor.get("/alerts?table=t1")["alerts"]
    api.supervisor.post(f"/alerts/{alert['id']}/acknowledge", status=204)
    api.manager.post(f"/alerts/{alert['id']}/close", {"note": "Settled"}, 204)
    assert api.dealer.get(TABLE)["supervisor_called"] is False
    (closed,) = api.auditor.get("/alerts/closed")["alerts"]
    assert (closed["acknowledged_by"], closed["closed_by"]) == ("supervisor", "manager")
    assert api.auditor.get(f"/alerts/closed?before={closed['position']}")["alerts"] == []
