from contextlib import closing

import pytest

from domain.views.rows.schema import READ_TABLES
from tests.domain.audit.forgery import (
    BANKER_WINS_4_3,
    append_copy,
    deep_finding,
    faults_in,
    forge,
    positions,
    rehash,
    run_sql,
)
from tests.pit import Pit


def first_fault(folder):
    assert not faults_in(folder), "the chain alone should see nothing"
    return deep_finding(folder).faults[0]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda e: e["bets"][0].update(net=10000), "netted 100.00; the rules give 95.00"),
        (lambda e: e["bets"][0].update(commission=0), "commission 5.00"),
        (lambda e: e["bets"][0].update(stake=20000, net=19000), "100.00, but settled as 200.00"),
        (lambda e: e["bets"].append(e["bets"][0]), "resolved twice"),
        (lambda e: e["bets"].append(e["bets"][0] | {"seat": "5"}), "seat 5 was never placed"),
        (lambda e: e["bets"].pop(), "player bet of seat 2 was never resolved"),
        (lambda e: e.update(winner="player"), "Banker wins 4 to 3"),
        (lambda e: e.update(bets="none"), "cannot be replayed"),
        (lambda e: e.pop("winner"), "cannot be replayed"),
    ],
)
def test_a_settlement_forged_under_fresh_hashes_is_named(folder, change, words):
    settled = positions(folder, "Round.Settled")[0]
    forge(folder, settled, change)
    fault = first_fault(folder)
    assert fault.position == settled
    assert words in fault.problem


@pytest.mark.parametrize(
    ("topic", "index", "change", "words"),
    [
        ("Round.Settled", 1, lambda e: e["bets"][0].update(net=1), "the rules give 100.00"),
        ("Round.Settled", 2, lambda e: e["bets"][1].update(net=9000), "the rules give 80.00"),
        ("Round.SettlementReversed", 0, lambda e: e["bets"].pop(), "exactly what was paid"),
        ("Round.Voided", -1, lambda e: e.update(returned=100), "1.00 of 25.00"),
        ("Round.Ruled", 0, lambda e: e.update(by="dealer"), "no approver from outside"),
        ("Round.Ruled", 0, lambda e: e.update(asked_by=None), "one person"),
    ],
)
def test_every_step_of_a_correction_is_refereed(folder, topic, index, change, words):
    position = positions(folder, topic)[index]
    forge(folder, position, change)
    fault = first_fault(folder)
    assert fault.position == position
    assert words in fault.problem


@pytest.mark.parametrize(
    ("topic", "words"),
    [
        ("Round.Settled", "a second time"),
        ("Round.BetsChanged", "after betting had closed"),
        ("Round.SettlementReversed", "exactly what was paid"),
    ],
)
def test_nothing_may_move_money_after_a_settlement(folder, topic, words):
    added = append_copy(folder, positions(folder, topic)[0], positions(folder, "Round.Settled")[0])
    fault = first_fault(folder)
    assert fault.position == added
    assert words in fault.problem


def test_a_changed_card_shows_at_the_settlement_that_it_no_longer_fits(folder):
    forge(folder, positions(folder, "Round.CardDrawn")[0], lambda e: e.update(face="7S"))
    fault = first_fault(folder)
    assert fault.position == positions(folder, "Round.Settled")[0]
    assert "Player has a natural 9" in fault.problem


def test_a_correction_cut_off_after_its_reversal_is_named(folder):
    reversal = positions(folder, "Round.SettlementReversed")[-1]
    run_sql(folder, "DELETE FROM stored_events WHERE rowid > ?", reversal)
    fault = first_fault(folder)
    assert fault.position == reversal
    assert "unresolved" in fault.problem


@pytest.mark.parametrize("edit", ["originator_id = 'stray'", "topic = 'os:system'"])
def test_an_event_that_belongs_to_nothing_is_named(folder, edit):
    settled = positions(folder, "Round.Settled")[0]
    run_sql(folder, f"UPDATE stored_events SET {edit} WHERE rowid = ?", settled)
    rehash(folder)
    assert first_fault(folder).position == settled


def test_payouts_are_judged_by_the_rules_that_the_round_recorded(tmp_path):
    folder = tmp_path / "casino"
    with closing(Pit(folder, rules='name = "cheap"\ncommission_percent = 4')) as pit:
        assert pit.play(BANKER_WINS_4_3, (1, "banker", 100)).bets[0].net == 9600
    assert not deep_finding(folder).faults
    settled = positions(folder, "Round.Settled")[0]
    forge(folder, settled, lambda e: e["bets"][0].update(net=9500, commission=500))
    assert "the rules give 96.00" in first_fault(folder).problem


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("UPDATE rounds SET status = 'void' WHERE position = ?", 'the log in "status"'),
        ("DELETE FROM rounds WHERE position = ?", "is missing"),
        ("UPDATE rounds SET position = 9999 WHERE position = ?", "is missing"),
    ],
)
def test_an_altered_read_row_is_named_by_its_round(folder, statement, words):
    opened = positions(folder, "Round.Opened")[0]
    run_sql(folder, statement, opened)
    fault = first_fault(folder)
    assert fault.position == opened
    assert words in fault.problem


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("INSERT INTO names VALUES ('Table', 'T9')", "no basis in the log"),
        ("UPDATE rounds SET record = CAST(x'ff' AS TEXT)", "rounds cannot be read"),
        ("DROP TABLE names", "names cannot be read"),
    ],
)
def test_an_invented_or_unreadable_read_row_is_a_fault(folder, statement, words):
    run_sql(folder, statement)
    assert words in first_fault(folder).problem


def test_every_read_table_is_compared(folder):
    filled = [table for table in READ_TABLES if run_sql(folder, f"SELECT 1 FROM {table}")]
    for table in filled:
        last_column = run_sql(folder, f"PRAGMA table_info({table})")[-1][1]
        run_sql(folder, f"UPDATE OR REPLACE {table} SET {last_column} = 987654")
    faults = deep_finding(folder).faults
    assert len(filled) >= 3
    assert [
        table for table in filled if any(f" of {table} " in f.problem for f in faults)
    ] == filled


def test_honest_play_with_faults_and_rulings_draws_no_objection(sabot, tmp_path):
    data = "--data", tmp_path / "casino"
    play = "--rounds", 90, "--tables", 3, "--rules", "all", "--faults", 0.2, "--seed", 1
    sabot("simulate", *data, *play)
    assert positions(tmp_path / "casino", "Round.Ruled")
    assert "The read rows agree" in sabot("verify", *data, "--deep").stdout
