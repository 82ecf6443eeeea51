"""Every way in which a deal goes wrong, and what a supervisor can rule."""

import pytest

from domain.application.rounds import dealing, rulings
from domain.errors import BadValue, Forbidden, Overtaken, WrongMoment
from domain.game.drawing import Place
from domain.game.outcome import Winner
from domain.model import readings
from domain.model.book import Spot
from shoe_driver.scenarios.playing import play_text
from tests.pit import ADMIN, DEALER, MANAGER, RELIEF, SUPERVISOR, faces, hand

BANKER_9_TO_7 = "K 9 7 K"
FRESH_SHOE = 'burn = "none"\ndecks = 1'


def drawn(place, card):
    return readings.Drawn(Place(place), faces(card)[0])


def with_a_bet(pit):
    round_id = pit.next_round()
    pit.bet(1, "banker", 100)
    return round_id


def cards(pit, number=-1):
    return pit.records[number]["player"], pit.records[number]["banker"]


def test_a_held_round_stops_betting_and_alerts_the_pit_but_cards_go_on(pit):
    held = with_a_bet(pit)
    pit.draw("K 9")
    pit.say(readings.Restarted())
    pit.next_round()
    with pytest.raises(WrongMoment, match="held round"):
        pit.bet(1, "tie", 5)
    pit.deal("8 8 K K")
    assert [record["status"] for record in pit.records] == ["held", "settled"]
    assert [alert.kind for alert in pit.alerts] == ["held"]
    assert pit.round(held).actions == ["key_in", "correct_cards", "void"]
    ruled = pit.rule("key_in", {"P2": "7", "B2": "K"}, held)
    assert (ruled.bets[0].net, ruled.flags, pit.alerts) == (9500, ["manual_card", "ruled"], [])
    assert [result.winner for result in pit.view.shoe.results] == ["banker", "tie"]


def test_a_draw_for_a_filled_place_holds_the_round_and_opens_the_next(pit):
    pit.draw("K 9 7")
    pit.deal("8 8 K K")
    assert [(r["status"], r["player"]) for r in pit.records] == [
        ("held", ["KS", "7S"]),
        ("settled", ["8S", "KS"]),
    ]


def test_a_card_drawn_during_a_reconnection_shifts_no_later_one():
    assert not play_text("""
        [[round]]
        cards = "KS 9S 7S KS"
        bets = [{ seat = 1, kind = "banker", stake = 100 }]
        faults = [{ name = "unplug", card = 2 }]
        expect.nets = [95]
        [[round.rulings]]
        before = { status = "held", player = "KS 7S", banker = "?? KS" }
        action = "key_in"
    """).failures


def test_a_gap_holds_bets_that_have_no_cards_yet_until_play_is_confirmed(pit):
    with_a_bet(pit)
    pit.reconnect()
    assert pit.view.round.status == "held"
    assert pit.rule("confirm").takes_bets
    pit.deal(BANKER_9_TO_7)
    assert pit.view.round.bets[0].net == 9500


def test_without_bets_a_hand_that_proves_complete_settles_flagged(pit):
    pit.draw("K 9")
    pit.reconnect()
    pit.say(drawn("P2", "7"), drawn("B2", "K"), readings.ShoeResult(Winner.BANKER))
    assert (pit.view.round.status, pit.view.round.flags) == ("settled", ["gap"])


def test_on_a_card_only_reader_cards_queue_after_a_gap_and_flow_around_the_keyed_one(make_pit):
    pit = make_pit("beetek")
    held = with_a_bet(pit)
    pit.draw("K")
    pit.reconnect()
    pit.draw("7 K 8H 8H KH KH 2")
    assert (cards(pit), len(pit.view.round.unplaced)) == ((["KS"], []), 7)
    assert pit.rule("key_in", {"B1": "9"}, held).bets[0].net == 9500
    assert [(r["winner"], r["player"]) for r in pit.records] == [
        ("banker", ["KS", "7S"]),
        ("tie", ["8H", "KH"]),
        (None, ["2S"]),
    ]
    assert pit.view.shoe.cards_left == 416 - 9


def test_an_unread_card_keyed_at_once_lets_the_hand_go_on():
    assert not play_text("""
        protocol = "barcode"
        [[round]]
        cards = "KS 9S 7S KS"
        bets = [{ seat = 1, kind = "banker", stake = 100 }]
        faults = [{ name = "unread_card", card = 2 }]
        rulings = [{ action = "key_in", after_card = 2, before.holds = ["unread_card"] }]
        expect = { banker = "9S KS", nets = [95], flags = ["manual_card"] }
    """).failures


def test_players_undue_card_can_go_to_banker(pit):
    with_a_bet(pit)
    pit.draw("6 2 K 3")
    pit.say(drawn("P3", "4"))
    assert pit.view.round.holds == ["Player has 6: Player stands, but was given a card."]
    assert pit.view.round.actions == ["give_to_banker", "correct_cards", "void"]
    assert str(pit.rule("give_to_banker").outcome) == "Banker wins 9 to 6"


def test_an_undue_card_can_be_treated_as_extra(pit):
    with_a_bet(pit)
    pit.draw(BANKER_9_TO_7)
    pit.say(drawn("B3", "4"))
    ruled = pit.rule("treat_as_extra")
    assert (ruled.bets[0].net, pit.view.shoe.cards_left) == (9500, 416 - 5)


def test_a_draw_left_out_is_completed(pit):
    with_a_bet(pit)
    pit.draw("2 7 3 K")
    pit.say(readings.ShoeResult(Winner.BANKER))
    assert "Player's third card is missing" in pit.view.round.holds[0]
    with pytest.raises(BadValue, match="Banker stands"):
        pit.rule("key_in", {"P3": "4", "B3": "4"})
    assert pit.rule("key_in", {"P3": "4"}).bets[0].net == -10_000


@pytest.mark.parametrize(
    "said", [readings.ShoeResult(Winner.PLAYER), readings.ShoeResult(Winner.BANKER, True)]
)
def test_a_result_that_differs_from_the_shoes_is_held(pit, said):
    with_a_bet(pit)
    pit.draw(BANKER_9_TO_7)
    pit.say(said)
    assert "but the cards read give a Banker win." in pit.view.round.holds[0]
    assert pit.view.round.actions == ["confirm", "correct_cards", "void"]
    assert pit.rule("confirm").bets[0].net == 9500


def test_a_void_returns_every_stake_and_leaves_the_roads(pit):
    with_a_bet(pit)
    pit.draw("K 9 7")
    pit.say(readings.ShoeResult(None))
    ruled = pit.rule("void")
    assert (ruled.status, ruled.bets[0].net, ruled.actions) == ("void", 0, [])
    assert (pit.view.shoe.results, pit.view.shoe.cards_left) == ([], 413)


def test_the_rest_of_a_void_hand_stays_with_it(pit):
    round_id = with_a_bet(pit)
    pit.draw("K 9")
    dealing.hold_round(pit.casino, DEALER, round_id, "A card fell")
    pit.rule("void")
    pit.say(drawn("P2", "7"), drawn("B2", "K"), readings.ShoeResult(Winner.BANKER))
    assert ([r["status"] for r in pit.records], pit.view.shoe.cards_left) == (["void"], 412)


def test_one_copy_too_many_is_held_only_where_the_shoes_start_was_recorded(make_pit):
    pit = make_pit(rules=FRESH_SHOE)
    assert pit.play("8 8 K KH").status == "settled"
    dealing.new_shoe(pit.casino, DEALER, pit.table, "B-17")
    pit.play("8 8H K KH")
    held = pit.play("8 9 Q QH")
    assert held.holds == ["8♠ has come more often than 1 decks allow. Change the shoe."]
    assert {alert.kind for alert in pit.alerts} == {"held", "impossible_card"}
    with pytest.raises(BadValue, match="Every 8♠"):
        pit.rule("confirm")
    assert pit.rule("correct_cards", "8D 9 Q QH").status == "settled"


def test_too_few_cards_can_only_be_voided(make_pit):
    pit = make_pit("beetek", rules="decks = 1\nburn = 2")
    dealing.new_shoe(pit.casino, DEALER, pit.table, "B-17")
    pit.draw("? ?")
    suits = "SHDC"
    hands = [
        f"{a}{s} {b}{s} {c}{s} {d}{s}" for a, b, c, d in ("89KQ", "A276", "345J") for s in suits
    ]
    for cards_dealt in hands:
        pit.play(cards_dealt)
    pit.next_round()
    pit.draw("TS TH")
    assert pit.view.round.holds == ["The shoe has too few cards to finish the hand."]
    assert pit.view.round.actions == ["void"]


def test_an_extra_card_stays_concealed_and_joins_the_next_round_when_betting_closes(make_pit):
    pit = make_pit("beetek")
    first = pit.play(BANKER_9_TO_7 + " 8H", (1, "banker", 100))
    assert (first.status, first.flags, first.extras[0].face) == ("settled", ["extra_card"], None)
    assert [alert.kind for alert in pit.alerts] == ["extra_card"]
    round_id = with_a_bet(pit)
    assert cards(pit) == ([], [])
    dealing.close_betting(pit.casino, DEALER, round_id)
    pit.draw("2 K 3")
    assert (cards(pit), pit.view.shoe.cards_left) == ((["8H", "KS"], ["2S", "3S"]), 416 - 8)


@pytest.mark.parametrize("ruled", [True, False], ids=["by ruling", "by house rule"])
def test_a_burned_extra_card_joins_no_hand(make_pit, ruled):
    pit = make_pit("beetek", rules="standard" if ruled else 'extra_card = "burn"')
    pit.play(BANKER_9_TO_7 + " 8H")
    if ruled:
        pit.rule("burn_extra")
    pit.play(BANKER_9_TO_7)
    assert (cards(pit)[0], pit.view.shoe.cards_left) == (["KS", "7S"], 416 - 9)


def test_a_second_extra_card_stops_play_until_a_supervisor_has_looked(make_pit):
    pit = make_pit("beetek")
    pit.play(BANKER_9_TO_7 + " 8H 8H KH KH")
    with pytest.raises(WrongMoment, match="Extra cards"):
        pit.next_round()
    pit.rule("carry_extra")
    assert [record["winner"] for record in pit.records] == ["banker", "tie"]
    assert pit.view.shoe.cards_left == 416 - 8


def test_a_card_that_arrived_before_next_round_is_extra_however_late_it_is_stored(make_pit):
    pit = make_pit("beetek", rules='extra_card = "burn"')
    pit.casino.backlog = lambda *_: False
    first = pit.play(BANKER_9_TO_7)
    pit.draw("8H", store=False)
    with_a_bet(pit)
    pit.send(b"")
    assert (pit.round(first.id).flags, pit.view.round.takes_bets) == (["extra_card"], True)


@pytest.mark.parametrize(
    ("action", "opening"), [("burn_extra", readings.ExtraUsed), ("carry_extra", readings.Drawn)]
)
def test_a_shoe_that_goes_against_the_ruling_on_an_extra_card_holds_the_round(pit, action, opening):
    pit.play(BANKER_9_TO_7)
    pit.say(readings.ExtraDrawn(None))
    pit.rule(action)
    with_a_bet(pit)
    pit.say(opening(Place.P1, faces("8")[0]))
    assert "the extra card" in pit.view.round.holds[0]


def test_cards_taken_for_extra_are_counted_once_when_a_correction_places_them(make_pit):
    pit = make_pit("beetek")
    pit.play("6 7 K K 4H", (1, "banker", 100))
    ruled = pit.rule("correct_cards", "2 7 K K 4H")
    assert (ruled.extras[0].fate, pit.view.shoe.cards_left) == ("placed", 416 - 5)
    pit.play(BANKER_9_TO_7)
    assert cards(pit)[0] == ["KS", "7S"]


@pytest.mark.parametrize(("keyed", "warned"), [("9H", False), ("8H", False), ("6H", True)])
def test_a_preview_warns_of_a_keyed_card_that_overturns_the_shoes_result(pit, keyed, warned):
    round_id = with_a_bet(pit)
    pit.say(*map(readings.Drawn, Place, faces("KS ? 7D KC")), readings.ShoeResult(Winner.BANKER))
    warning = rulings.preview(
        pit.casino, DEALER, round_id, pit.ruling("key_in", {"B1": keyed})
    ).warning
    assert ("The shoe says a Banker win" in warning) if warned else warning is None
    assert rulings.preview(pit.casino, DEALER, round_id, pit.ruling("void")).warning is None


def test_after_a_void_the_dealer_is_told_while_the_shoe_is_still_in_the_hand(pit):
    round_id = with_a_bet(pit)
    pit.draw("K 9")
    dealing.hold_round(pit.casino, DEALER, round_id, "A card fell")
    pit.rule("void")
    assert pit.view.prompt.reason == "Return every stake. Draw out or end the hand at the shoe"
    pit.say(readings.ShoeResult(None))
    assert pit.view.prompt.reason == "Return every stake"


def test_a_correction_reverses_and_settles_again(pit):
    played = pit.play(BANKER_9_TO_7, (1, "banker", 100), (2, "player", 40))
    pit.play("8 8 K K")
    ruling = pit.ruling("correct_cards", "9 K K 7")
    preview = rulings.preview(pit.casino, DEALER, played.id, ruling)
    corrected = pit.rule("correct_cards", "9 K K 7", played.id)
    assert [(seat.seat, seat.due) for seat in corrected.adjustments] == [
        ("1", -19_500),
        ("2", 8000),
    ]
    assert (preview.seats, corrected.flags) == (corrected.adjustments, ["corrected"])
    assert [bet["net"] for bet in pit.events("Round.SettlementReversed")[0]["bets"]] == [
        9500,
        -4000,
    ]
    assert [result.winner for result in pit.view.shoe.results] == ["player", "tie"]


def test_a_bet_on_the_wrong_seat_is_moved(pit):
    pit.play(BANKER_9_TO_7, (1, "banker", 100))
    moved = pit.rule("correct_bets", stakes={Spot("1", "banker"): 0, Spot("2", "banker"): 20_000})
    assert [(seat.seat, seat.due) for seat in moved.adjustments] == [("1", -9500), ("2", 19_000)]


@pytest.mark.parametrize(
    ("asker", "approver"),
    [
        (DEALER, RELIEF),
        (DEALER, ADMIN),
        (SUPERVISOR, SUPERVISOR),
        (DEALER, MANAGER),
        (RELIEF, SUPERVISOR),
    ],
    ids=["a dealer", "an admin", "the asker", "one who entered a bet", "a stranger asks"],
)
def test_nobody_moves_money_without_an_uninvolved_supervisor_and_a_second_person(
    pit, asker, approver
):
    with_a_bet(pit)
    pit.bet(2, "tie", 5, actor=MANAGER)
    pit.deal(BANKER_9_TO_7)
    with pytest.raises(Forbidden):
        pit.rule("void", asker=asker, approver=approver)
    assert pit.view.round.status == "settled"


@pytest.mark.parametrize(("first", "second"), [(DEALER, SUPERVISOR), (SUPERVISOR, DEALER)])
def test_a_ruling_by_one_person_waits_for_the_second(pit, first, second):
    played = pit.play(BANKER_9_TO_7, (1, "banker", 100))
    assert not rulings.submit(pit.casino, first, played.id, pit.ruling("void"), played.revision)
    with pytest.raises(Forbidden):
        rulings.agree(pit.casino, first, played.id, pit.view.round.revision)
    rulings.agree(pit.casino, second, played.id, pit.view.round.revision)
    (ruled,) = pit.events("Round.Ruled")
    assert (pit.view.round.status, ruled["by"], ruled["asked_by"]) == (
        "void",
        "supervisor",
        "dealer",
    )


def test_of_two_supervisors_ruling_at_once_one_wins_and_the_other_is_told(pit):
    played = pit.play(BANKER_9_TO_7, (1, "banker", 100))
    pit.rule("correct_cards", "9 K K 7")
    with pytest.raises(Overtaken, match="last ruling was by supervisor"):
        rulings.submit(pit.casino, DEALER, played.id, pit.ruling("void"), played.revision, MANAGER)


def test_a_ruling_needs_a_reason(pit):
    pit.play(BANKER_9_TO_7)
    with pytest.raises(BadValue, match="Give a reason"):
        pit.rule("void", reason="  ")


@pytest.mark.parametrize("protocol", ["angel", "beetek"])
def test_keyed_cards_are_flagged_and_a_returning_reader_doubles_none(make_pit, protocol):
    pit = make_pit(protocol)
    round_id = pit.next_round()
    with pytest.raises(WrongMoment, match="Manual entry is off"):
        dealing.key_card(pit.casino, DEALER, round_id, Place.P1, faces("K")[0])
    pit.receiver.down("the cable was pulled")
    pit.send(b"")
    rulings.set_manual_entry(pit.casino, SUPERVISOR, pit.table, True, "The reader is dead")
    pit.bet(1, "banker", 100)
    pit.receiver.up()
    pit.draw(BANKER_9_TO_7)
    for place, face in hand(BANKER_9_TO_7).items():
        if place is Place.B2:
            with pytest.raises(WrongMoment, match="counted twice"):
                rulings.set_manual_entry(pit.casino, SUPERVISOR, pit.table, False, "")
        for _ in range(2):
            dealing.key_card(pit.casino, DEALER, round_id, place, face)
    rulings.set_manual_entry(pit.casino, SUPERVISOR, pit.table, False, "")
    pit.announce(BANKER_9_TO_7)
    assert (pit.round(round_id).bets[0].net, "manual_card" in pit.records[0]["flags"]) == (
        9500,
        True,
    )
    pit.play("8 8 K K")
    assert (len(pit.records), pit.view.shoe.cards_left) == (2, 416 - 8)


@pytest.mark.parametrize("protocol", ["angel", "beetek"])
def test_a_concealed_round_looks_the_same_whatever_its_faces_and_settles_at_the_turn(
    make_pit, protocol
):
    seen = []
    for opening in (BANKER_9_TO_7, "2 2 3 3"):
        pit = make_pit(protocol, rules='reveal = "when_turned"')
        round_id = with_a_bet(pit)
        pit.draw(opening)
        if opening == BANKER_9_TO_7 and protocol == "angel":
            pit.announce(opening)
        record = pit.records[0] | {"opened_at": None}
        seen.append((record, pit.view.prompt, pit.view.can_move_on, pit.view.shoe, pit.alerts))
        dealing.turn(pit.casino, DEALER, round_id)
        assert pit.view.round.status == ("settled" if opening == BANKER_9_TO_7 else "open")
    assert seen[0] == seen[1]
    assert (seen[0][0]["player"], seen[0][1].text) == ([None, None], "Turn the cards")


def test_a_concealing_table_without_a_dealer_still_records(make_pit):
    pit = make_pit(rules='reveal = "when_turned"', dealer=False)
    pit.deal(BANKER_9_TO_7)
    assert pit.records[0]["winner"] == "banker"
