"""A shift in which most things happen, stopping wherever a screen has something new to say."""

from contextlib import suppress

from domain.application import staff
from domain.application.rounds import dealing, rulings
from domain.errors import LateBet
from domain.game.drawing import Place
from domain.model.readings import Burned, Drawn
from tests.desk import BANKER_WINS, PLAYER_WINS, TIE, Desk
from tests.pit import ADMIN, DEALER, STAFF, SUPERVISOR, faces

RULES = 'name = "marked"\ncommission_taken = "marked"\n'
DRAWN_TO_SIX = "2S 3H 2D KC 4S 3D"
# What the people of these tests typed, and names that Sabot gives to things.
DATA = (
    *(actor.name for actor in STAFF),
    "Seen on video|A courtesy|the cable was pulled|a test|system:test",
    "eye|cashier|clerk|Typed|TYPED|Ann Lee|shown on the panel",
    "T1|T2|T3|B-1|main|marked|standard|ez|no-commission|all|angel|beetek|barcode|defined",
    r"UTC|USD|8N1|gb18030|big5|cp1252|shift_jis|cp949",
    r"[0-9a-f]{6,}(-[0-9a-f]{4,})*",  # ids and hashes
    r"[AJQK][♠♥♦♣]?|[2-9TJQKA][SHDC]",  # cards
    "stake|purpose|kind|open, shift, day_end, close|fill, credit",  # fields, and their values
    "count_boxes|cage_signs|programmes|True|False",  # settings keep their names
    r"'[\w.]+'|(player|banker|winner) = '\w+'",  # quoted from a request, a file or the log
    "Expected '=' after .*",  # TOML's own parser speaks English
    r"Event \d+: Table T1.*",  # a check of the log keeps its findings in English
)


def scenes(pit):
    """Yields whenever the table is worth a look."""
    casino, desk = pit.casino, Desk(pit)
    yield
    desk.open()
    dealing.new_shoe(casino, DEALER, pit.table, "B-1")
    yield
    ace, other = faces("AH 5C")
    pit.say(Burned(ace, opens_shoe=True))
    yield
    pit.say(Burned(other))
    desk.seat(1, "88001", "Ann Lee")
    desk.buy_in(1, 500)
    desk.buy_in(2, 20_000)
    desk.move("fill", 1000)
    staff.add_display_link(casino, ADMIN, pit.table)
    first = pit.next_round()
    for bet in ((1, "banker", 100), (1, "player", 50, 2), (2, "tie", 10), (3, "player_pair", 10)):
        pit.bet(*bet)
    yield
    pit.deal(BANKER_WINS)
    yield
    pit.rule("correct_cards", PLAYER_WINS, first)
    yield
    pit.play(TIE, (1, "banker", 100), (2, "tie", 10))
    yield
    pit.next_round()
    pit.bet(1, "banker", 100)
    pit.say(Drawn(Place.P1, faces("KS")[0]))
    with suppress(LateBet):
        pit.bet(2, "player", 100)
    yield
    pit.say(*map(Drawn, (Place.B1, Place.P2, Place.B2), faces("? 7D KC")))
    pit.announce(BANKER_WINS)
    dealing.call_supervisor(casino, DEALER, pit.table)
    yield
    held = pit.view.round
    rulings.submit(casino, DEALER, held.id, pit.ruling("void"), held.revision)
    yield
    held = pit.view.round
    rulings.agree(casino, SUPERVISOR, held.id, held.revision)
    yield
    pit.play(DRAWN_TO_SIX, (1, "banker", 100), (2, "banker", 200))
    desk.waive(2, 10)
    desk.count("shift", 9_000)
    desk.request("credit", 300)
    desk.buy_in(3, 100)
    pit.reconnect()
    yield
    desk.another()
    pit.wait(24 * 3600)
    yield
