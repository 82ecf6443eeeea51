import pytest

from domain.application import trays
from domain.errors import BadValue, Forbidden, NotFound, WrongMoment
from tests.desk import Desk
from tests.pit import DEALER, MANAGER, RELIEF, SUPERVISOR


@pytest.fixture
def desk(pit):
    return Desk(pit).open(10_000)


def test_numbers_have_no_gaps_across_tables_refusals_and_voids(pit, desk):
    other = desk.another().open()
    numbers = [desk.request("fill", 100), other.request("credit", 200)]
    with pytest.raises(BadValue, match="needs some chips"):
        desk.request("fill", 0)
    trays.void_slip(pit.casino, SUPERVISOR, 2, "Not needed")
    with pit.casino.store.write():  # as a simulation does, in one transaction
        numbers += [other.request("fill", 300), desk.request("fill", 400)]
    assert numbers == [1, 2, 3, 4]
    with pytest.raises(NotFound):
        desk.slip(5)


def test_chips_move_only_when_a_second_person_confirms(pit, desk):
    number = desk.request("fill", 2000)
    for actor in (DEALER, RELIEF):  # the one who asked, and a dealer from elsewhere
        with pytest.raises(Forbidden):
            trays.confirm_slip(pit.casino, actor, number)
    assert desk.tray.expected == 10_000_00
    trays.confirm_slip(pit.casino, SUPERVISOR, number)
    assert desk.tray.expected == 12_000_00


def test_no_credit_takes_more_than_the_tray_should_hold(pit, desk):
    with pytest.raises(WrongMoment, match="more than the tray should hold"):
        desk.request("credit", 10_001)
    assert [desk.request("credit", 10_000), desk.request("credit", 1)] == [1, 2]
    trays.confirm_slip(pit.casino, SUPERVISOR, 1)
    with pytest.raises(WrongMoment, match="more than the tray should hold"):
        trays.confirm_slip(pit.casino, SUPERVISOR, 2)
    assert (desk.tray.expected, desk.slip(2).status) == (0, "requested")


def test_retries_make_one_slip_and_move_its_chips_once(pit, desk):
    assert desk.request("credit", 500, key="k") == desk.request("credit", 500, key="k") == 1
    with pytest.raises(WrongMoment, match="different slip"):
        desk.request("credit", 600, key="k")
    for _ in range(2):
        trays.confirm_slip(pit.casino, SUPERVISOR, 1)
    with pytest.raises(WrongMoment, match="already confirmed"):
        trays.confirm_slip(pit.casino, MANAGER, 1)
    assert desk.tray.expected == 9500_00


def test_a_slip_is_voided_by_a_supervisor_with_a_reason_and_stays_on_record(pit, desk):
    number = desk.request("fill", 2000)
    with pytest.raises(Forbidden):
        trays.void_slip(pit.casino, DEALER, number, "Mine")
    with pytest.raises(BadValue):
        trays.void_slip(pit.casino, SUPERVISOR, number, "")
    trays.void_slip(pit.casino, SUPERVISOR, number, "Wrong table")
    with pytest.raises(WrongMoment, match="already void"):
        trays.confirm_slip(pit.casino, SUPERVISOR, number)
    slip = desk.slip(number)
    assert (slip.status, slip.amount, slip.void_reason) == ("void", 2000_00, "Wrong table")


def test_voiding_a_confirmed_slip_takes_two_and_takes_its_chips_back(pit, desk):
    number = desk.move("fill", 2000)
    for approver in (None, SUPERVISOR):
        with pytest.raises(Forbidden, match="two people"):
            trays.void_slip(pit.casino, SUPERVISOR, number, "Never came", approver)
    trays.void_slip(pit.casino, DEALER, number, "Never came", SUPERVISOR)
    assert desk.count("close", 10_000) == 0


def test_a_slip_that_a_count_has_covered_cannot_be_voided(pit, desk):
    number = desk.move("fill", 2000)
    desk.count("shift", 12_000)
    with pytest.raises(WrongMoment, match="counted since"):
        trays.void_slip(pit.casino, DEALER, number, "Too late", SUPERVISOR)
    assert desk.slip(number).status == "confirmed"


def test_a_waiting_slip_outlasts_a_shift_count_but_stops_the_closing(pit, desk):
    number = desk.request("fill", 2000)
    assert desk.count("shift", 10_000) == 0
    with pytest.raises(WrongMoment, match="Slip 1 is neither"):
        desk.count("close", 10_000)
    trays.confirm_slip(pit.casino, SUPERVISOR, number)
    assert desk.count("close", 12_000) == 0
    assert desk.last_count.flows["fills"] == 2000_00
