"""Use cases hold the permissions and the rules, so a page and the API cannot disagree."""

import json
import re
from pathlib import Path

import pytest

import webadmin
from tests.desk import BANKER_WINS, Desk
from tests.pit import AUDITOR, DEALER, PASSWORD, RELIEF, SUPERVISOR
from tests.releases.frozen import frozen
from tests.webadmin.api.clients import credentials, operations

REASON = "Keyed twice"
# Each is (the caller, the second person, whether the two suffice).
PAIRS = [
    (SUPERVISOR, DEALER, True),
    (DEALER, SUPERVISOR, True),
    (DEALER, RELIEF, False),
    (SUPERVISOR, AUDITOR, False),
]


def test_no_route_names_a_permission_or_opens_the_store():
    forbidden = re.compile(
        r"Permission\.|casino(\(\))?\.(store|query|read|permit|command|unchecked)\b"
    )
    package = Path(webadmin.__file__).parent
    folders = "pages", "api", "schemas", "site", "live", "drawing", "demo"
    sources = [path for folder in folders for path in (package / folder).rglob("*.py")]
    assert {path.parent.name for path in sources} >= set(folders)
    assert [path.name for path in sources if forbidden.search(path.read_text("utf-8"))] == []


def test_no_operation_has_gained_or_lost_a_released_role():
    released = json.loads((frozen(1) / "openapi.json").read_text(encoding="utf-8"))["paths"]
    newer = "surveillance", "cashier", "device"
    for method, path, operation in operations():
        if was := released.get(f"/api/v1{path}", {}).get(method.lower()):
            roles = [role for role in operation["x-roles"] if role not in newer]
            assert roles == was["x-roles"], path


def buy_in(pit):
    desk = Desk(pit).open()
    address = f"/buy-ins/{desk.buy_in(1, 500)}/void"
    return (address, {}), (address, {}), lambda: desk.tray.flows["drop"] == 0


def slip(pit):
    desk = Desk(pit).open()
    address = f"/slips/{desk.move('fill', 500)}/void"
    return (address, {}), (address, {}), lambda: desk.tray.flows["fills"] == 0


def debt(pit):
    played = pit.play(BANKER_WINS, (1, "banker", 100))
    pit.rule("void")
    page, api = "/tables/T1/debts/write-off", f"/rounds/{played.id}/debts/write-off"
    form = {"round": played.id, "number": 1}
    return (page, form), (api, {"number": 1}), lambda: not pit.view.owing


@pytest.mark.parametrize("by", ["page", "api"])
@pytest.mark.parametrize("make", [buy_in, slip, debt])
def test_two_people_void_in_either_order_on_the_page_and_in_the_api(make_pit, site_of, make, by):
    for caller, second, suffice in PAIRS:
        pit = make_pit()
        pit.give_password(second)
        (page, form), (api, body), is_undone = make(pit)
        visitor = site_of(pit)(caller)
        if by == "page":
            signature = {"signer": second.name, "password": PASSWORD}
            reply = visitor.submit(page, reason=REASON, **form, **signature)
        else:
            approver = credentials(second)
            reply = visitor.call(f"/api/v1{api}", reason=REASON, approver=approver, **body)
        assert reply.status_code in ((200, 303) if suffice else (403,)), (caller, second)
        assert is_undone() == suffice, (caller, second)


def test_a_form_that_needs_a_second_person_marks_their_missing_signature(pit, site):
    page = site(DEALER).submit(f"/buy-ins/{Desk(pit).open().buy_in(1, 500)}/void", reason=REASON)
    assert page.status_code == 400
    assert re.search('name="password"[^>]*aria-invalid', page.text)
    assert f'value="{REASON}"' in page.text


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("/slips?status=lost", "The status must be one of requested, confirmed, void."),
        ("/slips?day=yesterday", "write it like 2026-03-01"),
        ("/log?before=-1", "In the address, before must be a whole number."),
        ("/log?table=%00", "Cannot filter by table."),
    ],
)
def test_a_bad_address_is_refused_in_words(site, address, said):
    page = site(AUDITOR).get(address)
    assert (page.status_code, said in page.text) == (400, True)
