"""A device at its tables: terminals, batches and the countdown. Amounts are worked out by hand."""

from dataclasses import replace
from datetime import date

import pytest

from domain.application import staff, tables
from domain.application.access import Actor
from domain.application.patrons import identities, members
from domain.application.reports import days
from domain.application.rounds import betting, dealing, rulings, terminals
from domain.application.rounds.countdowns import close_due_betting
from domain.application.staff import sessions
from domain.errors import LateBet, NotSignedIn, WrongMoment
from domain.model import round_betting
from domain.model.patron import MemberStatus
from domain.model.staff import Role
from shoe_driver.feed import open_casino
from shoe_driver.ports import port_identity
from tests.desk import BANKER_WINS, MARKED, PLAYER_WINS, Desk
from tests.pit import ADMIN, DEALER, PASSWORD, SUPERVISOR
from tests.webadmin.api.clients import Feed, bet, cause


def set_up(pit, **settings):
    wanted = replace(pit.view.settings, **settings)
    tables.change_table(pit.casino, ADMIN, pit.table, wanted, port_identity)


def device_named(api, name, *its_tables):
    api.admin.post("/users", {"name": name, "role": "device", "tables": its_tables}, 201)
    return api.holder_of(api.admin.post(f"/users/{name}/tokens", {}, 201)["token"])


@pytest.fixture
def pit(make_pit):
    pit = make_pit(rules=MARKED)
    set_up(pit, terminals=300)
    return pit


@pytest.fixture
def device(api):
    return device_named(api, "stadium", "t1")


def at(terminal, kind="banker", stake="100", key="1", **more):
    return {
        "key": key,
        "terminal": terminal,
        "reference": f"w{terminal}",
        "kind": kind,
        "stake": stake,
    } | more


def send(device, round_id, *bets):
    """Each bet's code of refusal, or None."""
    outcomes = device.post(f"/rounds/{round_id}/terminal-bets", {"bets": bets})["bets"]
    assert [(each["key"], each["taken"]) for each in outcomes] == [
        (asked["key"], each["error"] is None) for asked, each in zip(bets, outcomes, strict=True)
    ]
    return [each["error"] and each["error"]["code"] for each in outcomes]


def settled(feed):
    messages = [data for _id, event, data in feed.read() if event == "settlement"]
    return [[(b["reference"], b["stake"], b["change"]) for b in each["bets"]] for each in messages]


def test_a_batch_says_what_became_of_each_bet_and_a_retry_takes_none_twice(pit, device):
    members.add_member(pit.casino, SUPERVISOR, "88001", "Ada Wong")
    batch = (
        at(1, member_number="88001"),
        at(300, "tie", "5"),
        at(300, "tie", "5", key="2"),
        at(2, stake="1"),
        at(3, "dragon_7"),
        at(4, member_number="9"),
        at(1, key="2", reference="another"),
        at(300, "tie", "6"),
    )
    round_id = pit.next_round()
    refusals = ["outside_limits", "bad_value", "not_found", "wrong_moment", "wrong_moment"]
    for _try in range(2):
        assert send(device, round_id, *batch) == [None, None, None, *refusals]
    assert send(
        device, round_id, at(1, stake="40", key="3", member_number="88001", replace=True)
    ) == [None]
    bets = [(b.terminal, b.stake, bool(b.patron)) for b in pit.view.round.terminal_bets]
    assert bets == [(1, 40_00, True), (300, 10_00, False)]
    set_up(pit, terminals=5)
    assert send(device, round_id, at(6)) == ["bad_value"]


def test_terminals_money_is_in_no_tray_pay_sheet_mark_debt_or_repeat(api, pit, device):
    desk = Desk(pit).open()
    with Feed(device) as feed:
        round_id = pit.next_round()
        pit.bet(1, "player", 10)
        send(device, round_id, at(1), at(2, "player", "30"))
        pit.deal(BANKER_WINS)
        state = api.dealer.get(f"/rounds/{round_id}/state")
        assert state["terminals"] == {"bets": 2, "staked": "130.00", "net": "65.00"}
        assert ([s["seat"] for s in state["seats"]], state["staked"]) == (["1"], "10.00")
        assert (desk.tray.expected, desk.tray.owed) == (10_010_00, {})
        pit.wait(12 * 3600)
        days.sign_off(pit.casino, SUPERVISOR, date(2026, 3, 1))
        assert [debt.seat for debt in pit.rule("correct_cards", PLAYER_WINS).debts] == ["1"]
        assert settled(feed) == [
            [("w1", "100.00", "95.00"), ("w2", "30.00", "-30.00")],
            [("w1", "100.00", "-195.00"), ("w2", "30.00", "60.00")],
        ]
    assert desk.tray.expected == 9_990_00
    (line,) = api.auditor.get("/reports?day=2026-03-01")["lines"]
    names = "turnover", "win", "terminal_turnover", "terminal_win"
    assert [line[name] for name in names] == ["10.00", "-10.00", "130.00", "70.00"]
    assert [line["signed"]["terminal_win"], line["adjustments"][0]["terminal_win"]] == [
        "-65.00",
        "135.00",
    ]
    assert [each.get("reference") for each in api.auditor.get(f"/rounds/{round_id}")["bets"]] == [
        None,
        "w1",
        "w2",
    ]
    pit.next_round()
    betting.repeat(pit.casino, pit.ticket())
    assert (len(pit.view.round.bets), pit.view.round.terminal_bets) == (1, [])


def test_a_bet_that_a_ruling_strikes_is_told_to_its_device(pit, device):
    with Feed(device) as feed:
        round_id = pit.next_round()
        send(device, round_id, at(1))
        pit.draw("KS", store=False)
        pit.casino.backlog = lambda *_: False  # as when the floor is on another host
        pit.clock.advance(1)
        send(device, round_id, at(2))
        pit.send(b"")
        assert pit.view.round.status == "held"
        pit.rule("void")
        assert settled(feed) == [[("w1", "100.00", "0.00"), ("w2", "0.00", "0.00")]]


def test_a_device_is_kept_to_its_tables_and_its_own_bets(api, pit, device):
    Desk(pit).another()
    round_id, other = pit.next_round(), device_named(api, "annex", "T2")
    for path, body in (("terminal-bets", {"bets": [at(1)]}), ("bets", bet())):
        assert (
            "not been given T1"
            in other.post(f"/rounds/{round_id}/{path}", body, 403)["error"]["message"]
        )
    assert cause(other.get("/feed?table=T1", status=403)) == ("forbidden", "table")
    pit.bet(1, "tie", 10)
    state = device.post(f"/rounds/{round_id}/bets", bet())
    assert ([each["seat"] for each in state["bets"]], state["dealer"]) == (["3"], None)
    api.admin.put("/users/annex/tables", {"tables": ["T1"]})
    assert [send(each, round_id, at(1)) for each in (device, other)] == [[None], ["wrong_moment"]]
    api.dealer.post(f"/rounds/{round_id}/bets", bet(seat="terminal-1"), 422)
    with Feed(other) as feed:
        pit.deal(BANKER_WINS)
        assert settled(feed) == [[]]
    assert cause(api.admin.put("/users/dealer/tables", {"tables": ["T1"]}, 422))[1] == "tables"


def test_a_device_cannot_sign_in(pit):
    staff.add_user(pit.casino, ADMIN, "stadium", Role.DEVICE, PASSWORD)
    with pytest.raises(NotSignedIn):
        sessions.authenticate(pit.casino, "stadium", PASSWORD)


def test_an_excluded_member_is_refused_at_a_terminal_and_the_pit_is_told(pit, device):
    member = members.add_member(pit.casino, SUPERVISOR, "88001", "Ada Wong")
    members.set_status(pit.casino, SUPERVISOR, member, MemberStatus.EXCLUDED, "Asked")
    assert send(device, pit.next_round(), at(1, member_number="88001"), at(2)) == [
        "call_supervisor",
        None,
    ]
    assert pit.alerts[0].kind == "excluded_member"


def test_a_countdown_closes_the_betting_on_the_stroke_and_starts_again_if_it_is_reopened(
    pit, device
):
    set_up(pit, countdown=20)
    with Feed(device) as feed:
        round_id = pit.next_round()
        opened = pit.clock()
        pit.wait(19.99)
        close_due_betting(pit.casino)
        assert send(device, round_id, at(1)) == [None]
        pit.wait(0.01)
        assert send(device, round_id, at(1), at(2)) == [None, "late_bet"]
        with pytest.raises(LateBet):
            pit.bet(1, "tie", 10)
        dealing.reopen_betting(pit.casino, DEALER, round_id)
        assert (pit.view.round.betting_closes_at - opened).total_seconds() == pytest.approx(40.001)
        assert send(device, round_id, at(2), at(2, key="2")) == ["late_bet", None]
        pit.wait(20)
        close_due_betting(pit.casino)
        told = [(event, data.get("betting_closes_at")) for _id, event, data in feed.read()]
    assert told[-4:] == [
        ("round", "2026-03-01T21:00:20.030Z"),
        ("betting_closed", None),
        ("betting_reopened", "2026-03-01T21:00:40.031Z"),
        ("betting_closed", None),
    ]
    pit.draw("KS")
    with pytest.raises(WrongMoment):
        dealing.reopen_betting(pit.casino, DEALER, round_id)


def test_a_bet_that_stands_is_still_told_as_taken_after_its_terminal_or_member_has_gone(
    pit, device
):
    member = members.add_member(pit.casino, SUPERVISOR, "88001", "Ada Wong")
    round_id, batch = pit.next_round(), (at(1, member_number="88001"), at(300))
    assert send(device, round_id, *batch) == [None, None]
    set_up(pit, terminals=8)
    identities.erase(pit.casino, ADMIN, member)
    assert send(device, round_id, *batch) == [None, None]
    assert all(send(device, round_id, at(300, key="2"), at(300, reference="another")))
    assert pit.round(round_id).terminals.staked == 200_00


def test_terminals_cannot_use_up_the_changes_that_the_dealer_needs(pit, device, monkeypatch):
    for module in (terminals, round_betting):
        monkeypatch.setattr(module, "MAX_ENTRIES", 203)
    round_id = pit.next_round()
    codes = send(device, round_id, *(at(number) for number in range(1, 204)))
    assert codes.count(None) == 3
    pit.bet(1, "banker", 100)
    assert len(pit.round(round_id).bets) == 1


def test_a_rulings_preview_tells_what_the_wallets_would_gain_or_lose(pit, device):
    round_id = pit.next_round()
    send(device, round_id, at(1), at(2, "player", "300"))
    pit.bet(1, "banker", 500)
    pit.deal(BANKER_WINS)
    # The terminals stand at 95 - 300, and would stand at 300 - 100.
    for ruling, due in (("correct_cards", PLAYER_WINS), 405_00), (("void",), 205_00):
        seen = rulings.preview(pit.casino, SUPERVISOR, round_id, pit.ruling(*ruling))
        assert seen.terminals_due == due


def test_a_batch_that_is_sent_again_after_a_restart_on_the_next_gaming_day_counts_once(
    api, pit, device
):
    round_id = pit.next_round()
    assert send(device, round_id, at(1)) == [None]
    pit.wait(12 * 3600)
    again = [terminals.TerminalBet("1", 1, "w1", "banker", 100_00)]
    with open_casino(pit.casino.installation, pit.clock) as restarted:
        terminals.place_bets(restarted, Actor("stadium", Role.DEVICE), round_id, again)
    pit.deal(BANKER_WINS)
    lines = api.auditor.get("/reports?from_day=2026-03-01&to_day=2026-03-02")["lines"]
    assert [(line["terminal_turnover"], line["terminal_win"]) for line in lines] == [
        ("100.00", "-95.00")
    ]
