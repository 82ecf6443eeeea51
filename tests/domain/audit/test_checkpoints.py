import json
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest

from domain.application.audit import integrity
from domain.application.audit.checkpoints import Keeper, keep_checkpoints, sign_head
from domain.application.installation import create_installation, open_installation
from domain.audit import checkpoint as checkpoint_files
from domain.audit.checkpoint import read_checkpoint
from domain.audit.keys import Signer, as_pem, read_public_key
from domain.clock import system_clock
from domain.errors import BadValue, DamagedLog, Forbidden, WrongMoment
from domain.model.note import Access
from tests.domain.audit.forgery import (
    faults_in,
    forge,
    last_position,
    positions,
    run_sql,
)
from tests.pit import AUDITOR, DEALER
from tests.waiting import eventually


def signed(folder):
    return sign_head(open_installation(folder), system_clock, lambda _: None)


def add_event(house):
    with house.unchecked("auditor") as context:
        context.log_access(Access.SIGNED_IN, "Signed in")


def overpay(folder):
    forge(folder, positions(folder, "Round.Settled")[0], lambda e: e["bets"][0].update(net=1))


def kept(house):
    return integrity.kept_checkpoints(house.installation).all()


def alerts_raised(folder):
    return len(run_sql(folder, "SELECT 1 FROM alerts WHERE kind = 'integrity'"))


def test_a_cut_tail_shows_against_a_checkpoint_with_only_the_public_key(sabot, folder, tmp_path):
    checkpoint, key = tmp_path / "checkpoint.json", tmp_path / "key.pem"
    checkpoint.write_text(sabot("checkpoint", "--data", folder).stdout)
    key.write_text(sabot("checkpoint", "--data", folder, "--public-key").stdout)
    shutil.rmtree(folder / "keys")
    verify = "verify", "--data", folder, "--checkpoint", checkpoint
    assert "unproven" in sabot(*verify).stderr
    run_sql(folder, "DELETE FROM stored_events WHERE rowid > 30")
    assert not faults_in(folder)
    refusal = sabot(*verify, "--public-key", key, status=1)
    assert "Event 31: It is missing" in refusal.stdout
    assert "unproven" not in refusal.stderr


def test_a_checkpoint_still_holds_after_more_play(folder, house):
    checkpoint = signed(folder)
    add_event(house)
    assert not faults_in(folder, checkpoint, key=checkpoint.public_key)


def test_a_rewrite_with_fresh_hashes_is_placed_between_two_checkpoints(folder, house):
    earlier = signed(folder)
    add_event(house)
    add_event(house)
    later = signed(folder)
    forge(folder, earlier.position + 1, lambda e: e.update(by="somebody"))
    assert not faults_in(folder, earlier)
    (fault,) = faults_in(folder, later, earlier)
    assert fault.position == earlier.position + 2
    assert f"from event {earlier.position + 1} " in fault.problem


def test_a_forger_with_a_key_of_their_own_is_exposed_by_the_real_one(folder):
    real_key = signed(folder).public_key
    overpay(folder)
    (folder / "keys" / "signing.pem").unlink()
    assert "another key" in faults_in(folder, signed(folder), key=real_key)[0].problem


@pytest.mark.parametrize(
    "change",
    [
        {"position": 5},
        {"hash": "0" * 64},
        {"time": "2020-01-01T00:00:00.000Z"},
        {"installation": "0" * 36},
        {"public_key": "f" * 64},
        {"signature": "0" * 128},
    ],
)
def test_every_part_of_a_checkpoint_is_signed(folder, change):
    assert "altered" in faults_in(folder, replace(signed(folder), **change))[0].problem


def test_the_checkpoint_of_another_installation_vouches_for_nothing(folder, tmp_path):
    create_installation(tmp_path / "other")
    assert "another installation" in faults_in(folder, signed(tmp_path / "other"))[0].problem


def test_a_broken_log_is_not_signed(folder):
    run_sql(folder, "DELETE FROM stored_events WHERE rowid = 9")
    with pytest.raises(DamagedLog, match="Event 9:"):
        signed(folder)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_files_saved_by_a_windows_shell_are_read(folder, tmp_path, encoding):
    checkpoint, path = signed(folder), tmp_path / "saved"
    path.write_text(checkpoint.text(), encoding, newline="\r\n")
    assert read_checkpoint(path) == checkpoint
    path.write_text(as_pem(checkpoint.public_key), encoding, newline="\r\n")
    assert read_public_key(path) == checkpoint.public_key


@pytest.mark.parametrize("reader", [read_checkpoint, read_public_key])
@pytest.mark.parametrize(
    "content",
    [b"", b"[]", b"\xff\xfe\x00", b"[" * 60_000, b" " * 70_000, b'{"format":"sabot-checkpoint-1"}'],
    ids=lambda content: str(len(content)),
)
def test_a_file_of_another_kind_is_refused_by_name(tmp_path, reader, content):
    (tmp_path / "wrong.txt").write_bytes(content)
    with pytest.raises(BadValue, match=r"wrong\.txt"):
        reader(tmp_path / "wrong.txt")


def test_the_key_is_made_once_and_is_its_owners_alone(folder):
    with ThreadPoolExecutor(8) as pool:
        assert len({signer.public_key for signer in pool.map(Signer.of, [folder] * 8)}) == 1
    assert os.name != "posix" or (folder / "keys" / "signing.pem").stat().st_mode & 0o077 == 0


def test_a_checkpoint_is_kept_only_when_the_head_has_moved(folder, house):
    keeper, length = Keeper(house), last_position(folder)
    keeper.take_turn()
    house.clock.advance(86_400)
    keeper.take_turn()
    add_event(house)
    keeper.take_turn()
    assert [checkpoint.position for checkpoint in kept(house)] == [length, length + 1]
    assert integrity.integrity(house, AUDITOR).verifies


def test_the_folder_keeps_the_recent_checkpoints_and_one_a_day(folder, house, monkeypatch):
    monkeypatch.setattr(checkpoint_files, "KEPT_RECENT", 2)
    monkeypatch.setattr(checkpoint_files, "KEPT_DAYS", 2)
    keeper, length = Keeper(house), last_position(folder)
    for days in (0, 0, 1, 0, 1, 0, 1, 0):
        house.clock.now += timedelta(days=days)
        add_event(house)
        keeper.take_turn()
    assert [checkpoint.position - length for checkpoint in kept(house)] == [4, 6, 7, 8]


def test_a_rewrite_raises_one_alert_and_is_never_signed_even_if_the_folder_is_emptied(
    folder, house
):
    keeper = Keeper(house)
    keeper.take_turn()
    overpay(folder)
    with pytest.raises(DamagedLog, match="rewritten"):
        signed(folder)
    shutil.rmtree(house.installation.checkpoint_folder)
    for _ in range(3):
        keeper.take_turn()
    assert (alerts_raised(folder), kept(house)) == (1, [])
    assert "rewritten" in integrity.integrity(house, AUDITOR).faults[0]


def test_an_old_edit_is_found_by_the_daily_check_and_stays_reported(folder, house):
    keeper = Keeper(house)
    keeper.take_turn()
    run_sql(folder, "UPDATE stored_events SET topic = 'x' WHERE rowid = 20")
    for seconds, found in (900, False), (86_400, True), (900, True):
        house.clock.advance(seconds)
        keeper.take_turn()
        faults = integrity.integrity(house, AUDITOR).faults
        assert [fault[:9] for fault in faults] == ["Event 20:"] * found
    Keeper(house).take_turn()  # as after a restart
    assert alerts_raised(folder) == 1


def test_the_keeper_outlasts_a_folder_it_cannot_write_and_an_absent_database(folder, house):
    keeper, blocked = Keeper(house), house.installation.checkpoint_folder
    (folder / "sabot.db").rename(folder / "away")
    keeper.take_turn()
    result = integrity.latest_result(house.installation, integrity.Scope.FULL)
    assert "database is not available" in result.trouble
    (folder / "away").rename(folder / "sabot.db")
    blocked.write_text("a file in the folder's place")
    keeper.take_turn()
    assert "No checkpoint could be written" in integrity.integrity(house, AUDITOR).troubles[0]
    blocked.unlink()
    keeper.take_turn()
    assert (len(kept(house)), integrity.integrity(house, AUDITOR).troubles) == (1, [])


def test_the_loop_checks_at_once_and_ends_when_told(house):
    stop = threading.Event()
    loop = threading.Thread(target=keep_checkpoints, args=(house, stop), daemon=True)
    loop.start()
    eventually(lambda: kept(house))
    stop.set()
    loop.join(30)
    assert not loop.is_alive()
    assert json.loads(kept(house)[0].text())["position"] > 0


def test_a_light_check_does_not_hide_what_a_deep_one_found(folder, house):
    overpay(folder)
    integrity.start_check(house, AUDITOR, deep=True).join()
    Keeper(house).take_turn()
    assert "the rules give 95.00" in integrity.integrity(house, AUDITOR).faults[0]
    assert alerts_raised(folder) == 1


def test_one_check_runs_at_a_time_and_a_dealer_starts_none(house):
    with pytest.raises(Forbidden):
        integrity.start_check(house, DEALER, deep=False)
    may_finish, clock = threading.Event(), house.clock
    house.clock = lambda: may_finish.wait(30) and clock()
    first = integrity.start_check(house, AUDITOR, deep=False)
    assert integrity.integrity(house, AUDITOR).running
    with pytest.raises(WrongMoment, match="already running"):
        integrity.start_check(house, AUDITOR, deep=True)
    may_finish.set()
    first.join()
    assert not integrity.integrity(house, AUDITOR).running


def test_a_spoiled_file_in_the_checkpoint_folder_raises_the_alert(folder, house):
    Keeper(house).take_turn()
    (path,) = house.installation.checkpoint_folder.iterdir()
    path.write_text("{")
    Keeper(house).take_turn()
    assert path.name in integrity.integrity(house, AUDITOR).faults[0]
    assert alerts_raised(folder) == 1
