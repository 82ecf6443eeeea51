import time

import pytest

from domain.application.audit.checkpoints import Keeper
from domain.audit.checkpoint import read_checkpoint
from domain.audit.keys import read_public_key
from domain.audit.pack_check import verify_pack
from tests.domain.audit.forgery import BANKER_WINS_4_3, faults_in, forge, positions
from tests.pit import AUDITOR, DEALER


def once_checked(visitor):
    deadline = time.monotonic() + 60
    while (state := visitor.get("/api/v1/integrity", headers=signed(visitor)).json)["running"]:
        assert time.monotonic() < deadline
    return state


def signed(visitor):
    return {"X-CSRFToken": visitor.csrf_token}


def test_the_page_claims_nothing_before_a_check_and_names_the_bad_event_after(site, pit):
    pit.play(BANKER_WINS_4_3, (1, "banker", 100))
    auditor = site(AUDITOR)
    assert "Nothing has been checked yet" in auditor.read("/integrity")
    assert auditor.get("/integrity/checkpoint.json").status_code == 404
    auditor.submit("/integrity/check")
    assert once_checked(auditor)["verifies"]
    assert "The log verified" in auditor.read("/integrity")

    (settled,) = positions(pit.folder, "Round.Settled")
    forge(pit.folder, settled, lambda event: event["bets"][0].update(net=10000))
    assert auditor.call("/api/v1/integrity/check", deep=True).status_code == 202
    assert not once_checked(auditor)["verifies"]
    page = auditor.read("/integrity")
    assert f"Event {settled}: Table T1, shoe 1, round 1" in page
    assert "The log verified" not in page


def test_what_an_auditor_downloads_verifies(site, pit, tmp_path):
    round_id = pit.play(BANKER_WINS_4_3, (1, "banker", 100)).id
    Keeper(pit.casino).take_turn()
    auditor, saved = site(AUDITOR), tmp_path / "saved"

    def download(url):
        with auditor.get(url) as response:
            assert response.headers["Content-Disposition"].startswith("attachment")
            saved.write_bytes(response.data)
        return saved

    key = read_public_key(download("/integrity/public-key.pem"))
    checkpoint = read_checkpoint(download("/integrity/checkpoint.json"))
    assert not faults_in(pit.folder, checkpoint, key=key)
    assert once_checked(auditor)["checkpoint"] == checkpoint.fields()
    for url in f"/rounds/{round_id}/evidence", "/tables/T1/shoes/1/evidence":
        found = verify_pack(download(url), key)
        assert (found.faults, found.rounds) == ([], 1)
        reply = auditor.get(f"/api/v1{url}", headers=signed(auditor)).json
        assert reply["content"].encode() == saved.read_bytes()


@pytest.mark.parametrize(
    "url", ["/integrity", "/integrity/public-key.pem", "/tables/T1/shoes/1/evidence"]
)
def test_a_dealer_sees_no_proof(site, url):
    assert site(DEALER).get(url).status_code == 403
