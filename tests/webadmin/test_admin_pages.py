"""Managing staff, tables and rules on the site."""

import html
import re

import pytest

from tests.pit import ADMIN, DEALER
from tests.shoe_driver.wire_helpers import EXAMPLE
from tests.webadmin.visitor import text_of

TABLE = {"port": "socket://127.0.0.1:4001", "protocol": "barcode", "rules": "standard"}


@pytest.fixture
def admin(site):
    return site(ADMIN)


def secret_in(page):
    return re.search(r'id="secret"[^>]*>([^<]+)', page.text)[1]


def test_a_new_user_can_sign_in_and_each_change_is_in_their_history(site, admin):
    account = {"name": "陳大文", "password": "eight or more"}
    url = admin.submit("/admin/staff", role="dealer", **account).location
    assert site().submit("/login", **account).status_code == 303
    admin.submit(url, role="auditor")
    page = admin.read(url)
    assert "admin changed the role from dealer to auditor" in page
    assert "admin disabled the account" in page
    assert site().submit("/login", **account).status_code == 401


def test_a_refused_form_keeps_what_was_typed_but_not_the_password(admin):
    page = admin.submit("/admin/staff", name="newcomer", role="auditor", password="tiny-pw")
    assert page.status_code == 400
    assert 'value="newcomer"' in page.text
    assert 'value="auditor" selected' in page.text
    assert re.search('name="password"[^>]*aria-invalid', page.text)
    assert re.search('name="password"[^>]*autocomplete="new-password"', page.text)
    assert "tiny-pw" not in page.text


def test_a_token_is_shown_once_and_works_until_it_is_revoked(site, admin):
    secret = secret_in(admin.submit("/admin/staff/dealer/tokens", label="Chip reader"))
    bearer = {"Authorization": f"Bearer {secret}"}
    assert site().get("/api/v1/rounds", headers=bearer).status_code == 200
    page = admin.get("/admin/staff/dealer").text
    assert secret not in page
    admin.submit(re.search('action="([^"]+/revoke)"', page)[1])
    assert site().get("/api/v1/rounds", headers=bearer).status_code == 401


def test_a_display_link_opens_the_display_until_it_is_revoked(site, admin):
    page = admin.submit("/admin/tables/T1/displays", label="Left")
    assert site().get(secret_in(page)).status_code == 200
    admin.submit(re.search('action="([^"]+/revoke)"', page.text)[1])
    assert site().get(secret_in(page)).status_code in (403, 404)


def test_a_tables_settings_come_back_as_saved_and_changes_show_before_and_after(admin):
    url = admin.submit("/admin/tables", name="VIP 2", codes="0417\t10♥\r\n", **TABLE).location
    codes = re.search(r'name="codes"[^>]*>([^<]*)', admin.get(url).text)[1]
    assert codes.strip() == "0417,TH"
    admin.submit(url, codes=codes, line="19200", in_use="yes", **TABLE)
    assert "admin changed the settings: reader.line from 9600,8N1 to 19200,8N1." in admin.read(url)


def test_a_readers_definition_comes_back_as_saved(site, admin):
    table = TABLE | {"protocol": "defined"}
    url = admin.submit("/admin/tables", name="T2", definition=EXAMPLE.read_text(), **table).location
    shown = html.unescape(
        re.search(r'<textarea name="definition"[^>]*>([^<]*)', admin.get(url).text)[1]
    )
    admin.submit(url, definition=shown.replace("xor", "sum"), in_use="yes", **table)
    assert "settings: reader.definition.check.kind from xor to sum." in admin.read(url)
    assert "Example CR-1" in admin.read("/admin/tables")
    assert site(DEALER).get("/tables/T2/console").status_code == 200


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("definition", "end = ';'"),
        ("definition", "end ="),
        ("port", "nowhere"),
        ("line", "fast"),
        ("codes", "1,XX"),
        ("name", "t1"),
    ],
)
def test_a_bad_setting_is_marked_and_adds_no_table(admin, field, value):
    page = admin.submit("/admin/tables", **{"name": "T2", **TABLE, field: value})
    assert page.status_code == 400
    assert re.search(f'name="{field}"[^>]*aria-invalid', page.text)
    assert admin.get("/tables/T2").status_code == 404


def test_a_round_keeps_the_rules_that_it_opened_with(pit, site, admin):
    url = admin.submit("/admin/rules", name="House", rules="bets.tie.win = 9").location
    same_reader = {"port": "", "protocol": "angel", "line": pit.reader.line}
    admin.submit("/admin/tables/T1", rules="House", in_use="yes", **same_reader)
    played = pit.play("9H KS QD 5C")
    admin.submit(url, rules="bets.tie.win = 7")
    assert "bets.tie.win from 9 to 7" in admin.read(url)
    assert "Tie 9:1" in site(DEALER).read(f"/rounds/{played.id}")


def test_adding_a_profile_never_overwrites_another(admin):
    admin.submit("/admin/rules", name="House", rules="decks = 6")
    assert "already" in text_of(admin.submit("/admin/rules", name="house", rules="decks = 4"))
    assert admin.submit("/admin/rules/House", rules="decks = ").status_code == 400
    assert "Decks 6" in admin.read("/admin/rules/House")


def test_a_lock_out_is_shown_while_it_lasts(pit, site, admin):
    for _ in range(5):
        site().submit("/login", name="Dealer", password="a wrong guess")
    assert "dealer Dealer Locked out" in admin.read("/admin/staff")
    assert "Locked out" in admin.read("/admin/staff/dealer")
    assert admin.get("/api/v1/users/dealer").json["locked_out"] is True
    pit.wait(15 * 60 + 1)
    assert "Locked out" not in admin.read("/admin/staff")


def test_the_console_of_a_table_out_of_use_says_so(site, admin):
    admin.submit(admin.submit("/admin/tables", name="T2", **TABLE).location, **TABLE)
    assert "T2 is out of use" in site(DEALER).read("/tables/T2/console")
