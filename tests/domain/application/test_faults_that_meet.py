"""Two unusual things at once: concealment, manual entry, extra cards and corrections."""

import pytest

from domain.application import patrons, trays
from domain.application.rounds import betting, dealing, rulings
from domain.errors import BadValue, Forbidden, LateBet, OutsideLimits, WrongMoment
from domain.game.drawing import OPENING, Place
from domain.model import readings
from domain.model.book import Chair
from domain.model.tray import Purpose
from tests.pit import DEALER, RELIEF, SUPERVISOR, faces, hand

NATURAL = "K 9 7 K"
CONCEALED = 'reveal = "when_turned"'


def manual_entry(pit, allowed=True):
    rulings.set_manual_entry(pit.casino, SUPERVISOR, pit.table, allowed, "The reader misreads")


def with_a_bet(pit):
    round_id = pit.next_round()
    pit.bet(1, "banker", 100)
    return round_id


@pytest.mark.parametrize("protocol", ["angel", "beetek"])
def test_a_card_seen_during_manual_entry_ends_betting_and_the_hand_stays_manual(make_pit, protocol):
    pit = make_pit(protocol)
    manual_entry(pit)
    pit.next_round()
    pit.draw("K 9")
    with pytest.raises(LateBet):
        pit.bet(1, "banker", 100)
    with pytest.raises(WrongMoment, match="Finish this hand"):
        manual_entry(pit, allowed=False)


def test_manual_entry_does_not_end_under_bets_and_its_approver_enters_none(pit):
    manual_entry(pit)
    with_a_bet(pit)
    with pytest.raises(WrongMoment, match="Finish this hand"):
        manual_entry(pit, allowed=False)
    with pytest.raises(Forbidden):
        pit.bet(2, "tie", 5, actor=SUPERVISOR)


@pytest.mark.parametrize(
    "next_reading", [readings.Drawn(Place.P1, None), readings.Burned(None, opens_shoe=True)]
)
def test_a_round_that_was_never_turned_is_held_when_the_shoe_moves_on(make_pit, next_reading):
    pit = make_pit(rules=CONCEALED)
    round_id = with_a_bet(pit)
    pit.deal(NATURAL)
    pit.say(next_reading)
    assert [held.id for held in pit.view.awaiting_ruling] == [round_id]
    dealing.turn(pit.casino, DEALER, round_id)
    assert pit.rule("confirm", round_id=round_id).bets[0].net == 9500


@pytest.mark.parametrize("protocol", ["angel", "beetek"])
@pytest.mark.parametrize("trouble", [lambda pit: None, lambda pit: pit.reconnect(), manual_entry])
def test_trouble_does_not_tell_whether_a_concealed_hand_is_complete(make_pit, protocol, trouble):
    seen = []
    for cards in (NATURAL, "2 2 3 3"):
        pit = make_pit(protocol, rules=CONCEALED)
        with_a_bet(pit)
        pit.deal(cards) if cards == NATURAL else pit.draw(cards)
        untroubled = pit.view.round.revision
        trouble(pit)
        view = pit.view
        seen.append((untroubled, view.round.status, view.round.holds, view.betting_obstacle))
    assert seen[0] == seen[1]


def test_a_face_that_contradicts_a_keyed_card_holds_the_round(pit):
    with_a_bet(pit)
    pit.say(*(readings.Drawn(place, None) for place in OPENING))
    pit.reconnect()
    pit.rule("key_in", {"P1": "K", "B1": "6", "P2": "2", "B2": "K"})
    pit.say(readings.Face(Place.B1, faces("7")[0]))
    assert pit.view.round.holds == ["One card has been given two faces."]


def test_a_correction_that_claims_a_carried_card_holds_the_round_that_it_joined(make_pit):
    pit = make_pit("beetek")
    first = pit.play("6 7 K K 4H")
    dealing.close_betting(pit.casino, DEALER, with_a_bet(pit))
    pit.rule("correct_cards", "2 7 K K 4H", first.id)
    assert pit.view.round.holds == ["The first card of round 2 belongs to round 1."]


def test_correcting_a_hand_back_counts_its_cards_once(make_pit):
    pit = make_pit("beetek")
    pit.play("2 3 K K 4H 5H")
    for cards in ("9 3 K K", "2 3 K K 4H 5H"):
        pit.rule("correct_cards", cards)
        assert pit.view.shoe.cards_left == 416 - 6


def test_an_extra_card_that_a_ruling_keys_as_the_first_is_counted_once(make_pit):
    pit = make_pit("beetek")
    pit.play(NATURAL + " 8H")
    with_a_bet(pit)
    pit.reconnect()
    pit.rule("key_in", {"P1": "8H", "B1": "2D"})
    pit.draw("K 3")
    assert (pit.view.round.status, pit.view.shoe.cards_left) == ("settled", 416 - 8)


def test_a_late_retry_of_new_shoe_starts_no_other(make_pit):
    pit = make_pit("beetek")
    dealing.new_shoe(pit.casino, DEALER, pit.table, "B-17")
    pit.draw("A 2")
    pit.next_round()
    dealing.new_shoe(pit.casino, DEALER, pit.table, "B-17")
    assert (pit.view.shoe.number, pit.view.takes_bets) == (1, True)


def test_an_undo_cannot_open_a_gap_that_somebody_elses_bet_relied_on(make_pit):
    pit = make_pit(rules="max_gap = 100")
    with_a_bet(pit)
    pit.bet(2, "player", 200, actor=RELIEF)
    with pytest.raises(OutsideLimits, match="would be 200"):
        betting.undo(pit.casino, pit.ticket())


def test_after_a_correction_at_a_closed_table_the_opener_is_counted(pit):
    def count(purpose, chips, period):
        return trays.count(pit.casino, DEALER, pit.table, purpose, chips, period, SUPERVISOR)

    count(Purpose.OPEN, {100_000: 10}, 0)
    pit.play(NATURAL, (1, "player", 1000))
    count(Purpose.CLOSE, {100_000: 11}, 2)
    pit.rule("void")
    with pytest.raises(BadValue, match="Count them"):
        count(Purpose.OPEN, None, 3)
    assert count(Purpose.OPEN, {100_000: 10}, 3) == 0


def test_a_patron_with_a_bet_on_a_held_round_keeps_the_seat(pit):
    patrons.seat(pit.casino, DEALER, pit.table, Chair("1"))
    with_a_bet(pit)
    pit.draw("K 9")
    pit.say(readings.Restarted())
    pit.next_round()
    with pytest.raises(WrongMoment, match="round 1, which is held"):
        patrons.leave(pit.casino, DEALER, pit.table, Chair("1"))


def test_extra_cards_that_overflow_one_hand_wait_for_a_ruling_of_their_own(make_pit):
    pit = make_pit("beetek")
    pit.play(NATURAL + " 6H 8H 4D KC 8H")  # "next round" was forgotten, and 3C was lost
    pit.rule("carry_extra")
    assert (pit.view.round.status, len(pit.view.round.unplaced)) == ("held", 5)
    assert pit.rule("key_in", {"B2": "3C"}).status == "settled"
    assert (len(pit.records), pit.view.shoe.cards_left) == (2, 416 - 10)


def test_a_void_can_take_a_misread_card_out_of_the_shoes_account(make_pit):
    pit = make_pit("beetek", rules='burn = "none"\ndecks = 1')
    dealing.new_shoe(pit.casino, DEALER, pit.table, "B-17")
    round_id = pit.next_round()
    pit.draw("8 2 3")
    dealing.hold_round(pit.casino, DEALER, round_id, "A card fell")
    assert pit.rule("void", "7 2 3").status == "void"
    assert pit.play("8 9 K Q").status == "settled"


def test_a_kept_card_whose_frame_was_lost_is_counted_once_when_it_is_keyed(pit):
    first = pit.play(NATURAL)
    pit.say(readings.ExtraDrawn(faces("8H")[0]))
    with_a_bet(pit)
    pit.encoder.encode(readings.ExtraUsed(Place.P1, None))
    pit.say(*(readings.Drawn(*card) for card in list(hand("8H 2 K 3").items())[1:]))
    assert pit.rule("key_in", {"P1": "8H"}).status == "settled"
    assert (pit.round(first.id).extras[0].fate, pit.view.shoe.cards_left) == ("carried", 416 - 8)


def test_extra_cards_around_a_gap_are_not_settled_as_a_hand(make_pit):
    pit = make_pit("beetek")
    pit.play(NATURAL)
    pit.reconnect()
    pit.draw("QC")
    with pytest.raises(WrongMoment, match="Extra cards"):
        pit.next_round()
    pit.draw("3C JD 2C 8C")
    pit.rule("carry_extra")
    assert (pit.view.round.status, len(pit.view.round.unplaced)) == ("held", 5)


def test_a_faceless_card_that_was_ruled_carried_is_counted_once_when_its_hand_is_keyed(pit):
    pit.play(NATURAL)
    pit.say(readings.ExtraDrawn(None))
    pit.rule("carry_extra")
    with_a_bet(pit)
    pit.reconnect()
    pit.rule("key_in", "8H 2 K 3")
    assert pit.view.shoe.cards_left == 416 - 8
