"""The money side of a `tests.pit.Pit`, in a few words. Amounts are in major units."""

from itertools import count

from domain.application import patrons, tables, trays
from domain.application.rounds import dealing
from domain.model.book import Chair
from domain.model.table import Settings, Table
from domain.model.tray import Flow, Purpose
from domain.views.directory import get_by_name
from domain.views.money.slips import slip_view
from domain.views.money.trays import counts, tray_view
from domain.views.patrons.play import patron_account
from shoe_driver.ports import port_identity
from tests.pit import ADMIN, DEALER, RELIEF, SUPERVISOR

BANKER_WINS = "KS 9H 7D KC"
PLAYER_WINS = "4S 3H 4D 2C"
TIE = "7S 7H KD QC"
MARKED = 'name = "marked"\ncommission_taken = "marked"'


class Desk:
    def __init__(self, pit, table=None, dealer=DEALER):
        self.pit, self.casino = pit, pit.casino
        self.table, self.dealer = table or pit.table, dealer
        self._keys = count(1)

    def minor(self, amount):
        return self.casino.currency.parse(str(amount))

    def chips(self, amount):
        """In chips of 100 and small change."""
        hundreds, change = divmod(self.minor(amount), self.minor(100))
        return {self.minor(100): hundreds, 1: change}

    def count(self, purpose, amount, signers=None, rolling=0):
        """Returns the variance, in minor units."""
        self.pit.wait()
        one, other = signers or (self.dealer, SUPERVISOR)
        chips = None if amount is None else self.chips(amount)
        counted = Purpose(purpose), chips, self.tray.period
        return trays.count(self.casino, one, self.table, *counted, other, self.chips(rolling))

    def open(self, amount=10_000):
        self.count("open", amount)
        return self

    def buy_in(self, seat, amount, key=None):
        self.pit.wait()
        cash = Chair(str(seat)), self.minor(amount), key or self._key()
        return trays.buy_in(self.casino, self.dealer, self.table, *cash)

    def request(self, kind, amount, key=None):
        slip = Flow(kind), self.chips(amount), key or self._key()
        return trays.request_slip(self.casino, self.dealer, self.table, *slip)

    def move(self, kind, amount):
        number = self.request(kind, amount)
        trays.confirm_slip(self.casino, SUPERVISOR, number)
        return number

    def seat(self, seat, number="", name=""):
        self.pit.wait()
        return patrons.seat(self.casino, self.dealer, self.table, Chair(str(seat)), number, name)

    def leave(self, seat):
        patrons.leave(self.casino, self.dealer, self.table, Chair(str(seat)))

    def collect(self, seat, amount):
        mark = Chair(str(seat)), self.minor(amount)
        trays.collect_commission(self.casino, self.dealer, self.table, *mark)

    def waive(self, seat, amount, reason="A courtesy", actor=SUPERVISOR):
        mark = Chair(str(seat)), self.minor(amount)
        trays.waive_commission(self.casino, actor, self.table, *mark, reason)

    def alerts(self, kind):
        return [alert.text for alert in self.pit.alerts if alert.kind == kind]

    @property
    def tray(self):
        with self.casino.store.read() as cache:
            return tray_view(cache, get_by_name(cache, Table, self.table))

    @property
    def last_count(self):
        with self.casino.store.query() as sql:
            return counts(sql, self.table, None, 1)[0]

    def slip(self, number):
        with self.casino.store.read() as cache:
            return slip_view(cache, number)

    def account(self, patron):
        with self.casino.store.query() as sql:
            return patron_account(sql, patron, self.pit.clock())

    def another(self):
        """A second table, without a reader, with the relief dealing."""
        settings = Settings(self.pit.reader, "standard")
        tables.add_table(self.casino, ADMIN, "T2", settings, port_identity, None)
        dealing.sign_in(self.casino, RELIEF, "T2")
        return Desk(self.pit, "T2", RELIEF)

    def _key(self):
        return f"desk-{next(self._keys)}"
