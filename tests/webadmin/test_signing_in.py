"""Sessions, cookies and the policies on every reply."""

import re
import sqlite3
import time
from contextlib import closing
from dataclasses import replace

import pytest
from werkzeug.security import generate_password_hash

from domain.application.installation import create_installation
from domain.store.credentials import password_hash
from shoe_driver.feed import open_casino
from tests import shortcuts
from tests.pit import ADMIN, AUDITOR, DEALER, PASSWORD, SUPERVISOR
from tests.webadmin.visitor import text_of
from webadmin.app import create_app


def sign_in(visitor, url="/login", password=PASSWORD):
    return visitor.submit(url, name="auditor", password=password)


def test_signing_in_leads_back_to_the_page_that_was_wanted(pit, site):
    pit.give_password(AUDITOR)
    visitor = site()
    login = visitor.get("/rounds?table=T1&winner=tie").location
    assert sign_in(visitor, login).location == "/rounds?table=T1&winner=tie"
    assert "auditor · auditor" in visitor.read("/")


def test_a_password_is_kept_as_a_slow_hash(pit, site, monkeypatch):
    monkeypatch.setattr(generate_password_hash, "__defaults__", shortcuts.REAL_HASHING)
    pit.give_password(AUDITOR)
    with pit.casino.store.query() as sql:
        assert password_hash(sql, "auditor").startswith("scrypt:32768:")
    assert sign_in(site()).status_code == 303


def test_signing_in_never_leads_to_another_site(pit, site):
    pit.give_password(AUDITOR)
    for elsewhere in ("https://example.invalid", "//example.invalid", "/%5Cx", "/%09/x"):
        assert sign_in(site(), f"/login?next={elsewhere}").location == "/"


def test_five_wrong_passwords_lock_the_account_for_a_quarter_of_an_hour(pit, site):
    pit.give_password(AUDITOR)
    visitor = site()
    for _ in range(5):
        assert sign_in(visitor, password="a wrong guess").status_code == 401
    assert "Too many wrong passwords" in text_of(sign_in(visitor))
    pit.wait(15 * 60 + 1)
    assert sign_in(visitor).status_code == 303
    assert "auditor is locked out" in visitor.read("/log?kind=refusal")


def test_a_copied_cookie_is_worthless_after_signing_out(site):
    visitor, copy = site(AUDITOR), site()
    name = site.app.config["SESSION_COOKIE_NAME"]
    copy.set_cookie(name, visitor.get_cookie(name).value)
    assert copy.get("/").status_code == 200
    visitor.submit("/logout")
    assert copy.get("/").location == "/login"


def test_half_an_hour_without_a_click_signs_out(pit, site):
    busy, idle = site(AUDITOR), site(AUDITOR)
    pit.wait(20 * 60)
    busy.read("/")
    with idle.watch("/stream") as stream:
        stream.until("html")
    pit.wait(20 * 60)
    assert busy.get("/").status_code == 200
    assert idle.get("/").location == "/login"


def test_a_new_password_signs_out_the_other_screens(pit, site):
    pit.give_password(AUDITOR)
    here, there = site(AUDITOR), site(AUDITOR)
    new = {"password": "another password", "again": "another password"}
    assert "differ" in text_of(here.submit("/password", old=PASSWORD, **new | {"again": "x"}))
    assert here.submit("/password", old="not the old one", **new).status_code == 400
    assert here.submit("/password", old=PASSWORD, **new).status_code == 303
    assert "Your password is changed" in here.read("/")
    assert there.get("/").location == "/login"
    assert sign_in(there, password="another password").status_code == 303


def test_a_form_left_open_all_shift_still_works(pit, site, monkeypatch):
    played = pit.play("9H KS QD 5C")
    auditor = site(AUDITOR)
    form = {"csrf_token": auditor.csrf_token, "note": "Late in the shift"}
    later = time.time() + 12 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert auditor.post(f"/rounds/{played.id}/notes", data=form).status_code == 303


def test_another_sessions_token_is_refused(site):
    assert site(ADMIN).post("/logout", data={"csrf_token": site().csrf_token}).status_code == 400


def test_cookies_are_hidden_from_scripts_and_named_for_the_installation(make_pit, site_of):
    first, second = (site_of(make_pit())().get("/login").headers["Set-Cookie"] for _ in "12")
    assert "HttpOnly" in first
    assert "SameSite=Lax" in first
    assert "Secure" not in first
    assert first.partition("=")[0] != second.partition("=")[0]


@pytest.mark.parametrize("behind_proxy", [True, False])
def test_only_a_declared_proxy_is_believed(pit, site_of, behind_proxy):
    pit.casino.installation = replace(pit.casino.installation, behind_tls_proxy=behind_proxy)
    headers = site_of(pit)().get("/login", headers={"X-Forwarded-Proto": "https"}).headers
    assert ("Secure" in headers["Set-Cookie"]) == behind_proxy
    assert ("Strict-Transport-Security" in headers) == behind_proxy


@pytest.mark.parametrize("url", ["/login", "/", "/rounds", "/admin/tables/T1", "/nowhere"])
def test_pages_allow_no_inline_code_and_are_not_kept(site, url):
    page = site(ADMIN).get(url)
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
    assert page.headers["Cache-Control"] == "no-store"
    assert not re.search(r"<style|<script(?![^>]* src=)| style=| on[a-z]+=", page.text)


def test_an_oversized_request_is_refused(site):
    refusal = site().submit("/login", name="x" * 300_000)
    assert refusal.status_code == 413
    assert "256 KB" in text_of(refusal)


def test_a_new_installation_says_how_to_add_its_first_user(tmp_path):
    with open_casino(create_installation(tmp_path / "new")) as casino:
        visitor = create_app(casino).test_client()
        assert "sabot user add" in visitor.get("/login").text
        assert visitor.get("/healthz").json == {"status": "ok"}


def test_every_page_of_a_simulated_installation_says_so(make_pit, site_of):
    simulated, real = site_of(make_pit(simulated=True)), site_of(make_pit())
    for url in ("/login", "/", "/rounds", "/nowhere"):
        assert "Simulated" in simulated(AUDITOR).get(url).text
        assert "Simulated" not in real(AUDITOR).get(url).text


def test_the_menu_offers_only_what_the_role_may_open(site):
    assert "Alerts" in site(SUPERVISOR).read("/rounds")
    assert "Alerts" not in site(DEALER).read("/rounds")


def test_a_locked_database_is_a_clear_503(pit, site, monkeypatch):
    played, auditor = pit.play("9H KS QD 5C"), site(AUDITOR)
    monkeypatch.setattr("domain.store.sqlite.LOCK_WAIT_SECONDS", 0.01)
    with closing(sqlite3.connect(pit.folder / "sabot.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        refusal = auditor.submit(f"/rounds/{played.id}/notes", note="Seen")
    assert refusal.status_code == 503
    assert "Nothing was stored" in text_of(refusal)
