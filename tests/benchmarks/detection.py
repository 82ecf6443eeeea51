"""How soon the detectors find cheats, and how seldom the honest. No store is involved.

The simulator's own habits bet on shuffled eight-deck shoes under the `ez` rules, with a cut card 14
from the end and one more round after it.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from random import Random
from statistics import median

import numpy as np

from domain.game.cards import DECK
from domain.game.odds import covariances
from domain.game.rules_file import load_rules, rules_text
from domain.game.seen_odds import game_of
from domain.model.matter import FindingKind
from domain.protection.detectors import trails_in
from domain.protection.facts import Bet, Favour, RoundFacts
from domain.protection.shoe_play import Bettor, dealt_from
from domain.protection.standing import Standing
from domain.protection.thresholds import Thresholds
from domain.protection.trail import advance
from shoe_driver.simulator import habits
from tests.benchmarks.harness import Figure

RULES = load_rules("ez")
GAME = game_of(rules_text(RULES))
LIMITS = Thresholds(100_000, 10, 20, 4, 7, 10)  # a new installation's
SHOES_EACH = 60
_COLUMN = {kind: column for column, kind in enumerate(GAME.kinds)}
_USUAL_STAKES = (2_500, 10_000, 10_000, 50_000, 100_000, 200_000)
_SIDE_STAKE = 2_500
_BEGAN, _A_SHOE = datetime(2026, 1, 1, tzinfo=UTC), timedelta(hours=4)
# For each honest patron, in each round.
_LATE_BETS, _KEYED_CARDS, _CORRECTIONS = 1 / 200, 1 / 500, 1 / 1000
_LONGEST_WATCH = 250  # shoes


def shoes(rng):
    """Each as the table's sight before each round, and the rounds as the detectors get them."""
    for number in count():
        cards = list(DECK) * RULES.decks
        rng.shuffle(cards)
        sight, sights, rounds = habits.first_sight(RULES), [], []
        sight.seen, drawn, is_last = cards[:1], RULES.cards_to_burn(cards[0]), False
        while not is_last:
            is_last, sight.coming = len(cards) - drawn <= 14, cards[drawn : drawn + 6]
            sights.append(replace(sight, seen=list(sight.seen)))
            outcome = habits.outcome_of(sight.coming)
            hand = sight.coming[: outcome.player.cards + outcome.banker.cards]
            at = _BEGAN + number * _A_SHOE
            rounds.append(RoundFacts(len(rounds) + 1, at, GAME, hand, outcome, hand[0]))
            sight.note(hand, outcome.winner, GAME.gain(sight.side_bet, outcome) > 0)
            drawn += len(hand)
        yield sights, dealt_from(rounds, RULES.decks, cards[0])


class Watch:
    """The detectors over one company of patrons, and a z-score on each one's wins beside them."""

    _covariances = None

    def __init__(self, company):
        self.company = company  # subject -> habit and usual stake
        self.standings = defaultdict(Standing)
        self.found = {}  # matter -> the shoe, from 1, and the round of the shoe
        self.bets = 0  # the rounds before the present shoe
        self._sums = defaultdict(lambda: np.zeros(2))
        self.z_scores = {}  # of the latest shoe, after each round
        if Watch._covariances is None:
            exact = covariances(RULES)
            Watch._covariances = np.array([[float(exact[a, b]) for a in _COLUMN] for b in _COLUMN])

    def play(self, sights, dealt):
        bettors = [self._bettor(name, *each, sights, dealt) for name, each in self.company.items()]
        at = dealt.rounds[0].closed_at
        for trail in trails_in(dealt, bettors, str, LIMITS):
            key, steps = (trail.matter, trail.staff), len(trail.rows)
            before = self.standings[key]
            after = advance(before, trail.matter.kind, trail.weights, steps, at, LIMITS)
            self.standings[key] = after
            if after.until and trail.matter not in self.found:
                self.found[trail.matter] = self.bets + _rounds_until_found(before, trail, at)
        self.bets += len(sights)

    def _bettor(self, name, habit, usual, sights, dealt):
        stakes = np.zeros(dealt.gains.shape, dtype=np.int64)
        for row, sight in enumerate(sights):
            for kind, times in habit.wishes(sight).items():
                stakes[row, _COLUMN[kind]] = (
                    _SIDE_STAKE if kind == sight.side_bet else usual * times
                )
        luck = (stakes * (dealt.gains - dealt.advantages)).sum(axis=1)
        variance = ((stakes @ self._covariances) * stakes).sum(axis=1)
        sums = self._sums[name] + np.column_stack([luck, variance]).cumsum(axis=0)
        self._sums[name], self.z_scores[name] = sums[-1], sums[:, 0] / np.sqrt(sums[:, 1])
        nets = (stakes * dealt.gains).astype(np.int64)
        return Bettor(name, stakes, nets, np.ones(len(sights), dtype=bool))


def _rounds_until_found(before, trail, at):
    for steps in range(1, len(trail.weights)):
        if advance(before, trail.matter.kind, trail.weights[:steps], steps, at, LIMITS).until:
            return trail.rows[steps - 1] + 1
    return trail.rows[-1] + 1


def _with_mistakes(dealt, company, rng):
    """Late bets and rulings that fall either way. Six dealers and two supervisors take turns."""
    rounds = list(dealt.rounds)
    staff = frozenset({f"dealer {rng.randrange(6)}", f"supervisor {rng.randrange(2)}"})
    for name, (_habit, usual) in company.items():
        row, luck, sign = (
            rng.randrange(len(rounds)),
            rng.random() / len(rounds),
            rng.choice((1, -1)),
        )
        if luck < _LATE_BETS:
            late = Bet(name, GAME.kinds[rng.randrange(2)], usual)
            rounds[row] = replace(rounds[row], late_bets=[late])
        elif luck < _LATE_BETS + _KEYED_CARDS + _CORRECTIONS:
            corrected = luck >= _LATE_BETS + _KEYED_CARDS
            favour = Favour(name, sign * usual * rng.choice((1, 2, 9)), usual)
            rounds[row] = replace(
                rounds[row], favours=[favour], staff=staff, was_corrected=corrected
            )
    return replace(dealt, rounds=rounds)


def watch_the_honest(patrons, seed, shoes_each=SHOES_EACH):
    """The kinds of finding on each patron, with their habit, and each one's highest z-score."""
    rng, accused, peaks = Random(seed), [], []
    while len(peaks) < patrons:
        company = {
            f"{habit.name} {copy}": (
                habit(rng, is_flat=rng.random() < 0.5),
                rng.choice(_USUAL_STAKES),
            )
            for habit in habits.HONEST
            for copy in (1, 2)
        }
        watch, highest = Watch(company), dict.fromkeys(company, 0)
        for number, (sights, dealt) in enumerate(islice(shoes(rng), shoes_each)):
            watch.play(sights, _with_mistakes(dealt, company, rng))
            if number:  # in a first shoe one long shot makes a z-score soar, and no pit heeds it
                highest = {name: max(z, watch.z_scores[name].max()) for name, z in highest.items()}
        kinds = defaultdict(set)
        for matter in watch.found:
            for name in matter.subjects:
                kinds[name].add(matter.kind.value)
        accused += [(company[name][0].name, sorted(each)) for name, each in kinds.items()]
        peaks += highest.values()
    return accused, peaks


def rounds_to_find(habit, kind, supply, honest_rounds=0, z_needed=None):
    """For the detector and, if asked, for the z-score. Infinite if it has not come in time."""
    watch = Watch({"cheat": (habits.Habit(habit.rng), 10_000)})
    while watch.bets < honest_rounds:
        watch.play(*next(supply))
    watch.company["cheat"], began = (habit, 10_000), watch.bets
    found = by_z_score = np.inf
    for number in range(_LONGEST_WATCH):
        before = watch.bets
        watch.play(*next(supply))
        found = min((at - began for m, at in watch.found.items() if m.kind is kind), default=np.inf)
        if z_needed and number and len(over := np.flatnonzero(watch.z_scores["cheat"] > z_needed)):
            by_z_score = min(by_z_score, before - began + over[0] + 1)
        if found < np.inf and (by_z_score < np.inf or not z_needed):
            break
    return found, by_z_score


def shoes_to_find(habit, supply):
    watch = Watch({"cheat": (habit, 10_000)})
    for number in range(1, _LONGEST_WATCH):
        watch.play(*next(supply))
        if any(matter.kind is FindingKind.COUNTING for matter in watch.found):
            return number
    return np.inf


def detection(run):
    accused, peaks = watch_the_honest(run.size(10_000, 140), seed=1)
    kinds = Counter(f"{'+'.join(kinds)} ({habit})" for habit, kinds in accused)
    note = f"{len(accused)} of {len(peaks):,}: {dict(kinds)}"
    rate = 1000 * len(accused) / len(peaks)
    yield Figure("Honest patrons with any finding", "in 1,000", rate, at_most=1, note=note)
    z_needed = sorted(peaks)[-1 - len(accused)]
    yield Figure("The z-score that as many of them pass", "", z_needed)
    yield from cheats(run.size(201, 11))
    yield from z_scores(run.size(11, 3), z_needed)


def _drawn_again(rng, number):
    """Dealing a shoe takes longer than betting on it."""
    kept = list(islice(shoes(rng), number))
    return (rng.choice(kept) for _ in count())


def cheats(trials):
    rng = Random(2)
    supply = _drawn_again(rng, 4 * trials + 200)

    def bets(habit, skill, kind, number, past=0):
        return median(
            rounds_to_find(habit(rng, skill), kind, supply, past)[0] for _ in range(number)
        )

    for skill, most in ((1, 25), (0.5, 130), (0.25, None)):
        name = f"Bets to find a first card known {skill:.0%}"
        terms = habits.KnowsFirstCard, skill, FindingKind.FIRST_CARD
        fresh = bets(*terms, trials)
        yield Figure(name, "bets", fresh, at_most=most)
        if most:
            later = bets(*terms, trials // 2, past=5000)
            yield Figure(f"{name}, after 5,000 honest rounds", "bets", later, fresh, at_most=3)
    found = bets(habits.KnowsResult, 0.5, FindingKind.WINNING, trials)
    yield Figure("Bets to find a result known 50%", "bets", found)
    for skill, name in ((1, "a Dragon 7 counter"), (0.8, "one with cover bets")):
        found = median(shoes_to_find(habits.Counts(rng, skill), shoes(rng)) for _ in range(trials))
        yield Figure(f"Shoes to find {name}", "shoes", found, at_most=7)


def z_scores(trials, z_needed):
    """How long the same cheats' wins take to give them away."""
    rng, first_card = Random(3), (habits.KnowsFirstCard, FindingKind.FIRST_CARD)
    supply = _drawn_again(rng, 1000)
    for (habit, kind), skill, past in (
        *((first_card, skill, 0) for skill in (1, 0.5, 0.25)),
        *((first_card, skill, 5000) for skill in (1, 0.5)),
        ((habits.KnowsResult, FindingKind.WINNING), 0.5, 0),
        *(((habits.Counts, FindingKind.COUNTING), skill, 0) for skill in (1, 0.8)),
    ):
        found = median(
            rounds_to_find(habit(rng, skill), kind, supply, past, z_needed)[1]
            for _ in range(trials)
        )
        name = f"z-score on one who {habit.name}, {skill:.0%}, after {past:,} honest rounds"
        yield Figure(name, "rounds", found, note="" if found < np.inf else "Over 20,000 rounds")
