"""What a ruling leaves to pay or collect is state, until somebody clears it."""

from datetime import date

import pytest

from domain.application.money import debts
from domain.application.rounds import dealing
from domain.audit.verification import verify_deeply, verify_log
from domain.errors import Forbidden, NotFound, Overtaken
from domain.model.book import Spot
from domain.views.reports.unfinished import unfinished_in
from shoe_driver.feed import open_casino
from tests.desk import BANKER_WINS, MARKED, PLAYER_WINS, Desk
from tests.pit import DEALER, MANAGER, RELIEF, SUPERVISOR


def owed(pit):
    return [(each.number, d.seat, d.amount) for each in pit.view.owing for d in each.debts]


def corrected_twice(pit):
    round_id = pit.play(BANKER_WINS, (1, "player", 100), (2, "banker", 100)).id
    pit.rule("correct_bets", stakes={Spot("1", "player"): 500_00})
    pit.rule("correct_bets", stakes={Spot("2", "banker"): 200_00})
    return round_id


def test_each_correction_is_owed_through_later_rounds_a_close_a_new_day_and_a_restart(
    make_pit, database_url
):
    pit = make_pit(database_url=database_url)
    desk = Desk(pit).open()
    round_id = corrected_twice(pit)
    for _ in range(9):
        pit.play(PLAYER_WINS)
    assert desk.count("close", 10_005) == -305_00
    pit.wait(24 * 3600)
    pit.casino.close()
    assert owed(pit) == [(1, "1", -400_00), (1, "2", 95_00)]
    with pit.casino.store.read() as cache:
        calendar = pit.casino.installation.calendar
        (unfinished,) = unfinished_in(cache, pit.casino.currency, calendar, date(2026, 3, 1))
    assert "collect 400.00 from seat 1; pay 95.00 to seat 2" in unfinished.text

    with open_casino(pit.casino.installation, pit.clock) as other_process:
        debts.settle(other_process, DEALER, round_id, [2])
    debts.write_off(pit.casino, DEALER, round_id, 1, "They have left", SUPERVISOR)
    assert owed(pit) == []
    first, second = pit.round(round_id).debts
    assert (first.cleared_by, first.asked_by, first.reason) == (
        "supervisor",
        "dealer",
        "They have left",
    )
    assert (second.cleared_by, second.cleared_at) == ("dealer", pit.clock())
    installation = pit.casino.installation
    assert verify_deeply(installation, verify_log(installation), lambda _: None).faults == []


def test_a_double_tap_settles_once_and_a_second_screen_is_told_to_move_no_chips(pit):
    round_id = corrected_twice(pit)
    for _ in range(2):
        debts.settle(pit.casino, DEALER, round_id, [1])
    with pytest.raises(Overtaken, match="dealer has already settled that"):
        debts.settle(pit.casino, SUPERVISOR, round_id, [2, 1])
    with pytest.raises(Overtaken):
        debts.write_off(pit.casino, DEALER, round_id, 1, "Too late", SUPERVISOR)
    with pytest.raises(NotFound):
        debts.settle(pit.casino, DEALER, round_id, [3])
    assert (len(pit.events("Round.DebtSettled")), owed(pit)) == (1, [(1, "2", 95_00)])


@pytest.mark.parametrize(
    ("asker", "approver"), [(SUPERVISOR, SUPERVISOR), (DEALER, RELIEF), (RELIEF, MANAGER)]
)
def test_writing_off_takes_the_tables_dealer_or_a_supervisor_and_another_supervisor(
    pit, asker, approver
):
    round_id = corrected_twice(pit)
    with pytest.raises(Forbidden):
        debts.write_off(pit.casino, asker, round_id, 1, "They have left", approver)
    assert len(owed(pit)) == 2


def test_a_void_after_payment_takes_back_wins_and_gives_back_losses(pit):
    pit.play(BANKER_WINS, (1, "player", 100), (2, "banker", 100))
    pit.rule("void")
    assert owed(pit) == [(1, "1", 100_00), (1, "2", -95_00)]


@pytest.mark.parametrize(
    ("action", "dues"), [("confirm", [-100_00, 100_00]), ("void", [100_00, 100_00])]
)
def test_a_held_round_owes_its_chips_only_if_its_pay_sheet_has_left_the_screen(
    make_pit, action, dues
):
    pit = make_pit(rules=MARKED)
    for dealer_goes_on in (False, True):
        round_id = pit.next_round()
        pit.bet(1, "player", 100)
        pit.bet(2, "banker", 100)
        dealing.hold_round(pit.casino, DEALER, round_id, "A dispute")
        pit.deal(BANKER_WINS)
        if dealer_goes_on:
            pit.next_round()
        assert [
            d.amount for d in pit.rule(action, round_id=round_id).debts
        ] == dues * dealer_goes_on
