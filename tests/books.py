"""The books of a `tests.desk.Desk`, in a few words. Amounts are in major units."""

from dataclasses import replace
from datetime import date
from itertools import count

from domain.application import staff
from domain.application.access import Actor
from domain.application.books import audits, count_room, procedures, reports
from domain.application.books.count_room import BoxContents
from domain.application.money import markers, queries
from domain.application.patrons.programmes import join_programme
from domain.model.book import Chair
from domain.model.marker import Tender
from domain.model.procedures import Practice
from domain.model.staff import Role
from domain.views.books.boxes import BoxFilter
from tests.desk import Desk
from tests.pit import ADMIN, AUDITOR, SUPERVISOR

CASHIER, CLERK = Actor("cashier", Role.CASHIER), Actor("clerk", Role.CASHIER)
SHIFTS = {"Day": "06:00", "Swing": "14:00", "Night": "22:00"}
PRACTICE = Practice(SHIFTS, count_boxes=True, programmes={"Premium": "1.25"})
DAY = date(2026, 3, 1)  # a pit starts at 21:00 on it, in the swing shift


class Books(Desk):
    def __init__(self, pit, **practice):
        super().__init__(pit)
        self._marker_keys = count(1)
        for cashier in (CASHIER, CLERK):
            staff.add_user(self.casino, ADMIN, cashier.name, cashier.role, None)
        self.keep(**practice)

    def keep(self, **practice):
        procedures.set_practice(self.casino, ADMIN, replace(PRACTICE, **practice))

    def marker(self, seat, amount, tender="marker", key=None):
        self.pit.wait()
        key = key or f"marker-{next(self._marker_keys)}"
        marker = Chair(str(seat)), self.minor(amount), key, Tender(tender), SUPERVISOR
        return markers.issue_marker(self.casino, self.dealer, self.table, *marker)

    def repay(self, number, amount, key=None, seen=None):
        key = key or f"repayment-{next(self._marker_keys)}"
        outstanding = None if seen is None else self.minor(seen)
        markers.repay_marker(self.casino, self.dealer, number, self.minor(amount), key, outstanding)

    def transfer(self, number):
        markers.transfer_marker(self.casino, SUPERVISOR, number)

    def paper(self, number):
        return queries.marker(self.casino, AUDITOR, number)

    def roll(self, seat, number="88001"):
        self.seat(seat, number, "Ada Wong")
        join_programme(self.casino, SUPERVISOR, self.table, Chair(str(seat)), "premium")

    def count_box(self, amount, box=None, counts=0, reason="", by=(CASHIER, CLERK)):
        """By default, the first that waits."""
        box = box or count_room.labels(self.casino, CASHIER, BoxFilter())[0].number
        contents = BoxContents(self.table, box, self.chips(amount), counts)
        return count_room.count_boxes(self.casino, by[0], [contents], by[1], reason)

    def report(self, of, **given):
        """Its lines, with each amount as text."""
        lines = reports.sheet(self.casino, AUDITOR, of, given).records()
        return [
            {
                name: v if v is None or v is True or v is False else str(v)
                for name, v in line.items()
            }
            for line in lines
        ]

    def closing(self, day=DAY):
        return audits.closing(self.casino, AUDITOR, day)

    def audit(self, day=DAY, **more):
        audits.sign_audit(self.casino, AUDITOR, day, self.closing(day).fingerprint, **more)


def picked(line, names):
    return [line[name] for name in names.split()]


def worked_example(books):
    """A shift of the trade's textbook. Its one round makes the tray what the example counts."""
    books.open(100_000)
    books.move("fill", 20_000)
    books.move("credit", 5_000)
    books.seat(1, "88001", "Ada Wong")
    books.buy_in(1, 30_000)
    number = books.marker(1, 50_000)
    books.repay(number, 10_000)
    books.transfer(number)
    books.pit.play("KS 9H 7D KC", *((seat, "player", 4_000) for seat in (1, 2, 3)))
    books.count("close", 57_000)
    return books
