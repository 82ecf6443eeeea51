from domain.views.rounds.record import BetRecord, RoundRecord
from tests.webadmin.api.clients import cause
from webadmin.api import document


def test_a_round_is_served_as_the_record_that_is_exported(api, pit):
    played = pit.play("2S 7C 9S 7H QD", (3, "banker", 100))
    record = api.auditor.get(f"/rounds/{played.id}")
    assert [record] == pit.records == api.auditor.get("/rounds")["rounds"]
    assert (record["player"], record["banker"]) == (["2S", "9S", "QD"], ["7C", "7H"])
    assert (record["winner"], record["bets"][0]["net"]) == ("banker", "95.00")


def test_the_document_describes_every_field_of_the_record():
    for record in (RoundRecord, BetRecord):
        described = document()["components"]["schemas"][record.__name__]["properties"]
        assert set(described) == set(record.__annotations__)


def test_pages_hold_still_while_rounds_are_added(api, pit):
    for _ in range(3):
        pit.play("K 9 7 Q")
    first = api.auditor.get("/rounds?limit=2")
    pit.play("K 9 7 Q")
    second = api.auditor.get(f"/rounds?limit=2&after={first['next']}")
    assert [each["number"] for each in first["rounds"] + second["rounds"]] == [3, 2, 1]
    assert second["next"] is None
    assert api.auditor.get("/rounds?order=oldest&limit=1")["rounds"][0]["number"] == 1


def test_rounds_are_found_by_their_bets_and_results(api, pit):
    pit.play("K 9 7 K", (3, "banker", 100))
    pit.play("9 K K 7", (3, "banker", 10))
    for query, numbers in {"winner=player": [2], "seat=3&min_stake=50": [1], "seat=5": []}.items():
        found = api.auditor.get(f"/rounds?table=T1&{query}")["rounds"]
        assert [each["number"] for each in found] == numbers


def test_a_filter_that_cannot_be_used_is_refused_not_ignored(api):
    for query in ("tabel=T1", "day=May", "limit=0", "limit=501", "after=7", "seat=1&seat=2"):
        refused = api.auditor.get(f"/rounds?{query}", status=422)
        assert cause(refused) == ("bad_value", query.partition("=")[0])


def test_a_follower_sees_every_event_once_and_in_order(api, pit):
    pit.play("K 9 7 K", (3, "banker", 100))
    seen, page = [], {"next": 0, "head": None}
    while page["next"] != page["head"]:
        page = api.auditor.get(f"/events?after={page['next']}&limit=7")
        seen += page["events"]
    with pit.casino.store.query() as sql:
        stored = sql.execute("SELECT rowid, topic FROM stored_events ORDER BY rowid")
    assert [(event["position"], event["topic"]) for event in seen] == stored
    assert api.auditor.get(f"/events?after={page['next']}") == page | {"events": []}


def test_a_rounds_events_carry_the_shoes_own_bytes(api, pit, round_url):
    pit.draw("K")
    events = api.auditor.get(f"{round_url}/events")["events"]
    (drawn,) = [event for event in events if event["topic"] == "Round.CardDrawn"]
    assert drawn["data"]["face"] == "KS"
    assert drawn["frame"] == pit.events("Round.CardDrawn")[0]["source"]["frame"]


def test_an_auditor_adds_a_note_and_marks_the_round_reviewed(api, pit):
    url = f"/rounds/{pit.play('K 9 7 K').id}"
    api.auditor.post(f"{url}/notes", {"note": "<b>莊</b> matches the video"})
    state = api.auditor.post(f"{url}/review")
    assert [(note["by"], note["text"]) for note in state["notes"]] == [
        ("auditor", "<b>莊</b> matches the video")
    ]
    assert state["reviewed_by"] == "auditor"


def test_a_shoe_accounts_for_every_card(api, pit):
    pit.play("K 9 7 K")
    pit.play("2S 7C 9S 7H QD")
    account = api.dealer.get("/tables/T1/shoes/1")
    assert sorted(account["dealt"]) == ["2S", "7C", "7H", "7S", "9S", "9S", "KS", "KS", "QD"]
    assert account["left"] == 8 * 52 - 9
    assert api.dealer.get("/tables/T1/shoes/1/roads") == api.dealer.get("/tables/T1/roads")


def test_the_days_win_is_the_houses(api, pit):
    pit.play("K 9 7 K", (3, "banker", 100), (5, "player", 300))
    total = {"rounds": 1, "turnover": "400.00", "win": "205.00"}
    total |= dict.fromkeys(("unkeyed_rounds", "win_by_counts", "hold_by_counts"))
    assert api.supervisor.get("/totals") == {"day": "2026-03-01", "tables": {"T1": total}}
    assert api.supervisor.get("/totals?day=2026-03-02")["tables"] == {}


def test_a_void_is_found_by_its_approver(api, pit):
    for _ in range(2):
        pit.play("K 9 7 K", (3, "banker", 100))
        pit.rule("void")
    url = "/significant-events?kind=void&approver=supervisor&limit=1"
    first = api.auditor.get(url)
    second = api.auditor.get(f"{url}&before={first['next']}")
    found = [(each["number"], each["dealer"]) for each in first["events"] + second["events"]]
    assert (found, second["next"]) == ([(2, "dealer"), (1, "dealer")], None)
    assert api.auditor.get("/significant-events?approver=manager")["events"] == []
