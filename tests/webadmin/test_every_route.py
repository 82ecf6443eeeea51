"""Every route, with every role and with none. A new page fails here until its guard is stated."""

import io
import re
from dataclasses import replace
from datetime import date
from fnmatch import fnmatchcase

import pytest

from domain.application import patrons, staff, tables
from domain.application.access import Actor
from domain.application.audit.checkpoints import Keeper
from domain.application.books import audits
from domain.application.money import slips
from domain.application.patrons import ratings
from domain.application.protection import cases
from domain.application.rounds import dealing
from domain.application.staff import GrantKind, badges
from domain.game.money import Currency
from domain.game.rules_file import load_rules
from domain.model.book import Chair
from domain.model.ledger import Flow
from domain.model.staff import Role
from shoe_driver.ports import port_identity
from shoe_driver.protocols import PROTOCOLS
from tests.books import CASHIER, CLERK, Books
from tests.desk import BANKER_WINS, MARKED
from tests.pit import ADMIN, AUDITOR, DEALER, MANAGER, PASSWORD, RELIEF, SUPERVISOR
from tests.watch import EYE
from tests.webadmin.api.clients import PREFIX, credentials, operations
from tests.webadmin.visitor import text_of
from webadmin.api import document
from webadmin.schemas.rules_form import fields_of

OPEN = {
    "static",
    "account.login",
    "account.logout",
    "account.language",
    "account.health",
    "account.time",
    "brand.colours",
    "brand.logo",
    "api_document",
    "api_reference",
}
# Without the display's secret, or outside a demo, these do not exist for anybody.
HIDDEN = ("display.*", "demo.*")
EVERYBODY = {"dealer", "supervisor", "auditor", "admin", "surveillance"}
CAGE = {"cashier"}
AT_THE_TABLE = {"dealer", "supervisor"}
BACK_OFFICE = EVERYBODY - {"dealer"}
# "METHOD endpoint" -> the roles that get past its guard. The first match counts.
GUARDS = {
    "* account.password": EVERYBODY | CAGE,
    "* account.pin": EVERYBODY | CAGE,
    "GET account.session": EVERYBODY | CAGE,
    "GET floor.floor": EVERYBODY | CAGE,  # which sends a cashier on to the count room
    "* count_room.*": CAGE,
    "* members.*": {"supervisor", "admin"} | CAGE,
    "GET markers.*": EVERYBODY | CAGE,
    "POST markers.receive": CAGE,
    "POST markers.transfer": {"supervisor"},
    "POST markers.*": AT_THE_TABLE,
    "GET boxes.*": BACK_OFFICE,
    "POST boxes.*": {"supervisor", "auditor", "surveillance"},
    "GET books.*": BACK_OFFICE,
    "GET closing.*": BACK_OFFICE,
    "POST closing.*": {"auditor", "surveillance"},
    "GET floor.*": EVERYBODY,
    "GET tables.*": EVERYBODY,
    "GET rounds.*": EVERYBODY,
    "POST tables.manual_entry": {"supervisor"},
    "POST tables.set_limits": {"supervisor"},
    "POST rounds.*": {"supervisor", "auditor", "surveillance"},
    "GET protection.exposure": BACK_OFFICE,
    "GET protection.finding*": {"supervisor", "auditor", "surveillance"},
    "GET protection.case*": {"auditor", "surveillance"},
    "GET protection.every_case": {"auditor", "surveillance"},
    "POST protection.*": {"surveillance"},
    "GET alerts.*": BACK_OFFICE,
    "POST alerts.*": {"supervisor", "surveillance"},
    "GET reports.*": BACK_OFFICE,
    "POST reports.*": {"supervisor"},
    "GET dealers.*": BACK_OFFICE,
    "GET ratings.*": BACK_OFFICE,
    "POST ratings.rate": {"supervisor"},
    "POST ratings.seat": AT_THE_TABLE,
    "GET log.*": BACK_OFFICE,
    "GET admin_*": BACK_OFFICE,
    "POST admin_*": {"admin"},
    "* console.*": AT_THE_TABLE,
    "GET console_money.*": AT_THE_TABLE,
    "GET tray.voiding": AT_THE_TABLE,
    "GET tray.*": EVERYBODY,
    "POST tray.set_programme": {"supervisor"},
    "POST tray.*": AT_THE_TABLE,
    "GET slips.*": EVERYBODY | CAGE,
    "POST slips.sign_for_cage": CAGE,
    "POST slips.*": AT_THE_TABLE,
    "GET patrons.*": BACK_OFFICE,
    "POST patrons.name": {"supervisor"},
    "POST patrons.separate": {"supervisor"},
    "POST patrons.add": {"supervisor", "admin"} | CAGE,
    "POST patrons.set_status": {"supervisor", "admin"} | CAGE,
    "POST patrons.add_note": {"supervisor", "auditor", "surveillance"},
    "POST patrons.describe": {"supervisor", "auditor", "surveillance"},
    "* imports.members": {"supervisor", "admin"} | CAGE,
    "* imports.staff": {"admin"},
    "GET debts.*": EVERYBODY,
    "POST debts.*": AT_THE_TABLE,
    "POST patrons.erase": {"admin"},
    "* ruling.*": AT_THE_TABLE,
    "* check.*": BACK_OFFICE,
    "GET export.*": BACK_OFFICE,
    "* proof.*": BACK_OFFICE,
    "GET metrics.*": BACK_OFFICE,
}
# These end an alert, a session, a tray's period or the dealer's turn, which the others need.
LAST = (
    "alerts.close_ticked",
    "tray.count",
    "account.password",
    "console.hand_over",
    "api_staff.change_own_password",
)
LINE = {"line": PROTOCOLS["angel"].line}
# What the API's schemas leave optional, and the use case needs.
WANTED = {
    **dict.fromkeys(("count_tray", "void_buy_in", "void_slip", "write_off_debt"), ("approver",)),
    **dict.fromkeys(("set_manual_entry", "waive_commission"), ("approver",)),
    **dict.fromkeys(("void_marker", "void_repayment", "count_boxes"), ("approver",)),
    **dict.fromkeys(("transfer_marker", "join_programme"), ("approver",)),
    "request_slip": ("chips",),
    "add_case_rounds": ("rounds",),
    "name_patron": ("member_number",),
}
LISTS = {"import_member_list": b"number\n88005\n", "import_staff_list": b"name,role\nlee,dealer\n"}
DEVICE = Actor("stadium", Role.DEVICE)
USERS = pytest.mark.parametrize(
    "user", [DEALER, MANAGER, AUDITOR, ADMIN, EYE, CASHIER], ids=lambda u: u.role
)


@pytest.fixture
def pit(make_pit):
    return make_pit(rules=MARKED)


@pytest.fixture
def things(pit, watch):
    """One of all that an address can name, by the name of its part."""
    watch.know_the_first_card(11, seat=8)
    (finding,) = watch.findings()
    desk = Books(pit).open()
    desk.count("shift", 10_000)
    desk.count_box(500)
    staff.add_user(pit.casino, ADMIN, DEVICE.name, DEVICE.role, None, [pit.table])
    patron, cash = desk.seat(1, "88001", "Ada Wong"), desk.buy_in(1, 500)
    slips.request_slip(pit.casino, SUPERVISOR, pit.table, Flow.FILL, desk.chips(500), "a slip")
    marked = {name: desk.marker(1, 500) for name in ("void", "transfer", "receive", "repay")}
    desk.transfer(marked["receive"])
    desk.repay(marked["repay"], 10)
    played = pit.play(BANKER_WINS, (1, "banker", 100), (2, "player", 100))
    pit.rule("void")  # which leaves two debts
    pit.play(BANKER_WINS, (3, "banker", 100))  # and this, commission
    dealing.call_supervisor(pit.casino, DEALER, pit.table)
    tables.save_profile(pit.casino, ADMIN, "salon", "decks = 6")
    staff.add_token(pit.casino, ADMIN, RELIEF.name)
    staff.add_display_link(pit.casino, ADMIN, pit.table)
    (token,) = staff.grants(pit.casino, ADMIN, GrantKind.TOKEN, RELIEF.name)
    (link,) = staff.grants(pit.casino, ADMIN, GrantKind.DISPLAY, pit.table)
    Keeper(pit.casino).take_turn()
    return {
        "round_id": played.id,
        "finding_id": finding.id,
        "case_id": cases.open_case(pit.casino, EYE, finding.id),
        "alert_id": watch.alerts()[0].id,
        "patron_id": patron,
        "visit_id": unkeyed_visit(desk),
        "buy_in_id": cash,
        "token_id": token.id,
        "link_id": link.id,
        "number": "1",
        "markers": marked,
        "repayment": "1",
        "closing": audits.closing(pit.casino, AUDITOR, date(2026, 2, 28)).fingerprint,
        "period": "1",
        "day": "2026-02-28",
        "deed": "draw",
        "secret": "none",
        "table": pit.table,
    }


def unkeyed_visit(desk):
    settings = replace(desk.pit.view.settings, keyed=False)
    tables.add_table(desk.casino, ADMIN, "T9", settings, port_identity, None)
    patrons.seat(desk.casino, SUPERVISOR, "T9", Chair("1"))
    return ratings.at_table(desk.casino, SUPERVISOR, "T9").seated[0].id


@pytest.fixture
def routes(pit, site, things):
    """Each route's method, endpoint and an address that names real things."""
    found = []
    for rule in site.app.url_map.iter_rules():
        if rule.endpoint in OPEN:
            continue
        about_staff = re.search("/(staff|users)/", rule.rule)
        about_rules = re.search("/(rules|profiles|exposure)/", rule.rule)
        known = things | {
            "name": RELIEF.name if about_staff else "salon" if about_rules else pit.table,
            "grant_id": things["token_id" if about_staff else "link_id"],
        }
        if re.search("/(boxes|count-room)/", rule.rule):
            known["number"] = 2
        elif "/markers/" in rule.rule:
            deed = rule.endpoint.partition(".")[2].removesuffix("_marker")
            known["number"] = things["markers"].get(deed, things["markers"]["repay"])
        elif about_staff and rule.rule.endswith("/tables"):
            known["name"] = DEVICE.name
        address = re.sub(r"<(?:[^>]*:)?(\w+)>", r"{\1}", rule.rule).format(**known)
        found += [(method, rule.endpoint, address) for method in rule.methods - {"HEAD", "OPTIONS"}]
    turns = {endpoint: turn for turn, endpoint in enumerate(LAST, start=1)}
    return sorted(found, key=lambda route: (route[0] != "GET", turns.get(route[1], 0)))


def second_to(user):
    return {DEALER: SUPERVISOR, CASHIER: CLERK}.get(user, DEALER)


def forms_of(user, things):
    """What each form holds when this user fills it in well."""
    signature = {"signer": second_to(user).name, "password": PASSWORD}
    voiding = {"reason": "A slip of the hand", **signature}
    waiver = {} if user is DEALER else {"reason": "A courtesy"}
    table = {"port": "socket://127.0.0.1:4001", "protocol": "barcode", "rules": "standard"}
    box = {"box-0-2": "T1", "box-0-2-10000": "5", "box-0-2-counts": "1", **voiding}
    counts = b"table,day,100\nT1,2026-03-01,5\n"
    return {
        "boxes.explain": {"explanation": "A buy-in was not keyed", "counts": 1},
        "closing.sign": {"fingerprint": things["closing"]},
        "count_room.count": box,
        "count_room.count_again": box,
        "count_room.upload": {"file": (io.BytesIO(counts), "counts.csv"), **signature},
        "markers.repay": {"amount": "5", "key": "another"},
        "markers.void": voiding,
        "markers.void_repayment": voiding,
        "members.add": {"member_number": "88003"},
        "members.set_status": {"status": "active"},
        "tray.set_programme": {"seat": "1", "programme": "Premium"},
        "account.password": {"old": PASSWORD, "password": PASSWORD, "again": PASSWORD},
        "admin_display.save": {"colour": "#000000", "accent": "#ffffff"},
        "admin_rules.add": {"name": "annex", "rules": "decks = 4"},
        "admin_rules.change": {"rules": "decks = 4"},
        "admin_rules.change_by_form": {
            **fields_of(load_rules("standard"), Currency.named("USD")),
            "offer.player": "yes",
        },
        "admin_staff.add": {"name": "newcomer", "role": "dealer"},
        "admin_staff.change": {"role": "auditor", "enabled": "yes"},
        "admin_staff.reset_password": {"password": PASSWORD},
        "admin_tables.add": {"name": "T2", **table},
        "admin_tables.change": {"port": "", "protocol": "angel", "in_use": "yes", **LINE},
        "alerts.close": {"note": "Seen to"},
        "alerts.close_ticked": {"note": "Seen to", f"alert-{things['alert_id']}": "on"},
        "check.upload": {"file": (io.BytesIO(b"player,banker\nK 9,7 K\n"), "hands.csv")},
        "console.hand_over": credentials(second_to(user)),
        "console.read_amount": {"amount": "25"},
        "debts.settle": {"round": things["round_id"], "number": 1},
        "debts.write_off": {"round": things["round_id"], "number": 2, **voiding},
        "account.pin": {"password": PASSWORD, "pin": "2468"},
        "admin_staff.set_badge": {"badge": "7002", "pin": "1357"},
        "imports.members": {"file": (io.BytesIO(LISTS["import_member_list"]), "members.csv")},
        "imports.staff": {"file": (io.BytesIO(LISTS["import_staff_list"]), "staff.csv")},
        "patrons.add": {"member_number": "88002"},
        "patrons.add_note": {"note": "Likes seat 8"},
        "patrons.set_status": {"status": "active"},
        "patrons.erase": {"sure": "on"},
        "patrons.name": {"member_number": "88001", "name": "Ada Lee"},
        "patrons.separate": {"patron": things["patron_id"]},
        "protection.add_note": {"text": "Seen on video"},
        "protection.add_round": {"table": "T1", "shoe": 1, "number": 1},
        "protection.add_rounds": {f"round-{things['round_id']}": "on"},
        "protection.name_staff": {"name": RELIEF.name},
        "protection.set_status": {"status": "watching", "reason": "Seen on video"},
        "ratings.rate": {"average_bet": "100"},
        "ratings.seat": {"chair": "1 6"},
        "rounds.add_note": {"note": "Seen on video"},
        "slips.void": voiding,
        "tables.manual_entry": {"allowed": "yes", "reason": "The reader is broken"},
        "tray.clear_commission": {"seat": "3", "slot": 1, "amount": "5", **waiver},
        "tray.count": {"purpose": "shift", "period": 3, "count-10000": "100", **signature},
        "tray.request_slip": {"kind": "fill", "key": "another", "slip-10000": "5"},
        "tray.void_buy_in": voiding,
    }


def body_for(operation, user, things):
    """Has what is required, each with a value that its schema takes."""
    values = {
        **dict.fromkeys(("reason", "note", "text", "key", "batch"), "Words"),
        **dict.fromkeys(("password", "old_password"), PASSWORD),
        **dict.fromkeys(("stake", "amount", "average_bet"), "100"),
        **dict.fromkeys(("revision", "period", "number"), 2),
        "name": RELIEF.name if operation["operationId"] == "name_in_case" else "newcomer",
        "alerts": [things["alert_id"]],
        "rounds": [things["round_id"]],
        "seat": "5",
        "boxes": [{"table": "T1", "box": 2, "notes": []}],
        "bets": [{"key": "1", "terminal": 1, "reference": "w", "kind": "tie", "stake": "5"}],
        "tables": ["T1"],
        "programme": "Premium",
        "counts": 1,
        "explanation": "Words",
        "fingerprint": things["closing"],
        "preset": None,
        "card": "KS",
        "allowed": False,
        "numbers": [1],
        "rules": "decks = 4",
        "port": "socket://127.0.0.1:4001",
        "chips": [{"denomination": "100", "count": 5}],
        "approver": credentials(second_to(user)),
        "kind": "banker",
        "member_number": "88001",
        "badge": "7002",
        "pin": "1357",
    }
    content = operation.get("requestBody", {}).get("content", {}).get("application/json")
    if operation["operationId"] == "calculate_payouts":
        return {"query_string": {"stake": "100"}}
    if content is None:
        file = LISTS.get(operation["operationId"], b"player,banker\nK 9,7 K\n")
        return {"data": file} if "requestBody" in operation else {}
    schema = document()["components"]["schemas"][content["schema"]["$ref"].rpartition("/")[2]]
    wanted = [*schema.get("required", ()), *WANTED.get(operation["operationId"], ())]
    choices = {name: schema["properties"][name].get("enum") for name in wanted}
    return {"json": {name: among[0] if among else values[name] for name, among in choices.items()}}


def answer(visitor, token, method, address, **body):
    with visitor.open(address, method=method, headers={"X-CSRFToken": token}, **body) as response:
        if not response.is_streamed or response.status_code >= 400:
            response.get_data()  # so that a refusal can still be read once it is closed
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


@USERS
def test_each_role_can_use_its_own_pages_and_no_others(pit, site, things, routes, user):
    pit.give_password(user, second_to(user))
    badges.set_badge(pit.casino, ADMIN, user.name, "7001", "1357")
    visitor, forms, wrong = site(user), forms_of(user, things), []
    for method, endpoint, address in routes:
        if is_hidden(endpoint) or address.startswith(PREFIX):
            continue
        route = f"{method} {endpoint}"
        roles = next((r for pattern, r in GUARDS.items() if fnmatchcase(route, pattern)), None)
        assert roles, f"Say in GUARDS who may use {route}."
        fields = forms.get(endpoint) if method == "POST" else None
        response = answer(visitor, visitor.csrf_token, method, address, data=fields)
        succeeded = response.status_code < 400 and "/login" not in (response.location or "")
        if not (succeeded if user.role in roles else response.status_code == 403):
            wrong.append((route, response.status_code))
    assert wrong == []


@pytest.mark.parametrize("user", [*USERS.args[1], DEVICE], ids=lambda user: user.role)
def test_each_role_reaches_the_operations_that_list_it_and_no_others(
    pit, site, things, routes, user
):
    """One state cannot suit every command, so a 409 or a rule's 403 shows that it was reached."""
    pit.give_password(user, second_to(user))
    by_id = {operation["operationId"]: operation for *_, operation in operations()}
    visitor, wrong = site(None if user is DEVICE else user), []
    if user is DEVICE:  # which has no session
        token = staff.add_token(pit.casino, ADMIN, user.name)
        visitor.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    csrf_token = "" if user is DEVICE else visitor.csrf_token
    for method, endpoint, address in routes:
        if not address.startswith(PREFIX):
            continue
        dealing.sign_in(pit.casino, DEALER, pit.table)
        operation = by_id[endpoint.partition(".")[2]]
        response = answer(visitor, csrf_token, method, address, **body_for(operation, user, things))
        status = response.status_code
        for_the_role = status == 403 and f"({user.role}) may not" in text_of(response)
        reached = status < 300 or (method != "GET" and status in (403, 409) and not for_the_role)
        if not (reached if user.role in operation["x-roles"] else for_the_role):
            wrong.append(f"{endpoint}: {status} {response.json}")
    assert not wrong, "\n".join(wrong)


def test_every_form_needs_its_csrf_token(site, routes):
    admin = site(ADMIN)
    for method, _, address in [*routes, ("POST", "", "/login"), ("POST", "", "/logout")]:
        if method != "GET":
            response = admin.open(address, method=method)
            assert response.status_code in (400, 403), address
            assert re.search("out of date|csrf", response.text), address
