"""That a cookie or a CSRF token has once passed lets nothing else through."""

import time

import pytest

from domain.application import staff
from tests.pit import ADMIN, DEALER, RELIEF

CALL = "/api/v1/tables/T1/sign-in"


@pytest.fixture
def console(site):
    """One whose cookie and token have both passed."""
    console = site(DEALER)
    console.token = console.csrf_token
    assert tap(console, console.token) == tap(console, console.token) == 200
    return console


def tap(visitor, token, **more):
    return visitor.post(CALL, json={}, headers={"X-CSRFToken": token, **more}).status_code


def test_a_token_that_has_passed_is_good_only_in_its_own_session(site, console):
    other = site(RELIEF)
    assert tap(other, other.csrf_token) == 200
    assert tap(other, console.token) == 403
    assert [tap(console, token) for token in ("", "stale", console.token + "x")] == [403] * 3


def test_a_token_that_has_only_been_read_with_has_not_passed(console):
    assert console.get("/api/v1/me", json={}, headers={"X-CSRFToken": "stale"}).status_code == 200
    assert tap(console, "stale") == 403


def test_a_token_in_a_form_does_not_vouch_for_the_header_beside_it(console):
    console.post(CALL, data={"csrf_token": console.token}, headers={"X-CSRFToken": "stale"})
    assert tap(console, "stale") == 403


def test_over_tls_a_token_that_has_passed_still_needs_its_own_referrer(console):
    def tap_from(referrer):
        headers = {"X-CSRFToken": console.token, "Referer": referrer}
        return console.post(f"https://localhost{CALL}", json={}, headers=headers).status_code

    assert [tap_from(each) for each in ("https://localhost/", "https://a.test/", "")] == [
        200,
        403,
        403,
    ]


def test_a_cookie_that_has_passed_opens_nothing_once_altered(site, console):
    name = site.app.config["SESSION_COOKIE_NAME"]
    signed, _, signature = console.get_cookie(name).value.rpartition(".")
    console.set_cookie(name, f"{signed}.{signature[::-1]}")
    assert tap(console, console.token) == 401


def test_a_cookie_that_has_passed_still_expires(console, monkeypatch):
    lapses = time.time() + 31 * 24 * 3600
    for now, status in (lapses - 120, 200), (lapses + 2, 401):
        monkeypatch.setattr(time, "time", lambda now=now: now)
        assert tap(console, console.token) == status


def test_a_cookie_that_has_passed_opens_nothing_once_its_session_has_ended(pit, console):
    staff.reset_password(pit.casino, ADMIN, DEALER.name, "another long password")
    assert tap(console, console.token) == 401


def test_what_a_request_does_to_its_session_is_not_remembered_with_its_cookie(site, console):
    name = site.app.config["SESSION_COOKIE_NAME"]
    with console.session_transaction() as session:
        session["_flashes"] = [("info", "First")]
    cookie = console.get_cookie(name).value
    for _ in range(2):
        console.set_cookie(name, cookie)
        with console.session_transaction() as session:
            assert session["_flashes"] == [("info", "First")]
            session["_flashes"].append(("info", "Second"))
