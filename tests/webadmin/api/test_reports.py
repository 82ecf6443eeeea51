from tests.domain.views.reports.books import BANKER_WINS, PLAYER_WINS, next_morning
from tests.webadmin.api.clients import PREFIX, cause


def test_a_day_is_reported_signed_and_adjusted(api, pit):
    played = pit.play(PLAYER_WINS, (1, "banker", 100))
    api.supervisor.post("/reports/2026-03-01/sign-off", status=409)
    next_morning(pit)
    api.supervisor.post("/reports/2026-03-01/sign-off", status=204)
    pit.rule("correct_cards", BANKER_WINS, played.id)
    report = api.auditor.get("/reports?table=T1")
    (line,) = report["lines"]
    assert (line["signed"]["win"], line["win"], line["theo"]) == ("100.00", "-95.00", "1.06")
    assert [(a["round_id"], a["win"]) for a in line["adjustments"]] == [(played.id, "-195.00")]
    assert (report["total"]["win"], report["days"][0]["signed_by"]) == ("-95.00", "supervisor")
    assert api.auditor.get("/reports/chance")["points"][0]["win"] == "-95.00"
    bearer = {"Authorization": f"Bearer {api.auditor.token}"}
    file = api.auditor.http.get(f"{PREFIX}/reports/export?by=kind", headers=bearer)
    assert file.text.splitlines()[1].startswith("banker,USD,1,")


def test_figures_that_changed_since_they_were_read_are_not_signed(api, pit):
    def fingerprint(filters="day=2026-03-01"):
        return api.supervisor.get(f"/reports?{filters}")["fingerprint"]

    played = pit.play(PLAYER_WINS, (1, "banker", 100))
    next_morning(pit)
    seen = fingerprint()
    pit.rule("correct_cards", BANKER_WINS, played.id)
    api.supervisor.post("/reports/2026-03-01/sign-off", {"fingerprint": seen}, status=409)
    api.supervisor.post("/reports/2026-03-01/sign-off", {"fingerprint": fingerprint()}, status=204)
    assert api.auditor.get("/reports")["lines"][0]["signed"]["win"] == "-95.00"
    assert fingerprint("day=2026-03-01&table=T1") is fingerprint("by=day,table") is None


def test_a_bad_day_or_breakdown_is_refused_by_name(api):
    assert cause(api.auditor.get("/reports?by=colour", status=422))[1] == "by"
    assert cause(api.supervisor.post("/reports/yesterday/sign-off", status=422))[1] == "day"
