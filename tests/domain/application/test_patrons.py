from datetime import date

import pytest

from domain.application import patrons, trays
from domain.application.patrons import seats as seating
from domain.application.rounds import betting
from domain.errors import BadValue, Forbidden, WrongMoment
from domain.model.book import Chair
from domain.views.patrons.identities import find_patrons
from domain.views.patrons.play import bet_page, visit_page
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.search import every_round
from tests.desk import BANKER_WINS, PLAYER_WINS, TIE, Desk
from tests.pit import ADMIN, AUDITOR, DEALER, RELIEF, SUPERVISOR


@pytest.fixture
def desk(pit):
    return Desk(pit).open(100_000)


def test_a_patrons_totals_count_settled_bets_and_theo_is_by_the_published_edges(pit, desk):
    patron = desk.seat(1, "1042", "Member 1042")
    pit.play(BANKER_WINS, (1, "banker", 1000), (1, "tie", 100), (2, "player", 77))  # +950 -100
    pit.play(TIE, (1, "player", 500))  # a push is turnover
    pit.play(PLAYER_WINS, (1, "player", 9000))
    pit.rule("void")
    pit.wait(1800)
    desk.leave(1)
    pit.wait(600)
    account = desk.account(patron)
    assert (account.visits, account.seconds_at_table // 60, account.rounds) == (1, 30, 2)
    assert (account.turnover, account.average_bet, account.win) == (1600_00, 800_00, -850_00)
    # 1,000 x 1.0579% + 100 x 14.3596% + 500 x 1.2351%
    assert account.theo == 31_11


def test_a_bet_belongs_to_whoever_sat_there_then(pit, desk):
    first = desk.seat(1)
    pit.play(BANKER_WINS, (1, "player", 100))
    desk.leave(1)
    second = desk.seat(1)
    pit.play(BANKER_WINS, (1, "player", 30))
    assert [desk.account(each).turnover for each in (first, second)] == [100_00, 30_00]


def test_nobody_leaves_a_bet_behind_or_sits_on_somebody_else(pit, desk):
    assert desk.seat(1, "a7") == desk.seat(1, " A7 ")
    with pytest.raises(WrongMoment, match="Somebody is in seat 1"):
        desk.seat(1, "B8")
    pit.next_round()
    pit.bet(1, "banker", 100)
    with pytest.raises(WrongMoment, match="has a bet"):
        desk.leave(1)


def test_anonymous_play_becomes_the_members_when_they_are_recognised(pit, desk):
    member = desk.seat(1, "1042")
    pit.play(BANKER_WINS, (1, "player", 100))
    desk.leave(1)
    stranger = desk.seat(2)
    pit.play(BANKER_WINS, (2, "player", 50))
    pit.play(BANKER_WINS, (3, "player", 5))
    assert patrons.identify(pit.casino, DEALER, stranger, "1042", "") == member
    account = desk.account(stranger)
    assert (account.who.id, account.visits, account.turnover) == (member, 2, 150_00)
    with pit.casino.store.query() as sql:
        for either in (member, stranger):
            assert [r["number"] for r in every_round(sql, RoundFilter(patron=either))] == [1, 2]


def test_a_member_cannot_become_another_and_only_a_supervisor_changes_their_details(pit, desk):
    one, _ = desk.seat(1, "1", "Member 1"), desk.seat(2, "2", "Member 2")
    with pytest.raises(BadValue, match="another member"):
        patrons.identify(pit.casino, SUPERVISOR, one, "2", "")
    with pytest.raises(Forbidden):
        patrons.identify(pit.casino, DEALER, one, "", "张三")
    patrons.identify(pit.casino, SUPERVISOR, one, "", "张三")
    assert desk.account(one).who.label == "张三"


def test_cash_is_totalled_across_tables_and_alerts_once_above_the_threshold(desk):
    other, member = desk.another().open(100_000), desk.seat(1, "1042", "Member 1042")
    other.seat(5, "1042")
    desk.buy_in(1, 6000)
    other.buy_in(5, 4000)
    assert desk.alerts("cash_threshold") == []
    other.buy_in(5, "0.01")
    desk.buy_in(1, 100)
    assert desk.alerts("cash_threshold") == [
        f"Patron {member[:6]} has bought in for 10,000.01 in cash on 2026-03-01."
    ]


def test_recognition_adds_up_cash_that_was_under_the_threshold_apart(pit, desk):
    desk.seat(1, "1042")
    stranger = desk.seat(2)
    desk.buy_in(1, 6000)
    desk.buy_in(2, 6000)
    assert desk.alerts("cash_threshold") == []
    patrons.identify(pit.casino, DEALER, stranger, "1042", "")
    (alert,) = desk.alerts("cash_threshold")
    assert "12,000.00" in alert


def test_cash_of_another_gaming_day_and_voided_cash_do_not_count(pit, desk):
    member = desk.seat(1, "1042")
    desk.buy_in(1, 9000)
    pit.wait(9 * 3600)  # past 06:00
    trays.void_buy_in(pit.casino, DEALER, desk.buy_in(1, 8000), "Mistyped", SUPERVISOR)
    desk.buy_in(1, 7000)
    cash = [(each.day, each.amount) for each in desk.account(member).cash]
    assert cash == [(date(2026, 3, 2), 7000_00), (date(2026, 3, 1), 9000_00)]
    assert desk.alerts("cash_threshold") == []


def test_a_dealer_knows_only_who_sits_at_their_own_table(pit, desk):
    desk.seat(1, "1042", "张三")
    seen = {
        actor.name: seating.sitters(pit.casino, actor, "T1")[Chair("1")].name
        for actor in (DEALER, RELIEF, AUDITOR)
    }
    assert seen == {"dealer": "张三", "relief": "", "auditor": "张三"}


def test_erasure_leaves_no_name_or_number_in_any_file_and_the_log_verifies(pit, desk, sabot):
    member = desk.seat(1, "ZX-990042", "Quennell 张三")
    desk.buy_in(1, 20_000)
    pit.play(BANKER_WINS, (1, "player", 100))
    with pytest.raises(Forbidden):
        patrons.erase(pit.casino, SUPERVISOR, member)
    patrons.erase(pit.casino, ADMIN, member)
    account = desk.account(member)
    assert (account.who.is_anonymous, account.turnover) == (True, 100_00)
    sabot("verify", "--data", pit.folder, "--deep")
    for file in pit.folder.rglob("*"):
        if file.is_file():
            stored = file.read_bytes()
            assert not any(t.encode() in stored for t in ("990042", "Quennell", "张三")), file.name


def test_patrons_are_found_by_part_of_a_number_or_name_or_by_their_alias(pit, desk):
    one, two = desk.seat(1, "m-1042", "Member 100%"), desk.seat(2, "77", "李四")
    nobody = desk.seat(3)
    searches = {"M-10": [one], "mEMBER": [one], "%": [one], "_": [], "李": [two]}
    searches |= {f"Patron {nobody[:6]}": [nobody], "": [nobody, two, one]}
    with pit.casino.store.query() as sql:
        assert {s: [p.who.id for p in find_patrons(sql, s)] for s in searches} == searches


def test_the_bets_of_patrons_who_have_all_left_are_not_repeated(pit, desk):
    pit.play(BANKER_WINS, (1, "player", 100))
    desk.count("close", 10_100)
    desk.open(10_100)
    assert str(pit.view.prompt) == "Start the next round"
    pit.next_round()
    assert not pit.view.can_repeat
    with pytest.raises(WrongMoment, match="no bets to repeat"):
        betting.repeat(pit.casino, pit.ticket())


def test_pages_of_bets_and_visits_miss_nothing_and_repeat_nothing(pit, desk):
    for stake in (10, 20, 30):
        member = desk.seat(1, "1042")
        pit.play(BANKER_WINS, (1, "player", stake), (1, "tie", 1))
        desk.leave(1)
    who = desk.account(member).who
    with pit.casino.store.query() as sql:
        newer, mark = bet_page(sql, who, None, 2)
        older, end = bet_page(sql, who, mark, 2)
        assert [bet.stake // 100 for bet in newer + older] == [30, 1, 20, 1, 10, 1]
        visits, mark = visit_page(sql, who, None, 2)
        (first,), no_more = visit_page(sql, who, mark, 2)
        assert visits[0].seated_at > visits[1].seated_at > first.seated_at
    assert end is no_more is None
