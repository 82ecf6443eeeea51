"""Uses every feature that the first release lacked, in an installation that it made.

What this leaves is also what a format's fixture is frozen from, so it stores every type of event.
"""

import io
from dataclasses import replace
from datetime import UTC, date, datetime
from unittest.mock import patch

from PIL import Image

from domain.application import patrons, staff, tables
from domain.application.access import Actor
from domain.application.books import count_room
from domain.application.installation import open_installation
from domain.application.money import debts, markers, slips
from domain.application.patrons import members, ratings, remarks
from domain.application.patrons.importing import import_members
from domain.application.protection import cases
from domain.application.reports import days
from domain.application.rounds import betting, dealing, play, terminals
from domain.application.staff import badges
from domain.application.staff.languages import choose_language
from domain.application.tables.branding import set_brand
from domain.application.tables.limits import set_limits
from domain.clock import SimulatedClock
from domain.model import readings
from domain.model.book import Chair, Spot
from domain.model.case import CaseStatus
from domain.model.patron import MemberStatus
from domain.model.staff import Role
from domain.model.visit import Rating
from shoe_driver.feed import open_casino
from shoe_driver.ports import port_identity
from shoe_driver.receiver import Receiver
from tests.books import CASHIER, Books
from tests.desk import BANKER_WINS, PLAYER_WINS
from tests.pit import ADMIN, AUDITOR, DEALER, MANAGER, SUPERVISOR, Pit, faces
from tests.watch import EYE, Watch

DAY = date(2026, 3, 10)
DEVICE = Actor("stadium", Role.DEVICE)
SALON = """
name = "salon"
[presets]
Busy = { min = 50 }
[side_bets.ox_six]
label = "Ox 6"
min = 5
max = 500
lines = [{ pays = 40, winner = "player", player_total = 6, player_cards = 3 }]
"""


def take_the_tour(folder):
    clock = SimulatedClock(datetime(2026, 3, 10, 7, tzinfo=UTC))
    with open_casino(open_installation(folder), clock) as casino:
        for table, stop, options in (
            ("Races", _races, {"watched": True}),
            ("Reader", _a_reader_that_stutters, {"protocol": "barcode"}),
            ("Watched", _game_protection, {}),
            ("Rated", _members_and_ratings, {}),
            ("Stadium", _terminals_and_limits, {"rules": SALON}),
            ("Books", _the_books, {}),
        ):
            pit = Pit.in_casino(casino, table, **options)
            try:
                stop(pit)
            finally:
                pit.receiver.close()
        _a_look_and_a_language(casino)


def _a_look_and_a_language(casino):
    logo = io.BytesIO()
    Image.new("RGB", (8, 8), "gold").save(logo, "PNG")
    set_brand(casino, ADMIN, "金蓮 Casino", "#3b1f4a", "#ffd700", io.BytesIO(logo.getvalue()))
    choose_language(casino, DEALER, "zh-Hant")


def _change(pit, /, **settings):
    wanted = replace(pit.view.settings, **settings)
    tables.change_table(pit.casino, ADMIN, pit.table, wanted, port_identity)


def _races(pit):
    """A bet in doubt, a late reading, a reopening, chips owed, and a step of the clock."""
    casino, round_id = pit.casino, pit.next_round()
    pit.bet(1, "player", 100)
    betting.change(casino, pit.ticket(MANAGER), Spot("1", "player"), 200_00)
    dealing.close_betting(casino, DEALER, round_id)
    dealing.reopen_betting(casino, DEALER, round_id)
    pit.wait(1)
    pit.clock.advance(1)
    pit.bet(3, "banker", 500)
    pit.receiver.close()
    pit.receiver = Receiver(casino, pit.table, pit.reader, watched=True)
    pit.receiver.down("the floor was restarted")
    pit.receiver.up()
    pit.send(b"")
    pit.deal(BANKER_WINS, store=False)
    with patch.object(casino, "backlog", lambda *_: False):
        pit.rule("key_in", BANKER_WINS, strike=frozenset({3}))
    pit.send(b"")
    pit.rule("correct_bets", stakes={Spot("1", "player"): 0, Spot("2", "tie"): 900_000_00})
    debts.settle(casino, DEALER, round_id, [1])
    debts.write_off(casino, DEALER, round_id, 2, "They had left", SUPERVISOR)
    pit.clock.step(-10)
    pit.play(PLAYER_WINS, (1, "player", 100))


def _a_reader_that_stutters(pit):
    pit.next_round()
    pit.bet(1, "player", 100)
    pit.send(b"".join(pit.encoder.encode(readings.Passed(face)) for face in faces("KS 9H 9H")))
    with patch.object(play, "MAX_WAITING_CARDS", 2):
        pit.draw("7D KC 2S 3S")
    pit.rule("void", burn_rest=True)


def _game_protection(pit):
    casino, watch = pit.casino, Watch(pit)
    watch.seat(1, "77001", "Member 77001")
    first, *_ = watch.know_the_first_card()
    case = cases.open_case(casino, EYE, watch.findings()[0].id)
    cases.add_note(casino, EYE, case, "Seen on video")
    cases.remove_round(casino, EYE, case, first)
    cases.add_rounds(casino, EYE, case, [first])
    cases.name_staff(casino, EYE, case, DEALER.name)
    cases.set_status(casino, EYE, case, CaseStatus.WATCHING, "To be watched")


def _members_and_ratings(pit):
    casino, seat = pit.casino, Chair("1")
    _change(pit, keyed=False, pit="Main hall")
    badges.set_badge(casino, ADMIN, SUPERVISOR.name, "7001", "2468")
    import_members(casino, ADMIN, io.BytesIO("number,name\n77002,張三\n".encode()), None, False)
    stranger = patrons.seat(casino, DEALER, pit.table, seat)
    member = patrons.identify(casino, SUPERVISOR, stranger, "77002", "")
    patrons.separate(casino, SUPERVISOR, stranger)
    members.set_status(casino, SUPERVISOR, member, MemberStatus.WATCH, "Disputes payouts")
    remarks.add_note(casino, SUPERVISOR, member, "Likes seat 8")
    pit.play(BANKER_WINS)
    (visit,) = ratings.at_table(casino, SUPERVISOR, pit.table).seated
    ratings.rate(casino, SUPERVISOR, visit.id, Rating(500_00, 1_000_00, 1_475_00))


def _terminals_and_limits(pit):
    _change(pit, terminals=20, countdown=30)
    set_limits(pit.casino, SUPERVISOR, pit.table, "Busy")
    staff.add_user(pit.casino, ADMIN, DEVICE.name, DEVICE.role, None, [pit.table])
    bet = terminals.TerminalBet("1", 17, "wallet-17", "ox_six", 10_00)
    terminals.place_bets(pit.casino, DEVICE, pit.next_round(), [bet])
    pit.deal("2S 3H 2D 2C 2H")


def _the_books(pit):
    casino, books = pit.casino, Books(pit, cage_signs=True, accounts={"revenue": "4100 Baccarat"})
    books.open(50_000)
    pit.next_round()
    books.roll(1, "77003")
    books.buy_in(2, 4_000)
    fill = books.request("fill", 1_000)
    slips.sign_slip_for_cage(casino, CASHIER, fill)
    slips.confirm_slip(casino, SUPERVISOR, fill)
    markers.void_marker(casino, DEALER, books.marker(1, 90), "Meant 900", SUPERVISOR)
    marker = books.marker(1, 900, "front_money")
    books.repay(marker, 40)
    markers.void_repayment(casino, DEALER, marker, 1, "Meant 400", SUPERVISOR)
    books.repay(marker, 400)
    books.transfer(marker)
    markers.receive_marker(casino, CASHIER, marker)
    pit.bet(1, "banker", 2_000)
    pit.deal(PLAYER_WINS)
    books.count("close", 46_500, rolling=2_000)
    books.count_box(3_500)
    count_room.explain_variance(casino, AUDITOR, pit.table, 2, "Keyed twice", 1)
    pit.wait(24 * 3600)
    days.sign_off(casino, SUPERVISOR, DAY)
    books.audit(DAY, accept_missing=True)
    books.count_box(3_600, box=2, counts=1, reason="A note was in the lid")
