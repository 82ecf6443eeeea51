"""What a script may say, and what comes of it."""

import pytest

from domain.errors import BadValue
from shoe_driver.scenarios.playing import play_text
from shoe_driver.scenarios.script_file import MAX_SCRIPT_BYTES, load_scenario, parse_scenario

BANKER_WINS = '[[round]]\ncards = "KS 9H 7D KC"\n'
FOUR_NINES = '[[round]]\ncards = "9S 9S 9S 9S"\n'


def bets(*each):
    """Each is a seat, a kind, a stake, and perhaps a member."""
    keys = "seat", "kind", "stake", "member"
    tables = (
        ", ".join(f'{k} = "{v}"' for k, v in zip(keys, b.split(), strict=False)) for b in each
    )
    return f"bets = [{', '.join(f'{{ {table} }}' for table in tables)}]\n"


def passed(text, **options):
    result = play_text(text, **options)
    assert result.failures == []
    return result.records


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        ('card = "KS"', "'card' is not a key. Choose from cards,"),
        ('new_shoe = "perhaps"', "new_shoe: give true or false, not 'perhaps'."),
        ("bets = 5", "bets: give a list"),
        ('bets = [{ seat = "1", kind = "tie" }]', "bets[1].stake: it is missing."),
        ('bets = [{ seat = 1, kind = "tie", stake = 17.08 }]', 'in quotes, as "17.08"'),
        (bets("1 tie 5", "1 tye 5"), "bets[2]: 'tye' is not offered here."),
        (bets("4 tie 5"), "There is no seat '4'."),
        (bets("1 tie 0"), "more than nothing"),
        (bets("1 tie -5"), "cannot be negative"),
        (bets("1 tie 5.001"), "too precise"),
        (bets("1 tie 5 A", "1 tie 5 B", "1 tie 5 C", "1 tie 5 D"), "at most 3 patrons"),
        ('expect = { status = "paid" }', "expect.status: give one of open, held, settled, void"),
        ("expect = { nets = [95.0] }", "expect.nets[1]: write an amount in quotes"),
        ('burn = "AS 2S"', "a burn needs new_shoe"),
        ('new_shoe = true\nburn = "2S 5D"', "burn 3 in all, with the turned card, not 2."),
        ('faults = ["flood"]', "faults[1].name: give one of unread_card,"),
        ('faults = [{ name = "misread", card = 5 }]', "card 5 of a hand of 4"),
        ('faults = [{ name = "noise", as = "5D" }]', "noise takes no 'as'."),
        ('faults = ["doubled_record"]', "the protocol angel cannot have"),
        ('faults = ["missed_bet"]', "there is no bet 1"),
        ('faults = ["impossible_card"]', "more than 8 of a card"),
        ('faults = ["too_few_cards"]', "the hand is complete"),
        ('rulings = ["key_in"]', "give the cards to key in"),
        ('rulings = [{ action = "void", round = 3 }]', "round 3 has not been dealt"),
        ('rulings = [{ action = "correct_cards", cards = "KS 2H" }]', "second card is missing"),
        ('dealer = "Al"\nrulings = [{ action = "void", supervisor = "al" }]', "Al is a dealer"),
        ('rules = "absent.toml"', "there is no such file"),
    ],
)
def test_a_mistake_is_refused_with_its_place(lines, problem):
    with pytest.raises(BadValue) as refusal:
        parse_scenario(BANKER_WINS * 2 + lines)
    assert str(refusal.value).startswith("round 2 (line 3): ")
    assert problem in str(refusal.value)


@pytest.mark.parametrize(
    ("cards", "problem"),
    [
        ("KS 9H 7D 1C", "'1C' is not a card"),
        ("KS 9H 7D KC 5S", "the hand is complete without 5S"),
        ("2S 7H 3D KC", "Player's third card is missing. Player has 5: Player draws."),
        ("KS 9H 7D KC B3:5S", "Banker stands, but was given a card"),
        ("B1:9H P1:KS 7D KC", "in dealing order"),
    ],
)
def test_cards_that_are_not_one_hand_are_refused(cards, problem):
    with pytest.raises(BadValue, match=f"^round 1 .*cards: .*{problem}"):
        parse_scenario(f'[[round]]\ncards = "{cards}"')


def test_a_script_is_bounded(tmp_path):
    with (tmp_path / "long.toml").open("wb") as file:
        file.truncate(MAX_SCRIPT_BYTES + 1)
    with pytest.raises(BadValue, match="larger than 16,777,216 bytes"):
        load_scenario(tmp_path / "long.toml")


def test_a_script_is_read_as_people_write_and_save_it(tmp_path):
    text = '[[round]]\r\ncards = "10h,\xa09♥ 7d K♣"\r\n' + bets("3 Banker 1,000.50")
    (tmp_path / "typed.toml").write_text(text, encoding="utf-16")
    (round_,) = load_scenario(tmp_path / "typed.toml").rounds
    assert [card.code for card in round_.hand.layout.values()] == ["TH", "9H", "7D", "KC"]
    assert round_.bets.entered == [(("3", "banker", 1), 100_050)]


def test_each_unmet_expectation_is_named_and_play_goes_on():
    wrong = 'expect = { winner = "tie", nets = ["100"], player = "KS 7H", flags = ["gap"] }\n'
    before = 'rulings = [{ action = "void", before = { holds = ["gap"], banker_total = 9 } }]'
    assert play_text(
        BANKER_WINS + bets("1 banker 100") + wrong + BANKER_WINS + before
    ).failures == [
        "script, round 1 (line 1): expected winner tie, got banker; expected nets [100], got "
        "[95.00]"
        "; expected player KS 7H, got KS 7D; expected flags [gap], got [].",
        "script, round 2 (line 5): before void, expected holds [gap], got [].",
    ]


def test_a_round_that_is_left_held_stops_the_next_ones_bets():
    result = play_text(BANKER_WINS + 'faults = ["unread_card"]\n' + BANKER_WINS + bets("1 tie 5"))
    (failure,) = result.failures
    assert "round 2 (line 4): play stopped: No bets for now." in failure
    assert "Round 1 is held: " in failure


def test_nets_follow_the_scripts_order_and_a_stake_over_the_limit_is_approved():
    placed = bets("8 banker 20000", "1 tie 10", "1 player 7", "1 tie 5")
    (record,) = passed(BANKER_WINS + placed + 'expect = { nets = ["+19000", "-15.00", -7] }')
    assert record["flags"] == ["outside_limits"]


def test_members_move_share_seats_and_give_way_though_commission_is_marked():
    rounds = [
        bets("1 banker 100 ann", "2 banker 100 BO"),
        bets("1 banker 100 BO", "3 banker 100 ANN", "3 banker 100 CY", "3 tie 5 ANN"),
        bets("1 banker 100", "2 banker 100 ANN", "3 banker 100 ANN"),
    ]
    head = 'rules = { commission_taken = "marked", reveal = "when_turned" }\n'
    first, second, third = (
        [(bet["seat"], bet["slot"], bet["patron"]) for bet in record["bets"]]
        for record in passed(head + "".join(BANKER_WINS + each for each in rounds))
    )
    ann, bo, cy, stranger = first[0][2], first[1][2], second[3][2], third[0][2]
    assert len({ann, bo, cy, stranger}) == 4
    assert second == [("1", 1, bo), ("3", 1, ann), ("3", 1, ann), ("3", 2, cy)]
    assert third == [("1", 1, stranger), ("2", 1, ann), ("3", 1, ann)]


@pytest.mark.parametrize(
    ("script", "shoes", "last"),
    [
        (FOUR_NINES * 5, [1, 1, 2, 2, 3], "settled"),
        (FOUR_NINES * 3 + 'expect = { winner = "tie" }', [1, 1, 2], "settled"),
        (FOUR_NINES * 3, [1, 1, 1], "held"),
        (FOUR_NINES * 5 + 'expect = { status = "held" }', [1, 1, 2, 2, 2], "held"),
        (BANKER_WINS + "cut_card = true\n" + BANKER_WINS * 2, [1, 1, 2], "settled"),
    ],
)
def test_a_spent_shoe_is_changed_unless_the_hold_is_wanted(script, shoes, last):
    records = passed(script)
    assert ([record["shoe"] for record in records], records[-1]["status"]) == (shoes, last)


def test_a_short_hand_can_be_left_open():
    (record,) = passed('[[round]]\ncards = "KS 9H 7D"\nexpect = { status = "open" }')
    assert (record["player"], record["banker"]) == (["KS", "7D"], ["9H"])


def test_named_staff_correct_an_earlier_round_for_a_member_who_had_no_bet():
    first, second = passed(
        f"""dealer = "Dee"
        {BANKER_WINS}{bets("1 player 50")}
        {BANKER_WINS}{bets("5 tie 5 77")}
        dealer = "Eve"
        [[round.rulings]]
        action = "correct_bets"
        round = 1
        dealer = "Dee"
        supervisor = "Sam"
        {bets("1 player 0", "5 banker 500 77")}"""
    )
    assert (first["dealer"], first["flags"], second["dealer"]) == ("Dee", ["corrected"], "Eve")
    assert [(b["patron"], b["net"]) for b in first["bets"]] == [
        (second["bets"][0]["patron"], "475.00")
    ]


def test_scripts_with_different_rules_of_one_name_share_a_store_and_its_members(tmp_path):
    def tie_paying(odds):
        rules = f"rules = {{ bets.tie.win = {odds} }}\n"
        (record,) = passed(rules + FOUR_NINES + bets("1 tie 10 77"), data=tmp_path)
        return record["table"], record["bets"][0]["net"], record["bets"][0]["patron"]

    first, second = tie_paying(8), tie_paying(9)
    assert (first[:2], second) == (("S1", "80.00"), ("S2", "90.00", first[2]))
