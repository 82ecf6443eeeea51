"""A form keeps what was typed, claims only what it did, and undoes nobody else's change."""

import pytest

from domain.application import patrons, staff, tables, trays
from domain.model.staff import Role, Staff
from domain.store.credentials import GrantKind
from domain.views.directory import get_by_name
from tests.desk import BANKER_WINS, MARKED, Desk
from tests.pit import ADMIN, AUDITOR, DEALER, MANAGER, PASSWORD, RELIEF, SUPERVISOR
from tests.webadmin.filling import Form, has_tick
from tests.webadmin.visitor import text_of

TRAY = "/tables/T1/tray"


def account(pit, name):
    with pit.casino.store.read() as cache:
        user = get_by_name(cache, Staff, name)
        return user.role, user.enabled


def test_a_second_person_of_the_wrong_role_costs_nobody_their_typing(pit, site):
    desk, dealer = Desk(pit).open(), site(DEALER)
    cash, slip = desk.buy_in(1, 500), desk.move("fill", 1000)
    pit.give_password(AUDITOR)
    signature = {"signer": AUDITOR.name, "password": PASSWORD}
    count = Form(dealer.get(TRAY), "/count")
    refused = count.send(dealer, purpose="shift", **{"count-10000": "105"}, **signature)
    assert refused.status_code == 403
    assert "auditor (auditor) may not" in text_of(refused)
    assert Form(refused, "/count").fields["count-10000"] == "105"
    for address in f"/buy-ins/{cash}/void", f"/slips/{slip}/void":
        refused = dealer.submit(address, reason="Keyed twice", **signature)
        assert refused.status_code == 403
        assert 'value="Keyed twice"' in refused.text


def test_a_dealer_who_was_relieved_while_counting_gets_the_count_back(pit, site):
    Desk(pit).open()
    pit.give_password(SUPERVISOR)
    relief = site(RELIEF)
    count = Form(site(DEALER).get(TRAY), "/count")
    count.fields |= {"csrf_token": relief.csrf_token, "count-10000": "99", "purpose": "shift"}
    refused = count.send(relief, signer=SUPERVISOR.name, password=PASSWORD)
    assert Form(refused, "/count").fields["count-10000"] == "99"


def test_a_short_tray_gets_no_tick(pit, site):
    Desk(pit).open()
    pit.give_password(SUPERVISOR)
    dealer, signature = site(DEALER), {"signer": SUPERVISOR.name, "password": PASSWORD}
    signature["count-10000"] = "99"
    short = Form(dealer.get(TRAY), "/count").send(dealer, purpose="shift", **signature)
    assert "The tray is 100.00 short" in text_of(short)
    assert not has_tick(short)
    assert has_tick(Form(short, "/count").send(dealer, purpose="close", **signature))


def test_a_wrong_password_does_not_hide_that_the_tray_was_counted_meanwhile(pit, site):
    desk, dealer = Desk(pit).open(), site(DEALER)
    pit.give_password(SUPERVISOR)
    count = Form(dealer.get(TRAY), "/count")
    desk.count("shift", 10_000)
    typed = {"purpose": "shift", "count-10000": "100", "signer": SUPERVISOR.name}
    again = Form(count.send(dealer, password="mistyped", **typed), "/count")
    assert "counted since you looked" in text_of(again.send(dealer, password=PASSWORD, **typed))


def test_commission_that_was_collected_is_not_said_to_be_waived(make_pit, site_of):
    pit = make_pit(rules=MARKED)
    desk, site = Desk(pit).open(), site_of(pit)
    pit.play(BANKER_WINS, (1, "banker", 100))
    supervisor, dealer = site(SUPERVISOR), site(DEALER)
    waiver, collection = (Form(who.get(TRAY), "/commission") for who in (supervisor, dealer))
    assert has_tick(collection.send(dealer))
    for page in waiver.send(supervisor, reason="A courtesy"), collection.send(dealer):
        assert not has_tick(page)
        assert "owes no commission now" in text_of(page)
    assert desk.tray.waived == 0


def test_a_request_that_is_sent_again_gets_no_second_tick(pit, site):
    desk, supervisor = Desk(pit).open(), site(SUPERVISOR)
    played, slip = pit.play(BANKER_WINS), desk.request("fill", 1000)
    staff.add_token(pit.casino, ADMIN, MANAGER.name)
    requests = {
        f"/slips/{slip}/confirm": {},
        f"{TRAY}/slips": {"kind": "fill", "key": "one", "slip-10000": "5"},
        f"/slips/{slip + 1}/void": {"reason": "Not needed"},
        f"/rounds/{played.id}/notes": {"note": "Seen on video"},
        f"/alerts/{pit.alerts[0].id}/acknowledge": {},
        "/tables/T1/manual-entry": {"allowed": "yes", "reason": "The reader is broken"},
    }
    for address, fields in requests.items():
        pages = [supervisor.get(supervisor.submit(address, **fields).location) for _ in range(2)]
        assert [has_tick(page) for page in pages] == [True, False], address


def test_an_edit_that_changes_nothing_is_not_said_to_be_saved(pit, site):
    tables.save_profile(pit.casino, ADMIN, "salon", "decks = 6")
    guest = Desk(pit).seat(1, "88001", "Ada Wong")
    admin, supervisor = site(ADMIN), site(SUPERVISOR)
    forms = [
        (admin, Form(admin.get(page), page))
        for page in ("/admin/staff/relief", "/admin/tables/T1", "/admin/rules/salon")
    ]
    forms.append((supervisor, Form(supervisor.get(f"/patrons/{guest}"), "/name")))
    for visitor, form in forms:
        page = form.send(visitor)
        assert not has_tick(page), form.action
        assert "Nothing was changed" in text_of(page)


@pytest.mark.parametrize("field", ["name", "member_number"])
def test_an_emptied_detail_is_refused(pit, site, field):
    guest, supervisor = Desk(pit).seat(1, "88001", "Ada Wong"), site(SUPERVISOR)
    page = Form(supervisor.get(f"/patrons/{guest}"), "/name").send(supervisor, **{field: ""})
    assert page.status_code == 400
    assert "cannot be emptied" in text_of(page)


def test_a_stale_tab_does_not_enable_a_disabled_user(pit, site):
    admin, page = site(ADMIN), "/admin/staff/relief"
    stale = Form(admin.get(page), page)
    staff.change_user(pit.casino, ADMIN, "relief", Role.DEALER, enabled=False)
    refused = stale.send(admin, role="auditor")
    assert refused.status_code == 409
    assert account(pit, "relief") == (Role.DEALER, False)
    assert has_tick(Form(refused, page).send(admin))
    assert account(pit, "relief") == (Role.AUDITOR, False)


def test_a_stale_tab_does_not_undo_a_change_of_rules_even_after_a_typing_error(pit, site):
    tables.save_profile(pit.casino, ADMIN, "salon", "decks = 6")
    admin, page = site(ADMIN), "/admin/rules/salon"
    stale = Form(admin.get(page), page)
    tables.save_profile(pit.casino, ADMIN, "salon", "decks = 4")
    refused = stale.send(admin, rules="decks = 7")
    assert refused.status_code == 409
    assert "decks = 4" in text_of(refused)
    again = Form(refused, page)
    assert again.fields["rules"] == "decks = 7"
    mistyped = again.send(admin, rules="decks = ")
    assert mistyped.status_code == 400
    assert Form(mistyped, page).fields["seen"] == again.fields["seen"]
    assert has_tick(Form(mistyped, page).send(admin, rules="decks = 7"))


def test_a_stale_tab_does_not_undo_a_tables_settings(pit, site):
    admin, page = site(ADMIN), "/admin/tables/T1"
    stale = Form(admin.get(page), page)
    assert has_tick(stale.send(admin, rules="ez"))
    refused = stale.send(admin, floor="salon")
    assert (refused.status_code, pit.view.settings.profile) == (409, "ez")
    assert has_tick(Form(refused, page).send(admin))
    assert (pit.view.settings.profile, pit.view.settings.floor) == ("ez", "salon")


def test_a_stale_tab_does_not_undo_a_patrons_name(pit, site):
    desk, supervisor = Desk(pit), site(SUPERVISOR)
    guest = desk.seat(1, "88001", "Ada Wnog")
    stale = Form(supervisor.get(f"/patrons/{guest}"), "/name")
    patrons.identify(pit.casino, MANAGER, guest, "88001", "Ada Wong")
    assert stale.send(supervisor).status_code == 409
    assert desk.account(guest).who.name == "Ada Wong"


def test_revoking_a_token_twice_stays_on_the_users_page(pit, site):
    staff.add_token(pit.casino, ADMIN, "relief")
    (token,) = staff.grants(pit.casino, ADMIN, GrantKind.TOKEN, "relief")
    admin = site(ADMIN)
    revoke = Form(admin.get("/admin/staff/relief"), f"{token.id}/revoke")
    assert has_tick(revoke.send(admin))
    page = text_of(revoke.send(admin))
    assert "no such API token" in page
    assert "API tokens" in page


def test_a_void_buy_in_is_not_offered_for_voiding(pit, site):
    cash = Desk(pit).open().buy_in(1, 500)
    trays.void_buy_in(pit.casino, DEALER, cash, "Keyed twice", SUPERVISOR)
    assert "Void it" not in site(DEALER).read(f"/buy-ins/{cash}/void")


def test_an_unknown_member_number_comes_back_in_the_reports_filter(site):
    page = site(AUDITOR).get("/reports?patron=88404&table=T1")
    assert page.status_code == 400
    assert "No member has the number '88404'" in text_of(page)
    assert Form(page, "/reports").fields["patron"] == "88404"
    assert site(AUDITOR).get("/reports/trays?patron=88404").status_code == 400
