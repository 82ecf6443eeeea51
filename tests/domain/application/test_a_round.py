"""A round from its first bet to its payout."""

import pytest

from domain.application import tables
from domain.application.rounds import betting, dealing
from domain.errors import BadValue, Forbidden, LateBet, OutsideLimits, WrongMoment
from domain.model import readings
from domain.model.book import Spot
from tests.pit import ADMIN, AUDITOR, DEALER, RELIEF, SUPERVISOR, faces

ALL_PROTOCOLS = pytest.mark.parametrize("protocol", ["angel", "beetek", "barcode"])
BANKER_9_TO_7 = "K 9 7 K"


def stakes(pit):
    return {(bet.seat, bet.kind): bet.stake for bet in pit.view.round.bets}


@ALL_PROTOCOLS
def test_bets_are_paid_by_the_cards(make_pit, protocol):
    pit = make_pit(protocol)
    pit.play(BANKER_9_TO_7, (1, "banker", "11.11"), (2, "player", 50), (2, "tie", 5))
    (record,) = pit.records
    assert (record["player"], record["banker"]) == (["KS", "7S"], ["9S", "KS"])
    assert (record["status"], record["winner"], record["dealer"]) == ("settled", "banker", "dealer")
    assert [bet["net"] for bet in record["bets"]] == ["10.56", "-50.00", "-5.00"]
    assert [(seat.seat, seat.take, seat.pay) for seat in pit.view.round.seats] == [
        ("1", 0, 1056),
        ("2", 5500, 0),
    ]


def test_a_side_bet_is_paid_when_the_main_bet_pushes(pit):
    played = pit.play("4 3 4H 5", (1, "player_pair", 100), (1, "banker", 100))
    assert {bet.kind: bet.net for bet in played.bets} == {"player_pair": 110_000, "banker": 0}


def test_a_round_is_settled_once_whatever_is_repeated(pit):
    played = pit.play(BANKER_9_TO_7, (1, "banker", 100))
    pit.announce(BANKER_9_TO_7)
    dealing.turn(pit.casino, DEALER, played.id)
    dealing.close_betting(pit.casino, DEALER, played.id)
    assert len(pit.events("Round.Settled")) == len(pit.records) == 1


def test_an_angel_round_waits_for_the_shoes_result(pit):
    pit.next_round()
    pit.draw(BANKER_9_TO_7)
    assert pit.view.round.status == "open"
    assert str(pit.view.prompt) == "No more cards: Waiting for the shoe's result"


def test_the_prompt_gives_the_reason_for_a_draw(pit):
    pit.next_round()
    pit.draw("2 2 3 3 4")
    assert str(pit.view.prompt) == "Card to Banker: Banker has 5, Player drew a 4"


@ALL_PROTOCOLS
def test_a_table_without_a_dealer_records_hand_after_hand(make_pit, protocol):
    pit = make_pit(protocol, dealer=False)
    for cards in ("8 8 8 8H", "8 8 8 8H", "A 2 2 2 K"):
        pit.deal(cards)
    assert [(r["number"], r["winner"]) for r in pit.records] == [
        (1, "tie"),
        (2, "tie"),
        (3, "banker"),
    ]


def test_a_round_without_card_or_bet_is_not_listed(pit):
    pit.next_round()
    assert pit.records == []
    pit.bet(1, "tie", 5)
    assert len(pit.records) == 1
    betting.undo(pit.casino, pit.ticket())
    assert pit.records == []


def test_a_round_keeps_the_rules_that_it_opened_with(make_pit):
    pit = make_pit(rules="[bets.tie]\nwin = 8")
    round_id = pit.next_round()
    pit.bet(1, "tie", 10)
    tables.save_profile(pit.casino, ADMIN, "house", "[bets.tie]\nwin = 9")
    pit.deal("8 8 K K")
    assert pit.round(round_id).bets[0].net == 8000
    assert pit.play("8 8 K K", (1, "tie", 10)).bets[0].net == 9000


def test_a_first_card_in_the_backlog_opens_its_round_under_the_rules_of_its_time(make_pit):
    pit = make_pit(rules="[bets.tie]\nwin = 8", dealer=False)
    pit.deal("8 8 K K", store=False)
    pit.clock.advance(1)
    tables.save_profile(pit.casino, ADMIN, "house", "[bets.tie]\nwin = 9")
    dealing.sign_in(pit.casino, DEALER, pit.table)
    pit.send(b"")
    assert (pit.view.round.rules.bets["tie"].odds["win"], pit.view.round.dealer) == (8, None)


def test_a_retry_places_one_bet_even_after_betting_has_closed(pit):
    round_id = pit.next_round()
    for _ in range(2):
        pit.bet(1, "banker", 25, key="tap")
    dealing.close_betting(pit.casino, DEALER, round_id)
    pit.bet(1, "banker", 25, key="tap")
    assert stakes(pit) == {("1", "banker"): 2500}
    with pytest.raises(WrongMoment, match="different bet"):
        pit.bet(1, "banker", 50, key="tap")


def test_a_stale_screen_cannot_bet_on_the_next_round(pit):
    old = pit.play(BANKER_9_TO_7)
    pit.next_round()
    with pytest.raises(LateBet):
        pit.bet(1, "banker", 25, round_id=old.id)
    assert stakes(pit) == {}


@pytest.mark.parametrize("store", [True, False], ids=["stored", "in the journal"])
def test_a_bet_after_the_first_card_is_refused_and_recorded(pit, store):
    pit.next_round()
    pit.draw("K", store)
    for _ in range(2):
        with pytest.raises(LateBet):
            pit.bet(1, "banker", 25, key="late")
    assert stakes(pit) == {}
    assert [e["request"] for e in pit.events("Round.LateBetRefused")] == [
        {"code": "request.place", "values": {"chair": ["1", 1], "bet": "banker", "amount": "25.00"}}
    ]


def test_late_changes_that_were_stored_hold_the_round_and_do_not_stand(pit):
    pit.casino.backlog = lambda *_: False  # as on a host that cannot see the journal
    pit.next_round()
    pit.bet(1, "player", 25)
    pit.deal(BANKER_9_TO_7, store=False)
    pit.bet(2, "banker", 500)
    betting.change(pit.casino, pit.ticket(), Spot("1", "player"), 0)
    pit.send(b"")
    assert pit.view.round.status == "held"
    assert [(bet.seat, bet.net) for bet in pit.rule("confirm").bets] == [("1", -2500)]


@pytest.mark.parametrize(
    ("kind", "stake", "message"),
    [
        ("banker", 4, "4 is below the minimum of 5 on Banker"),
        ("tie", 1001, "1,001 is over the maximum of 1,000 on Tie"),
        ("player", 301, "would be 301, over the limit of 300"),
    ],
)
def test_the_refusal_names_the_limit(make_pit, kind, stake, message):
    pit = make_pit(rules="max_gap = 300")
    pit.next_round()
    with pytest.raises(OutsideLimits, match=message):
        pit.bet(1, kind, stake)


def test_a_supervisor_can_let_a_bet_pass_the_limits_and_it_is_paid_in_full(pit):
    pit.next_round()
    with pytest.raises(Forbidden):
        pit.bet(1, "tie", 2000, approver=RELIEF)
    pit.bet(1, "tie", 2000, approver=SUPERVISOR)
    pit.deal("8 8 K K")
    assert (pit.view.round.bets[0].net, pit.view.round.flags) == (1_600_000, ["outside_limits"])


@pytest.mark.parametrize(("seat", "kind", "field"), [(4, "tie", "seat"), (1, "big", "kind")])
def test_a_bet_needs_a_seat_and_a_kind_of_this_table(pit, seat, kind, field):
    pit.next_round()
    with pytest.raises(BadValue) as refusal:
        pit.bet(seat, kind, 10)
    assert refusal.value.field == field


def test_undo_takes_back_ones_own_bets_newest_first(pit):
    pit.next_round()
    pit.bet(1, "banker", 25)
    pit.bet(1, "banker", 100)
    pit.bet(2, "tie", 5, actor=RELIEF)
    betting.undo(pit.casino, pit.ticket())
    assert stakes(pit) == {("1", "banker"): 2500, ("2", "tie"): 500}
    betting.undo(pit.casino, pit.ticket())
    with pytest.raises(WrongMoment, match="nothing to undo"):
        betting.undo(pit.casino, pit.ticket())


def test_repeat_lays_the_last_bets_once_even_after_a_free_hand(pit):
    pit.play(BANKER_9_TO_7, (1, "banker", 25), (2, "tie", 5))
    pit.play(BANKER_9_TO_7)
    pit.next_round()
    betting.repeat(pit.casino, pit.ticket(), "2")
    assert stakes(pit) == {("2", "tie"): 500}
    for _ in range(2):
        betting.repeat(pit.casino, pit.ticket())
    assert stakes(pit) == {("1", "banker"): 2500, ("2", "tie"): 500}


def test_betting_needs_a_dealer_a_link_and_a_floor_that_is_up_to_date(pit):
    pit.next_round()
    pit.clock.advance(5)
    with pytest.raises(WrongMoment, match="No bets for now"):
        pit.bet(1, "tie", 5)
    pit.receiver.down("the cable was pulled")
    pit.send(b"")
    with pytest.raises(WrongMoment, match="Link down: the cable was pulled"):
        pit.bet(1, "tie", 5)
    dealing.sign_out(pit.casino, DEALER, pit.table)
    with pytest.raises(WrongMoment, match="No dealer"):
        pit.bet(1, "tie", 5)


@pytest.mark.parametrize("actor", [AUDITOR, ADMIN, ADMIN.system()])
def test_only_table_staff_bet_and_a_refusal_is_logged(pit, actor):
    pit.next_round()
    with pytest.raises(Forbidden):
        pit.bet(1, "tie", 5, actor=actor)
    assert [(e["what"], e["by"]) for e in pit.events("Note.Access")] == [("forbidden", actor.name)]


def test_a_relief_takes_over_mid_round_but_nobody_walks_away_from_bets(pit):
    round_id = pit.next_round()
    pit.bet(1, "banker", 100)
    with pytest.raises(WrongMoment, match="bets on the table"):
        dealing.sign_out(pit.casino, DEALER, pit.table)
    dealing.sign_in(pit.casino, RELIEF, pit.table)
    with pytest.raises(Forbidden, match="not signed in at T1"):
        dealing.close_betting(pit.casino, DEALER, round_id)
    pit.deal(BANKER_9_TO_7)
    assert pit.view.round.involved == {"dealer", "relief"}
    assert (pit.view.shoe.number, pit.view.round.bets[0].net) == (1, 9500)


@pytest.mark.parametrize(("first", "more"), [("A", 1), ("K", 10)])
def test_the_turned_card_sets_the_burn(make_pit, first, more):
    pit = make_pit("beetek")
    dealing.new_shoe(pit.casino, DEALER, pit.table, "B-17")
    pit.draw(" ".join([first] + ["2H"] * (more - 1)))
    with pytest.raises(WrongMoment, match="Finish the burn"):
        pit.next_round()
    pit.draw("3H")
    pit.play(BANKER_9_TO_7)
    assert (pit.view.shoe.batch, pit.view.shoe.cards_left) == ("B-17", 416 - 1 - more - 4)


def test_an_unread_turned_card_is_keyed_in(make_pit):
    pit = make_pit("barcode")
    dealing.new_shoe(pit.casino, DEALER, pit.table, "B-17")
    pit.draw("? 5")
    assert pit.view.prompt.step == "key_burn"
    dealing.key_burn_card(pit.casino, DEALER, pit.table, faces("3")[0])
    assert pit.view.prompt.text == "Burn 2 cards"


@pytest.mark.parametrize("dealer_first", [True, False])
def test_dealer_and_shoe_announce_one_new_shoe_in_either_order(pit, dealer_first):
    pit.play(BANKER_9_TO_7)
    if dealer_first:
        dealing.new_shoe(pit.casino, DEALER, pit.table, "B-17")
    ace, five = faces("A 5")
    pit.say(readings.Burned(ace, opens_shoe=True), readings.Burned(five, remaining=0))
    dealing.new_shoe(pit.casino, DEALER, pit.table, "B-17")
    shoe = pit.view.shoe
    assert (shoe.number, shoe.batch, shoe.cards_left, shoe.results) == (2, "B-17", 414, [])


@pytest.mark.parametrize(("rule", "more"), [("one_more", 1), ("stop", 0)])
def test_the_cut_card_ends_the_shoe(make_pit, rule, more):
    pit = make_pit(rules=f'cut_card = "{rule}"')
    pit.next_round()
    pit.say(readings.CutCard())
    pit.deal(BANKER_9_TO_7)
    for _ in range(more):
        pit.play(BANKER_9_TO_7)
    with pytest.raises(WrongMoment, match="last hand"):
        pit.next_round()
    pit.deal(BANKER_9_TO_7)
    assert pit.records[-1]["flags"] == ["after_last_hand"]
