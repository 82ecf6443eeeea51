"""Whatever finds a fault in the log, the pit hears of it, and is told where it is."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from domain.application import alerts
from domain.application.audit import integrity
from domain.application.audit.checkpoints import Keeper, keep_checkpoints
from tests.domain.audit.forgery import (
    BANKER_WINS_4_3,
    PLAYER_NATURAL,
    faults_in,
    forge,
    last_position,
    positions,
    run_sql,
    state_at,
)
from tests.pit import AUDITOR, DEALER, SUPERVISOR
from tests.waiting import eventually
from tests.webadmin.visitor import text_of

WHERE = "Table T1, shoe 1, round 1."
PUT = "UPDATE stored_events SET state = ? WHERE rowid = ?"


@pytest.fixture
def rounds(pit):
    """Two rounds, in a log that has verified."""
    played = [pit.play(cards, (1, "banker", 100)).id for cards in (BANKER_WINS_4_3, PLAYER_NATURAL)]
    Keeper(pit.casino).take_turn()
    return played


def edit(pit, topic="Round.CardDrawn", **fields):
    """Change the first event of a kind, and not its hash. Returns what puts it back."""
    position = positions(pit.folder, topic)[0]
    ((before,),) = run_sql(pit.folder, "SELECT state FROM stored_events WHERE rowid = ?", position)
    state = state_at(pit.folder, position) | (fields or {"face": "9D"})
    run_sql(pit.folder, PUT, json.dumps(state).encode(), position)
    return lambda: run_sql(pit.folder, PUT, before, position)


def raised(pit):
    return [(alert.table, alert.round_id) for alert in pit.alerts if alert.kind == "integrity"]


def check(pit, deep=False):
    integrity.start_check(pit.casino, AUDITOR, deep).join()
    return integrity.integrity(pit.casino, AUDITOR).verifies


@pytest.mark.parametrize("pack", ["/rounds/{}/evidence", "/api/v1/tables/T1/shoes/1/evidence"])
def test_a_refused_pack_raises_the_alert_and_shows_on_integrity(pit, site, rounds, pack):
    put_back, auditor = edit(pit), site(AUDITOR)
    refusal = auditor.get(pack.format(rounds[0]), headers={"X-CSRFToken": auditor.csrf_token})
    assert refusal.status_code == 503
    assert WHERE in refusal.text
    assert raised(pit) == [("T1", rounds[0])]
    page = auditor.read("/integrity")
    assert WHERE in page
    assert "The log verified" not in page
    assert not check(pit)
    assert len(raised(pit)) == 1
    put_back()
    assert check(pit)


def test_a_rounds_page_does_not_show_a_forged_card_as_fact(pit, site, rounds):
    edit(pit)
    for viewer in DEALER, AUDITOR:
        page = site(viewer).read(f"/rounds/{rounds[0]}")
        assert "does not verify" in page
        assert WHERE in page
        assert "9♦" not in page
    assert raised(pit) == [("T1", rounds[0])]
    supervisor = site(SUPERVISOR)
    assert "does not verify" not in supervisor.read(f"/rounds/{rounds[1]}")
    alerts.close(pit.casino, SUPERVISOR, pit.alerts[0].id, "Passed to the auditor")
    page = supervisor.read(f"/rounds/{rounds[0]}?unverified=yes")
    assert "may be forged" in page
    assert "9♦" in page
    assert "Correct or void" not in page
    assert raised(pit) == []


def test_fresh_hashes_do_not_hide_a_wrong_payout_from_the_page(pit, site, rounds):
    settled = positions(pit.folder, "Round.Settled")[0]
    for checkpoint in pit.casino.installation.checkpoint_folder.rglob("*.json"):
        checkpoint.unlink()
    forge(pit.folder, settled, lambda event: event["bets"][0].update(net=10000))
    assert "does not verify" in site(AUDITOR).read(f"/rounds/{rounds[0]}")
    assert faults_in(pit.folder) == []
    assert not check(pit), "a check of the chain alone must not clear it"


def test_a_round_that_no_longer_loads_is_still_reported(pit, site, rounds):
    run_sql(pit.folder, PUT, b"[", positions(pit.folder, "Round.Opened")[0])
    assert WHERE in site(AUDITOR).read(f"/rounds/{rounds[0]}")
    assert WHERE in text_of(site(AUDITOR).get(f"/rounds/{rounds[0]}/evidence"))


def test_a_shoes_page_checks_its_own_events(pit, site, rounds):
    edit(pit, "Shoe.Started", batch="another")
    assert "Table T1, shoe 1. " in site(AUDITOR).read("/tables/T1/shoes/1")
    assert raised(pit) == [("T1", None)]


def test_a_fault_names_the_true_round_though_its_number_is_what_was_forged(pit, rounds):
    put_back = edit(pit, "Round.Opened", number=2)
    assert faults_in(pit.folder)[0].problem.startswith(WHERE)
    put_back()
    deleted = positions(pit.folder, "Round.CardDrawn")[1]
    run_sql(pit.folder, "DELETE FROM stored_events WHERE rowid = ?", deleted)
    assert faults_in(pit.folder)[0].problem.startswith(f"{WHERE} It is missing")


def test_a_deleted_event_is_traced_to_its_round_on_either_engine(make_pit, site_of, database_url):
    pit = make_pit(database_url=database_url)
    played = pit.play(BANKER_WINS_4_3, (1, "banker", 100))
    with pit.casino.store.write() as tx:
        tx.sql.execute("DELETE FROM stored_events WHERE topic = 'Round.BetsChanged'")
    assert f"{WHERE} It is missing" in site_of(pit)(AUDITOR).read(f"/rounds/{played.id}")
    assert raised(pit) == [("T1", played.id)]


def test_nothing_more_is_signed_once_a_page_has_found_an_old_event_edited(pit, site, rounds):
    keeper = Keeper(pit.casino)
    keeper.take_turn()
    signed = integrity.integrity(pit.casino, AUDITOR).checkpoint
    edit(pit)
    site(AUDITOR).read(f"/rounds/{rounds[0]}")
    keeper.take_turn()
    assert integrity.integrity(pit.casino, AUDITOR).checkpoint == signed


def test_the_running_service_hears_of_what_verify_found(pit, sabot, rounds):
    stop = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        (pit.folder / "verified-recent.json").unlink()
        pool.submit(keep_checkpoints, pit.casino, stop)
        try:
            eventually(lambda: (pit.folder / "verified-recent.json").exists())
            edit(pit)
            assert WHERE in sabot("verify", "--data", pit.folder, status=1).stdout
            eventually(lambda: raised(pit))
        finally:
            stop.set()
    assert raised(pit) == [("T1", rounds[0])]


def test_what_only_an_outside_checkpoint_shows_is_cleared_only_by_one(pit, sabot, rounds, tmp_path):
    pit.casino.close()
    kept, last = tmp_path / "kept.json", last_position(pit.folder)
    kept.write_text(sabot("checkpoint", "--data", pit.folder).stdout)
    for checkpoint in pit.casino.installation.checkpoint_folder.rglob("*.json"):
        checkpoint.unlink()
    noted = positions(pit.folder, "Staff.Added")[1]
    forge(pit.folder, noted, lambda event: event.update(by="somebody"))
    sabot("verify", "--data", pit.folder, "--checkpoint", kept, status=1)
    assert last_position(pit.folder) == last
    assert not check(pit, deep=True)
    assert raised(pit) == [(None, None)]
    kept.write_text(sabot("checkpoint", "--data", pit.folder).stdout)
    sabot("verify", "--data", pit.folder, "--checkpoint", kept)
    assert integrity.integrity(pit.casino, AUDITOR).verifies


def test_a_refused_checkpoint_is_picked_up_by_the_integrity_page(pit, site, sabot, rounds):
    edit(pit)
    sabot("checkpoint", "--data", pit.folder, status=2)
    assert WHERE in site(AUDITOR).read("/integrity")
    assert raised(pit) == [("T1", rounds[0])]
