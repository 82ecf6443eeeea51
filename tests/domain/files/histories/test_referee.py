import pytest

from domain.errors import BadValue
from tests.domain.files.histories.checking import findings, verdicts

HEADER = "player,banker,player_total,banker_total,winner\n"


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("2 3 5,4 2 9,,,", "Banker had 6 and must stand on Player's 5."),
        ("2 3 6,4 2,,,", "Banker had 6 and must draw on Player's 6."),
        ("A 2 K,2 2 5,,,", "Banker had 4 and must stand on Player's 0."),
        ("3 3,2 3,,,", "Banker had 5 and must draw when Player stands."),
        ("3 3 2,3 4,,,", "Player had 6 and must stand."),
        ("2 3,3 4,,,", "Player had 5 and must draw."),
        ("2 3 4,K 8,,,", "Banker had a natural 8 and both must stand, but Player drew."),
        ("9,3 4,,,", "Player has only one card; a hand has two or three."),
        ("K 9,A A A A,,,", "Banker has 4 cards; a hand has two or three."),
        ('"K,,9",3 4,,,', "Player's second card is missing."),
        ("K 9,7 K,9,7,B", "Player wins 9 to 7, but the row says Banker."),
        ("K 7,7 K,7,7,P", "It is a tie on 7, but the row says Player."),
        ("K 9,7 K,9,17,P", "Banker's total is 7, not 17."),
        ("K 9,7 K,9,6,maybe", "Banker's total is 7, not 6."),
        ("K 9,7 K,x,7,P", "Cannot read 'x' as Player's total."),
        ("K 9,7 ZZ,9,7,P", "Cannot read '7 ZZ' as cards."),
        (",,4,7,P", "Banker wins 7 to 4, but the row says Player."),
    ],
)
def test_a_fault_is_named_and_the_next_row_is_still_checked(row, problem):
    found = findings(f"{HEADER}{row}\nK 9,7 K,9,7,P\n")
    assert [(f.row, f.verdict, f.problem) for f in found] == [
        (1, "fault", problem),
        (2, "ok", None),
    ]


@pytest.mark.parametrize(
    ("row", "why"),
    [
        (",,,,Banker", "only a result"),
        (",,0,0,Banker", "only a result"),
        (",,4,7,Banker", "totals agree with the winner, but the row has no cards"),
        ("K ??,7 K,,,", "unknown"),
        ("K,7,,,void", "void"),
        (HEADER.strip(), "repeats the header"),
        ("Total,,9,7,", "totals"),
        ("# second shoe", "comment"),
    ],
)
def test_a_row_with_nothing_to_referee_is_skipped_with_the_reason(row, why):
    first, second = findings(f"{HEADER}K 9,7 K,9,7,P\n{row}\n")
    assert (first.verdict, second.verdict) == ("ok", "skipped")
    assert why in second.problem


# Player stands on 6 and Banker draws; Player draws and Banker stands; a wrong winner.
@pytest.mark.parametrize(
    "text",
    [
        'cards,winner\n"6,2,K,3,,4",B\n"A,2,2,2,K,",B\n"K,9,7,K,,",P\n',
        "deal,result\n6 2 K 3 4,B\nA 2 2 2 K,B\nK 9 7 K,P\n",
        "cards\twinner\n6,2,0,3,,4\tB\n1,2,2,2,0,\tB\n0,9,7,0,,\tP\n",
        "pcard1,pcard2,pcard3,bcard1,bcard2,bcard3,outcome\n"
        "6,0,,2,3,4,B\n1,2,0,2,2,,B\n0,7,,9,0,,P\n",
        "P1,P2,P3,B1,B2,B3,win\n6,13,0,2,3,4,B\n1,2,13,2,2,0,B\n13,7,0,9,13,0,P\n",
        "card1,card2,card3,card4,card5,card6,winner\n6,2,K,3,,4,B\nA,2,2,2,K,,B\nK,9,7,K,,,P\n",
        "c1,c2,c3,c4,c5,c6,winner\n6,2,K,3,4,,B\nA,2,2,2,K,,B\nK,9,7,K,,,P\n",
        "P,B,P,B,P,B,winner\n6,2,0,3,,4,B\n1,2,2,2,0,,B\n0,9,7,0,,,P\n",
        "Player,,,Banker,,,Winner\nCard 1,Card 2,Card 3,Card 1,Card 2,Card 3,\n"
        "6,K,,2,3,4,B\nA,2,K,2,2,,B\nK,7,,9,K,,P\n",
        "结果,庄家,闲家\n庄,2 3 4,6 K\n庄,2 2,A 2 K\n闲,9 K,K 7\n",
        "Hand,Player,Dealt to Player,Banker's cards,Bet,Who\n"
        "1,Ann,6 K,2 3 4,P,B\n2,Bo,A 2 K,2 2,P,B\n3,Ann,K 7,9 K,B,P\n",
        "no,what,how\n1,6 2 K 3 4,B\n2,A 2 2 2 K,B\n3,K 9 7 K,P\n",
        "1;6,2,K,3,,4;B\n2;A,2,2,2,K,;B\n3;K,9,7,K,,;P\n",
        "cards,bet,who\n6 2 K 3 4,Player,Banker\nA 2 2 2 K,P,B\nK 9 7 K,B,P\n",
        "Results\na,b,c\n1,6 2 K 3 4,B\n2,A 2 2 2 K,B\n3,K 9 7 K,P\n",
        "Winner,Banker\ncards,winner\n6 2 K 3 4,B\nA 2 2 2 K,B\nK 9 7 K,P\n",
        "player,dealer,winner\n6 K,2 3 4,B\nA 2 K,2 2,B\nK 7,9 K,P\n",
    ],
)
def test_every_layout_gives_the_same_verdicts(text):
    problems = [found.problem for found in findings(text)]
    assert problems == [None, None, "Banker wins 9 to 7, but the row says Player."]


def test_a_card_in_players_slot_is_not_passed_to_banker():
    (found,) = findings('cards\n"6,2,K,3,4,"\n')
    assert found.problem == "Player had 6 and must stand."


def test_a_first_row_of_dashes_is_not_part_of_the_header():
    assert verdicts("player,banker,winner\n-,-,\nK 9,7 K,P\n") == "skipped ok"


def test_one_column_of_deals_needs_no_quotes():
    assert verdicts("cards\nK,9,7,K\nA,2,2,2,K\nA,2,2,2\n") == "ok ok fault"


def test_sides_over_numbers_are_totals_but_one_alone_may_be_a_seat():
    assert verdicts("cards,Player,Banker\nK 9 7 K,7,9\nK 9 7 K,7,8\n") == "ok fault"
    assert verdicts("cards,Player\nK 9 7 K,3\n") == "ok"


def test_a_total_is_found_under_a_longer_name():
    (found,) = findings("cards,Final score of Player,Banker bets in total\nK 9 7 K,8,250\n")
    assert found.problem == "Player's total is 7, not 8."


def test_which_hand_is_players_is_never_guessed():
    text = "left,right,winner\nK 9,7 K,P\n"
    with pytest.raises(BadValue, match=r"'left' or 'right'.*--column player=HEADER"):
        findings(text)
    assert verdicts(text, "player=Left", "banker=right") == "ok"
    assert verdicts(text, "player=#2") == "fault"


def test_a_tables_name_does_not_stand_in_for_a_missing_hand():
    with pytest.raises(BadValue, match="which columns hold the cards"):
        findings("table,banker,winner\nT2,7 K,P\n")


def test_two_results_that_differ_need_a_choice():
    text = "cards,result,winner\nK 9 7 K,P,B\n"
    with pytest.raises(BadValue, match="--column winner="):
        findings(text)
    assert [verdicts(text, f"winner={name}") for name in ("winner", "result", "")] == [
        "ok",
        "fault",
        "ok",
    ]


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        (["suit=a"], "not FIELD=HEADER"),
        (["cards=nope"], "No column is called 'nope'. The columns are 'hand', 'winner'"),
        (["cards=hand", "cards=winner"], "twice"),
        (["player=hand", "banker=hand"], "two fields"),
        ([], "which columns hold the cards"),
    ],
)
def test_columns_that_cannot_be_found_are_refused_with_the_cause(choices, cause):
    with pytest.raises(BadValue, match=cause):
        findings("hand,winner\n1,B\n2,P\n", *choices)


@pytest.mark.parametrize(
    ("name", "rows"),
    [("live_rounds", 304), ("peer_shoes", 8176), ("angel_recording_hands", 16)],
)
def test_outside_histories_pass(reference_data, name, rows):
    assert verdicts((reference_data / f"{name}.csv").read_bytes()).split() == ["ok"] * rows


def test_taking_any_third_card_from_an_outside_history_is_a_fault(reference_data):
    hands = [
        line.split(",")[2:4]
        for line in (reference_data / "peer_shoes.csv").read_text().split("\n")[1:-1]
    ]
    short = [f"{player},{banker[:5]}\n" for player, banker in hands if len(banker) > 5]
    short += [f"{player[:5]},{banker}\n" for player, banker in hands if len(player) > 5]
    assert set(verdicts("player,banker\n" + "".join(short)).split()) == {"fault"}
