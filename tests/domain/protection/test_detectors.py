"""The detectors alone, with no store. The full figures are the `detection` benchmark's."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from random import Random

import numpy as np
import pytest

from domain.game.cards import DECK, Card
from domain.model.matter import FindingKind
from domain.protection.counting import counting
from domain.protection.knowledge import first_card, winning
from domain.protection.patterns import offsetting
from domain.protection.shoe_play import Bettor, dealt_from
from domain.protection.standing import Mark, Standing
from domain.protection.trail import advance
from domain.protection.yardstick import counters_take
from shoe_driver.simulator import habits
from tests.benchmarks.detection import GAME, LIMITS, rounds_to_find, shoes, watch_the_honest

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
PLAYER, BANKER, DRAGON = map(GAME.kinds.index, ("player", "banker_ez", "dragon_seven"))


@pytest.fixture(scope="module")
def dealt_shoes():
    return [dealt for _sights, dealt in islice(shoes(Random(1)), 150)]


def bettor(dealt, column, stakes, name="one"):
    table = np.zeros(dealt.gains.shape, dtype=np.int64)
    table[np.arange(len(table)), column] = stakes
    return Bettor(name, table, (table * dealt.gains).astype(int), np.ones(len(table), dtype=bool))


def is_found(trails, kind):
    standing = Standing()
    for trail in trails:
        standing = advance(standing, kind, trail.weights, len(trail.rows), NOON, LIMITS)
    return standing.until is not None


@pytest.mark.parametrize("side", [PLAYER, BANKER])
def test_over_every_possible_first_card_the_factor_has_a_mean_of_one(dealt_shoes, side):
    *earlier, last = dealt_shoes[0].rounds[:60]
    unseen = list(DECK) * 8
    for card in (card for round_ in earlier for card in round_.cards):
        unseen.remove(card)
    factors = {}
    for card in (Card("9", "S"), Card("2", "S")):
        dealt = dealt_from([*earlier, replace(last, first_card=card)], 8)
        (trail,) = first_card(dealt, bettor(dealt, side, 100))
        factors[card.points >= 6] = np.exp(trail.weights[-1])
    assert np.mean([factors[card.points >= 6] for card in unseen], axis=0) == pytest.approx(1)


def test_long_shots_that_are_raised_after_a_loss_gain_no_evidence_on_average(dealt_shoes):
    factors = []
    for dealt in dealt_shoes:
        lost_before = np.append(False, dealt.gains[:-1, DRAGON] < 0)
        (trail,) = winning(dealt, bettor(dealt, DRAGON, 100 + 400 * lost_before))
        factors += list(np.exp(trail.weights[:, 0]))
    assert np.mean(factors) == pytest.approx(1, abs=0.003)  # three standard errors


def test_betting_late_in_the_shoe_is_not_counting_but_betting_on_the_edge_is(dealt_shoes):
    def trails(decide, shoes):
        return [
            t for dealt in shoes for t in counting(dealt, bettor(dealt, DRAGON, 25 * decide(dealt)))
        ]

    late = trails(lambda dealt: dealt.hands_before >= 60, dealt_shoes)
    assert not is_found(late, FindingKind.COUNTING)
    assert np.median([np.exp(trail.weights) for trail in late]) < 1
    exact = trails(lambda dealt: dealt.advantages[:, DRAGON] > 0, dealt_shoes[:12])
    assert is_found(exact, FindingKind.COUNTING)
    spread = trails(lambda dealt: 1 + 9 * (dealt.advantages[:, DRAGON] > 0), dealt_shoes[:12])
    assert is_found(spread, FindingKind.COUNTING)


def test_a_shoe_is_not_judged_for_counting_until_it_is_over(dealt_shoes):
    dealt = replace(dealt_shoes[0], is_over=False)
    assert list(counting(dealt, bettor(dealt, DRAGON, 25))) == []


def test_rounds_with_more_of_a_card_than_the_shoe_holds_prove_nothing(dealt_shoes):
    rounds = [replace(dealt_shoes[0].rounds[0], cards=[Card("9", "S")] * 3)] * 5
    assert dealt_from(rounds, 8).is_sure.tolist() == [True, True, False, False, False]


def test_a_long_honest_past_only_delays_a_finding():
    rng = Random(3)
    cheat = habits.KnowsFirstCard(rng)
    found, _ = rounds_to_find(cheat, FindingKind.FIRST_CARD, shoes(rng), honest_rounds=2000)
    assert found <= 75


def test_no_honest_habit_is_accused():
    accused, watched = watch_the_honest(14, seed=4, shoes_each=10)
    assert (accused, len(watched)) == ([], 14)


def test_a_perfect_counter_of_dragon_7_takes_what_the_literature_says():
    """Some 0.88 stakes in 100 rounds, on 11.6% of them, with 14 cards behind the cut card."""
    stakes, bets = counters_take(GAME, "dragon_seven", 14, one_more=True)
    assert (stakes, bets) == (
        pytest.approx(0.88 * 0.81, rel=0.1),
        pytest.approx(11.6 * 0.81, rel=0.1),
    )
    assert counters_take(GAME, "dragon_seven", 52, one_more=True)[0] < 0.6 * stakes


@pytest.mark.parametrize(
    ("mine", "theirs", "opposed", "found"),
    [
        (500_000, 480_000, 1, True),
        (500_000, 200_000, 1, False),  # unrelated stakes
        (50_000, 50_000, 1, False),  # too small to matter
        (500_000, 500_000, 0.5, False),  # two at the table's maximum
    ],
)
def test_offsetting_takes_opposite_sides_with_matched_and_sizeable_stakes(
    dealt_shoes, mine, theirs, opposed, found
):
    chance, trails = np.random.RandomState(1), []
    for dealt in dealt_shoes[:10]:
        on_player, against = chance.rand(2, len(dealt.rounds)) < [[0.5], [opposed]]
        one = bettor(dealt, np.where(on_player, PLAYER, BANKER), mine)
        other = bettor(dealt, np.where(on_player ^ against, PLAYER, BANKER), theirs, "other")
        trails += offsetting(dealt, [one, other], LIMITS)
    assert is_found(trails, FindingKind.OFFSETTING) == found


@pytest.mark.parametrize(("stakes", "found"), [([200_000], False), ([200_000, 700_000], True)])
def test_a_streaks_follower_and_opponent_are_offsetting_only_if_their_stakes_move_together(
    dealt_shoes, stakes, found
):
    trails = []
    for dealt in dealt_shoes[:10]:
        both = np.resize(stakes, len(dealt.rounds))
        follower = bettor(dealt, np.where(dealt.streak > 0, PLAYER, BANKER), both)
        opponent = bettor(dealt, np.where(dealt.streak > 0, BANKER, PLAYER), both, "other")
        trails += offsetting(dealt, [follower, opponent], LIMITS)
    assert is_found(trails, FindingKind.OFFSETTING) == found


def test_a_run_starts_after_the_points_were_last_at_nothing_and_old_rulings_lapse():
    def after(standing, points, days=0):
        at = NOON + timedelta(days)
        return advance(standing, FindingKind.RULINGS, np.array(points), len(points), at, LIMITS)

    begun = after(Standing(), [6, -18, 6, 6])
    found = after(begun, [6, 6, -18], days=7)
    assert (found.since, found.until) == (Mark(1, 2), Mark(2, 1))
    assert after(begun, [6, 6], days=8).until is None
