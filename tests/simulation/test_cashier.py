"""The simulated cashier counts chips that it moved itself, so its counts test the books."""

from contextlib import closing
from datetime import UTC, datetime

from domain.application.installation import create_installation
from domain.clock import SimulatedClock
from domain.views.alerts import open_alerts
from domain.views.money.trays import counts
from shoe_driver.feed import open_casino
from shoe_driver.receiver import Receiver
from shoe_driver.simulator.cable import DirectCable
from shoe_driver.simulator.simulation import Plan, dealer_at, run_flat_out, simulated_table
from tests.desk import MARKED

SHORTAGE = 1234_56


def test_every_count_agrees_until_chips_are_taken_and_then_by_exactly_that_much(tmp_path):
    rules_file = tmp_path / "marked.toml"
    rules_file.write_text(MARKED)
    plan = Plan(rounds=0, rules=str(rules_file))
    installation = create_installation(tmp_path / "casino", simulated=True)
    clock = SimulatedClock(datetime(2026, 3, 1, 21, 45, tzinfo=UTC))

    def shift(dealer):
        dealer.cable.plug()
        yield from dealer.sign_in()
        for played in range(180):
            yield from dealer.play_round()
            if played == 60:
                yield 7 * 3600  # to shortly before the gaming day ends
        dealer.cashier.chips -= SHORTAGE
        yield from dealer.sign_out()

    with open_casino(installation, clock) as casino:
        table, rules, reader = simulated_table(casino, plan, 1)
        with closing(Receiver(casino, table, reader)) as receiver:
            cable = DirectCable(casino, receiver)
            dealer = dealer_at(casino, table, rules, reader, cable, seed=3, fault_rate=0.25)
            run_flat_out(casino, clock, [(cable, shift(dealer))])
        with casino.store.query() as sql:
            taken = counts(sql, table, None, 10)[::-1]
            alerts = [alert.text for alert in open_alerts(sql) if alert.kind == "variance"]
            ((win, commission),) = sql.execute("SELECT SUM(win), SUM(commission) FROM rounds")
            ((corrected,),) = sql.execute(
                "SELECT COUNT(*) FROM rounds WHERE flags LIKE '%corrected%'"
            )
    found = [(count.purpose, count.variance) for count in taken]
    assert found == [("open", 0), ("shift", 0), ("day_end", 0), ("close", -SHORTAGE)]
    assert alerts == ["The tray was counted 1,234.56 short."]
    assert sum(count.counted_win + count.waived for count in taken[1:]) == win - SHORTAGE
    assert all((commission, corrected, sum(count.flows["drop"] for count in taken)))
