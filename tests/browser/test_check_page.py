from playwright.sync_api import expect

from tests.pit import AUDITOR


def test_an_auditor_uploads_a_history_and_reads_what_is_wrong(served, new_page):
    page = new_page()
    served.sign_in(page, AUDITOR, "/check")

    def check(content):
        file = {"name": "五号台.csv", "mimeType": "text/csv", "buffer": content}
        page.locator("input[type=file]").set_input_files(file)
        page.get_by_role("button", name="Check the file").click()

    check(b"x" * 5_000_001)
    expect(page.get_by_role("alert")).to_contain_text("limit of 5 MB")

    history = "left;right;winner\nK 9;7 K;闲\n;;和\n2 3 5;4 2 9;庄\n".encode()
    check(history)
    expect(page.get_by_role("alert")).to_contain_text("'left' or 'right'")
    page.get_by_label("Player's cards").fill("left")
    check(history)
    expect(page.get_by_role("heading", name="五号台.csv: 1 row is at fault")).to_be_visible()
    expect(page.locator("tbody tr").first).to_contain_text("Banker had 6 and must stand")
