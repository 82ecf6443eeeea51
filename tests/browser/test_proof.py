from playwright.sync_api import expect

from domain.application.audit.integrity import kept_checkpoints
from domain.application.installation import open_installation
from domain.audit.pack_check import verify_pack
from tests.domain.audit.forgery import BANKER_WINS_4_3, positions
from tests.pit import AUDITOR
from tests.waiting import eventually


def test_an_auditor_verifies_the_log_and_opens_a_pack_with_no_server(served, new_page, tmp_path):
    page, pack = new_page(), tmp_path / "pack.html"
    served.deal(BANKER_WINS_4_3)
    served.sign_in(page, AUDITOR, "/integrity")
    checkpoints = kept_checkpoints(open_installation(served.folder))
    eventually(lambda: positions(served.folder, "Round.Settled") and checkpoints.latest())
    page.get_by_role("button", name="Verify every payout too").click()
    expect(page.get_by_role("row", name="every payout")).to_contain_text("Verified", timeout=30_000)
    expect(page.get_by_role("link", name="Download the checkpoint")).to_be_visible()

    pack.write_bytes(page.request.get(f"{served.url}/tables/T1/shoes/1/evidence").body())
    assert verify_pack(pack, None).faults == []
    page.context.set_offline(True)
    page.goto(pack.as_uri())
    expect(page.get_by_role("heading", name="Round 1: Banker wins 4 to 3")).to_be_visible()
