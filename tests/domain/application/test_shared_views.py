"""What live screens share is brought up to date in part, and must equal a view made afresh."""

from collections import Counter
from contextlib import suppress
from random import Random
from uuid import UUID

import pytest

from domain.application.rounds import dealing, queries
from domain.application.tables import shared_views
from domain.application.tables.shared_views import SharedViews
from domain.errors import SabotError
from domain.game.cards import DECK
from domain.store.aggregate_cache import AggregateCache
from domain.views.tables.prompt import Step
from domain.views.tables.table_view import table_view
from tests.pit import DEALER


def take_a_step(pit, rng):
    """Mostly what the console asks for, and now and then anything else."""
    casino, view = pit.casino, pit.view
    round_id, recent = view.round and view.round.id, queries.recent(casino, DEALER, "T1", ())

    def draw():
        pit.draw(rng.choice(DECK).code)

    def bet():
        pit.bet(rng.choice("123"), rng.choice(["player", "tie"]), 25)

    def close():
        dealing.close_betting(casino, DEALER, round_id)

    def void(rounds):
        if rounds:
            pit.rule("void", round_id=str(rng.choice(rounds).id))

    asked = {
        Step.NEW_SHOE: lambda: dealing.new_shoe(casino, DEALER, "T1", f"B{rng.random()}"),
        Step.BURN: draw,
        Step.BETS: rng.choice([bet, bet, draw, close]),
        Step.CARD: draw,
        Step.TURN: lambda: dealing.turn(casino, DEALER, round_id, None),
        Step.SUPERVISOR: lambda: void(view.awaiting_ruling),
        Step.WAIT: lambda: void(view.awaiting_ruling),
    }.get(view.prompt.step, pit.next_round)
    others = [draw, draw, bet, lambda: void(recent), lambda: pit.draw("?"), pit.next_round]
    with suppress(SabotError):  # many come at the wrong moment
        (rng.choice(others) if round_id and rng.random() < 0.15 else asked)()


@pytest.mark.parametrize("rules", ["standard", 'reveal = "when_turned"'])
def test_after_any_play_it_is_what_a_first_look_gives(make_pit, monkeypatch, rules):
    pit, rng, quickly = make_pit("barcode", rules), Random(1), Counter()
    views, quick_view = SharedViews(pit.casino), shared_views.after_cards_and_bets

    def counted(*given):
        quickly[(view := quick_view(*given)) is not None] += 1
        return view

    monkeypatch.setattr(shared_views, "after_cards_and_bets", counted)
    for _ in range(200):
        take_a_step(pit, rng)
        if rng.random() < 0.8:
            views.catch_up(heartbeats=True)
            afresh = pit.view, queries.recent(pit.casino, DEALER, "T1", ())
            assert views.with_recent_rounds("T1") == afresh
    assert quickly[True] > 10
    assert len(afresh[1]) > 4


def test_a_view_that_cannot_be_added_to_is_made_afresh(pit, monkeypatch, caplog):
    views = SharedViews(pit.casino)
    pit.next_round()
    views.catch_up(heartbeats=True)
    views.view("T1")
    pit.bet("1", "player", 25)
    monkeypatch.setattr(shared_views, "after_cards_and_bets", lambda *_: 1 / 0)
    assert views.catch_up(heartbeats=False) == {"t1": {"Round.BetsChanged"}}
    assert views.view("T1").round.staked == 2500
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize(("free_hands", "can_repeat"), [(4, True), (5, False)])
def test_bets_are_found_to_repeat_without_loading_the_free_hands_since(pit, free_hands, can_repeat):
    with_bets = pit.play("9H KS QD 5C", (1, "player", 25)).id
    free = [pit.play(f"9{suit} K{suit} Q{suit} 5{suit}").id for suit in "SHDCS"[:free_hands]]
    pit.next_round()
    with pit.casino.store.query() as sql:
        cache = AggregateCache(sql)
        assert table_view(cache, "T1", pit.clock()).can_repeat is can_repeat
    loaded = [cache.keeps(UUID(each)) for each in (with_bets, *free[:-1])]
    assert loaded == [can_repeat] + [False] * (free_hands - 1)
