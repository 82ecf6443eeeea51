"""Shifts, boxes and the master report. Amounts are worked out by hand."""

from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

import pytest

from domain.application import alerts, staff
from domain.application.access import Actor
from domain.application.books import count_room, procedures
from domain.application.books.count_room import BoxContents
from domain.application.edits import fingerprint
from domain.application.money import queries, slips
from domain.errors import BadValue, Forbidden, Overtaken, WrongMoment
from domain.gaming_day import Calendar
from domain.model.procedures import Practice
from domain.model.staff import Role
from domain.views.books.boxes import BoxFilter
from tests.books import CASHIER, CLERK, PRACTICE, SHIFTS, Books, picked, worked_example
from tests.desk import BANKER_WINS, MARKED, Desk
from tests.pit import ADMIN, AUDITOR, DEALER, MANAGER, SUPERVISOR

HOUR = 3600


@pytest.fixture
def books(pit):
    return Books(pit)


def test_the_worked_example(books):
    worked_example(books)
    assert picked(books.report("master")[0], "closer box_count win") == ["57000.00", None, None]
    books.count_box(29_500)
    assert books.report("master") == [
        {
            "day": "2026-03-01",
            "shift": "Swing",
            "table": "T1",
            "currency": "USD",
            "opener": "100000.00",
            "closer": "57000.00",
            "fills": "20000.00",
            "credits": "5000.00",
            "markers_issued": "50000.00",
            "markers_repaid": "10000.00",
            "cash_keyed": "30000.00",
            "box_count": "29500.00",
            "counted_drop": "79500.00",
            "win": "11500.00",
            "win_by_bets": "12000.00",
            "difference": "-500.00",
            "tray_variance": "0.00",
            "box_variance": "-500.00",
            "commission": "0.00",
            "hold": "0.1447",
        }
    ]


def test_chips_handed_out_for_no_cash_show_at_that_table_and_shift(books):
    other = books.another().open(20_000)
    books.open(20_000)
    books.pit.wait(HOUR)
    books.count("shift", 20_000)
    books.count_box(0)
    books.buy_in(1, 9_000)
    other.buy_in(1, 9_000)
    books.pit.wait(7 * HOUR)
    assert (books.count("close", 11_000), other.count("close", 11_000)) == (0, 0)
    books.count_box(0)
    honest = BoxContents("T2", 2, other.chips(9_000))
    count_room.count_boxes(books.casino, CASHIER, [honest], CLERK)
    assert [picked(line, "shift table box_variance win") for line in books.report("master")] == [
        ["Swing", "T1", "0.00", "0.00"],
        ["Night", "T1", "-9000.00", "-9000.00"],
        ["Night", "T2", "0.00", "0.00"],
    ]
    assert books.alerts("box_variance") == ["Box 3, of 2026-03-01, was counted 9,000.00 short."]


def test_the_difference_is_split_into_tray_box_and_commission(make_pit):
    books = Books(make_pit(rules=MARKED)).open()
    books.buy_in(1, 1_000)
    books.pit.play(BANKER_WINS, (1, "banker", 200))
    books.waive(1, 10)
    books.count("close", 10_000 - 1_000 - 200 - 25)
    books.count_box(1_003)
    names = "win win_by_bets difference tray_variance box_variance commission"
    expected = ["-222.00", "-190.00", "-32.00", "-25.00", "3.00", "-10.00"]
    assert picked(books.report("master")[0], names) == expected
    assert books.alerts("box_variance") == []


def test_a_variance_is_closed_only_by_an_explanation_from_somebody_who_was_not_there(books):
    worked_example(books).count_box(29_500)
    (alert,) = (each for each in books.pit.alerts if each.kind == "box_variance")
    with pytest.raises(WrongMoment, match="explanation"):
        alerts.close(books.casino, MANAGER, alert.id, "Seen")
    with pytest.raises(Forbidden, match="supervisor worked at T1"):
        count_room.explain_variance(books.casino, SUPERVISOR, "T1", 2, "A slip of mine", 1)
    for _tap in range(2):
        count_room.explain_variance(books.casino, AUDITOR, "T1", 2, "Keyed twice", 1)
    with pytest.raises(Overtaken, match="auditor has already explained"):
        count_room.explain_variance(books.casino, MANAGER, "T1", 2, "Something else", 1)
    assert books.alerts("box_variance") == []
    assert len(books.pit.events("Box.Explained")) == 1


def test_a_recount_is_a_new_entry_with_a_reason_and_its_own_alert(books):
    worked_example(books)
    assert (books.count_box(29_500), books.count_box(29_500, box=2)) == (1, 0)
    with pytest.raises(Overtaken, match="counted already, by cashier"):
        books.count_box(30_000, box=2)
    with pytest.raises(BadValue, match="Give a reason"):
        books.count_box(29_000, box=2, counts=1)
    books.count_box(29_000, box=2, counts=1, reason="A strap was short")
    assert books.alerts("box_variance") == ["Box 2, of 2026-03-01, was counted 1,000.00 short."]
    with pytest.raises(Overtaken, match="counted again"):
        count_room.explain_variance(books.casino, AUDITOR, "T1", 2, "Of the first count", 1)
    books.count_box(30_000, box=2, counts=2, reason="Found in the box's lid")
    box = count_room.box(books.casino, AUDITOR, "T1", 2)
    assert [count.variance for count in box.counts] == [-500_00, -1000_00, 0]
    assert (books.alerts("box_variance"), books.report("master")[0]["win"]) == ([], "12000.00")


def test_a_box_takes_two_cashiers_who_did_not_work_the_table(books):
    worked_example(books)
    staff.change_user(books.casino, ADMIN, DEALER.name, Role.CASHIER, None)
    promoted = Actor(DEALER.name, Role.CASHIER)
    for pair, why in (
        ((CASHIER, CASHIER), "two people"),
        ((CASHIER, MANAGER), "may not count boxes"),
        ((AUDITOR, CLERK), "may not count boxes"),
        ((CASHIER, promoted), "dealer worked at T1"),
    ):
        with pytest.raises(Forbidden, match=why):
            books.count_box(30_000, box=2, by=pair)


def test_one_bad_row_leaves_the_whole_sheet_uncounted(books):
    worked_example(books)
    rows = [BoxContents("T1", 2, {100_00: 300}), BoxContents("T1", 2, {100_00: 1})]
    with pytest.raises(BadValue, match="twice"):
        count_room.count_boxes(books.casino, CASHIER, rows, CLERK)
    assert books.pit.events("Box.Counted") == []


def test_a_count_in_mid_shift_leaves_the_box_on_the_table_and_a_close_pulls_it(books):
    books.open()
    for purpose, left in (("shift", 9_900), ("close", 9_800)):
        books.buy_in(1, 100)
        books.count(purpose, left)
    books.count("open", None)
    books.buy_in(1, 50)
    books.count("close", 9_750)
    assert [box.number for box in count_room.labels(books.casino, CASHIER, BoxFilter())] == [2, 5]
    books.count_box(200)
    assert books.report("master")[0]["win"] is None
    books.count_box(50)
    (line,) = books.report("master")
    assert picked(line, "opener closer box_count win") == ["10000.00", "9750.00", "250.00", "0.00"]


def test_chips_that_go_from_a_closed_tray_are_a_loss_that_needs_no_box(books):
    books.open().count("close", 10_000)
    books.count_box(0)
    books.pit.wait(12 * HOUR)
    books.count("open", 9_600)
    line = books.report("master", day="2026-03-02")[0]
    assert picked(line, "shift win tray_variance") == ["Day", "-400.00", "-400.00"]


def test_totals_run_through_the_month_and_the_year_and_say_what_they_lack(books):
    books.open(10_000)
    for hours, closer in ((1, 10_100), (24, 10_300), (24 * 62, 10_700), (2, 11_500)):
        books.pit.wait(hours * HOUR)
        books.count("shift", closer)
        if closer != 11_500:
            books.count_box(0)
    wins = [picked(line, "day win") for line in books.report("master")]
    assert wins[:3] == [
        ["2026-03-01", "100.00"],
        ["2026-03-02", "200.00"],
        ["2026-04-02", "400.00"],
    ]
    totals = [
        picked(t, "total win uncounted")
        for t in books.report("master-totals", from_day="2026-03-02")
    ]
    assert totals == [
        *(
            ["day", "200.00", "0"],
            ["month_to_date", "300.00", "0"],
            ["year_to_date", "300.00", "0"],
        ),
        *(
            ["day", "400.00", "0"],
            ["month_to_date", "400.00", "0"],
            ["year_to_date", "700.00", "0"],
        ),
        *(["day", None, "1"], ["month_to_date", None, "1"], ["year_to_date", "700.00", "1"]),
    ]
    assert books.report("master-totals", from_day="2026-05-01")[-1]["win"] == "700.00"


def test_a_tray_in_play_has_a_line_with_only_its_opener(books):
    books.open()
    assert picked(books.report("master")[0], "shift opener closer win") == [
        "Swing",
        "10000.00",
        None,
        None,
    ]


def test_a_house_that_sets_nothing_pulls_no_box_and_has_no_win_by_counts(pit):
    desk = Desk(pit).open()
    desk.count("close", 10_000)
    assert (pit.events("Box.Begun"), desk.last_count.shift) == ([], "")


def test_a_blind_tray_tells_those_who_count_it_nothing_until_they_have(pit):
    books = Books(pit, blind_counts=True).open()
    pit.play(BANKER_WINS, (1, "player", 100))
    for actor, told in ((DEALER, None), (SUPERVISOR, None), (AUDITOR, 10_100_00)):
        tray = queries.tray(books.casino, actor, "T1")
        assert (tray.expected, tray.win is None, tray.keyed) == (told, told is None, True)
    assert pit.view.tray.expected is None
    assert books.count("shift", 10_000) == -100_00


def test_a_house_can_have_the_cage_sign_before_chips_move(pit):
    books = Books(pit, cage_signs=True).open()
    number = books.request("fill", 500)
    with pytest.raises(WrongMoment, match="cage has not signed slip 1"):
        slips.confirm_slip(books.casino, SUPERVISOR, number)
    with pytest.raises(Forbidden):
        slips.sign_slip_for_cage(books.casino, SUPERVISOR, number)
    for cashier in (CASHIER, CLERK):
        slips.sign_slip_for_cage(books.casino, cashier, number)
    with pytest.raises(Forbidden, match="two people"):
        slips.void_slip(books.casino, SUPERVISOR, number, "The chips have left the cage")
    slips.confirm_slip(books.casino, SUPERVISOR, number)
    assert (books.slip(number).cage_signed_by, books.tray.expected) == ("cashier", 10_500_00)


@pytest.mark.parametrize(
    ("practice", "why"),
    [
        ({"shifts": {"Day": "07:00"}}, "start with the gaming day, at 06:00"),
        ({"shifts": {"Day": "06:00", "day": "14:00"}}, "same name"),
        ({"shifts": {"Day": "06:00", "Late": "6:00"}}, "same time"),
        ({"shifts": {"Day": "25:00"}}, "such as 14:00"),
        *(
            ({"programmes": {"A": r}}, "not a rate")
            for r in ("-1", "11", "NaN", "1,25", "1e-9", "")
        ),
        ({"notes": [0]}, "above 0"),
    ],
)
def test_a_practice_that_cannot_work_is_refused(pit, practice, why):
    with pytest.raises(BadValue, match=why):
        procedures.set_practice(pit.casino, ADMIN, Practice(**practice))


def test_a_stale_form_does_not_undo_another_admins_change(books):
    seen = fingerprint(procedures.practice(books.casino, ADMIN))
    books.keep(blind_counts=True)
    with pytest.raises(Overtaken):
        procedures.set_practice(books.casino, ADMIN, PRACTICE, seen)


def test_a_rate_above_the_edge_on_each_chip_lost_is_warned_of(books):
    books.keep(programmes={"Fair": "2.37", "Generous": "2.38 %"})
    assert procedures.rate_warnings(books.casino, AUDITOR) == [
        "At 2.38%, Generous gives the edge away: the house breaks even on Banker at 2.3707%."
    ]


@pytest.mark.parametrize(
    ("utc", "day", "shift"),
    [
        ((3, 8, 2, 59), 7, "Swing"),
        ((3, 8, 3, 0), 7, "Night"),
        ((3, 8, 9, 59), 7, "Night"),  # the clocks have gone forward, so it lasts seven hours
        ((3, 8, 10, 0), 8, "Day"),
    ],
)
def test_shifts_go_by_the_casinos_clocks(utc, day, shift):
    calendar, moment = (
        Calendar(ZoneInfo("America/New_York"), time(6)),
        datetime(2026, *utc, tzinfo=UTC),
    )
    starts = Practice(SHIFTS).shift_starts
    assert (calendar.day_of(moment), calendar.shift_of(moment, starts)) == (
        date(2026, 3, day),
        shift,
    )
