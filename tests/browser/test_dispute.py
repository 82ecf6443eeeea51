"""A supervisor settles a dispute, in a real browser against a real server."""

from playwright.sync_api import expect

from tests.pit import SUPERVISOR


def test_from_the_floor_to_a_past_round_and_its_evidence(served, new_page, sabot, tmp_path):
    page = new_page()
    served.sign_in(page, SUPERVISOR)
    for cards in ("KH 8S QD KC", "2H 3D 2C 2S 4H 4D", "7H 7S KD KC", "9H KS QD 5C"):
        served.deal(cards)
    tile = page.locator("#table-T1")
    expect(tile).to_contain_text("Player wins 9 to 5", timeout=15_000)

    tile.click()
    page.get_by_role("link", name="3 hands ago").click()
    expect(page.locator("h1")).to_contain_text("round 2 Banker wins 9 to 8")

    on_the_table = page.locator(".stage .card:not(.vacant)")
    expect(on_the_table).to_have_count(6)
    page.get_by_role("link", name="First", exact=True).click()
    expect(on_the_table).to_have_count(0)
    page.locator(".story > li", has_text="Player's first card").get_by_role("link").click()
    expect(on_the_table).to_have_accessible_name("2 of hearts")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(on_the_table).to_have_count(3)
    page.reload()
    expect(on_the_table).to_have_count(3)

    page.get_by_label("Note", exact=True).fill("Camera 4 agrees")
    page.get_by_role("button", name="Add note").click()
    expect(page.locator("#notes")).to_contain_text("supervisor Camera 4 agrees")

    with page.expect_download() as download:
        page.get_by_role("link", name="Evidence pack").click()
    pack = tmp_path / download.value.suggested_filename
    download.value.save_as(pack)
    sabot("verify", "--pack", pack)

    page.get_by_role("link", name="Rounds", exact=True).click()
    page.get_by_label("Result").select_option("tie")
    page.get_by_role("button", name="Find").click()
    expect(page).to_have_url(f"{served.url}/rounds?winner=tie")
    expect(page.locator("tbody tr")).to_have_count(1)


def test_a_lost_link_shows_on_a_phone_without_a_reload(served, new_page):
    phone = new_page(390, 800, is_mobile=True, has_touch=True)
    served.sign_in(phone, SUPERVISOR)
    expect(phone.locator("#table-T1")).to_contain_text("Connected", timeout=15_000)
    served.outlet.unplug()
    expect(phone.locator("#table-T1.attention")).to_contain_text("Link down", timeout=15_000)
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
