from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from domain.errors import BadValue, WrongMoment
from domain.game import drawing
from domain.game.drawing import Place
from domain.game.outcome import Outcome
from domain.game.rules_file import load_rules
from domain.model.readings import Drawn, ExtraUsed, ExtraWithdrawn, Face, Passed, ShoeResult
from shoe_driver.protocols import PROTOCOLS
from shoe_driver.simulator.faults import Fault, faults_of, hidden_faults
from shoe_driver.simulator.shoe import EmulatedShoe, NextDraw
from tests.shoe_driver.wire_helpers import kinds

STANDARD = load_rules("standard")
CARD_READERS = ["beetek", "barcode"]


class Bench:
    """An emulated shoe wired to its decoder, with the burn done."""

    def __init__(self, protocol="angel", seed=1, faces_late=False, **rules):
        self.shoe = EmulatedShoe(protocol, replace(STANDARD, **rules), Random(seed), {}, faces_late)
        self.decoder = PROTOCOLS[protocol].decoder({})
        self.sent = b""
        self.burn = self.hear(self.shoe.power_on() + self.shoe.shuffle())
        while self.shoe.next_draw is NextDraw.BURN:
            self.burn += self.hear(self.shoe.draw())

    def hear(self, data):
        self.sent += data
        return [item.reading for item in self.decoder.feed(data)]

    def hand(self):
        found = self.hear(self.shoe.draw())
        while self.shoe.next_draw is NextDraw.MID_HAND:
            found += self.hear(self.shoe.draw())
        return found

    def hands(self):
        while self.shoe.next_draw is not NextDraw.FINISHED:
            yield self.hand()

    def hand_with(self, fault):
        self.shoe.inject(fault)
        return next(found for found in self.hands() if fault in self.shoe.hand.faults)


def faces(found):
    return {r.place: r.face for r in found if isinstance(r, Drawn | Face | ExtraUsed)}


def result(found):
    return next(reading for reading in found if isinstance(reading, ShoeResult))


@pytest.mark.parametrize("faces_late", [False, True])
def test_an_angel_shoe_reports_legal_hands_and_their_results(faces_late):
    bench = Bench(faces_late=faces_late)
    for found in bench.hands():
        assert drawing.is_complete(bench.shoe.layout)
        assert faces(found) == bench.shoe.layout
        assert result(found).winner is Outcome.of(bench.shoe.layout).winner
        assert all((r.face is None) == faces_late for r in found if isinstance(r, Drawn))
        assert not {"Gap", "Noise"} & set(kinds(found))
    assert 70 < bench.shoe.hand.number < 90
    assert max(Counter(dealt.card for dealt in bench.shoe.dealt).values()) == 8


@pytest.mark.parametrize("protocol", CARD_READERS)
def test_a_card_reader_reports_every_card_that_left_the_shoe(protocol):
    bench = Bench(protocol)
    found = bench.burn + [reading for hand in bench.hands() for reading in hand]
    assert found == [Passed(dealt.card) for dealt in bench.shoe.dealt]


def test_a_seed_gives_the_same_bytes_twice():
    assert Bench(seed=5).sent == Bench(seed=5).sent != Bench(seed=6).sent


def test_the_first_card_says_how_many_more_are_burned():
    for seed in range(30):
        _, first, *rest = Bench(seed=seed).burn
        count = {"A": 1, "T": 10, "J": 10, "Q": 10, "K": 10}.get(first.face.rank)
        assert first.opens_shoe
        assert [r.remaining for r in rest] == list(range(count or int(first.face.rank)))[::-1]


@pytest.mark.parametrize("burn", [0, 3, 20])
def test_a_fixed_burn(burn):
    assert kinds(Bench(burn=burn).burn).count("Burned") == burn


@pytest.mark.parametrize(("cut_card", "after"), [("one_more", 1), ("stop", 0)])
def test_the_cut_card_ends_the_shoe_as_the_house_says(cut_card, after):
    for seed in range(10):
        bench = Bench(seed=seed, cut_card=cut_card, decks=1)
        cuts = ["CutCard" in kinds(found) for found in bench.hands()]
        assert cuts[cuts.index(True) :] == [True] + [False] * after
        with pytest.raises(WrongMoment):
            bench.shoe.draw()


@pytest.mark.parametrize("faces_late", [False, True])
def test_a_kept_extra_card_opens_the_next_hand_and_a_withdrawn_one_does_not(faces_late):
    bench = Bench(faces_late=faces_late)
    assert "ExtraDrawn" in kinds(bench.hand_with(Fault.EXTRA_KEPT))
    extra, found = bench.shoe.dealt[-1].card, bench.hand()
    assert (kinds(found)[0], faces(found)[Place.P1]) == ("ExtraUsed", extra)
    found = bench.hear(bench.shoe.draw_extra(keep=False))
    assert ExtraWithdrawn(bench.shoe.dealt[-1].card) in found
    assert kinds(bench.hand())[0] == "Drawn"


SIGNS_ON_ANGEL = {
    Fault.UNREAD_CARD: lambda found, true: None in faces(found).values(),
    Fault.MISREAD: lambda found, true: faces(found)[Place.P1] not in (None, true[Place.P1]),
    Fault.WRONG_ORDER: lambda found, true: faces(found)[Place.P1] == true[Place.B1],
    Fault.NOISE: lambda found, true: "Noise" in kinds(found) and faces(found) == true,
    Fault.CORRUPTED_COPY: lambda found, true: "Noise" in kinds(found) and faces(found) == true,
    Fault.GARBLED_CARD: lambda found, true: kinds(found)[:2] == ["Noise", "Gap"],
    Fault.LOST_FRAME: lambda found, true: kinds(found)[0] == "Gap",
    Fault.UNPLUG: lambda found, true: kinds(found)[0] == "Gap",
    Fault.RESTART_MID_HAND: lambda found, true: kinds(found)[-1] == "Restarted" and len(true) < 4,
    Fault.FORCED_END: lambda found, true: result(found).winner is None,
    Fault.WRONG_RESULT: lambda found, true: result(found).winner != Outcome.of(true).winner,
    Fault.EXTRA_WITHDRAWN: lambda found, true: "ExtraWithdrawn" in kinds(found),
    Fault.UNDUE_DRAW: lambda found, true: "was given a card" in drawing.fault(faces(found)),
    Fault.DRAW_LEFT_OUT: lambda found, true: "third card is missing" in drawing.fault(faces(found)),
    Fault.TOO_FEW_CARDS: lambda found, true: len(faces(found)) == 3,
}


@pytest.mark.parametrize("fault", SIGNS_ON_ANGEL)
@pytest.mark.parametrize("faces_late", [False, True])
def test_each_fault_leaves_its_sign_on_angel_and_strikes_once(fault, faces_late):
    for seed in range(8):
        bench = Bench(seed=seed, faces_late=faces_late)
        assert SIGNS_ON_ANGEL[fault](bench.hand_with(fault), bench.shoe.layout)
        assert bench.shoe.armed == []


@pytest.mark.parametrize("faces_late", [False, True])
def test_a_lost_hand_shows_as_a_gap_but_nine_lost_frames_do_not(faces_late):
    for seed in range(30):
        bench = Bench(seed=seed, faces_late=faces_late)
        assert bench.hand_with(Fault.LOST_HAND) == []
        assert kinds(bench.hand())[0] == "Gap"
        assert "Gap" not in kinds(bench.hand_with(Fault.NINE_LOST_FRAMES) + bench.hand())


def test_an_impossible_card_is_one_copy_more_than_there_are_decks():
    bench = Bench(decks=2)
    bench.hand_with(Fault.IMPOSSIBLE_CARD)
    assert max(Counter(dealt.card for dealt in bench.shoe.dealt).values()) == 3


@pytest.mark.parametrize("protocol", CARD_READERS)
def test_a_card_reader_shows_a_garbled_card_but_not_a_lost_one(protocol):
    bench = Bench(protocol)
    for fault in (Fault.UNREAD_CARD, Fault.GARBLED_CARD):
        assert bench.hand_with(fault)[0] == Passed(None)
    assert kinds(bench.hand_with(Fault.NOISE)) == ["Noise"] + ["Passed"] * len(bench.shoe.layout)
    assert bench.hand_with(Fault.LOST_FRAME) == [*map(Passed, bench.shoe.layout.values())][1:]
    assert Fault.LOST_FRAME in set(hidden_faults(protocol)) - set(hidden_faults("angel"))
    with pytest.raises(BadValue, match="cannot have this fault"):
        bench.shoe.inject(Fault.WRONG_RESULT)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_any_mix_of_faults_puts_only_cards_that_left_the_shoe_on_the_table(protocol):
    rng, shoe = Random(3), Bench(protocol, decks=1).shoe
    struck = set()
    for _ in range(5000):
        if shoe.next_draw is NextDraw.FINISHED:
            shoe.shuffle()
        if rng.random() < 0.4:
            shoe.inject(rng.choice(faults_of(protocol)))
        shoe.draw()
        struck.update(shoe.hand.faults)
        if shoe.dealt[-1].use != "burn":
            assert not Counter(shoe.layout.values()) - Counter(dealt.card for dealt in shoe.dealt)
    assert struck == set(faults_of(protocol))
