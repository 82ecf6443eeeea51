import csv
from itertools import zip_longest

import pytest

from domain.errors import BadValue
from domain.game.bets import KINDS, WIN
from domain.game.cards import Card
from domain.game.drawing import PLACES, Place, decisions, fault, is_complete, next_place
from domain.game.outcome import Outcome
from domain.game.rules_file import load_rules, parse_rules
from tests.domain.game.hands import deal, outcome_of

# The card that dealers learn: Banker's total down, Player's third card 0-9 across, then "stood".
TABLEAU = [
    "DDDDDDDDDD D",
    "DDDDDDDDDD D",
    "DDDDDDDDDD D",
    "DDDDDDDD-D D",
    "--DDDDDD-- D",
    "----DDDD-- D",
    "------DD-- -",
    "---------- -",
]
RANK_WORTH = "KA23456789"


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def dealt_as_recorded(slots):
    """Deals the recorded cards by our rules, which must put each where the record has it."""
    recorded = {place: card for place, card in zip(PLACES, slots, strict=True) if card}
    layout = deal(" ".join(card.code for card in recorded.values()))
    assert layout == recorded
    assert is_complete(layout), recorded
    return Outcome.of(layout)


def test_every_live_round_is_dealt_and_won_as_the_operator_had_it(reference_data):
    rows = rows_of(reference_data / "live_rounds.csv")
    assert (len(rows), sum(bool(row["winner"]) for row in rows)) == (304, 293)
    for row in rows:
        slots = [s and Card.numbered(int(s[2:]), s[0]) for s in row["cards"].split(",")]
        winner = dealt_as_recorded(slots).winner
        assert row["winner"] in ("", winner[0].upper()), row


def test_every_round_of_another_engine_agrees_with_its_bonuses(reference_data):
    rows = rows_of(reference_data / "peer_shoes.csv")
    assert len(rows) == 8176
    assert {row["ez_bonus"] for row in rows} == {"", "D7", "P8"}
    for row in rows:
        hands = zip_longest(row["player_cards"].split(), row["banker_cards"].split())
        slots = [code and Card.parse(code.upper()) for pair in hands for code in pair]
        outcome = dealt_as_recorded([*slots, None, None][:6])
        assert outcome.player.total == int(row["player_total"]), row
        assert outcome.banker.total == int(row["banker_total"]), row
        assert outcome.winner[0].upper() == row["winner"], row
        assert (KINDS["dragon_seven"].judge(outcome) == WIN) == (row["ez_bonus"] == "D7"), row
        assert (KINDS["panda_eight"].judge(outcome) == WIN) == (row["ez_bonus"] == "P8"), row


@pytest.mark.parametrize("banker", range(8))
def test_banker_follows_the_tableau(banker):
    def banker_does(player, third=""):
        layout = deal(f"K K {player} {RANK_WORTH[banker]} {third}")
        return {Place.B3: "D", None: "-"}[next_place(layout)]

    for draws_on, stands_on in zip("KA2345", "676767", strict=True):
        row = "".join(banker_does(draws_on, third) for third in RANK_WORTH)
        assert f"{row} {banker_does(stands_on)}" == TABLEAU[banker]


@pytest.mark.parametrize("natural", "89")
def test_nobody_draws_against_a_natural(natural):
    for other in RANK_WORTH:
        assert is_complete(deal(f"K K {natural} {other}"))
        assert is_complete(deal(f"K K {other} {natural}"))


@pytest.mark.parametrize(
    ("cards", "result"),
    [
        pytest.param("A 2 2 2 K", "Banker wins 4 to 3", id="a king counts nothing"),
        pytest.param("A K 2 3 8", "Banker wins 3 to 1", id="banker on 3 stands against an 8"),
        pytest.param("2 3 3 3 A", "Tie on 6", id="the third card decides, not the total"),
        pytest.param("K 9 7 K", "Banker wins 9 to 7", id="cards alternate"),
    ],
)
def test_banker_stands(cards, result):
    outcome = outcome_of(cards)
    assert (outcome.banker.cards, str(outcome)) == (2, result)


def test_a_three_card_nine_is_not_a_natural():
    player = outcome_of("2 K 3 7 4").player
    assert (player.total, player.natural) == (9, False)


@pytest.mark.parametrize(
    ("cards", "pair"), [("2S K 2H 7 5D", True), ("J K Q 7 5", False), ("2 K 3 7 2", False)]
)
def test_a_pair_is_the_first_two_cards_of_one_rank(cards, pair):
    assert outcome_of(cards).player.pair is pair


@pytest.mark.parametrize(
    ("cards", "reasons"),
    [
        ("K 2 3", []),
        ("K 2 3 3", ["Player has 3: Player draws"]),
        (
            "K 2 3 3 4",
            ["Player has 3: Player draws", "Banker has 5, Player drew a 4: Banker draws"],
        ),
        ("K 3 7 3", ["Player has 7: Player stands", "Banker has 6, Player stood: Banker stands"]),
        ("K 3 2 5", [f"Banker has a natural 8: {side} stands" for side in ("Player", "Banker")]),
    ],
)
def test_every_draw_and_stand_has_its_reason(cards, reasons):
    assert [str(decision) for decision in decisions(deal(cards))] == reasons


def test_an_unread_card_that_decides_the_draw_is_never_guessed():
    layout = deal("K 2 3 3") | {Place.P3: None}
    assert next_place(layout) is None
    assert fault(layout) == "Player's third card is unread."


def test_a_card_against_the_rules_is_named():
    layout = deal("K 3 2 3 5") | {Place.B3: Card.parse("2H")}
    assert fault(layout) == "Banker has 6, Player drew a 5: Banker stands, but was given a card."


def test_a_draw_left_out_is_named():
    layout = deal("K 2 3 K") | {Place.B3: Card.parse("2H")}
    assert fault(layout) == "Player's third card is missing. Player has 3: Player draws."


@pytest.mark.parametrize(("turned", "more"), [("AS", 1), ("9H", 9), ("TD", 10), ("KC", 10)])
def test_the_turned_card_says_how_many_more_are_burned(turned, more):
    assert load_rules("standard").cards_to_burn(Card.parse(turned)) == 1 + more


@pytest.mark.parametrize(("burn", "cards"), [("3", 3), ('"none"', 0), ('"turned_card"', None)])
def test_only_a_fixed_burn_is_known_without_the_first_card(burn, cards):
    assert parse_rules(f"burn = {burn}").cards_to_burn(None) == cards


def test_a_rank_or_suit_outside_the_deck_is_no_card():
    assert Card.numbered(0, "S") is Card.numbered(14, "S") is None
    with pytest.raises(BadValue, match="'KX' is not a card"):
        Card.parse("KX")
