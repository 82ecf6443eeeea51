import json
import sqlite3
from contextlib import closing

import pytest

from tests.domain.audit.forgery import faults_in, last_position, rehash, run_sql


def test_an_honest_log_verifies_and_is_left_untouched(sabot, folder):
    before = (folder / "sabot.db").read_bytes()
    verdict = json.loads(sabot("verify", "--data", folder, "--deep", "--json").stdout)
    assert (verdict["ok"], verdict["rounds"]) == (True, 3)
    assert verdict["events"] == last_position(folder)
    assert (folder / "sabot.db").read_bytes() == before


@pytest.mark.parametrize("position", [1, 20, "last"])
@pytest.mark.parametrize(
    "edit",
    [
        "state = CAST(state || ' ' AS BLOB)",
        "state = CAST(state AS TEXT)",
        "state = 7",
        "state = CAST(x'ff' AS TEXT)",
        "topic = 'Round.Voided2'",
        "topic = CAST(topic AS BLOB)",
        "topic = CAST(x'c328' AS TEXT)",
        "originator_id = 'another'",
        "originator_version = 1.5",
        "originator_version = 'one'",
        "hash = upper(hash)",
        "hash = CAST(x'80' AS TEXT)",
    ],
)
def test_an_edited_event_is_named(folder, edit, position):
    position = last_position(folder) if position == "last" else position
    run_sql(folder, f"UPDATE stored_events SET {edit} WHERE rowid = ?", position)
    assert [fault.position for fault in faults_in(folder)] == [position]


@pytest.mark.parametrize("position", [1, 20])
def test_a_deleted_event_is_named_even_under_fresh_hashes(folder, position):
    run_sql(folder, "DELETE FROM stored_events WHERE rowid = ?", position)
    rehash(folder)
    (fault,) = faults_in(folder)
    assert fault.position == position
    assert "missing" in fault.problem


def test_of_two_swapped_events_the_earlier_is_named(folder):
    for old, new in (20, -1), (25, 20), (-1, 25):
        run_sql(folder, "UPDATE stored_events SET rowid = ? WHERE rowid = ?", new, old)
    assert faults_in(folder)[0].position == 20


def test_an_event_slipped_in_before_the_first_is_named(folder):
    run_sql(folder, "INSERT INTO stored_events VALUES (-3, 'x', 1, 'Note.Line', x'00', '')")
    assert faults_in(folder)[0].position == -3


def test_the_command_names_the_first_bad_event_and_exits_with_1(sabot, folder):
    run_sql(folder, "UPDATE stored_events SET topic = CAST(x'ff' AS TEXT) WHERE rowid IN (17, 30)")
    assert "Event 17:" in sabot("verify", "--data", folder, status=1).stdout
    verdict = json.loads(sabot("verify", "--data", folder, "--deep", "--json", status=1).stdout)
    assert (verdict["ok"], verdict["first_bad_event"], verdict["events"]) == (False, 17, 16)


def test_verifying_neither_waits_for_a_writer_nor_sees_its_unfinished_work(folder):
    with closing(sqlite3.connect(folder / "sabot.db")) as writer:
        writer.execute("DELETE FROM stored_events WHERE rowid = 5")
        assert writer.in_transaction
        assert not faults_in(folder)


def test_a_folder_that_is_no_installation_is_refused_not_passed(sabot, tmp_path):
    assert "not a Sabot installation" in sabot("verify", "--data", tmp_path, status=2).stderr
