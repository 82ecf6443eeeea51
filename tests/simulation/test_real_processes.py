"""The line and the machine, with real processes, sockets and terminals."""

import json
import os
import signal
import sqlite3
import time
from contextlib import ExitStack, closing
from datetime import timedelta

import pytest

from domain.clock import system_clock, utc_text
from shoe_driver.journal import read_records
from shoe_driver.simulator.outlets import PtyOutlet, TcpOutlet
from tests.simulation.house import House, is_halted, is_running, until

BANKER_WINS = "KS 9H 7D KC"  # Player 7, Banker a natural 9
KILLS = ("floor", "web", "floor", "serve", "floor", "web", "floor")


@pytest.fixture
def open_house(tmp_path):
    with ExitStack() as stack:

        def start(name="casino", database_url="", **shoes):
            for _, outlet in shoes.values():
                stack.callback(outlet.close)
            house = stack.enter_context(closing(House(tmp_path / name, shoes, database_url)))
            house.start()
            return house

        yield start


def bets_of(record):
    return [(bet["seat"], bet["kind"], bet["stake"], bet["net"]) for bet in record["bets"]]


def cards_in(state):
    return len(state["cards"]) + len(state["unplaced"])


def test_after_kill_9_mid_round_the_same_round_comes_back_with_the_same_bets(
    open_house, sabot, thorough
):
    house = open_house(A=("angel", TcpOutlet()), B=("beetek", PtyOutlet()))
    kills = KILLS * (3 if thorough else 1)
    for number, victim in enumerate(kills):
        drawn, misses_a_card = number % 3, victim != "web" and number % 2 == 1
        stake = 100 + 20 * number
        rounds = {table: house.open_round(table) for table in "AB"}
        frames = {table: house.frames(table, BANKER_WINS) for table in "AB"}
        for table, round_id in rounds.items():
            house.bet(round_id, "3", "banker", str(stake))
            house.send(table, *frames[table][:drawn])
            house.await_state(
                f"/rounds/{round_id}/state", lambda s, n=drawn: cards_in(s) == n, "the cards"
            )

        doomed = house.kill(victim)
        until(lambda pids=doomed: not any(map(is_running, pids)), "every child to end")
        if victim == "serve":
            house.start()

        for table, round_id in rounds.items():
            record = house.await_round(round_id, "open" if victim == "web" else "held")
            assert bets_of(record) == [("3", "banker", f"{stake}.00", None)]
            assert house.await_link(table)["round"]["id"] == round_id
            house.send(table, *frames[table][drawn + misses_a_card :])
            house.await_state(
                f"/rounds/{round_id}/state",
                lambda state, n=4 - misses_a_card: cards_in(state) == n,
                "the rest of the hand",
            )
            doubted = house.call(f"/rounds/{round_id}/state")[1]["bets_in_doubt"]
            stand = [bet["number"] for bet in doubted]  # the kill can follow the bet that closely
            if misses_a_card:
                missed = {("P1", "B1", "P2")[drawn]: BANKER_WINS.split()[drawn]}
                house.rule(round_id, "key_in", cards=missed, stand=stand)
            elif victim != "web":
                house.rule(round_id, "confirm", stand=stand)
            record = house.await_round(round_id, "settled")
            assert (record["player"], record["banker"]) == (["KS", "7D"], ["9H", "KC"])
            assert bets_of(record) == [("3", "banker", f"{stake}.00", f"{95 + 19 * number}.00")]
    assert len(house.call("/rounds?limit=100")[1]["rounds"]) == 2 * len(kills)
    sabot("verify", "--data", house.folder)


def test_while_the_database_is_locked_readings_wait_and_no_bet_is_taken(open_house):
    house = open_house(A=("angel", TcpOutlet()))
    round_id = house.open_round("A")
    house.bet(round_id, "1", "banker", "100")
    frames, journal = house.frames("A", BANKER_WINS), house.installation.journal_folder("A")

    with closing(
        sqlite3.connect(house.folder / "sabot.db", timeout=30, isolation_level=None)
    ) as lock:
        lock.execute("BEGIN IMMEDIATE")
        status, refusal = house.try_bet(round_id, "2", "player", "50")
        assert (status, refusal["error"]["code"]) == (503, "store_unavailable")
        house.send("A", frames[0])
        until(
            lambda: b"".join(record.data for record in read_records(journal, 0, 100)) == frames[0],
            "the card to reach the journal",
        )
        table = house.await_link("A", "behind")
        assert "journal" in table["link"]["text"]
        assert not table["takes_bets"]
        assert table["round"]["cards"] == {}
    # This bet races the floor for the database. Whichever wins, the card came first.
    assert house.try_bet(round_id, "5", "tie", "10")[1]["error"]["code"] == "late_bet"

    house.send("A", *frames[1:])
    assert bets_of(house.await_round(round_id, "settled")) == [("1", "banker", "100.00", "95.00")]


def bet_past_the_tolerance(house, round_id):
    """The wait is the subject of the test: the bet has to be this late."""
    time.sleep(0.5)
    with closing(house.installation.database.connect()) as sql:
        # On a busy host, the three seconds of the floor's last heartbeat might be over by now.
        sql.execute("UPDATE pulses SET at = ?", (utc_text(system_clock() + timedelta(seconds=2)),))
    house.bet(round_id, "3", "banker", "10000")


@pytest.mark.parametrize("sign", [signal.SIGSTOP, signal.SIGKILL], ids=["stopped", "killed"])
def test_a_bet_on_a_hand_that_the_floor_did_not_hear_is_not_paid(open_house, sign):
    house = open_house(A=("angel", TcpOutlet()), B=("beetek", PtyOutlet()))
    rounds = {table: house.open_round(table) for table in "AB"}
    floor = house.children["floor"]
    # Stopped too, `serve` starts no other floor, and the bets can take the lock.
    with closing(house.installation.database.connect()) as sql:
        sql.begin_writing()
        os.kill(house.process.pid, signal.SIGSTOP)
        os.kill(floor, sign)
        until(lambda: is_halted(house.process.pid) and is_halted(floor), "the signals to arrive")
    try:
        for table in "AB":
            house.send(table, *house.frames(table, BANKER_WINS))
        for round_id in rounds.values():
            bet_past_the_tolerance(house, round_id)
    finally:
        os.kill(floor, signal.SIGCONT)
        os.kill(house.process.pid, signal.SIGCONT)

    for table, round_id in rounds.items():
        house.await_link(table)
        path = f"/rounds/{round_id}"
        state = house.await_state(f"{path}/state", lambda s: s["bets_in_doubt"], "the doubt")
        assert any("seat 3, Banker 10,000.00 at" in hold for hold in state["holds"])
        cards = dict(zip(("P1", "B1", "P2", "B2"), BANKER_WINS.split(), strict=True))
        ruling = {"action": "confirm"} if cards_in(state) else {"action": "key_in", "cards": cards}
        assert house.call(f"{path}/ruling/preview", ruling)[1]["error"]["field"] == "strike"
        house.rule(round_id, **ruling, strike=[1])
        assert bets_of(house.await_round(round_id, "settled")) == []


def test_a_floor_that_starts_while_the_database_is_away_journals_and_then_stores(
    open_house, postgres
):
    house = open_house(database_url=postgres.new_database(), A=("angel", TcpOutlet()))
    house.await_link("A")
    house.close()
    journal, hand = house.installation.journal_folder("A"), house.frames("A", BANKER_WINS)
    postgres.stop()
    try:
        house.start()
        until(lambda: "the link to" in house.log, "the link to come up")
        house.send("A", *hand)
        until(
            lambda: hand[-1] in b"".join(r.data for r in read_records(journal, 0, 99)), "the hand"
        )
    finally:
        postgres.start()
    page = house.await_state("/rounds", lambda page: page["rounds"], "the round")
    assert [record["banker"] for record in page["rounds"]] == [["9H", "KC"]]
    house.await_link("A")


def test_a_move_during_play_is_told_plainly_and_loses_no_card(open_house, postgres, sabot):
    house = open_house(A=("angel", TcpOutlet()))
    round_id = house.open_round("A")
    sabot("move", "--data", house.folder, "--database", postgres.new_database())
    house.send("A", *house.frames("A", BANKER_WINS))
    status, refusal = house.try_bet(round_id, "1", "banker", "100")
    assert (status, "moved to PostgreSQL" in refusal["error"]["message"]) == (503, True)
    journal = house.installation.journal_folder("A")
    until(lambda: any(r.data for r in read_records(journal, 0, 99)), "the hand")
    house.close()
    assert "Traceback" not in house.log
    house.start()
    assert house.await_round(round_id, "settled")["winner"] == "banker"


def test_one_tables_trouble_does_not_touch_another(open_house):
    sound, unplugged, noisy = TcpOutlet(), PtyOutlet(), TcpOutlet()
    house = open_house(A=("angel", sound), B=("angel", unplugged), C=("barcode", noisy))
    rounds = {table: house.open_round(table) for table in "ABC"}
    for round_id in rounds.values():
        house.bet(round_id, "1", "banker", "100")

    unplugged.unplug()
    noisy.send(b"no such code\r\n" * 700 + bytes(range(128, 256)) * 500)
    house.await_round(rounds["B"], "held")
    house.await_round(rounds["C"], "held")
    house.bet(rounds["A"], "2", "player", "50")
    house.send("A", *house.frames("A", BANKER_WINS))

    record = house.await_round(rounds["A"], "settled")
    assert bets_of(record) == [
        ("1", "banker", "100.00", "95.00"),
        ("2", "player", "50.00", "-50.00"),
    ]
    assert record["flags"] == []
    house.await_link("B", "down")
    unplugged.plug()
    house.await_link("B")


def test_a_second_floor_is_refused_the_ports_that_the_first_one_reads(open_house, sabot):
    shoes = {"A": ("angel", TcpOutlet()), "B": ("beetek", PtyOutlet())}
    first = open_house("first", **shoes)
    rounds = {table: first.open_round(table) for table in shoes}
    assert "already running" in sabot("floor", "--data", first.folder, status=2).stderr

    second = open_house("second", **shoes)
    for table, round_id in rounds.items():
        second.await_state(f"/tables/{table}", lambda t: "in use" in t["link"]["text"], "refusal")
        first.send(table, *first.frames(table, BANKER_WINS))
        assert first.await_round(round_id, "settled")["flags"] == []
    assert second.call("/rounds")[1]["rounds"] == []


def test_the_real_recording_gives_the_same_rounds_live_as_replayed(
    open_house, sabot, reference_data
):
    def told(records):
        kept = "shoe", "number", "status", "player", "banker", "winner", "flags"
        return [[record[field] for field in kept] for record in records]

    recording = reference_data / "angel_recording.bin"
    replayed = sabot("replay", recording, "--protocol", "angel", "--json").stdout
    expected = told(map(json.loads, replayed.splitlines()))
    assert [status for _, _, status, *_ in expected].count("settled") == 16

    house = open_house(A=("angel", TcpOutlet()), B=("angel", PtyOutlet()))
    for table in "AB":
        house.await_link(table)
        house.send(table, recording.read_bytes())
        house.await_state(
            f"/rounds?table={table}&order=oldest&limit=100",
            lambda page: told(page["rounds"]) == expected,
            "the replayed rounds",
        )
