import csv

import pytest

from domain.game.cards import Card
from domain.game.drawing import Place
from domain.game.outcome import Winner
from domain.model.readings import (
    Burned,
    CutCard,
    Drawn,
    ExtraDrawn,
    ExtraUsed,
    ExtraWithdrawn,
    Face,
    Gap,
    Noise,
    Notice,
    Restarted,
    ShoeResult,
    Standby,
)
from shoe_driver.protocols import PROTOCOLS
from tests.shoe_driver.wire_helpers import FIXTURES, JUNK, angel_frame, kinds, readings

EIGHT = Card.parse("8S")
FIRST, SECOND = angel_frame(1, "D", "81 B8"), angel_frame(2, "D", "91 B8")
MEANINGS = [
    ("P", "", Standby()),
    ("C", "", CutCard()),
    ("D", "81 91", Drawn(Place.P1, Card.parse("AD"))),
    ("D", "93 AD", Drawn(Place.B3, Card.parse("KC"))),
    ("D", "82 80", Drawn(Place.P2, None)),
    ("I", "92 CA", Face(Place.B2, Card.parse("TH"))),
    ("D", "C0 B8", Burned(EIGHT, opens_shoe=True)),
    ("D", "D7 B8", Burned(EIGHT, remaining=7)),
    ("D", "A0 B8", Burned(EIGHT)),
    ("d", "A0 80", ExtraDrawn(None)),
    ("i", "81 B8", ExtraWithdrawn(EIGHT)),
    ("R", "81 80", ExtraUsed(Place.P1, None)),
    ("G", "91", ShoeResult(Winner.PLAYER, player_pair=True)),
    ("G", "A0", ShoeResult(Winner.TIE)),
    ("G", "C2", ShoeResult(Winner.BANKER, banker_pair=True)),
    ("G", "D0", ShoeResult(Winner.BANKER, on_six=True)),
    ("G", "F0", ShoeResult(None)),
    ("E", "82", Notice("The shoe raised error 2: one card too many was drawn.")),
    ("e", "81", Notice("The shoe cleared error 1: a card was unreadable.")),
]


@pytest.mark.parametrize(("kind", "payload", "reading"), MEANINGS)
def test_each_frame_has_its_meaning_both_ways(kind, payload, reading):
    frame = angel_frame(1, kind, payload)
    assert readings("angel", frame) == [reading]
    assert PROTOCOLS["angel"].encoder({}).encode(reading) == frame * 3


def test_the_start_frame():
    assert readings("angel", bytes.fromhex("05 30 53 03 36 30")) == [Restarted()]


@pytest.mark.parametrize(
    ("kind", "payload", "words"),
    [("L", "81", "was locked"), ("M", "303130323033", "preset"), ("Z", "B8", "type 5A")],
)
def test_other_frames_are_recorded_as_notices(kind, payload, words):
    (notice,) = readings("angel", angel_frame(1, kind, payload))
    assert words in notice.text


def test_three_copies_are_one_card_and_two_equal_cards_are_two():
    assert readings("angel", FIRST * 3, SECOND * 3) == [
        Drawn(Place.P1, EIGHT),
        Drawn(Place.B1, EIGHT),
    ]


@pytest.mark.parametrize("card", ["BE", "B0", "D5", "85", "38"])
def test_a_good_checksum_around_an_impossible_card_is_an_unread_card(card):
    assert readings("angel", angel_frame(1, "D", f"81 {card}")) == [Drawn(Place.P1, None)]


@pytest.mark.parametrize(
    ("kind", "payload"),
    [("D", "84 B8"), ("D", "81"), ("I", "81 B8 B8"), ("R", "C0 B8"), ("G", "B0"), ("G", "")],
)
def test_a_card_or_result_that_cannot_be_understood_is_a_gap(kind, payload):
    assert kinds(readings("angel", angel_frame(1, kind, payload))) == ["Gap"]


def test_a_damaged_or_cut_copy_followed_by_a_good_one_is_only_noise():
    damaged = SECOND.replace(b"\xb8", b"\xb9")
    assert readings("angel", FIRST, damaged, SECOND[:4], SECOND)[1:] == [
        Noise(12),
        Drawn(Place.B1, EIGHT),
    ]


def test_another_frame_with_the_same_number_is_a_gap():
    gap = readings("angel", angel_frame(6, "P"), angel_frame(6, "C"))[1]
    assert gap == Gap("the frame numbers skip from 6 round to 6 again")


def test_skipped_numbers_are_a_gap_before_the_next_reading():
    assert readings("angel", angel_frame(3, "P"), angel_frame(6, "C"))[1:] == [
        Gap("the frame numbers skip from 3 to 6"),
        CutCard(),
    ]


def test_numbers_wrap_from_nine_to_one_and_restart_at_zero():
    frames = [angel_frame(*frame) for frame in [(9, "P"), (1, "C"), (0, "S"), (1, "P")]]
    assert readings("angel", *frames) == [Standby(), CutCard(), Restarted(), Standby()]


def test_an_interruption_drops_half_a_frame_but_remembers_the_last_good_one():
    decoder = PROTOCOLS["angel"].decoder({})
    decoder.feed(FIRST + FIRST[:3])
    assert [item.reading for item in decoder.interrupt()] == [Noise(3)]
    assert [item.frame for item in decoder.feed(FIRST + SECOND)] == [SECOND]


def test_endless_noise_is_reported_in_blocks():
    assert readings("angel", JUNK * 2000) == [Noise(4096), Noise(4096), Noise(1808)]


def hands_in(found):
    faces = {}
    for reading in found:
        if isinstance(reading, Face):
            faces[reading.place] = reading.face.code
        elif isinstance(reading, ShoeResult):
            yield {
                "player_cards": " ".join(faces[place] for place in faces if place[0] == "P"),
                "banker_cards": " ".join(faces[place] for place in faces if place[0] == "B"),
                "winner": reading.winner,
                "player_pair": str(reading.player_pair).lower(),
                "banker_pair": str(reading.banker_pair).lower(),
            }
            faces = {}


def test_a_real_shoes_recording_gives_its_sixteen_hands(reference_data):
    found = readings("angel", (reference_data / "angel_recording.bin").read_bytes())
    rows = csv.DictReader((reference_data / "angel_recording_hands.csv").read_text().splitlines())
    expected = [{key: row[key] for key in row if "total" not in key} for row in rows]
    assert list(hands_in(found)) == expected
    assert [reading for reading in found if isinstance(reading, Noise | Gap)] == [Noise(6)]
    assert [kind for kind in kinds(found) if kind.startswith("Extra")] == [
        *["ExtraDrawn", "ExtraWithdrawn"] * 2,
        *["ExtraDrawn", "ExtraUsed"],
    ]


def test_the_sample_recording_gives_the_hands_that_were_dealt():
    found = readings("angel", (FIXTURES / "angel_ten_hands.bin").read_bytes())
    hands = [f"{hand['player_cards']},{hand['banker_cards']}" for hand in hands_in(found)]
    assert hands == (FIXTURES / "angel_ten_hands.csv").read_text().splitlines()[1:]
