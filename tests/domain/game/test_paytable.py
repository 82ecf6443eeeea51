import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.game.bets import KINDS
from domain.game.money import Currency
from domain.game.paytable import pay, working
from domain.game.rules_file import load_rules, parse_rules
from tests.domain.game.hands import outcome_of

USD = Currency("USD", 2)
ALL = load_rules("all")

PLAYER_NATURAL = "K Q 9 7"
BANKER_NATURAL = "K Q 7 9"
NATURAL_TIE = "K Q 8 8"
TIE_ON_SIX = "K Q 6 6"
TIE_ON_SEVEN = "K Q 7 7"
BANKER_TWO_CARD_SIX = "K Q 2 6 A"
BANKER_THREE_CARD_SIX = "K Q 2 A A 5"
BANKER_TWO_CARD_SEVEN = "K Q 6 7"
BANKER_THREE_CARD_SEVEN = "K Q 6 2 5"
THREE_CARD_SEVENS_TIE = "K Q 2 A 5 6"
BANKER_SIX_LOSES = PLAYER_TWO_CARD_SEVEN = "K Q 7 6"
PLAYER_THREE_CARD_SEVEN = "K Q 2 6 5"
PLAYER_THREE_CARD_EIGHT = "K Q 3 7 5"
PLAYER_PAIR = "4S Q 4H 9"
BANKER_PAIR = "K 4S 9 4H"

# Kind -> hand -> the net of a stake of 100.
NETS = {
    "player": {PLAYER_NATURAL: 100, BANKER_NATURAL: -100, NATURAL_TIE: 0},
    "banker": {BANKER_NATURAL: 95, BANKER_TWO_CARD_SIX: 95, PLAYER_NATURAL: -100, TIE_ON_SIX: 0},
    "banker_no_commission": {
        BANKER_NATURAL: 100,
        BANKER_TWO_CARD_SIX: 50,
        BANKER_THREE_CARD_SIX: 50,
        TIE_ON_SIX: 0,
        BANKER_SIX_LOSES: -100,
    },
    "tie": {NATURAL_TIE: 800, PLAYER_NATURAL: -100},
    "player_pair": {PLAYER_PAIR: 1100, BANKER_PAIR: -100, "J K Q 9": -100},
    "banker_pair": {BANKER_PAIR: 1100, PLAYER_PAIR: -100},
    "lucky_six": {
        BANKER_TWO_CARD_SIX: 1200,
        BANKER_THREE_CARD_SIX: 2000,
        TIE_ON_SIX: -100,
        BANKER_SIX_LOSES: -100,
    },
    "banker_ez": {
        BANKER_TWO_CARD_SEVEN: 100,
        BANKER_THREE_CARD_SEVEN: 0,
        NATURAL_TIE: 0,
        PLAYER_NATURAL: -100,
    },
    "dragon_seven": {
        BANKER_THREE_CARD_SEVEN: 4000,
        BANKER_TWO_CARD_SEVEN: -100,
        THREE_CARD_SEVENS_TIE: -100,
    },
    "panda_eight": {PLAYER_THREE_CARD_EIGHT: 2500, "K Q 8 7": -100},
    "small_six": {BANKER_TWO_CARD_SIX: 2200, BANKER_THREE_CARD_SIX: -100, TIE_ON_SIX: -100},
    "big_six": {BANKER_THREE_CARD_SIX: 5000, BANKER_TWO_CARD_SIX: -100},
    "lucky_seven": {PLAYER_TWO_CARD_SEVEN: 600, PLAYER_THREE_CARD_SEVEN: 1500, TIE_ON_SEVEN: -100},
    "either_pair": {PLAYER_PAIR: 500, BANKER_PAIR: 500, "4 9 4 9": 500, NATURAL_TIE: -100},
    "perfect_pair": {"4H Q 4H 9": 2500, "K 4D 9 4D": 2500, "4 9 4 9": 2500, PLAYER_PAIR: -100},
    "big": {BANKER_TWO_CARD_SIX: 54, BANKER_THREE_CARD_SIX: 54, NATURAL_TIE: -100},
    "small": {TIE_ON_SIX: 150, BANKER_TWO_CARD_SIX: -100},
    "dragon_bonus_player": {
        "K Q 9 K": 100,
        "K Q 9 8": 100,
        "K Q 8 9": -100,
        NATURAL_TIE: 0,
        TIE_ON_SEVEN: -100,
        **{
            f"K Q K Q {margin} J": net
            for margin, net in {9: 3000, 8: 1000, 7: 600, 6: 400, 5: 200, 4: 100, 3: -100}.items()
        },
    },
    "dragon_bonus_banker": {
        BANKER_NATURAL: 100,
        PLAYER_NATURAL: -100,
        NATURAL_TIE: 0,
        "K Q K Q 9 9": -100,
        **{
            f"K Q K Q J {margin}": net
            for margin, net in {9: 3000, 8: 1000, 7: 600, 6: 400, 5: 200, 4: 100, 3: -100}.items()
        },
    },
}


def paid(kind, stake, cards, rules=ALL, currency=USD):
    return pay(rules, currency, kind, stake, outcome_of(cards))


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_wins_pushes_and_loses_at_its_odds(kind):
    nets = {cards: paid(kind, 100_00, cards).net for cards in NETS[kind]}
    assert nets == {cards: net * 100 for cards, net in NETS[kind].items()}


def test_a_side_bet_is_paid_when_the_main_bet_pushes():
    assert paid("player_pair", 100_00, "4 3 4 5").net == 1100_00
    assert paid("banker", 100_00, "4 3 4 5").net == 0


@pytest.mark.parametrize(
    ("settings", "stake", "net", "commission"),
    [
        ('extends = "standard"', 11_11, 10_56, 55),
        ('rounding = "down"', 11_11, 10_55, 56),
        ("payout_unit = 0.5", 25_00, 24_00, 1_00),
        ('payout_unit = 0.5\nrounding = "down"', 25_00, 23_50, 1_50),
        ("payout_unit = 5", 25_00, 25_00, 0),
        ('payout_unit = 5\nrounding = "down"', 25_00, 20_00, 5_00),
        ("payout_unit = 5", 100_00, 95_00, 5_00),
        ("commission_percent = 2.75", 100_00, 97_25, 2_75),
        ("commission_percent = 0", 11_11, 11_11, 0),
        ('commission_taken = "marked"', 100_00, 95_00, 5_00),
    ],
)
def test_a_banker_win_is_rounded_as_the_house_says(settings, stake, net, commission):
    payout = paid("banker", stake, BANKER_NATURAL, parse_rules(settings))
    assert (payout.net, payout.commission) == (net, commission)


def test_losses_and_pushes_are_never_rounded():
    to_chips = parse_rules("payout_unit = 5")
    assert paid("banker", 11_11, PLAYER_NATURAL, to_chips).net == -11_11
    assert paid("banker", 11_11, NATURAL_TIE, to_chips).net == 0


def test_a_chip_is_worth_its_face_in_any_currency():
    to_chips = parse_rules('payout_unit = 5\nrounding = "down"')
    assert paid("banker", 25, BANKER_NATURAL, to_chips, Currency("JPY", 0)).net == 20
    assert paid("banker", 25_000, BANKER_NATURAL, to_chips, Currency("KWD", 3)).net == 20_000


@given(st.integers(1, 10**13))
def test_rounding_up_gives_the_patron_less_than_a_cent(stake):
    payout = paid("banker", stake, BANKER_NATURAL)
    assert 0 <= payout.net * 100 - stake * 95 < 100
    assert payout.net + payout.commission == stake


@pytest.mark.parametrize(
    ("kind", "cards", "words"),
    [
        (
            "banker",
            BANKER_NATURAL,
            "Banker wins: 11.11 at 1 to 1, less 5% commission (0.55), rounded up = 10.56",
        ),
        ("tie", NATURAL_TIE, "The hands tie: 11.11 at 8 to 1 = 88.88"),
        ("player", NATURAL_TIE, "A push: the stake is returned"),
        ("player", BANKER_NATURAL, "The stake is lost"),
    ],
)
def test_a_payout_shows_its_working(kind, cards, words):
    assert working(ALL, USD, kind, 11_11, paid(kind, 11_11, cards)) == words
