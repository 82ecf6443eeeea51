import pytest

from tests.desk import BANKER_WINS, MARKED, Desk
from tests.pit import SUPERVISOR
from tests.webadmin.api.clients import cause, credentials

SIGNED = {"approver": credentials(SUPERVISOR)}


def hundreds(count):
    return [{"denomination": "100", "count": count}]


def test_a_program_opens_sells_fills_and_closes(api, pit):
    pit.give_password(SUPERVISOR)
    opening = {"purpose": "open", "period": 0, "chips": hundreds(100)}
    assert cause(api.dealer.post("/tables/T1/counts", opening, 422)) == ("bad_value", "approver")
    assert api.dealer.post("/tables/t1/counts", opening | SIGNED)["closer"] == "10000.00"
    cash = api.dealer.post("/tables/T1/buy-ins", {"key": "a", "seat": "1", "amount": " $1,000 "})
    wrong = api.dealer.post("/tables/T1/buy-ins", {"key": "b", "seat": "1", "amount": 7})
    api.dealer.post(f"/buy-ins/{wrong['id']}/void", {"reason": "Mistyped"} | SIGNED)
    api.dealer.post("/tables/T1/slips", {"key": "c", "kind": "fill", "chips": hundreds(20)})
    assert api.auditor.get("/tables/T1/tray")["pending_slips"][0]["amount"] == "2000.00"
    assert api.supervisor.post("/slips/1/confirm")["confirmed_by"] == "supervisor"
    pit.play(BANKER_WINS, (1, "banker", 25))
    tray = api.auditor.get("/tables/T1/tray")
    assert (cash["amount"], tray["expected"]) == ("1000.00", "10976.25")
    listed = api.auditor.get("/tables/T1/buy-ins")["buy_ins"]
    assert {each["void_reason"] for each in listed} == {None, "Mistyped"}
    closing = {"purpose": "close", "period": tray["period"], "chips": hundreds(109)}
    count = api.dealer.post("/tables/T1/counts", closing | {"small_change": "76"} | SIGNED)
    assert (count["variance"], count["counted_win"], count["win"]) == ("-0.25", "-24.00", "-23.75")
    assert api.auditor.get("/tables/T1/counts?limit=1")["counts"] == [count]
    assert [len(api.auditor.get(f"/slips?day=2026-03-0{day}")["slips"]) for day in (1, 2)] == [1, 0]


@pytest.mark.parametrize("amount", ["1,00", "25.555", "-5", "0", "", "1e3"])
def test_a_doubtful_amount_is_refused_by_name(api, pit, amount):
    Desk(pit).open()
    refusal = api.dealer.post(
        "/tables/T1/buy-ins", {"key": "k", "seat": "1", "amount": amount}, 422
    )
    assert cause(refusal) == ("bad_value", "amount")


def test_commission_is_collected_by_the_dealer_or_waived_by_a_supervisor(api_of, make_pit):
    pit = make_pit(rules=MARKED)
    api = api_of(pit)
    pit.play(BANKER_WINS, (1, "banker", 100), (2, "banker", 40))
    tray = api.dealer.post("/tables/T1/commission/collect", {"seat": "1", "amount": "5"})
    assert tray["commission_owed"] == [{"seat": "2", "slot": 1, "amount": "2.00"}]
    waiver = {"seat": "2", "amount": "2", "reason": "A courtesy"}
    api.dealer.post("/tables/T1/commission/waive", waiver, 403)
    assert api.supervisor.post("/tables/T1/commission/waive", waiver)["waived"] == "2.00"


def test_a_patron_is_seated_named_read_and_erased(api, pit):
    url = "/patrons/" + api.dealer.post("/tables/T1/patrons", {"seat": "3"})["id"]
    played = pit.play(BANKER_WINS, (3, "player", 1000))
    api.dealer.post(f"{url}/name", {"member_number": "1042", "name": "张三"})
    assert api.dealer.get("/tables/T1/patrons")["seats"][0]["patron"]["name"] == "张三"
    assert api.relief.get("/tables/T1/patrons")["seats"][0]["patron"]["name"] == ""
    api.dealer.post("/tables/T1/patrons/leave", {"seat": "3"}, 204)
    assert api.auditor.get(url)["theo"] == "12.35"
    assert api.auditor.get(f"{url}/bets")["bets"][0]["round_id"] == played.id
    assert api.auditor.get(f"{url}/visits")["visits"][0]["left_at"]
    assert len(api.auditor.get("/patrons?search=104")["patrons"]) == 1
    api.admin.post(f"{url}/erase", status=204)
    assert api.auditor.get("/patrons?search=104")["patrons"] == []
