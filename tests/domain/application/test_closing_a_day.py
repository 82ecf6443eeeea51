"""What a day lacks, its audit, and the journal. Amounts are worked out by hand."""

from datetime import date

import pytest

from domain.application import alerts
from domain.application.books import audits, count_room
from domain.application.money import markers
from domain.errors import BadValue, Forbidden, Overtaken, WrongMoment
from domain.views.books import master
from tests.books import CASHIER, DAY, SHIFTS, Books, picked, worked_example
from tests.desk import BANKER_WINS, PLAYER_WINS
from tests.pit import AUDITOR, SUPERVISOR

NEXT_DAY = 12 * 3600


def missing(books):
    return [(each.kind, each.text) for each in books.closing().missing]


def posted(books, **given):
    return [picked(line, "entry account debit credit") for line in books.report("journal", **given)]


def test_everything_that_is_missing_is_listed_until_it_is_put_right(pit):
    books = Books(pit, cage_signs=True).open()
    books.seat(1, "88001", "Ada Wong")
    books.buy_in(1, 500)
    number = books.marker(1, 1_000)
    books.count("shift", 8_000)
    books.request("fill", 300)
    pit.play(BANKER_WINS, (2, "player", 100))
    pit.rule("void")
    pit.wait(NEXT_DAY)
    assert missing(books) == [
        ("tray", "The tray was not counted at the end of the day."),
        ("slip", "Slip 1, a fill of 300.00, is neither confirmed nor void."),
        ("owed", "Round 1 of shoe 1 is not settled up: pay 100.00 to seat 2."),
        ("box", "Box 2 is not counted."),
        ("variance", "The tray was counted 500.00 short. Nobody has explained it."),
        ("marker", "Marker 1 has 1,000.00 outstanding."),
    ]
    books.count_box(1_000)
    books.transfer(number)
    (short,) = (alert for alert in pit.alerts if alert.kind == "variance")
    alerts.close(books.casino, SUPERVISOR, short.id, "A buy-in was not keyed")
    assert missing(books)[3:] == [
        ("variance", "Box 2 is 500.00 over, and nobody has explained it."),
        ("marker", "The cage has not signed for marker 1."),
    ]
    count_room.explain_variance(books.casino, AUDITOR, "T1", 2, "That same buy-in", 1)
    markers.receive_marker(books.casino, CASHIER, number)
    assert missing(books)[3:] == []


def test_an_auditor_signs_once_what_they_saw_when_the_day_is_over(pit):
    books = worked_example(Books(pit))
    with pytest.raises(WrongMoment, match="not over"):
        books.audit()
    pit.wait(NEXT_DAY)
    with pytest.raises(WrongMoment, match="still missing"):
        books.audit()
    stale = books.closing().fingerprint
    books.count_box(30_000)
    with pytest.raises(Overtaken):
        audits.sign_audit(books.casino, AUDITOR, DAY, stale, accept_missing=True)
    with pytest.raises(Forbidden):
        audits.sign_audit(books.casino, SUPERVISOR, DAY, books.closing().fingerprint)
    books.audit()
    books.audit()
    closing = books.closing()
    assert (closing.audit.by, closing.audit.win, closing.signed_off_by) == (
        "auditor",
        12_000_00,
        None,
    )
    assert len(pit.events("Audit.Signed")) == 1


def test_the_journal_balances_under_the_houses_own_names(pit):
    books = worked_example(
        Books(pit, accounts={"cash": "1010 Cage cash", "revenue": "4100 Baccarat"})
    )
    assert [entry for entry, *_ in posted(books)] == ["transfers"] * 2
    books.count_box(29_500)
    assert posted(books) == [
        ["tables", "1010 Cage cash", "29500.00", "0.00"],
        ["tables", "Markers in the pit", "40000.00", "0.00"],
        ["tables", "Chips at the tables", "0.00", "43000.00"],
        ["tables", "Chips in the cage", "0.00", "15000.00"],
        ["tables", "4100 Baccarat", "0.00", "11500.00"],
        ["transfers", "Markers receivable", "40000.00", "0.00"],
        ["transfers", "Markers in the pit", "0.00", "40000.00"],
    ]


def test_the_journal_balances_when_redrawn_shifts_leave_one_in_two_pieces(pit):
    books = Books(pit).open()
    for night, cash, tray in ("22:00", 100, 9_900), ("20:00", 200, 9_700), ("22:00", 400, 9_300):
        books.keep(shifts={**SHIFTS, "Night": night})
        books.buy_in(1, cash)
        books.count("shift", tray)
        books.count_box(cash)
    counted = {line["shift"]: line["box_count"] for line in books.report("master")}
    assert counted == {"Swing": "500.00", "Night": "200.00"}
    assert posted(books) == [
        ["tables", "Cash", "700.00", "0.00"],
        ["tables", "Chips at the tables", "0.00", "700.00"],
    ]


def test_a_recount_after_the_audit_is_an_adjustment_on_the_day_when_it_is_made(pit):
    books = worked_example(Books(pit))
    books.count_box(29_500)
    pit.wait(NEXT_DAY)
    books.audit(accept_missing=True)
    as_audited = posted(books, day="2026-03-01")
    books.count_box(29_900, box=2, counts=1, reason="A strap was miscounted")
    (adjustment,) = books.closing().audit.adjustments
    assert (str(adjustment.made_on), adjustment.by) == ("2026-03-02", "cashier")
    assert adjustment.change == dict.fromkeys(
        ("box_count", "counted_drop", "win", "difference", "box_variance"), 400_00
    )
    assert (books.closing().audit.win, books.report("master")[0]["win"]) == (11_500_00, "11900.00")
    assert posted(books, day="2026-03-01") == as_audited
    assert posted(books, day="2026-03-02") == [
        ["adjustment", "Cash", "400.00", "0.00"],
        ["adjustment", "Table games revenue", "0.00", "400.00"],
    ]


def test_a_shift_that_is_counted_only_after_the_audit_is_posted_whole_then(pit):
    books = Books(pit).open()
    books.buy_in(1, 700)
    pit.wait(NEXT_DAY)
    books.audit(accept_missing=True)
    books.count("close", 9_500)
    books.count_box(700)
    causes = [each.cause for each in books.closing().audit.adjustments]
    assert causes == ["The tray was counted", "Box 2 was counted"]
    assert [
        picked(line, "day adjusts account debit credit") for line in books.report("journal")
    ] == [
        ["2026-03-02", "2026-03-01", "Cash", "700.00", "0.00"],
        ["2026-03-02", "2026-03-01", "Chips at the tables", "0.00", "500.00"],
        ["2026-03-02", "2026-03-01", "Table games revenue", "0.00", "200.00"],
    ]


def test_a_correction_of_rolling_play_adjusts_the_audited_rebate(pit):
    books = Books(pit)
    books.roll(1)
    pit.play(PLAYER_WINS, (1, "banker", 1_000))
    pit.play(PLAYER_WINS, (1, "banker", 400))
    pit.wait(NEXT_DAY)
    books.audit()
    pit.rule("correct_cards", BANKER_WINS)
    assert books.closing().audit.adjustments[0].change == {
        "rolling_volume": -400_00,
        "rebate": -5_00,
    }
    assert posted(books) == [
        ["rebates", "Rolling rebates", "17.50", "0.00"],
        ["rebates", "Rebates payable", "0.00", "17.50"],
        ["adjustment", "Rebates payable", "5.00", "0.00"],
        ["adjustment", "Rolling rebates", "0.00", "5.00"],
    ]


def test_an_adjustment_is_audited_with_its_day_though_the_table_stood_closed(pit):
    books = worked_example(Books(pit))
    books.count_box(29_500)
    pit.wait(NEXT_DAY)
    books.audit(accept_missing=True)
    books.count_box(29_900, box=2, counts=1, reason="A strap was miscounted")
    assert {line["audited"] for line in books.report("journal", day="2026-03-02")} == {False}
    pit.wait(2 * NEXT_DAY)
    books.audit(date(2026, 3, 2), accept_missing=True)
    assert {line["audited"] for line in books.report("journal", day="2026-03-02")} == {True}


def test_a_report_with_too_many_lines_is_refused_rather_than_cut(pit, monkeypatch):
    books = worked_example(Books(pit))
    monkeypatch.setattr(master, "MOST_LINES", 1)
    assert len(books.report("master")) == 1
    monkeypatch.setattr(master, "MOST_LINES", 0)
    with pytest.raises(BadValue, match="too many lines"):
        books.report("master")
