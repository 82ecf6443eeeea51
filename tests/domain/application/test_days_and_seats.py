"""Nothing of one day, or of one patron, passes to the next."""

from datetime import date

import pytest

from domain.application import patrons, tables, trays
from domain.application.rounds import dealing, rulings
from domain.errors import BadValue, Forbidden, Unconfirmed, WrongMoment
from domain.game.drawing import Place
from domain.model.table import Settings
from shoe_driver.ports import port_identity
from tests.desk import BANKER_WINS, MARKED, PLAYER_WINS, Desk
from tests.pit import ADMIN, DEALER, RELIEF, SUPERVISOR, faces

A_DAY = 24 * 3600
TOMORROW = date(2026, 3, 2)


def test_an_empty_round_ends_when_the_table_closes(pit):
    desk = Desk(pit).open()
    empty = pit.next_round()
    desk.count("close", 10_000)
    assert (pit.round(empty).status, pit.records) == ("void", [])
    pit.wait(A_DAY)
    dealing.sign_in(pit.casino, RELIEF, pit.table)
    Desk(pit, dealer=RELIEF).count("open", None)
    assert str(pit.view.prompt) == "Start the next round"
    pit.next_round(RELIEF)
    pit.deal(BANKER_WINS)
    assert (pit.view.round.gaming_day, pit.view.round.dealer) == (TOMORROW, "relief")


@pytest.mark.parametrize("protocol", ["angel", "beetek"])
@pytest.mark.parametrize("first", ["next round", "a bet", "a card", "no more bets"])
def test_a_round_that_stood_empty_into_a_new_day_is_not_used(make_pit, protocol, first):
    pit = make_pit(protocol, 'name = "house"')
    stale = pit.next_round()
    tables.save_profile(pit.casino, ADMIN, "house", "[bets]\nbanker = { min = 50 }")
    pit.wait(A_DAY)
    if first == "next round":
        assert pit.next_round() != stale
    elif first == "a bet":
        with pytest.raises(WrongMoment, match="Enter it on round 2"):
            pit.bet(1, "banker", 100)
        pit.bet(1, "banker", 100)
    elif first == "no more bets":
        dealing.close_betting(pit.casino, DEALER, stale)
    pit.deal(BANKER_WINS)
    played = pit.view.round
    assert (played.number, played.gaming_day, played.status) == (2, TOMORROW, "settled")
    assert (played.rules.bets["banker"].minimum, len(pit.records), pit.alerts) == (50, 1, [])


def test_a_keyed_card_does_not_use_it_either(pit):
    rulings.set_manual_entry(pit.casino, SUPERVISOR, pit.table, True, "Out of order")
    stale = pit.next_round()
    pit.wait(A_DAY)
    dealing.key_card(pit.casino, DEALER, stale, Place.P1, *faces("KS"))
    assert (pit.view.round.gaming_day, len(pit.view.round.cards)) == (TOMORROW, 1)


def test_a_round_with_a_bet_keeps_the_day_on_which_it_opened(pit):
    pit.next_round()
    pit.bet(1, "banker", 100)
    pit.wait(A_DAY)
    pit.deal(BANKER_WINS)
    assert (pit.view.round.number, pit.view.round.gaming_day) == (1, date(2026, 3, 1))


def test_cash_is_reported_again_after_a_mistaken_buy_in_is_voided(pit):
    desk = Desk(pit).open(100_000)
    trays.void_buy_in(pit.casino, DEALER, desk.buy_in(1, 50_000), "A slip", SUPERVISOR)
    desk.buy_in(1, 12_000)
    desk.buy_in(1, 1_000)
    assert [text.split()[6] for text in desk.alerts("cash_threshold")] == ["12,000.00", "50,000.00"]


@pytest.mark.parametrize(("own", "anonymous"), [(0, 12_000), (12_000, 100), (6000, 6000)])
def test_naming_a_patron_gives_one_cash_alert_between_the_two(pit, own, anonymous):
    desk = Desk(pit).open(100_000)
    desk.seat(1, "88001", "Member One")
    if own:
        desk.buy_in(1, own)
    stranger = desk.seat(2)
    desk.buy_in(2, anonymous)
    patrons.identify(pit.casino, DEALER, stranger, "88001", "")
    desk.buy_in(2, 100)
    assert len(desk.alerts("cash_threshold")) == 1


def test_a_merge_is_confirmed_with_the_name_in_view_and_a_supervisor_can_undo_it(pit):
    desk = Desk(pit).open()
    member, stranger = desk.seat(1, "88001", "Member One"), desk.seat(2)
    desk.buy_in(2, 500)
    for stale in ("", "somebody else"):
        with pytest.raises(Unconfirmed, match="88001 is Member One") as asked:
            patrons.identify(pit.casino, DEALER, stranger, "88001", "", stale)
    assert desk.account(member).cash == []
    patrons.identify(pit.casino, DEALER, stranger, "88001", "", asked.value.confirmation)
    assert desk.account(member).cash[0].amount == 500_00
    with pytest.raises(Forbidden):
        patrons.separate(pit.casino, DEALER, stranger)
    assert [patrons.separate(pit.casino, SUPERVISOR, stranger) for _ in range(2)] == [True, False]
    assert (desk.account(member).cash, desk.account(stranger).cash[0].amount) == ([], 500_00)


def test_a_supervisor_can_merge_a_mistyped_number_back(pit):
    desk = Desk(pit).open()
    member, mistyped, stranger = (
        desk.seat(1, "88001", "Member One"),
        desk.seat(2, "80001"),
        desk.seat(3),
    )
    patrons.identify(pit.casino, DEALER, stranger, "80001", "")
    desk.buy_in(2, 500)
    desk.buy_in(3, 200)
    with pytest.raises(BadValue, match="A supervisor can join the two"):
        patrons.identify(pit.casino, DEALER, mistyped, "88001", "", member)
    patrons.identify(pit.casino, SUPERVISOR, mistyped, "88001", "", member)
    assert (desk.account(member).visits, desk.account(member).cash[0].amount) == (3, 700_00)
    assert desk.seat(5, "80001") not in (member, mistyped)


def test_a_table_goes_out_of_use_only_when_nothing_is_left_on_it(make_pit):
    pit = make_pit(rules=MARKED)
    desk = Desk(pit).open()
    pit.play(BANKER_WINS, (1, "banker", 100))
    retire = ADMIN, pit.table, Settings(pit.reader, "marked", in_use=False), port_identity
    with pytest.raises(WrongMoment, match=r"tray is open; commission is owed; patrons are seated"):
        tables.change_table(pit.casino, *retire)
    desk.collect(1, 5)
    desk.count("close", 9905)
    assert tables.change_table(pit.casino, *retire)


def test_a_mark_at_an_empty_chair_does_not_pass_to_the_next_patron(make_pit):
    pit = make_pit(rules=MARKED)
    desk = Desk(pit).open()
    pit.play(BANKER_WINS, (1, "banker", 100))
    with pytest.raises(WrongMoment, match="Somebody is in seat 1"):
        desk.seat(1, "88001")
    with pytest.raises(WrongMoment, match=r"owes 5\.00"):
        desk.leave(1)
    desk.collect(1, 5)
    desk.leave(1)
    desk.seat(1, "88001")
    assert desk.tray.owed == {}


def test_rules_cannot_take_away_a_seat_that_somebody_is_in(make_pit):
    pit = make_pit(rules='name = "house"')
    desk, fewer = Desk(pit), "seats = [1, 2, 3]"
    desk.seat(8)
    pit.play(PLAYER_WINS)
    with pytest.raises(WrongMoment, match="no seat 8, which is taken at T1"):
        tables.save_profile(pit.casino, ADMIN, "house", fewer)
    desk.leave(8)
    tables.save_profile(pit.casino, ADMIN, "house", fewer)
    assert pit.view.rules.seats == ("1", "2", "3")
