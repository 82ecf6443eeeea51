"""The member list and badges, on the site, in the API and on the command line."""

import io
import json
import re

from domain.application.staff import badges
from tests.desk import Desk
from tests.pit import ADMIN, DEALER, MANAGER, PASSWORD, RELIEF, SUPERVISOR
from tests.webadmin.api.clients import Api
from tests.webadmin.visitor import text_of

STAFF = "Name;Role;Enabled\nlee;Dealer;\nsam;supervisor;\nkim;supervisor;yes\nrelief;dealer;no\n"
HAND_OVER = "/tables/T1/console/hand-over"


def upload(visitor, url, text, **more):
    return visitor.submit(url, file=(io.BytesIO(text.encode()), "list.csv"), **more)


def test_a_member_is_imported_found_and_excluded_on_the_site(pit, site):
    boss, listed = site(SUPERVISOR), "number,name\n00123,Ada Wong\n"
    assert "To add 1" in text_of(upload(boss, "/import/members", listed, dry_run="yes"))
    assert "Line 3: Give a member number" in text_of(
        upload(boss, "/import/members", listed + ",Bo")
    )
    assert "Added 1" in text_of(upload(boss, "/import/members", listed))
    assert "nothing to change" in text_of(upload(boss, "/import/members", listed))
    (url,) = re.findall(r'href="(/patrons/[^"]+)"', boss.get("/patrons").text)
    seen = re.search(r'name="status_seen" value="(\w+)"', boss.get(url).text)[1]
    form = {"status": "excluded", "reason": "Threats", "until": "2026-06-30", "status_seen": seen}
    assert "Give a reason" in text_of(boss.submit(f"{url}/status", **form | {"reason": ""}))
    assert [boss.submit(f"{url}/status", **form).status_code for _tap in "12"] == [303, 303]
    stale = site(MANAGER).submit(f"{url}/status", status="watch", reason="Odd", status_seen=seen)
    assert stale.status_code == 409
    for _tap in "12":
        boss.submit(f"{url}/notes", note="Came with his brother")
    page = boss.read(url)
    assert "Excluded until the end of 2026-06-30. Threats" in page
    assert page.count("Came with his brother") == 1
    assert "Ada Wong" in boss.read("/patrons?status=excluded")
    assert "Ada Wong" not in boss.read("/patrons?status=watch")
    admin = site(ADMIN)
    admin.submit(f"{url}/erase", sure="on")
    assert "The member number is kept for as long as they are excluded." in admin.read(url)


def test_the_api_keeps_members_and_tells_a_dealer_nothing(pit):
    api = Api(pit)
    done = api.admin.post("/members/import", data=b"number,status\n7,watch\n8,\n")
    assert (done["added"], done["dry_run"]) == (2, False)
    (listed,) = api.auditor.get("/patrons?search=8")["patrons"]
    assert (listed["last_seated_at"], listed["status"]) == (None, "active")
    member = api.supervisor.post("/members", {"member_number": "9", "name": "Bo"}, 201)["id"]
    api.supervisor.post("/members", {"member_number": "9", "name": "Di"}, 409)
    api.supervisor.put(f"/patrons/{member}/status", {"status": "excluded", "reason": "Threats"})
    refusal = api.dealer.post("/tables/T1/patrons", {"seat": "1", "member_number": "9"}, 409)
    assert refusal["error"] == {
        "code": "call_supervisor",
        "message": "Call the supervisor.",
        "field": None,
    }
    api.dealer.post("/tables/T1/patrons", {"seat": "1", "member_number": "7"})
    assert "watch" not in json.dumps([api.dealer.get(f"/tables/T1{x}") for x in ("", "/patrons")])


def test_staff_are_imported_whole_with_one_alert(pit, site):
    admin = site(ADMIN)
    own = upload(admin, "/import/staff", STAFF + "ADMIN;dealer;\n")
    assert "Line 6: Another admin has to change your role" in text_of(own)
    assert "sam" not in admin.read("/admin/staff")
    assert "Added 3 Updated 1" in text_of(upload(admin, "/import/staff", STAFF))
    assert "Unchanged 4" in text_of(upload(admin, "/import/staff", STAFF))
    assert "relief Dealer Disabled" in admin.read("/admin/staff")
    assert [alert.text for alert in pit.alerts] == [
        "admin granted the supervisor role by an import, to sam, kim."
    ]


def test_the_commands_import_and_the_store_verifies(pit, sabot, tmp_path):
    (members := tmp_path / "members.csv").write_text("number,status\n1,excluded\n2,\n")
    (staff := tmp_path / "staff.csv").write_text(STAFF)
    for kind, file in (("patron", members), ("user", staff)):
        sabot(kind, "import", file, "--data", pit.folder)
    assert [(e["added"], e["updated"]) for e in pit.events("Note.MembersImported")] == [(2, 0)]
    assert pit.events("Staff.Added")[-1]["name"] == "kim"
    sabot("verify", "--deep", "--data", pit.folder)


def test_a_badge_approves_and_shares_the_lock_out_of_the_password(pit, site):
    pit.give_password(SUPERVISOR)
    site(ADMIN).submit("/admin/staff/supervisor/badge", badge="%B4711^LEE/S^99?", pin="2468")
    assert "admin set the badge and PIN of supervisor supervisor." in Desk(pit).alerts(
        "supervisor_access"
    )
    dealer = site(DEALER)

    def approve(name, secret):
        approver = {"name": name, "password": secret}
        manual = {"allowed": True, "reason": "The reader is broken", "approver": approver}
        return dealer.call("/api/v1/tables/T1/manual-entry", **manual)

    assert approve("supervisor", "2468").status_code == 403
    assert site().submit("/login", name="4711", password="2468").status_code == 401
    assert approve(";4711?", "2468").status_code == 200
    assert pit.view.manual_entry
    assert site().submit("/login", name="supervisor", password="2468").status_code == 401
    for _guess in range(4):
        approve("4711", "0000")
    assert "Too many" in approve("4711", "2468").text
    assert "Too many" in approve("supervisor", PASSWORD).text


def test_a_badge_takes_over_a_console_but_not_with_the_back_office(pit, site):
    badges.set_badge(pit.casino, ADMIN, RELIEF.name, "r-1", "1111")
    badges.set_badge(pit.casino, ADMIN, SUPERVISOR.name, "s-1", "2222")
    taken = site(ADMIN).submit("/admin/staff/dealer/badge", badge="R-1", pin="3333")
    assert "relief has that badge" in text_of(taken)
    screen = site(DEALER)
    assert (
        "does not open the back office"
        in screen.submit(HAND_OVER, name="s-1", password="2222").text
    )
    assert pit.view.dealer == "dealer"
    assert screen.submit(HAND_OVER, name="R-1", password="1111").json == {"dealer": "relief"}
    badges.remove_badge(pit.casino, ADMIN, RELIEF.name)
    assert screen.submit(HAND_OVER, name="R-1", password="1111").status_code == 403
