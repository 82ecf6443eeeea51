"""A flooded line, a lost cursor and a spoiled journal each touch one table, and lose nothing."""

import os
from contextlib import closing
from random import Random

import pytest

from domain.application import trays
from domain.audit.verification import verify_deeply, verify_log
from domain.errors import StoreUnavailable, WrongMoment
from domain.store.raw_log import read_head
from shoe_driver import feed
from shoe_driver.receiver import Receiver
from tests.desk import BANKER_WINS, PLAYER_WINS, Desk
from tests.pit import SUPERVISOR

MEGABYTE = 2**20


def events(pit):
    with pit.casino.store.query() as sql:
        return read_head(sql).position


def deep_faults(pit):
    installation = pit.casino.installation
    return [
        str(f) for f in verify_deeply(installation, verify_log(installation), lambda _: None).faults
    ]


@pytest.mark.parametrize(
    ("protocol", "junk"),
    [
        ("barcode", b"no such code here\r\n"),
        ("barcode", b"1010\r\n"),
        ("beetek", b"[Game]<Alarm:E1>\r\n"),
        ("angel", Random(1).randbytes(4096)),
    ],
    ids=["unknown codes", "a stuck scanner", "alarms", "noise"],
)
def test_a_flood_raises_one_alert_stores_little_and_ends_by_itself(make_pit, protocol, junk):
    pit = make_pit(protocol)
    pit.play(PLAYER_WINS)
    before = events(pit)
    pit.send(junk * (MEGABYTE // 4 // len(junk)))
    assert events(pit) - before < 60
    assert [alert.kind for alert in pit.alerts if "flooded" in alert.text] == ["link_down"]
    assert len(pit.alerts) == 1 + (junk == b"1010\r\n")  # its first record may be an extra card
    assert pit.view.link.state == "down"

    pit.clock.advance(3)
    assert pit.receiver.is_ailing
    pit.receiver.tend_journal()
    pit.send(b"")
    assert (pit.view.link.state, pit.receiver.is_ailing) == ("live", False)
    if pit.view.round.extras:
        pit.rule("burn_extra")
    assert pit.play(BANKER_WINS).status == "settled"


def test_a_flood_holds_the_bets_that_are_down_and_takes_no_more(make_pit):
    pit = make_pit("barcode")
    pit.next_round()
    pit.bet(1, "banker", 100)
    pit.send(b"junk\r\n" * 1000)
    assert (pit.view.round.status, pit.view.round.cards) == ("held", {})
    with pytest.raises(WrongMoment):
        pit.bet(2, "banker", 100)


def test_cards_without_end_are_stored_only_as_far_as_a_shoe_could_hold_them(make_pit):
    pit = make_pit("barcode")
    pit.play(PLAYER_WINS)
    pit.send(b"1010\r\n2020\r\n" * 350)
    full = events(pit)
    pit.send(b"1010\r\n2020\r\n" * 350)
    assert (events(pit), len(pit.events("Round.Overflowed"))) == (full, 1)


@pytest.mark.parametrize("protocol", ["angel", "beetek"])
@pytest.mark.parametrize("damage", ["DELETE FROM feeds", "UPDATE feeds SET position = 0"])
def test_a_lost_cursor_is_found_again_in_the_log(make_pit, database_url, protocol, damage):
    pit = make_pit(protocol, database_url=database_url)
    pit.play(PLAYER_WINS, (1, "player", 100))
    pit.next_round()
    pit.deal(BANKER_WINS, store=False)
    pit.close()
    with closing(pit.casino.installation.database.connect()) as sql:
        sql.execute(damage)
    pit.receiver = Receiver(pit.casino, pit.table, pit.reader)
    pit.send(b"")
    assert [(r["winner"], r["flags"]) for r in pit.records] == [("player", []), ("banker", [])]
    assert (pit.view.shoe.cards_left, deep_faults(pit)) == (408, [])


@pytest.mark.parametrize("protocol", ["angel", "beetek"])
def test_the_deep_check_finds_a_journal_that_was_stored_twice(make_pit, protocol, monkeypatch):
    pit = make_pit(protocol)
    pit.play(PLAYER_WINS)
    pit.close()
    with closing(pit.casino.installation.database.connect()) as sql:
        sql.execute("DELETE FROM feeds")
    monkeypatch.setattr(feed, "last_stored_position", lambda *_: None)
    pit.receiver = Receiver(pit.casino, pit.table, pit.reader)
    pit.send(b"")
    assert "had been stored already" in deep_faults(pit)[0]


def power_cut(pit, has_lost_its_end=True):
    """It comes while a round takes bets, the last of them after the floor has died."""
    (segment,) = pit.casino.installation.journal_folder(pit.table).iterdir()
    synced = segment.stat().st_size
    pit.play(PLAYER_WINS)
    pit.next_round()
    pit.wait(1)
    pit.receiver.close()
    pit.clock.advance(1)
    pit.bet(1, "banker", 100)  # on another host, which has yet to miss the floor
    if has_lost_its_end:
        os.truncate(segment, synced)


def start_floor(pit, offline, is_up=True):
    pit.receiver.close()
    pit.clock.advance(60)
    pit.receiver = Receiver(pit.casino, pit.table, pit.reader, watched=True, offline=offline)
    pit.receiver.down("the floor was restarted")
    if is_up:
        pit.receiver.up()
        pit.receiver.saw_silence(pit.receiver.now())


@pytest.mark.parametrize("restart", [None, "before the database", "after it"])
@pytest.mark.parametrize("noise_meanwhile", [0, 500])
@pytest.mark.parametrize("has_lost_its_end", [False, True])
def test_a_floor_that_starts_before_the_database_after_a_power_cut_doubts_the_last_bet(
    make_pit, has_lost_its_end, noise_meanwhile, restart
):
    pit = make_pit(watched=True)
    power_cut(pit, has_lost_its_end)
    start_floor(pit, offline=True)
    pit.receiver.receive(bytes(noise_meanwhile))
    if restart:
        start_floor(pit, offline=restart == "before the database")
    if restart != "after it":
        pit.receiver.go_online()
    pit.wait()
    pit.deal(BANKER_WINS)
    assert (pit.view.round.status, len(pit.view.round.bets_in_doubt)) == ("held", 1)
    assert (pit.view.link.state, deep_faults(pit)) == ("live", [])


def test_a_link_that_is_dead_after_a_power_cut_is_not_taken_for_live(make_pit):
    pit = make_pit(watched=True)
    power_cut(pit)
    start_floor(pit, offline=True, is_up=False)
    pit.receiver.go_online()
    pit.send(b"")
    assert pit.view.link.state == "down"


def test_a_start_before_the_database_casts_no_doubt_on_later_starts(make_pit):
    pit = make_pit(watched=True)
    start_floor(pit, offline=True)
    pit.receiver.go_online()
    pit.send(b"")
    pit.play(PLAYER_WINS)
    start_floor(pit, offline=False)
    pit.send(b"")
    causes = {gap["cause"]["code"] for gap in pit.events("Shoe.GapNoticed")}
    assert causes == {"cause.link_dropped", "cause.link_was_down"}  # and no cut journal


@pytest.mark.parametrize("stray", [b"stray\n", b"stray", bytes(10_000)], ids=len)
def test_stray_bytes_at_the_end_of_an_idle_journal_are_a_gap_and_then_play_goes_on(pit, stray):
    pit.play(PLAYER_WINS)
    (segment,) = pit.casino.installation.journal_folder(pit.table).iterdir()
    with segment.open("ab") as file:
        file.write(stray)
    pit.receiver.tend_journal()
    pit.send(b"")
    assert pit.events("Shoe.GapNoticed")[0]["cause"]["code"] == "outage.journal_damaged"
    assert pit.play(BANKER_WINS, (1, "banker", 100)).status == "settled"


def test_a_change_of_link_that_a_full_disk_lost_is_told_when_there_is_room(pit, monkeypatch):
    def disk_full(*_):
        raise OSError(28, "No space left on device")

    for change, state in (
        (lambda: pit.receiver.down("unplugged"), "down"),
        (pit.receiver.up, "live"),
    ):
        with monkeypatch.context() as failing:
            failing.setattr("shoe_driver.journal.os.write", disk_full)
            change()
        pit.receiver.tend_journal()
        pit.send(b"")
        assert pit.view.link.state == state


def test_a_line_that_was_just_closed_can_still_be_tended(pit):
    pit.receiver.close()
    pit.receiver.tend_journal()
    assert pit.receiver.journal.failing is None


def test_a_journal_folder_that_cannot_be_read_refuses_bets_with_its_cause(pit, monkeypatch):
    def denied(folder):
        raise PermissionError(13, "Permission denied", str(folder))

    pit.next_round()
    monkeypatch.setattr(os, "listdir", denied)  # root, who may run this, can read any folder
    with pytest.raises(StoreUnavailable, match=r"journal of T1 cannot be read \(Permission denied"):
        pit.bet(1, "banker", 100)
    pit.receiver.tend_journal()
    pit.wait()
    assert pit.view.link.text == "Not recording: the journal cannot be read (Permission denied)"


def test_a_slips_key_is_remembered_after_counts_and_a_close(pit):
    desk = Desk(pit).open()
    number = desk.request("fill", 5000, key="once")
    trays.confirm_slip(pit.casino, SUPERVISOR, number)
    for purpose in ("shift", "close"):
        desk.count(purpose, 15_000)
        assert desk.request("fill", 5000, key="once") == number
    with pytest.raises(WrongMoment, match="different slip"):
        desk.request("fill", 100, key="once")
