"""The feed: what it tells, to whom, and from where it resumes."""

from dataclasses import replace
from decimal import Decimal

import pytest

from domain.application import staff, tables
from domain.application.access import Actor
from domain.application.feed import Sight, read_on
from domain.application.rounds import dealing
from domain.application.staff import GrantKind
from domain.model.book import Spot
from domain.model.staff import Role
from domain.views.feed import reader
from domain.views.feed.messages import Kind
from domain.views.tables.changes import TableIndex
from shoe_driver.ports import port_identity
from tests.desk import Desk
from tests.pit import ADMIN, AUDITOR, DEALER, RELIEF
from tests.webadmin.api.clients import Feed, cause, feed_events
from webadmin.live import feeds
from webadmin.live import streams as live

BANKER_NINE, PLAYER_NINE = "KS 9H 7D KC", "9H KS QD 5C"


def names(messages):
    return [name for _, name, _ in messages]


def of_kind(kind, messages):
    return [data for _, name, data in messages if name == kind]


def add_table(pit, name):
    tables.add_table(pit.casino, ADMIN, name, pit.view.settings, port_identity, None)
    dealing.sign_in(pit.casino, RELIEF, name)
    dealing.new_shoe(pit.casino, RELIEF, name, f"batch of {name}")


def test_a_round_is_told_from_its_opening_to_its_settlement(pit, api):
    with Feed(api.auditor) as feed:
        played = pit.play(BANKER_NINE, (3, "banker", 100), (5, "player", 40))
        told = feed.read()
    assert names(told) == ["shoe", "round", "betting_closed", *["card"] * 4, "result", "settlement"]
    assert {(d["table"], d["round"], d["number"]) for *_, d in told[1:]} == {("T1", played.id, 1)}
    assert [card["face"] for card in of_kind("card", told)] == BANKER_NINE.split()
    (result,), (settlement,) = of_kind("result", told), of_kind("settlement", told)
    assert (result["winner"], result["player_total"], result["banker_total"]) == ("banker", 7, 9)
    assert [(bet["seat"], bet["net"]) for bet in settlement["bets"]] == [
        ("3", "95.00"),
        ("5", "-40.00"),
    ]
    assert settlement["win"] == "-55.00"


def test_the_changes_of_a_rounds_settlements_add_up_to_its_last(pit, api):
    with Feed(api.auditor) as feed:
        pit.play(BANKER_NINE, (3, "banker", 100), (5, "player", 40))
        feed.read()
        pit.rule("correct_cards", PLAYER_NINE)
        pit.rule("correct_bets", stakes={Spot("5", "player"): 0})
        pit.rule("void")
        told = feed.read()
    assert names(told) == ["ruled", "corrected", "settlement"] * 3
    assert [(d["status"], d["winner"]) for d in of_kind("corrected", told)] == [
        ("settled", "player"),
        ("settled", "player"),
        ("void", None),
    ]
    changes = [{b["seat"]: b["change"] for b in d["bets"]} for d in of_kind("settlement", told)]
    assert changes == [
        {"3": "-195.00", "5": "80.00"},
        {"3": "0.00", "5": "-40.00"},
        {"3": "100.00"},
    ]
    assert sum(Decimal(change["3"]) for change in changes) == -95


def eventful(pit):
    """Every kind of message."""
    round_id = pit.next_round()
    pit.bet(1, "tie", 10)
    dealing.close_betting(pit.casino, DEALER, round_id)
    dealing.reopen_betting(pit.casino, DEALER, round_id)
    pit.draw("KS 9H")
    dealing.hold_round(pit.casino, DEALER, round_id, "A card fell")
    pit.rule("void")
    pit.play(BANKER_NINE, (3, "banker", 100))
    pit.rule("correct_cards", PLAYER_NINE)
    tables.save_profile(pit.casino, ADMIN, "salon", "[bets.player]\nmin = 50\nmax = 900")
    settings = replace(pit.view.settings, profile="salon")
    tables.change_table(pit.casino, ADMIN, "T1", settings, port_identity)
    dealing.new_shoe(pit.casino, DEALER, "T1", "B2")


def test_it_resumes_after_any_message_with_nothing_lost_or_doubled(pit, api, monkeypatch):
    monkeypatch.setattr(reader, "EVENTS_AT_ONCE", 7)
    with Feed(api.auditor) as feed:
        eventful(pit)
        told = feed.read()
    assert set(names(told)) == set(feed_events()) == set(Kind)
    ids = [identity for identity, *_ in told]
    assert ids == sorted(set(ids))
    (limits,) = of_kind("limits", told)
    assert limits["limits"]["player"]["minimum"] == "50.00"
    assert [(d["shoe"], d["stage"]) for d in of_kind("shoe", told)] == [
        (1, "started"),
        (1, "ended"),
        (2, "started"),
    ]
    for number, identity in enumerate(ids, start=1):
        with Feed(api.auditor, "?after=0", last_id=identity) as resumed:
            assert resumed.read() == told[number:]


def test_a_beat_that_comes_while_it_joins_loses_nothing(pit, api, monkeypatch):
    with Feed(api.auditor) as feed:
        pit.play(BANKER_NINE)
        told, join = feed.read(), feeds.Subscriber.join
        monkeypatch.setattr(feeds.Subscriber, "join", lambda it: (it.beat(), join(it)))
        with Feed(api.auditor, last_id=told[0][0]) as resumed:
            assert resumed.read() == told[1:]


def test_a_break_before_the_first_message_loses_nothing(pit, api):
    pit.play(BANKER_NINE)
    with Feed(api.auditor) as feed:
        assert feed.next_chunk() == []
    pit.play(PLAYER_NINE)
    with Feed(api.auditor, last_id=feed.last_id) as resumed:
        assert [result["winner"] for result in of_kind("result", resumed.read())] == ["player"]


def test_a_subscriber_who_stops_reading_holds_little_and_loses_nothing(pit, api, monkeypatch):
    monkeypatch.setattr(feeds, "MOST_WAITING_BYTES", 500)
    with Feed(api.auditor) as stalled, Feed(api.auditor) as healthy:
        told = []
        for _ in range(5):
            pit.play(BANKER_NINE, (3, "banker", 100))
            told += healthy.read()
        waited = stalled.next_chunk()
        assert len(waited) < 5 < len(of_kind("card", told))
        assert waited + stalled.read() == told


def test_a_table_can_be_followed_alone(pit, api):
    with Feed(api.dealer, "?table=t1") as one, Feed(api.dealer) as every:
        add_table(pit, "T2")
        pit.play(BANKER_NINE)
        told = every.read()
        assert {data["table"] for *_, data in told} == {"T1", "T2"}
        assert one.read() == [message for message in told if message[2]["table"] == "T1"]
    with Feed(api.dealer, "?table=T2&after=0") as other:
        assert other.read() == told[:1]


def test_only_the_back_office_sees_patrons_and_the_win(pit, api):
    patron = Desk(pit).seat(3, "88001", "Ada Wong")
    with Feed(api.dealer) as dealers, Feed(api.auditor) as auditors:
        pit.play(BANKER_NINE, (3, "banker", 100))
        seen = [of_kind("settlement", feed.read())[0] for feed in (dealers, auditors)]
    assert [(d["win"], d["bets"][0]["patron"]) for d in seen] == [(None, None), ("-95.00", patron)]


def test_an_outsider_sees_no_staff_no_reasons_and_only_their_own_bets(pit):
    round_id = pit.next_round()
    pit.bet(1, "tie", 10)
    pit.bet(2, "player", 20, actor=RELIEF)
    dealing.hold_round(pit.casino, DEALER, round_id, "A card fell")
    pit.rule("void")
    told = read_on(pit.casino, reader.FeedReader(0, TableIndex()))
    seen = [Sight(False, RELIEF.name).shown(message).body for message in told]
    for secret in "'dealer'", "'supervisor'", "A card fell", "Seen on video":
        assert secret in str(
            [str(message.body) + str(getattr(message.body, "text", "")) for message in told]
        )
        assert secret not in str(seen)
    assert [bet.seat for bet in seen[-1].bets] == ["2"]


def test_a_caller_is_kept_to_the_tables_that_they_may_follow(pit, api):
    add_table(pit, "T2")
    api.admin.post("/users", {"name": "sign", "role": "device", "tables": ["T2"]}, 201)
    device = api.holder_of(api.admin.post("/users/sign/tokens", {}, 201)["token"])
    pit.play(BANKER_NINE)
    assert cause(device.get("/feed?table=T1", status=403)) == ("forbidden", "table")
    with Feed(device, "?after=0") as feed:
        assert {data["table"] for *_, data in feed.read()} == {"T2"}
        api.admin.put("/users/sign/tables", {"tables": ["T1"]})
        while not feed.has_ended:
            assert feed.next_chunk() == []


@pytest.mark.parametrize("how", ["revoked", "disabled", "given another role"])
def test_the_feed_ends_with_the_right_to_follow_it(pit, api, how):
    with Feed(api.auditor) as feed:
        if how == "revoked":
            (token,) = staff.grants(pit.casino, ADMIN, GrantKind.TOKEN, AUDITOR.name)
            staff.revoke(pit.casino, Actor.system(), GrantKind.TOKEN, AUDITOR.name, token.id)
        else:
            staff.change_user(pit.casino, ADMIN, AUDITOR.name, Role.DEALER, how != "disabled")
        told = []
        while not feed.has_ended:
            told += feed.next_chunk()
    assert names(told) == ([] if how == "given another role" else ["ended"])


@pytest.mark.parametrize(
    ("query", "last_id", "status", "refusal"),
    [
        ("?table=T9", "", 404, ("not_found", None)),
        ("?table=", "", 422, ("bad_value", "table")),
        ("?tabel=T1", "", 422, ("bad_value", "tabel")),
        ("?after=-1", "", 422, ("bad_value", "after")),
        ("", "12-3", 422, ("bad_value", "Last-Event-ID")),
        ("", "9" * 12, 422, ("bad_value", "after")),
    ],
)
def test_a_bad_subscription_is_refused_by_name(api, query, last_id, status, refusal):
    reply = api.auditor.get(f"/feed{query}", status=status, headers={"Last-Event-ID": last_id})
    assert cause(reply) == refusal


def test_one_subscriber_too_many_is_told_to_try_again(api, monkeypatch):
    monkeypatch.setattr(live, "MAX_STREAMS_ON_THREADS", 1)
    with Feed(api.auditor):
        assert cause(api.dealer.get("/feed", status=503)) == ("too_many_streams", None)
