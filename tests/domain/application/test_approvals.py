"""An approval covers what was shown, and every bet is known to be somebody's."""

import pytest

from domain.application.rounds import betting, dealing, review, rulings
from domain.errors import Forbidden, LateBet, OutsideLimits, WrongMoment
from domain.model.book import Spot
from domain.views.log.significant import LogFilter, significant_page
from domain.views.rows.significant_rows import Significance
from tests.desk import BANKER_WINS, PLAYER_WINS
from tests.pit import AUDITOR, DEALER, MANAGER, RELIEF, SUPERVISOR


def logged(pit, kind):
    with pit.casino.store.query() as sql:
        page = significant_page(sql, pit.casino.currency, LogFilter(Significance(kind)))
    return [event.entry.sentence for event in page.events]


def test_an_approval_of_one_stake_stores_no_other(pit):
    pit.next_round()
    pit.bet(1, "tie", 500)
    ticket, tie = pit.ticket(), Spot("1", "tie")
    with pytest.raises(OutsideLimits, match="1,500 is over") as first:
        betting.place(pit.casino, ticket, tie, 1000_00)
    pit.bet(1, "tie", 500)
    signed = ticket._replace(approver=SUPERVISOR, approval=first.value.approval)
    with pytest.raises(OutsideLimits, match=r"nothing was approved. Seat 1: 2,000") as second:
        betting.place(pit.casino, signed, tie, 1000_00)
    assert pit.view.round.staked == 1000_00
    for _ in range(2):
        betting.place(pit.casino, signed._replace(approval=second.value.approval), tie, 1000_00)
    assert pit.view.round.staked == 2000_00


def test_a_repeat_names_every_bet_that_is_past_the_limits(pit):
    pit.next_round()
    for seat in (1, 2):
        pit.bet(seat, "tie", 2000 * seat, approver=SUPERVISOR)
    pit.deal(BANKER_WINS)
    pit.next_round()
    with pytest.raises(OutsideLimits, match=r"Seat 1: 2,000 is over.* Seat 2: 4,000 is over"):
        betting.repeat(pit.casino, pit.ticket())


def test_a_correction_past_the_limits_warns_flags_and_is_logged(pit):
    round_id = pit.play(BANKER_WINS, (1, "banker", 100), (2, "tie", 10)).id
    stakes = {Spot("1", "banker"): 1_000_000_00, Spot("2", "tie"): 10_00}
    preview = rulings.preview(
        pit.casino, DEALER, round_id, pit.ruling("correct_bets", stakes=stakes)
    )
    assert preview.warning == "Seat 1: 1,000,000 is over the maximum of 10,000 on Banker."
    assert "outside_limits" in pit.rule("correct_bets", stakes=stakes).flags
    (sentence,) = logged(pit, "limit_approval")
    assert "100.00 changed to 1,000,000.00" in sentence
    pit.rule("correct_bets", stakes={Spot("2", "tie"): 20_00})
    assert len(logged(pit, "limit_approval")) == 1


def test_a_bet_by_another_is_theirs_and_a_change_to_anothers_is_logged(pit):
    pit.next_round()
    pit.bet(1, "banker", 100)
    pit.bet(1, "banker", 100)
    pit.bet(2, "player", 50, actor=RELIEF)
    assert ([b.entered_by for b in pit.view.round.bets], logged(pit, "bet_change")) == (
        [(), ("relief",)],
        [],
    )
    betting.change(pit.casino, pit.ticket(RELIEF), Spot("1", "banker"), 0)
    assert logged(pit, "bet_change") == [
        "relief changed a bet that dealer had entered: seat 1, Banker 200.00 removed."
    ]
    with pytest.raises(Forbidden, match="not signed in at T1"):
        betting.undo(pit.casino, pit.ticket(RELIEF)._replace(own_table_only=True))
    dealing.sign_in(pit.casino, RELIEF, pit.table)
    assert pit.view.round.bets[0].entered_by == ()


def test_betting_can_be_reopened_until_a_card_has_left_the_shoe(pit):
    round_id = pit.next_round()
    dealing.close_betting(pit.casino, DEALER, round_id)
    with pytest.raises(LateBet):
        pit.bet(1, "banker", 100)
    for _ in range(2):
        dealing.reopen_betting(pit.casino, DEALER, round_id)
    pit.bet(1, "banker", 100)
    assert logged(pit, "bet_change") == ["dealer reopened the betting."]
    dealing.close_betting(pit.casino, DEALER, round_id)
    pit.draw("KS", store=False)
    for cause in ("still being recorded", "once a card may have left"):
        with pytest.raises(WrongMoment, match=cause):
            dealing.reopen_betting(pit.casino, DEALER, round_id)
        pit.send(b"")


def test_betting_cannot_be_reopened_where_no_reader_watches(pit):
    rulings.set_manual_entry(pit.casino, SUPERVISOR, pit.table, True, "Out of order")
    round_id = pit.next_round()
    dealing.close_betting(pit.casino, DEALER, round_id)
    with pytest.raises(WrongMoment, match="while the shoe is being read"):
        dealing.reopen_betting(pit.casino, DEALER, round_id)


def test_bets_can_be_repeated_in_a_new_shoes_first_round(make_pit):
    pit = make_pit(rules='name = "plain"\nburn = "none"')
    pit.play(PLAYER_WINS, (1, "banker", 100))
    dealing.new_shoe(pit.casino, DEALER, pit.table, "B2")
    pit.next_round()
    betting.repeat(pit.casino, pit.ticket())
    assert (pit.view.round.shoe, pit.view.round.staked) == (2, 100_00)


def test_a_batch_number_can_be_given_late_but_not_changed(pit):
    pit.play(PLAYER_WINS)
    dealing.name_batch(pit.casino, DEALER, pit.table, "B1")
    with pytest.raises(WrongMoment, match="already has the batch number B1"):
        dealing.name_batch(pit.casino, DEALER, pit.table, "B2")
    assert (pit.view.shoe.number, pit.view.shoe.batch) == (1, "B1")


def test_the_log_of_rulings_has_those_that_keyed_a_card(pit):
    pit.next_round()
    pit.bet(1, "banker", 100)
    pit.reconnect()
    pit.rule("key_in", BANKER_WINS)
    assert logged(pit, "ruling") == logged(pit, "manual_card") != []


def test_the_author_of_a_declined_proposal_is_told_why(pit):
    round_id = pit.play(BANKER_WINS, (1, "banker", 100)).id
    pit.rule("void", asker=MANAGER, approver=None)
    rulings.decline(pit.casino, DEALER, round_id, pit.view.round.revision, "It was dealt well")
    assert (pit.view.round.declined.author, pit.view.round.declined.by) == ("manager", "dealer")
    assert [alert.text for alert in pit.alerts] == [
        "dealer declined manager's proposal for round 1: It was dealt well"
    ]
    assert pit.rule("void").declined is None


def test_a_second_review_stands_beside_the_first(pit):
    round_id = pit.play(BANKER_WINS).id
    for reviewer in (AUDITOR, SUPERVISOR, AUDITOR):
        review.mark_reviewed(pit.casino, reviewer, round_id)
    assert [each.by for each in pit.view.round.reviews] == ["auditor", "supervisor"]
