"""Every route, with every role and with none. A new page fails here until its guard is stated."""

import re
from fnmatch import fnmatchcase

import pytest

from domain.application.rounds import dealing
from tests.pit import ADMIN, AUDITOR, DEALER, MANAGER, RELIEF

OPEN = {"static", "account.login", "account.logout", "account.health", "api_document"}
# Without the display's secret, or outside a demo, these do not exist for anybody.
HIDDEN = ("display.*", "demo.*")
EVERYBODY = {"dealer", "supervisor", "auditor", "admin"}
AT_THE_TABLE = {"dealer", "supervisor"}
BACK_OFFICE = {"supervisor", "auditor", "admin"}
# "METHOD endpoint" -> the roles that get past its guard. The first match counts.
GUARDS = {
    "* account.password": EVERYBODY,
    "GET account.session": EVERYBODY,
    "GET floor.*": EVERYBODY,
    "GET tables.*": EVERYBODY,
    "GET rounds.*": EVERYBODY,
    "POST tables.manual_entry": {"supervisor"},
    "POST rounds.*": {"supervisor", "auditor"},
    "GET alerts.*": BACK_OFFICE,
    "POST alerts.*": {"supervisor"},
    "GET reports.*": BACK_OFFICE,
    "POST reports.*": {"supervisor"},
    "GET log.*": BACK_OFFICE,
    "GET admin_*": BACK_OFFICE,
    "POST admin_*": {"admin"},
    "* console.*": AT_THE_TABLE,
    "GET console_money.*": AT_THE_TABLE,
    "GET tray.voiding": AT_THE_TABLE,
    "GET tray.*": EVERYBODY,
    "POST tray.*": AT_THE_TABLE,
    "GET slips.*": EVERYBODY,
    "POST slips.*": AT_THE_TABLE,
    "GET patrons.*": BACK_OFFICE,
    "POST patrons.name": {"supervisor"},
    "POST patrons.separate": {"supervisor"},
    "GET debts.*": EVERYBODY,
    "POST debts.*": AT_THE_TABLE,
    "POST patrons.erase": {"admin"},
    "* ruling.*": AT_THE_TABLE,
    "* check.*": BACK_OFFICE,
    "GET export.*": BACK_OFFICE,
    "* proof.*": BACK_OFFICE,
    "GET metrics.*": BACK_OFFICE,
}


@pytest.fixture
def routes(pit, site):
    """Each route's method, endpoint and an address that names real things."""
    played = pit.play("9H KS QD 5C", (1, "banker", 100))
    dealing.call_supervisor(pit.casino, DEALER, pit.table)
    known = {"round_id": played.id, "alert_id": pit.alerts[0].id, "deed": "draw"}
    found = []
    for rule in site.app.url_map.iter_rules():
        about_staff = re.search("/(staff|users)/", rule.rule)
        about_rules = re.search("/(rules|profiles)/", rule.rule)
        known["name"] = "dealer" if about_staff else "standard" if about_rules else pit.table
        address = re.sub(r"<(?:[^>]*:)?(\w+)>", lambda part: known.get(part[1], "1"), rule.rule)
        found += [(method, rule.endpoint, address) for method in rule.methods - {"HEAD", "OPTIONS"}]
    return [route for route in found if route[1] not in OPEN]


def answer(visitor, token, method, address):
    with visitor.open(address, method=method, headers={"X-CSRFToken": token}) as response:
        return response


def is_hidden(endpoint):
    return any(fnmatchcase(endpoint, pattern) for pattern in HIDDEN)


def test_nothing_is_shown_or_done_without_signing_in(pit, site, routes):
    nobody = site()
    token = nobody.csrf_token
    with pit.casino.store.read() as cache:
        position = cache.position
    for method, endpoint, address in routes:
        response = answer(nobody, token, method, address)
        if is_hidden(endpoint):
            assert response.status_code in (401, 403, 404), address
        else:
            assert response.status_code == 401 or response.location.startswith("/login"), address
    with pit.casino.store.read() as cache:
        assert cache.position == position


@pytest.mark.parametrize("user", [RELIEF, MANAGER, AUDITOR, ADMIN], ids=lambda user: user.role)
def test_each_role_gets_only_its_own_pages(site, routes, user):
    visitor = site(user)
    token, wrong = visitor.csrf_token, []
    for method, endpoint, address in routes:
        status = answer(visitor, token, method, address).status_code
        assert status < 500, address
        if is_hidden(endpoint) or address.startswith("/api/"):
            continue  # tests/webadmin/api walks the API's permissions with valid bodies
        route = f"{method} {endpoint}"
        roles = next((r for pattern, r in GUARDS.items() if fnmatchcase(route, pattern)), None)
        assert roles, f"Say in GUARDS who may use {route}."
        if (status == 403) == (user.role in roles):
            wrong.append((route, status))
    assert wrong == []


def test_every_form_needs_its_csrf_token(site, routes):
    admin = site(ADMIN)
    for method, _, address in [*routes, ("POST", "", "/login"), ("POST", "", "/logout")]:
        if method != "GET":
            response = admin.open(address, method=method)
            assert response.status_code in (400, 403), address
            assert re.search("out of date|csrf", response.text), address
