"""A month's master report, with one month of history behind it and with ten."""

import time
from datetime import UTC, datetime, timedelta

from domain.application import staff, tables, trays
from domain.application.access import Actor
from domain.application.books import count_room, procedures, reports
from domain.application.books.count_room import BoxContents
from domain.application.installation import create_installation
from domain.application.rounds import dealing
from domain.clock import SimulatedClock
from domain.files.report_exports import ReportFile
from domain.model.book import Chair
from domain.model.staff import Role
from domain.model.table import Settings
from domain.model.tray import Purpose
from shoe_driver.feed import open_casino
from shoe_driver.ports import port_identity
from shoe_driver.protocols import protocol_named, unattached
from tests.benchmarks.harness import Figure, interleaved, require
from tests.books import CASHIER, CLERK, PRACTICE
from tests.pit import SUPERVISOR

HOST, END = Actor.system(), datetime(2026, 12, 1, 6, tzinfo=UTC)
MONTH = {"from_day": "2026-11-01", "to_day": "2026-11-30"}


def master(run):
    count = run.size(100, 3)
    with _house(run, count, days=60) as young, _house(run, count, days=330) as old:

        def milliseconds(casino, with_file):
            began = time.perf_counter()
            if with_file:
                sheet = reports.sheet(casino, HOST, "master", MONTH)
                lines = b"".join(ReportFile("csv", "master").sheet_chunks(sheet)).splitlines()[1:]
            else:
                lines = reports.master(casino, HOST, MONTH).lines
            require(len(lines) == 90 * count, f"The report has {len(lines)} lines.")
            return 1000 * (time.perf_counter() - began)

        year = reports.master(old, HOST, MONTH).totals[-1]
        require(year.figures.win == 330 * 3 * count * 300_00, f"The year's win is {year}.")
        for name, with_file in (("with its totals", False), ("as CSV", True)):
            times = interleaved(
                7, *(lambda c=c, f=with_file: milliseconds(c, f) for c in (old, young))
            )
            yield Figure(f"A month of {count} tables, {name}", "ms", *times, at_most=1.5)


def _house(run, count, days):
    """Every shift of every table has a buy-in, a count and a counted box, by the real commands."""
    clock = SimulatedClock(END - timedelta(days=days))
    casino = open_casino(create_installation(run.new_folder(), simulated=True), clock)
    dealers = {f"T{n}": Actor(f"Dealer {n}", Role.DEALER) for n in range(1, count + 1)}
    settings = Settings(unattached(protocol_named("angel")), "standard", keyed=False)
    with casino.store.write():
        procedures.set_practice(casino, HOST, PRACTICE)
        for user in (SUPERVISOR, CASHIER, CLERK, *dealers.values()):
            staff.add_user(casino, HOST, user.name, user.role, None)
        for table, dealer in dealers.items():
            tables.add_table(casino, HOST, table, settings, port_identity)
            dealing.sign_in(casino, dealer, table)
            trays.count(casino, dealer, table, Purpose.OPEN, {100_00: 500}, 0, SUPERVISOR)
    for period in range(2, 3 * days + 2):
        with casino.store.write():
            clock.advance(8 * 3600)
            purpose = Purpose.CLOSE if period > 3 * days else Purpose.SHIFT
            for table, dealer in dealers.items():
                trays.buy_in(casino, dealer, table, Chair("1"), 300_00, str(period))
                trays.count(casino, dealer, table, purpose, {100_00: 500}, period, SUPERVISOR)
            boxes = [BoxContents(table, period, {100_00: 3}) for table in dealers]
            count_room.count_boxes(casino, CASHIER, boxes, CLERK)
    return casino
