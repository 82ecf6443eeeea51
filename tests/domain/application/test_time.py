"""No bet is paid after its card: through stalls, gaps, steps of the clock and late journals."""

from datetime import timedelta

import pytest

from domain.application import staff, tables
from domain.application.rounds import betting, dealing, rulings
from domain.audit.verification import verify_deeply, verify_log
from domain.clock import SimulatedClock
from domain.errors import BadValue, Forbidden, Overtaken
from domain.game.drawing import Place
from domain.model import readings
from domain.model.book import Spot
from domain.model.table import Settings
from shoe_driver.feed import open_casino
from shoe_driver.ports import port_identity
from shoe_driver.receiver import Receiver
from tests.desk import BANKER_WINS, PLAYER_WINS
from tests.pit import ADMIN, DEALER, MANAGER, SUPERVISOR, faces, hand

CONCEALED = 'name = "squeeze"\nreveal = "when_turned"\nburn = "none"'
NO_BURN = 'name = "plain"\nburn = "none"'
both_kinds = pytest.mark.parametrize("protocol", ["angel", "beetek"])


def nets(round_):
    return {(bet.seat, bet.kind): bet.net for bet in round_.bets}


def kinds_of_alerts(pit):
    return sorted(alert.kind for alert in pit.alerts)


def verifies(pit):
    installation = pit.casino.installation
    return not verify_deeply(installation, verify_log(installation), lambda _: None).faults


def with_an_honest_bet(pit):
    round_id = pit.next_round()
    pit.bet(1, "player", 100)
    pit.wait(1)
    return round_id


def restart_floor(pit):
    pit.receiver.close()
    pit.receiver = Receiver(pit.casino, pit.table, pit.reader, watched=True)
    pit.receiver.down("the floor was restarted")
    pit.receiver.up()
    pit.send(b"")


# Blind stretches


@both_kinds
@pytest.mark.parametrize(("answer", "late_net"), [("strike", None), ("stand", 9500_00)])
def test_a_bet_made_while_the_hand_waited_unread_is_for_a_supervisor(
    make_pit, protocol, answer, late_net
):
    pit = make_pit(protocol, watched=True)
    with_an_honest_bet(pit)
    pit.clock.advance(1.5)
    pit.bet(3, "banker", 10_000)
    pit.deal(BANKER_WINS)

    held = pit.view.round
    assert (held.status, held.flags) == ("held", ["bet_in_doubt"])
    assert "seat 3, Banker 10,000.00 at 21:00:02 UTC" in held.holds[0]
    assert [bet.number for bet in held.bets_in_doubt] == [2]
    with pytest.raises(BadValue, match="stand, or strike it: seat 3"):
        pit.rule("confirm")
    with pytest.raises(BadValue, match="Change 1 to the bets is not in doubt"):
        pit.rule("confirm", strike=frozenset({1, 2}))
    ruled = pit.rule("confirm", **{answer: frozenset({2})})
    assert (nets(ruled)["1", "player"], nets(ruled).get(("3", "banker"))) == (-100_00, late_net)
    assert list(ruled.struck_chips.values()) == ([] if late_net else [10_000_00])
    assert verifies(pit)


def test_a_losing_bet_taken_away_in_a_blind_stretch_comes_back_with_two_people(make_pit):
    pit = make_pit(watched=True)
    with_an_honest_bet(pit)
    pit.clock.advance(1)
    betting.change(pit.casino, pit.ticket(), Spot("1", "player"), 0)
    pit.deal(BANKER_WINS)
    with pytest.raises(Forbidden, match="two people"):
        pit.rule("confirm", asker=SUPERVISOR, strike=frozenset({2}))
    assert nets(pit.rule("confirm", strike=frozenset({2}))) == {("1", "player"): -100_00}


@both_kinds
def test_a_stall_holds_nothing_unless_a_bet_and_the_first_card_are_both_in_it(make_pit, protocol):
    pit = make_pit(protocol, watched=True)
    with_an_honest_bet(pit)
    pit.clock.advance(2)
    pit.deal(BANKER_WINS)
    assert (pit.view.round.status, pit.view.round.flags) == ("settled", [])

    pit.next_round()
    pit.clock.advance(2)
    pit.bet(1, "player", 100)
    pit.wait()
    pit.deal(PLAYER_WINS)
    assert (pit.view.round.status, pit.view.round.flags) == ("settled", [])


@both_kinds
def test_after_a_kill_only_the_bet_since_the_last_silence_is_in_doubt(make_pit, protocol):
    pit = make_pit(protocol, watched=True)
    with_an_honest_bet(pit)
    pit.clock.advance(1)
    pit.bet(3, "banker", 10_000)
    restart_floor(pit)
    with pytest.raises(BadValue, match="seat 3, Banker 10,000"):
        pit.rule("key_in", BANKER_WINS)
    with pytest.raises(BadValue, match="stand, or strike"):
        pit.rule("confirm")  # or the cards could be keyed afterwards, with no question asked
    assert nets(pit.rule("key_in", BANKER_WINS, strike=frozenset({2}))) == {
        ("1", "player"): -100_00
    }


def test_a_bet_within_the_tolerance_of_the_last_silence_is_named_but_needs_no_answer(make_pit):
    pit = make_pit(watched=True)
    pit.next_round()
    pit.bet(3, "banker", 100)
    restart_floor(pit)
    assert len(pit.view.round.bets_in_doubt) == 1
    assert nets(pit.rule("key_in", BANKER_WINS)) == {("3", "banker"): 95_00}


def test_a_bet_made_while_the_journal_could_not_be_written_is_in_doubt(make_pit, monkeypatch):
    def disk_full(*_):
        raise OSError(28, "No space left on device")

    pit = make_pit(watched=True)
    with_an_honest_bet(pit)
    with monkeypatch.context() as failing:
        failing.setattr("shoe_driver.journal.os.write", disk_full)
        pit.deal(BANKER_WINS, store=False)
        pit.clock.advance(1)
        pit.receiver.saw_silence(pit.receiver.now())
        pit.bet(3, "banker", 10_000)
    assert pit.receiver.is_ailing
    pit.receiver.tend_journal()
    pit.send(b"")
    assert [bet.number for bet in pit.view.round.bets_in_doubt] == [2]


@pytest.mark.parametrize("how", ["hold", "manual entry", "dealer disabled"])
def test_a_floor_that_never_comes_back_leaves_its_last_bets_in_doubt(make_pit, how):
    pit = make_pit(watched=True)
    round_id = with_an_honest_bet(pit)
    pit.clock.advance(1)
    pit.bet(3, "banker", 10_000)
    pit.clock.advance(10)
    if how == "dealer disabled":
        staff.change_user(pit.casino, ADMIN, DEALER.name, DEALER.role, enabled=False)
    elif how == "hold":
        dealing.hold_round(pit.casino, DEALER, round_id, "Nothing on screen")
    else:
        rulings.set_manual_entry(pit.casino, SUPERVISOR, pit.table, True, "Nothing on screen")
    assert (pit.view.round.status, len(pit.view.round.bets_in_doubt)) == ("held", 1)


def test_a_round_stopped_just_as_the_floor_dies_is_doubted_when_it_is_ruled(make_pit):
    pit = make_pit(watched=True)
    round_id = with_an_honest_bet(pit)
    pit.clock.advance(0.7)
    pit.bet(3, "banker", 10_000)
    dealing.hold_round(pit.casino, DEALER, round_id, "Nothing on screen")
    pit.clock.advance(30)
    ruling = pit.ruling("key_in", BANKER_WINS), pit.view.round.revision, SUPERVISOR
    with pytest.raises(Overtaken):
        rulings.submit(pit.casino, DEALER, round_id, *ruling)
    assert [bet.number for bet in pit.view.round.bets_in_doubt] == [2]


def test_a_bet_known_to_be_late_is_struck_whatever_is_said_of_those_in_doubt(make_pit):
    pit = make_pit("beetek", watched=True)
    with_an_honest_bet(pit)
    pit.casino.backlog = lambda *_: False
    pit.clock.advance(1)
    pit.bet(2, "banker", 20)
    pit.deal(BANKER_WINS, store=False)
    pit.bet(3, "banker", 10_000)
    pit.send(b"")
    assert [bet.number for bet in pit.view.round.bets_in_doubt] == [2]
    ruled = pit.rule("confirm", stand=frozenset({2}))
    assert nets(ruled) == {("1", "player"): -100_00, ("2", "banker"): 19_00}


# Steps of the clock


@pytest.fixture(params=["seen by the monotonic clock", "with no other clock"])
def step(request):
    return lambda pit, seconds: (
        pit.clock.step(seconds) if "monotonic" in request.param else pit.clock.advance(seconds)
    )


def test_a_step_back_after_new_shoe_sets_no_card_aside(make_pit, step):
    pit = make_pit("beetek", NO_BURN)
    dealing.new_shoe(pit.casino, DEALER, pit.table, "B1")
    step(pit, -10)
    played = pit.play(BANKER_WINS, (1, "banker", 100))
    assert (str(played.outcome), nets(played)) == ("Banker wins 9 to 7", {("1", "banker"): 95_00})
    assert [event["milliseconds"] for event in pit.events("Note.ClockStepped")] == [
        pytest.approx(-10_000, abs=20)
    ]
    assert verifies(pit)


@both_kinds
def test_a_step_back_turns_no_concealed_hand(make_pit, protocol, step):
    pit = make_pit(protocol, CONCEALED)
    step(pit, -60)
    dealt = pit.play(BANKER_WINS)
    assert (dealt.status, dealt.dealer) == ("open", DEALER.name)
    assert not any(card.face for card in dealt.cards.values())


@both_kinds
@pytest.mark.parametrize("seconds", [-5, -7200, 5, 7200])
def test_a_step_between_an_honest_bet_and_its_card_holds_nothing(make_pit, protocol, seconds):
    pit = make_pit(protocol, watched=True)
    with_an_honest_bet(pit)
    pit.clock.step(seconds)
    pit.deal(PLAYER_WINS)
    assert (nets(pit.view.round), pit.view.round.flags) == ({("1", "player"): 100_00}, [])


def test_a_step_back_between_a_card_and_a_late_bet_does_not_save_the_bet(pit):
    pit.next_round()
    pit.casino.backlog = lambda *_: False
    pit.deal(BANKER_WINS, store=False)
    pit.clock.step(-2)
    pit.bet(3, "banker", 10_000)
    pit.send(b"")
    assert pit.rule("confirm").bets == []


def test_a_step_back_while_nothing_runs_is_seen_at_the_start(make_pit):
    pit = make_pit("beetek", NO_BURN, watched=True)
    dealing.new_shoe(pit.casino, DEALER, pit.table, "B1")
    pit.close()
    pit.clock.step(-3600)
    pit.casino = open_casino(pit.casino.installation, pit.clock)
    restart_floor(pit)
    assert nets(pit.play(BANKER_WINS, (1, "banker", 100))) == {("1", "banker"): 95_00}
    assert len(pit.events("Note.ClockStepped")) == 1


def test_two_processes_log_one_step_once_and_agree_afterwards(pit):
    with open_casino(pit.casino.installation, pit.clock) as web:
        round_id = dealing.next_round(web, DEALER, pit.table)
        pit.clock.step(-30)
        pit.wait(0.4)
        betting.place(web, pit.ticket(round_id=round_id), Spot("1", "banker"), 100_00)
        assert web.steady_clock.now() == pit.casino.steady_clock.now()
    pit.deal(BANKER_WINS)
    assert nets(pit.view.round) == {("1", "banker"): 95_00}
    assert len(pit.events("Note.ClockStepped")) == 1


def test_a_site_whose_clock_stood_still_learns_the_time_from_the_floors_pulse(pit):
    wall = SimulatedClock(pit.clock())
    with open_casino(pit.casino.installation, wall) as web:
        web.backlog = lambda *_: False
        round_id = dealing.next_round(web, DEALER, pit.table)
        pit.wait(20)
        pit.deal(BANKER_WINS, store=False)
        pit.clock.advance(1.5)
        wall.step((pit.clock() - wall()).total_seconds())  # as a host that was paused is put right
        betting.place(web, pit.ticket(round_id=round_id), Spot("3", "banker"), 10_000_00)
    pit.send(b"")
    assert pit.rule("confirm").bets == []


def test_a_floor_that_finds_its_clock_behind_doubts_the_bet_and_does_not_strike_it(pit):
    round_id = pit.next_round()
    with open_casino(
        pit.casino.installation, lambda: pit.clock() + timedelta(seconds=2)
    ) as elsewhere:
        betting.place(elsewhere, pit.ticket(round_id=round_id), Spot("1", "banker"), 100_00)
    pit.deal(BANKER_WINS)
    assert nets(pit.rule("confirm", stand=frozenset({1}))) == {("1", "banker"): 95_00}


# A journal that is stored after the ruling


def decided_without_the_floor(pit, dealt, action, cards=None, heard=0):
    """The floor is on another host, and has lost the database after `heard` cards."""
    round_id = with_an_honest_bet(pit)
    pit.casino.backlog = lambda *_: False
    for number, (place, face) in enumerate(hand(dealt).items()):
        card = readings.Drawn(place, face) if pit.protocol.gives_places else readings.Passed(face)
        pit.say(card, store=number < heard)
    if pit.protocol.gives_places:
        pit.announce(dealt, store=False)
    pit.clock.advance(20)
    dealing.hold_round(pit.casino, DEALER, round_id, "Nothing on screen")
    pit.rule(action, cards)
    return round_id


@both_kinds
@pytest.mark.parametrize("heard", [0, 2])
@pytest.mark.parametrize("then", ["nothing", "next round", "new shoe"])
def test_a_hand_that_was_keyed_in_is_not_counted_again(make_pit, protocol, heard, then):
    pit = make_pit(protocol, NO_BURN)
    keyed = dict(list(zip(Place, BANKER_WINS.split(), strict=False))[heard:])
    round_id = decided_without_the_floor(pit, BANKER_WINS, "key_in", keyed, heard)
    if then == "next round":
        pit.next_round()
    elif then == "new shoe":
        dealing.new_shoe(pit.casino, DEALER, pit.table, "B2")
    pit.send(b"")

    assert [record["id"] for record in pit.records] == [round_id]
    assert (pit.round(round_id).extras, kinds_of_alerts(pit)) == ([], [])
    assert pit.view.shoe.cards_left == (416 if then == "new shoe" else 412)
    assert nets(pit.play(PLAYER_WINS, (1, "player", 100))) == {("1", "player"): 100_00}
    assert verifies(pit)


@both_kinds
def test_a_late_reading_that_differs_from_what_was_keyed_tells_the_pit(make_pit, protocol):
    pit = make_pit(protocol)
    round_id = decided_without_the_floor(pit, BANKER_WINS, "key_in", "KS 9H 7C KC")
    pit.send(b"")
    (alert,) = pit.alerts
    assert (alert.round_id, "gave 7♦ as Player's second card" in alert.text) == (round_id, True)
    assert len(pit.records) == 1


@both_kinds
def test_the_late_cards_of_a_void_round_are_its_own(make_pit, protocol):
    pit = make_pit(protocol)
    decided_without_the_floor(pit, BANKER_WINS, "void")
    pit.send(b"")
    assert [(r["status"], r["banker"]) for r in pit.records] == [("void", ["9H", "KC"])]
    assert pit.view.shoe.cards_left == 412


@both_kinds
def test_cards_from_before_manual_entry_are_those_that_the_dealer_keyed(make_pit, protocol):
    pit = make_pit(protocol)
    round_id = with_an_honest_bet(pit)
    pit.casino.backlog = lambda *_: False
    pit.deal(BANKER_WINS, store=False)
    pit.clock.advance(20)
    rulings.set_manual_entry(pit.casino, SUPERVISOR, pit.table, True, "Nothing on screen")
    for place, face in hand(BANKER_WINS).items():
        dealing.key_card(pit.casino, DEALER, round_id, place, face)
    pit.send(b"")
    assert (len(pit.records), pit.view.shoe.cards_left, kinds_of_alerts(pit)) == (1, 412, [])


@both_kinds
def test_a_hand_that_waited_unread_through_its_ruling_is_not_counted_again(make_pit, protocol):
    pit = make_pit(protocol, watched=True)
    round_id = with_an_honest_bet(pit)
    pit.clock.advance(20)
    dealing.hold_round(pit.casino, DEALER, round_id, "Nothing on screen")
    ruling = pit.ruling("key_in", BANKER_WINS)
    rulings.submit(pit.casino, DEALER, round_id, ruling, pit.view.round.revision, SUPERVISOR)
    pit.clock.advance(1)
    pit.deal(BANKER_WINS, store=False)
    pit.send(b"")
    assert (len(pit.records), pit.view.shoe.cards_left, kinds_of_alerts(pit)) == (1, 412, [])


def test_the_rest_of_a_void_hand_that_waited_unread_is_no_extra_card(make_pit):
    pit = make_pit("beetek", watched=True)
    round_id = with_an_honest_bet(pit)
    pit.draw("KS 9H")
    pit.clock.advance(20)
    dealing.hold_round(pit.casino, DEALER, round_id, "Nothing on screen")
    rulings.submit(
        pit.casino, DEALER, round_id, pit.ruling("void"), pit.view.round.revision, SUPERVISOR
    )
    pit.clock.advance(1)
    sent(pit, "7D KC")
    assert (pit.view.round.extras, pit.view.shoe.cards_left, pit.view.can_move_on) == (
        [],
        412,
        True,
    )


@both_kinds
@pytest.mark.parametrize("ruling", [("void",), ("key_in", BANKER_WINS)], ids=["void", "keyed"])
def test_unread_cards_that_may_be_a_decided_hands_hold_the_next_round(make_pit, protocol, ruling):
    pit = make_pit(protocol, watched=True)
    round_id = with_an_honest_bet(pit)
    pit.clock.advance(20)
    dealing.hold_round(pit.casino, DEALER, round_id, "Nothing on screen")
    ruled = pit.ruling(*ruling), pit.view.round.revision, SUPERVISOR
    rulings.submit(pit.casino, DEALER, round_id, *ruled)
    following = dealing.next_round(pit.casino, DEALER, pit.table)
    pit.clock.advance(1)
    pit.deal(BANKER_WINS, store=False)
    pit.send(b"")
    assert pit.round(following).status == "held"


def test_a_paid_bet_that_the_late_journal_shows_to_be_late_raises_one_alert(pit):
    round_id = pit.next_round()
    pit.casino.backlog = lambda *_: False
    pit.deal(BANKER_WINS, store=False)
    pit.bet(3, "banker", 1000)
    pit.clock.advance(20)
    dealing.hold_round(pit.casino, DEALER, round_id, "Nothing on screen")
    pit.rule("key_in", BANKER_WINS, stand=frozenset({1}))
    pit.send(b"")
    assert (kinds_of_alerts(pit), "late_bet" in pit.view.round.flags) == (["late_bet"], True)
    assert pit.rule("correct_bets", stakes={Spot("3", "banker"): 0}).bets == []


# A record sent twice


def sent(pit, cards):
    """In one packet."""
    pit.send(b"".join(pit.encoder.encode(readings.Passed(face)) for face in faces(cards)))


@pytest.mark.parametrize("protocol", ["beetek", "barcode"])
def test_a_record_sent_twice_holds_a_round_with_bets_and_can_be_counted_once(make_pit, protocol):
    pit = make_pit(protocol)
    with_an_honest_bet(pit)
    sent(pit, "KS 9H 9H")
    pit.draw("7D KC")
    assert (pit.view.round.status, pit.view.round.actions[0]) == ("held", "count_once")
    assert str(pit.rule("count_once").outcome) == "Banker wins 9 to 7"
    assert (len(pit.records), pit.view.shoe.cards_left) == (1, 412)


def test_two_equal_cards_that_are_drawn_are_two_cards(make_pit):
    pit = make_pit("beetek")
    assert pit.play("8S 8S KD QC", (1, "tie", 10)).flags == []
    with_an_honest_bet(pit)
    sent(pit, "8S 8S KD QC")
    assert str(pit.rule("confirm").outcome) == "Tie on 8"


@pytest.mark.parametrize(("action", "cards_left"), [("drop_extra", 408), ("burn_extra", 407)])
def test_a_last_card_sent_twice_is_not_carried_into_the_next_round(make_pit, action, cards_left):
    pit = make_pit("beetek")
    with_an_honest_bet(pit)
    sent(pit, "KS 9H 7D KC KC")
    assert (pit.view.round.status, pit.view.can_move_on) == ("settled", False)
    pit.rule(action)
    assert nets(pit.play(PLAYER_WINS, (1, "player", 100))) == {("1", "player"): 100_00}
    assert pit.view.shoe.cards_left == cards_left


def test_without_bets_it_is_flagged_and_a_correction_counts_it_once(make_pit):
    pit = make_pit("beetek")
    pit.next_round()
    sent(pit, "KS 9H 9H 7D KC")
    assert (pit.view.round.status, "doubled_record" in pit.view.round.flags) == ("settled", True)
    pit.rule("correct_cards", BANKER_WINS)
    assert (pit.view.shoe.cards_left, pit.view.can_move_on) == (412, True)


def test_a_replay_of_raw_bytes_has_no_times_to_judge_by(sabot, tmp_path):
    (tmp_path / "raw").write_bytes(b"1080\r\n1080\r\n4130\r\n3120\r\n")
    assert '"flags": []' in sabot("replay", tmp_path / "raw", "--protocol=barcode", "--json").stdout


# Frames that were lost


def unheard(pit, cards):
    """The shoe numbers its frames, but the cable is out."""
    for place, face in hand(cards).items():
        pit.encoder.encode(readings.Drawn(place, face))


@pytest.mark.parametrize("how", ["ruling", "manual entry"])
def test_the_hand_after_one_keyed_with_the_cable_out_settles(pit, how):
    pit.play(PLAYER_WINS)
    if how == "manual entry":
        rulings.set_manual_entry(pit.casino, SUPERVISOR, pit.table, True, "The cable is out")
    round_id = with_an_honest_bet(pit)
    unheard(pit, BANKER_WINS)
    if how == "ruling":
        dealing.hold_round(pit.casino, DEALER, round_id, "The cable is out")
        pit.rule("key_in", BANKER_WINS)
    else:
        for place, face in hand(BANKER_WINS).items():
            dealing.key_card(pit.casino, DEALER, round_id, place, face)
        rulings.set_manual_entry(pit.casino, SUPERVISOR, pit.table, False, "")
    played = pit.play(PLAYER_WINS, (1, "player", 100))
    assert (nets(played), played.flags) == ({("1", "player"): 100_00}, [])

    unheard(pit, BANKER_WINS)  # nobody keyed this one
    assert pit.play(PLAYER_WINS, (1, "player", 100)).status == "held"


def test_a_keyed_hand_does_not_excuse_the_loss_of_the_next_ones_first_card(pit):
    pit.play(PLAYER_WINS)
    dealing.hold_round(pit.casino, DEALER, pit.next_round(), "The cable is out")
    unheard(pit, BANKER_WINS)
    pit.rule("key_in", BANKER_WINS)
    with_an_honest_bet(pit)
    unheard(pit, "4S")
    pit.say(readings.Drawn(Place.B1, *faces("3H")))
    assert pit.view.round.status == "held"


def test_a_faceless_extra_card_whose_use_was_lost_is_counted_once(pit):
    pit.play(PLAYER_WINS)
    pit.say(readings.ExtraDrawn(None))
    pit.next_round()
    pit.encoder.encode(readings.ExtraUsed(Place.P1, None))
    pit.say(*(readings.Drawn(place, None) for place in (Place.B1, Place.P2, Place.B2)))
    pit.say(*(readings.Face(*card) for card in hand(BANKER_WINS).items()))
    pit.announce(BANKER_WINS)
    assert (pit.view.round.status, pit.view.shoe.cards_left) == ("settled", 408)


def test_a_faceless_extra_card_that_opens_a_keyed_hand_is_counted_once(pit):
    pit.play(PLAYER_WINS)
    pit.say(readings.ExtraDrawn(None))
    rulings.set_manual_entry(pit.casino, SUPERVISOR, pit.table, True, "Out of order")
    round_id = pit.next_round()
    for place, face in hand(BANKER_WINS).items():
        dealing.key_card(pit.casino, DEALER, round_id, place, face)
    assert pit.view.shoe.cards_left == 408


def test_an_extra_card_is_placed_though_a_misread_card_had_its_face(make_pit):
    pit = make_pit("beetek")
    pit.play("7D KC TC TH TD")
    pit.draw("7D")
    ruled = pit.rule("correct_cards", "JC KC TC TH TD 7D")
    assert (ruled.extras[0].fate, pit.view.shoe.cards_left) == ("placed", 410)


def test_two_extra_cards_are_placed_though_a_misread_card_had_the_face_of_the_first(make_pit):
    pit = make_pit("beetek")
    pit.play("4S KD 5D AC")
    pit.draw("4S")
    pit.wait(1)
    pit.draw("QH")
    ruled = pit.rule("correct_cards", "8H KD 5D AC 4S QH")
    assert [extra.fate for extra in ruled.extras] == ["placed", "placed"]
    assert pit.view.shoe.cards_left == 410


# A table left without its dealer


@both_kinds
@pytest.mark.parametrize("deed", ["out of use", "dealer disabled"])
def test_an_admin_cannot_show_and_pay_a_concealed_hand(make_pit, protocol, deed):
    pit = make_pit(protocol, CONCEALED)
    round_id = pit.play(BANKER_WINS, (1, "banker", 100)).id
    if deed == "out of use":
        settings = Settings(pit.reader, "squeeze", in_use=False)
        tables.change_table(pit.casino, ADMIN, pit.table, settings, port_identity)
    else:
        staff.change_user(pit.casino, ADMIN, DEALER.name, DEALER.role, enabled=False)
    held = pit.round(round_id)
    assert (held.status, [card.face for card in held.cards.values()]) == ("held", [None] * 4)
    dealing.turn(pit.casino, SUPERVISOR, round_id)
    assert nets(pit.rule("confirm", asker=MANAGER)) == {("1", "banker"): 95_00}
