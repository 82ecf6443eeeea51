"""Who may see findings and cases, through every door, and working a case."""

import re

import pytest

from domain.application import staff
from domain.application.protection import cases
from domain.application.rounds import dealing
from domain.application.tables import change_table
from domain.audit.pack_check import verify_pack
from domain.errors import BadValue
from domain.model.staff import Role
from domain.model.table import Settings
from domain.model.video import clean_template
from shoe_driver.ports import port_identity
from tests.pit import ADMIN, AUDITOR, DEALER, MANAGER, SUPERVISOR
from tests.watch import EYE
from tests.webadmin.test_working_alerts import rows_of
from tests.webadmin.visitor import text_of

API = "/api/v1"
_TELLTALE = re.compile(
    r"fits the pattern|first_card|Favoured by|Case\.|A secret note|FindingRaised"
)


@pytest.fixture
def found(watch):
    """A finding on a patron and one on staff, each with its alert and a case."""
    watch.seat(1, "88001", "<b>Ada</b>")
    watch.seat(3, "88003")
    watch.know_the_first_card()
    for _ in range(4):
        watch.correct(500, 10_000)
    by_kind = {
        each.kind: each for each in watch.findings() if each.members == ["88001"] or each.staff
    }
    ids = {}
    for kind in ("first_card", "rulings"):
        case_id = cases.open_case(watch.pit.casino, EYE, by_kind[kind].id)
        cases.add_note(watch.pit.casino, EYE, case_id, "A secret note")
        alert = next(each for each in watch.alerts() if each.finding == by_kind[kind].id)
        ids[kind] = {"finding": by_kind[kind].id, "case": case_id, "alert": alert.id}
    return ids


def everything_else(visitor, pit):
    """All that a user can read outside the protection pages."""
    round_id = pit.records[-1]["id"]
    paths = [
        *("/", "/alerts", "/log", "/tables/T1", "/tables/T1/console", "/metrics", "/export"),
        f"/rounds/{round_id}",
        f"/rounds/{round_id}/evidence",
        *(
            f"{API}/{path}"
            for path in ("alerts", "alerts/closed", "significant-events", "tables/T1")
        ),
        *(f"{API}/events?limit=500&after={after}" for after in (0, 500)),
    ]
    return "".join(visitor.get(path).text for path in paths)


@pytest.mark.parametrize("user", [DEALER, ADMIN], ids=lambda user: user.role)
def test_dealers_and_admins_learn_nothing(pit, site, found, user):
    visitor = site(user)
    assert not _TELLTALE.search(everything_else(visitor, pit))
    for path in (
        "/protection",
        f"{API}/findings",
        f"{API}/cases",
        f"{API}/tables/T1/shoes/1/edges",
    ):
        assert visitor.get(path).status_code == 403
    assert "edge on each side bet" not in visitor.read("/tables/T1/shoes/1")
    assert pit.view.open_alerts == len(pit.alerts)  # the tile and the console count none of them


def test_a_supervisor_sees_findings_on_patrons_only(pit, site, found):
    manager = site(MANAGER)
    page, elsewhere = manager.read("/protection"), everything_else(manager, pit)
    assert "<b>Ada</b> bet on the side that the first card went on to favour in 12 of 12" in page
    assert "Knows the first card" in elsewhere
    assert not re.search("Favoured by|Case[.:]|A secret note", page + elsewhere)
    assert manager.get(f"/protection/findings/{found['rulings']['finding']}").status_code == 404
    assert manager.get(f"/protection/cases/{found['first_card']['case']}").status_code == 403
    assert manager.call(f"{API}/alerts/{found['rulings']['alert']}/acknowledge").status_code == 404
    assert (
        manager.call(f"{API}/alerts/{found['first_card']['alert']}/acknowledge").status_code == 204
    )


def test_whoever_a_finding_names_never_sees_it_whatever_their_role_becomes(pit, site, found):
    staff.change_user(pit.casino, ADMIN, SUPERVISOR.name, Role.SURVEILLANCE, True)
    named, ids = site(SUPERVISOR), found["rulings"]
    seen = (
        everything_else(named, pit) + named.get("/protection").text + named.get(f"{API}/cases").text
    )
    assert "Knows the first card" in seen
    assert not re.search(f"Favoured by|{ids['case']}|{ids['finding']}|{ids['alert']}", seen)
    for path in (
        f"findings/{ids['finding']}",
        f"cases/{ids['case']}",
        f"cases/{ids['case']}/evidence",
    ):
        assert named.get(f"/protection/{path}").status_code == 404
    assert named.call(f"{API}/cases/{ids['case']}/notes", text="Nothing to see").status_code == 404
    assert "Favoured by rulings" in everything_else(site(AUDITOR), pit)


def test_an_approver_who_joins_in_later_loses_sight_of_the_alert_and_the_case(watch, site, found):
    for _ in range(4):
        watch.correct(500, 10_000, approver=MANAGER)
    watch.leave(3)
    watch.pit.wait(24 * 3600)  # too late for any new alert
    assert watch.findings("rulings")[0].staff == ["dealer", "manager", "supervisor"]
    staff.change_user(watch.pit.casino, ADMIN, MANAGER.name, Role.AUDITOR, True)
    assert found["rulings"]["alert"] not in [alert.id for alert in watch.alerts(MANAGER)]
    assert site(MANAGER).get(f"/protection/cases/{found['rulings']['case']}").status_code == 404


def test_surveillance_answers_the_alerts_of_findings_and_no_others(pit, site, found):
    eye = site(EYE)
    dealing.call_supervisor(pit.casino, DEALER, pit.table)
    assert eye.call(f"{API}/alerts/{pit.alerts[0].id}/close", note="No").status_code == 403
    assert (
        eye.call(f"{API}/alerts/{found['rulings']['alert']}/close", note="Seen").status_code == 204
    )
    assert "Favoured by" in eye.read("/alerts")
    assert "Favoured by" not in site(MANAGER).read("/alerts")


def test_a_case_is_worked_once_however_often_it_is_asked(pit, site, found, tmp_path):
    eye, ids = site(EYE), found["first_card"]
    case, extra = f"/protection/cases/{ids['case']}", pit.records[-1]
    assert eye.submit(f"/protection/findings/{ids['finding']}/case").location == case
    for _ in range(2):
        eye.submit(f"{case}/round", table="t1", shoe=extra["shoe"], number=extra["number"])
        eye.submit(f"{case}/rounds/{pit.records[0]['id']}/remove")
        eye.submit(f"{case}/status", status="watching", reason="</script>", seen="open")
    stale = eye.submit(f"{case}/status", status="dismissed", reason="Luck", seen="open")
    assert (stale.status_code, 'value="Luck"' in stale.text) == (409, True)
    assert "T1 has no round 99 in shoe 1" in text_of(
        eye.submit(f"{case}/round", table="T1", shoe=1, number=99)
    )
    file = eye.get(f"{API}/cases/{ids['case']}").json
    assert (file["case"]["status"], len(file["history"])) == ("watching", 6)
    assert file["case"]["rounds"] == [record["id"] for record in pit.records[1:12]] + [extra["id"]]
    pack = tmp_path / "case.html"
    pack.write_bytes(site(AUDITOR).get(f"{case}/evidence").data)
    checked = verify_pack(pack, None)
    assert (checked.faults, checked.rounds) == ([], 12)
    assert "in 12 of 12 rounds" in text_of(pack.read_text())
    assert site(AUDITOR).submit(f"{case}/notes", text="Mine").status_code == 403
    eye.submit(f"{case}/staff", name="AUDITOR")
    for path in (case, f"/protection/findings/{ids['finding']}"):
        assert site(AUDITOR).get(path).status_code == 404
    assert ids["alert"] not in site(AUDITOR).get("/alerts").text


def test_a_case_outlives_its_finding(watch, site, found):
    for record in watch.pit.records[:5]:
        watch.pit.rule("void", round_id=record["id"])
    watch.analyst.catch_up()
    case = f"/protection/cases/{found['first_card']['case']}"
    for path in (case, f"{case}/evidence"):
        assert "A correction may have withdrawn it" in site(EYE).read(path)


def test_a_shoe_charts_its_edges_but_not_for_whoever_deals_it(watch, site):
    pit = watch.pit
    watch.play(2, (1, "tie", 10))
    (tie, *_others) = site(MANAGER).get(f"{API}/tables/T1/shoes/1/edges").json["bets"]
    assert (tie["kind"], round(tie["points"][0]["house_edge"], 4)) == ("tie", 0.1436)
    assert "0 of 20 staked while it favoured the patron" in site(MANAGER).read("/tables/T1/shoes/1")
    dealing.sign_in(pit.casino, MANAGER, pit.table)
    assert "edge on each side bet" not in site(MANAGER).read("/tables/T1/shoes/1")


def test_a_counters_take_falls_with_the_depth_and_the_stake(site):
    def takes(query=""):
        (dragon, *_rest) = site(ADMIN).get(f"{API}/profiles/ez/exposure{query}").json["bets"]
        assert dragon["kind"] == "dragon_seven"
        return [float(take["amount"]) for take in dragon["takes"]]

    assert takes() == sorted(takes(), reverse=True)
    assert takes("?stake=100")[0] == pytest.approx(takes()[0] / 5, abs=0.01)
    assert site(ADMIN).get("/protection/exposure/ez?stake=much").status_code == 400


def test_each_event_of_a_round_opens_the_recording_at_its_time(watch, site):
    pit = watch.pit
    video = "https://cameras.example/play?at={local}&camera={table}&t={unix}"
    change_table(
        pit.casino, ADMIN, "T1", Settings(pit.reader, "standard", video=video), port_identity
    )
    (round_id,) = watch.play(1)
    link = "https://cameras.example/play?at=2026-03-01T21:00:00&amp;camera=T1&amp;t=1772398800"
    assert link in site(EYE).get(f"/rounds/{round_id}").text
    assert "cameras.example" not in everything_else(site(DEALER), pit)


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("javascript:alert({unix})", "starts with http"),
        ("https://eye:secret@cameras.example/{unix}", "password"),
        ("https://cameras.example/{table}", "needs a blank for the time"),
        ("https://cameras.example/{unix}/{when}", "The blanks are"),
    ],
)
def test_a_video_link_that_cannot_work_is_refused(template, cause):
    with pytest.raises(BadValue, match=cause):
        clean_template(template)


def test_findings_and_cases_sort_filter_by_day_and_export_what_the_reader_may_see(found, site):
    def column(visitor, address, name):
        return [row[name] for row in rows_of(visitor.get(f"{address}&format=csv"))]

    eye, supervisor = site(EYE), site(SUPERVISOR)
    for page, name in (("/protection", "kind"), ("/protection/cases", "case")):
        forward = column(eye, f"{page}?sort={name}&from_day=2026-03-01&to_day=2026-03-01", name)
        assert len(set(forward)) == 2
        assert column(eye, f"{page}?sort=-{name}", name) == forward[::-1]
        assert column(eye, f"{page}?from_day=2026-03-02", name) == []
        assert column(eye, f"{page}?to_day=2026-02-28", name) == []
        assert "Export this list" in text_of(eye.get(page))
    assert column(supervisor, "/protection?sort=kind", "kind") == ["first_card"]
    assert supervisor.get("/protection/cases?format=csv").status_code == 403
