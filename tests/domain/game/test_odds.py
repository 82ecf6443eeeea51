from collections import Counter
from fractions import Fraction
from math import perm

import pytest

from domain.errors import BadValue
from domain.game.odds import exact_odds
from domain.game.rules_file import load_rules

EIGHT_DECK_EDGES = {
    "player": "1.2351",
    "banker": "1.0579",
    "banker_no_commission": "1.4581",
    "tie": "14.3596",
    "player_pair": "10.3614",
    "banker_pair": "10.3614",
    "lucky_six": "16.6836",
    "banker_ez": "1.0183",
    "dragon_seven": "7.6113",
    "panda_eight": "10.1876",
    "small_six": "14.3325",
    "big_six": "15.2533",
    "lucky_seven": "18.2961",
    "either_pair": "13.7099",
    "perfect_pair": "13.0294",
    "big": "4.3457",
    "small": "5.2829",
    "dragon_bonus_player": "2.6517",
    "dragon_bonus_banker": "9.3731",
}


def edges(rules):
    bets = exact_odds(rules, 8).bets
    return {kind: f"{float(bet.house_edge) * 100:.4f}" for kind, bet in bets.items()}


def test_eight_decks_give_the_known_counts():
    odds = exact_odds(load_rules("standard"), 8)
    assert odds.deals == 4_998_398_275_503_360
    assert odds.outcomes == {
        "banker": 2_292_252_566_437_888,
        "player": 2_230_518_282_592_256,
        "tie": 475_627_426_473_216,
    }


def test_eight_decks_give_the_known_edge_of_every_bet():
    assert edges(load_rules("all")) == EIGHT_DECK_EDGES


def test_a_house_s_own_odds_change_only_their_edges(tmp_path):
    house = tmp_path / "house.toml"
    house.write_text('extends = "all"\n[bets]\ntie.win = 9\nlucky_six.three_cards = 23\n')
    assert edges(load_rules(str(house))) == {
        **EIGHT_DECK_EDGES,
        "tie": "4.8440",
        "lucky_six": "11.6985",
    }


@pytest.mark.parametrize("decks", [2, 10])
def test_every_deal_is_counted_once(decks):
    assert exact_odds(load_rules("standard"), decks).deals == perm(52 * decks, 6)


@pytest.mark.parametrize("decks", [-1, 0, 11])
def test_a_shoe_holds_one_to_ten_decks(decks):
    with pytest.raises(BadValue, match="1 to 10 decks"):
        exact_odds(load_rules("standard"), decks)


# A second method, which shares nothing with the product: deal one deck out, a card at a time.


def hand_due_a_card(player, banker):
    if len(banker) < 2:
        return player if len(player) == len(banker) else banker
    p, b = sum(player[:2]) % 10, sum(banker[:2]) % 10
    if max(p, b) > 7 or len(banker) == 3:
        return None
    if len(player) == 2:
        return player if p < 6 else banker if b < 6 else None
    third = player[2]
    draws = b < 3 or (b == 3 and third != 8) or (b in (4, 5, 6) and 2 * b - 6 <= third <= 7)
    return banker if draws else None


def deal_out(player, banker, left, ways, endings):
    hand = hand_due_a_card(player, banker)
    if hand is None:
        used = len(player) + len(banker)
        ending = sum(player) % 10, len(player), sum(banker) % 10, len(banker)
        endings[ending] += ways * perm(52 - used, 6 - used)
        return
    for points, copies in enumerate(left):
        if copies:
            hand.append(points)
            left[points] -= 1
            deal_out(player, banker, left, ways * copies, endings)
            left[hand.pop()] += 1


def dragon_bonus(total, cards, other, other_cards):
    if cards == 2 and total > 7 and (total > other or (total, 2) == (other, other_cards)):
        return int(total > other)
    return {9: 30, 8: 10, 7: 6, 6: 4, 5: 2, 4: 1}.get(total - other, -1)


def nets(p, p_cards, b, b_cards):
    banker = (b > p) - (b < p)
    six, seven = b == 6 > p, p == 7 > b
    dragon = b == 7 > p and b_cards == 3
    return {
        "player": -banker,
        "banker": Fraction(19, 20) if b > p else banker,
        "banker_no_commission": Fraction(1, 2) if six else banker,
        "tie": 8 if b == p else -1,
        "lucky_six": {2: 12, 3: 20}[b_cards] if six else -1,
        "banker_ez": 0 if dragon else banker,
        "dragon_seven": 40 if dragon else -1,
        "panda_eight": 25 if p == 8 > b and p_cards == 3 else -1,
        "small_six": 22 if six and b_cards == 2 else -1,
        "big_six": 50 if six and b_cards == 3 else -1,
        "lucky_seven": {2: 6, 3: 15}[p_cards] if seven else -1,
        "big": Fraction(54, 100) if p_cards + b_cards > 4 else -1,
        "small": Fraction(3, 2) if p_cards + b_cards == 4 else -1,
        "dragon_bonus_player": dragon_bonus(p, p_cards, b, b_cards),
        "dragon_bonus_banker": dragon_bonus(b, b_cards, p, p_cards),
    }


def test_one_deck_agrees_exactly_with_dealing_it_out():
    endings, winners, expected = Counter(), Counter(), Counter()
    deal_out([], [], [16] + [4] * 9, 1, endings)
    for (p, p_cards, b, b_cards), ways in endings.items():
        winners["tie" if p == b else "player" if p > b else "banker"] += ways
        for kind, net in nets(p, p_cards, b, b_cards).items():
            expected[kind] -= net * Fraction(ways, perm(52, 6))
    pair = Fraction(3, 51)
    both_pairs = pair * Fraction(2 * 1 + 12 * 4 * 3, 50 * 49)
    expected["player_pair"] = expected["banker_pair"] = 1 - 12 * pair
    expected["either_pair"] = 1 - 6 * (2 * pair - both_pairs)
    expected["perfect_pair"] = 1  # one deck has no two cards alike

    odds = exact_odds(load_rules("all"), 1)
    assert odds.outcomes == dict(winners)
    assert {kind: bet.house_edge for kind, bet in odds.bets.items()} == dict(expected)
