"""The simulated supervisor of a pit, and simulated dealers whom a real one interrupts."""

import io
from contextlib import closing

from domain.application.access import Actor
from domain.application.installation.opening import open_simulated
from domain.application.patrons.importing import import_members
from domain.application.patrons.seats import sitters
from domain.clock import SimulatedClock, system_clock
from domain.model.table import Table
from domain.store.recorder import events_after
from domain.views.alerts import open_alerts
from domain.views.directory import everyone
from shoe_driver.feed import open_casino
from shoe_driver.receiver import Receiver
from shoe_driver.simulator import simulation
from shoe_driver.simulator.cable import DirectCable


def test_simulated_pits_have_limits_exclusions_notes_and_closed_alerts(sabot, tmp_path):
    options = "--rounds", 150, "--tables", 3, "--pits", 2, "--seed", 1
    sabot("simulate", "--data", tmp_path, *options)
    with open_casino(open_simulated(tmp_path)) as casino, casino.store.read() as cache:
        assert [t.settings.pit for t in everyone(cache, Table)] == ["Pit 1", "Pit 1", "Pit 2"]
        events = [each.event for each in events_after(cache.sql, 0, 10**5)]
    assert any(event.TOPIC == "Table.LimitsSet" and event.kept for event in events)
    assert "excluded_member" in {e.kind for e in events if e.TOPIC == "Alert.Raised"}
    assert {"Patron.RemarkAdded", "Alert.Closed"} <= {event.TOPIC for event in events}


def test_a_simulated_dealer_plays_on_when_the_members_at_the_table_are_excluded(tmp_path):
    listed = "number,status\n" + "".join(f"{n},excluded\n" for n in range(1001, 1061))
    clock, system = SimulatedClock(system_clock()), Actor.system()

    def shift(dealer):
        dealer.cable.plug()
        yield from dealer.sign_in()
        yield from dealer.play_round()
        import_members(casino, system, io.BytesIO(listed.encode()), None, dry_run=False)
        while (yield from dealer.console.glance()).shoe == 1:
            yield from dealer.play_round()

    with open_casino(open_simulated(tmp_path), clock) as casino:
        name, rules, reader = simulation.simulated_table(casino, simulation.Plan(1), 1)
        with closing(Receiver(casino, name, reader)) as receiver:
            cable = DirectCable(casino, receiver)
            dealer = simulation.dealer_at(casino, name, rules, reader, cable, seed=1)
            simulation.run_flat_out(casino, clock, [(cable, shift(dealer))])
        with casino.store.query() as sql:
            told = {a.text.code for a in open_alerts(sql) if a.kind == "excluded_member"}
        assert told == {"alarm.excluded_seated", "alarm.excluded_refused"}
        assert {who.member_number for who in sitters(casino, system, name).values()} == {None}
