"""A day is not signed, or shown as balanced, without a word about what is still undecided."""

from datetime import date

import pytest

from domain.application import trays
from domain.application.reports import days
from domain.application.rounds import rulings
from tests.desk import BANKER_WINS, Desk
from tests.pit import AUDITOR, DEALER, SUPERVISOR
from tests.webadmin.filling import Form, has_tick
from tests.webadmin.visitor import text_of

DAY, HOUR = date(2026, 3, 1), 3600
REPORT = f"/reports?day={DAY}"


def kinds(pit, site):
    auditor = site(AUDITOR)
    headers = {"X-CSRFToken": auditor.csrf_token}
    reply = auditor.get(f"/api/v1/reports/{DAY}/unfinished", headers=headers)
    return [each["kind"] for each in reply.json["unfinished"]]


def leave_unfinished(pit):
    """The day ends with a tray uncounted, a round held, and a ruling and a slip waiting."""
    desk = Desk(pit).open()
    settled = pit.play(BANKER_WINS, (1, "banker", 100))
    rulings.submit(pit.casino, DEALER, settled.id, pit.ruling("void"), settled.revision)
    pit.next_round()
    pit.bet(1, "player", 250)
    pit.draw("KS 9H")
    pit.reconnect()
    number = desk.request("fill", 1000)
    pit.wait(24 * HOUR)
    return number


def test_an_opening_count_alone_gives_no_variance(pit, site):
    desk = Desk(pit).open()
    desk.count("close", 10_000)
    pit.wait(24 * HOUR)
    desk.count("open", None)
    (line,) = days.report(pit.casino, AUDITOR, {"day": "2026-03-02"}).lines
    assert (line.figures.variance, line.figures.counted_win) == (None, None)
    assert "Variance –" in site(AUDITOR).read("/reports?day=2026-03-02")
    assert "Variance 0.00" in site(AUDITOR).read(REPORT)


def test_chips_that_went_missing_overnight_are_still_a_variance(pit):
    desk = Desk(pit).open()
    desk.count("close", 10_000)
    pit.wait(24 * HOUR)
    desk.count("open", 9_900)
    assert days.report(pit.casino, AUDITOR, {"day": "2026-03-02"}).total.variance == -100_00


def test_what_is_unfinished_is_listed_and_signed_only_knowingly(pit, site):
    slip, supervisor = leave_unfinished(pit), site(SUPERVISOR)
    page = supervisor.get(REPORT)
    for words in (
        "T1: The tray was not counted",
        "Round 2 of shoe 1 is still held, with 250.00 at stake",
        "A ruling on round 1 of shoe 1 waits",
        "Slip 1, a fill of 1,000.00, is neither",
    ):
        assert words in text_of(page)
        assert words in site(AUDITOR).read(REPORT)
    form = Form(page, "/sign-off")
    assert "The day is unfinished" in text_of(form.send(supervisor))
    trays.void_slip(pit.casino, SUPERVISOR, slip, "Not needed")
    changed = form.send(supervisor, accept="yes")
    assert "What is unfinished has changed" in text_of(changed)
    assert pit.events("Day.Signed") == []
    signed = Form(changed, "/sign-off").send(supervisor, accept="yes")
    assert "Signed off by supervisor" in text_of(signed)
    assert "still held" in text_of(signed)


def test_a_program_can_ask_what_is_unfinished_and_sign_regardless(make_pit, site_of, database_url):
    pit = make_pit(database_url=database_url)
    site = site_of(pit)
    leave_unfinished(pit)
    assert kinds(pit, site) == ["tray", "round", "proposal", "slip"]
    assert site(SUPERVISOR).call(f"/api/v1/reports/{DAY}/sign-off").status_code == 204


@pytest.mark.parametrize(
    ("purpose", "hours", "left"),
    [("close", 5, []), ("day_end", 8.9, []), ("shift", 9.1, []), ("shift", 5, ["tray"])],
)
def test_only_a_count_that_ends_the_day_finishes_a_tray(pit, site, purpose, hours, left):
    desk = Desk(pit).open()
    pit.wait(hours * HOUR)
    desk.count(purpose, 10_000)
    pit.wait(12 * HOUR)
    desk.another().open()  # the next day's business
    assert kinds(pit, site) == left
    supervisor = site(SUPERVISOR)
    assert has_tick(Form(supervisor.get(REPORT), "/sign-off").send(supervisor)) == (not left)
