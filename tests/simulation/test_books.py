"""Three gaming days, across a change of the clocks, drawn up again by the accountant."""

from contextlib import ExitStack, closing
from copy import deepcopy
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from domain.application.installation import create_installation
from domain.clock import SimulatedClock
from shoe_driver.feed import open_casino
from shoe_driver.receiver import Receiver
from shoe_driver.simulator import credit
from shoe_driver.simulator.cable import DirectCable
from shoe_driver.simulator.simulation import Plan, dealer_at, run_flat_out, simulated_table
from tests.desk import MARKED
from tests.simulation.accountant import check_books
from tests.simulation.world import accounts_of

BOOKS = ("master", "master-totals", "cash", "rolling", "journal")


def three_days(dealer):
    dealer.cable.plug()
    yield from dealer.sign_in()
    for played in range(135):
        yield from dealer.play_round()
        if played % 15 == 14:
            yield 7 * 3600
            dealer.patrons.change_over()
    yield from dealer.sign_out()


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    folder = tmp_path_factory.mktemp("books")
    (folder / "marked.toml").write_text(MARKED)
    plan = Plan(rounds=0, rules=str(folder / "marked.toml"), unkeyed=[3])
    made = create_installation(folder / "casino", timezone="America/New_York", simulated=True)
    clock = SimulatedClock(datetime(2026, 3, 6, 13, tzinfo=UTC))  # they go forward on the 8th
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        patch.setattr(credit, "_ROLLS", 0.4)
        casino, shifts = stack.enter_context(open_casino(made, clock)), []
        for number in (1, 2, 3):
            table, rules, reader = simulated_table(casino, plan, number)
            cable = DirectCable(
                casino, stack.enter_context(closing(Receiver(casino, table, reader)))
            )
            dealer = dealer_at(casino, table, rules, reader, cable, seed=5, fault_rate=0.2)
            shifts.append((cable, three_days(dealer)))
        run_flat_out(casino, clock, shifts)
    return made


@pytest.fixture(scope="module")
def accounts(installation):
    return accounts_of(installation)


def test_the_books_reconcile_to_the_minor_unit(accounts):
    assert check_books(**accounts) == []
    keyed = [line for line in accounts["master"] if line["table"] != "T3"]
    assert {(line["tray_variance"], line["box_variance"]) for line in keyed} == {(0, 0)}
    assert all(line["difference"] == line["commission"] for line in keyed)
    assert {line["win_by_bets"] for line in accounts["master"] if line["table"] == "T3"} == {None}


def test_the_days_have_every_tender_rolling_play_and_corrections(accounts):
    def seen(topic):
        return [fields for _id, its_topic, fields in accounts["log"] if its_topic == topic]

    assert {line["day"] for line in accounts["master"]} >= {
        "2026-03-06",
        "2026-03-07",
        "2026-03-08",
    }
    assert {each["tender"] for each in seen("Marker.Issued")} == {"marker", "front_money"}
    assert any(due.get("rolling") for each in seen("Round.ChipsOwed") for due in each["dues"])
    assert all(map(seen, ("BuyIn.Taken", "Marker.Repaid", "Marker.Received", "Slip.CageSigned")))
    assert {count["rolling_variance"] for count in seen("Tray.Counted")} == {0}


def test_they_are_the_same_after_a_rebuild(installation, sabot):
    def printed():
        return [
            sabot("report", "--data", installation.folder, "--of", of, "--json").stdout
            for of in BOOKS
        ]

    before = printed()
    sabot("rebuild", "--data", installation.folder)
    assert all(before)
    assert printed() == before


@pytest.mark.parametrize(
    ("report", "column"),
    [
        *(("master", name) for name in ("win", "box_count", "markers_repaid", "opener")),
        ("journal", "debit"),
        ("rolling", "volume"),
        ("rolling", "rebate"),
    ],
)
def test_the_accountant_finds_one_cent(accounts, report, column):
    lines = deepcopy(accounts[report])
    lines[1][column] += Decimal("0.01")
    assert check_books(**accounts | {report: lines})
