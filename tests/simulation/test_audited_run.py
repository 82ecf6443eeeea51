"""A short seeded run with much going wrong, and proof that its auditor can object."""

import ast
from copy import deepcopy
from datetime import timedelta
from pathlib import Path

import pytest

from domain import clock
from domain.application.readings import overtaken
from domain.game import drawing
from shoe_driver import pace, receiver
from shoe_driver.simulator import dealer
from shoe_driver.simulator.mistakes import Mistake
from tests.simulation import auditor, referee, world
from tests.simulation.world import DOUBLED, LATE_JOURNAL, STALL, run

SEED, ROUNDS, FAULTS = 2, 360, 0.5


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    return run(tmp_path_factory.mktemp("audited"), SEED, ROUNDS, FAULTS)


def test_every_round_is_settled_rightly_or_void_whatever_goes_wrong(done):
    again = f"python -m tests.simulation --rounds {ROUNDS} --faults {FAULTS} --seed {SEED}"
    assert done.complaints == [], f"To see it again: {again}"
    assert len(done.rounds) == ROUNDS


def test_the_run_meets_the_hosts_troubles_and_the_range_of_rulings(done):
    assert {what for what, times in done.mishaps.items() if times} >= {
        "commit failed",
        "commit's answer lost",
        "floor stalled",
        "floor killed",
        "web restarted",
        "journal record torn",
        "clock stepped back",
        "clock stepped forward",
        STALL,
        LATE_JOURNAL,
        DOUBLED,
    }
    actions = {ruled["action"] for ruled in done.events("Round.Ruled")}
    assert actions >= {"confirm", "key_in", "correct_cards", "correct_bets", "void"}
    assert {ruled["fate"] for ruled in done.events("Round.ExtraCardsRuled")} == {
        "carried",
        "burned",
        "dropped",
    }
    assert done.events("Round.LateBetRefused")
    assert done.events("Round.RulingProposed")


def settlement(events):
    return next(fields for topic, fields in events if topic == "Round.Settled")


def overpay(books, identity):
    settlement(books.events[identity])["bets"][0]["net"] += 1


def name_another_winner(books, identity):
    settled = settlement(books.events[identity])
    settled["winner"] = "player" if settled["winner"] == "tie" else "tie"


def pay_twice(books, identity):
    books.events[identity].append(("Round.Settled", settlement(books.events[identity])))


def pay_a_late_bet(books, identity):
    bets = settlement(books.events[identity])["bets"]
    bets.append({**bets[0], "seat": "late"})


def drop_a_bet(books, identity):
    books.records[identity]["bets"].pop()


def show_a_wrong_net(books, identity):
    books.records[identity]["bets"][0]["net"] = "0.01"


def swap_the_hands(books, identity):
    record = books.records[identity]
    record["player"], record["banker"] = record["banker"], record["player"]


def leave_it_open(books, identity):
    books.records[identity]["status"] = "open"


def invent_a_round(books, identity):
    books.records["invented"] = books.records[identity]


def count_of(books, identity):
    record = books.records[identity]
    for (topic, first), *later in books.events.values():
        if topic == "Shoe.Started" and [first["table"], first["number"]] == [
            record["table"],
            record["shoe"],
        ]:
            counts = [fields for topic, fields in later if topic == "Shoe.RoundCounted"]
            return [count for count in counts if count["number"] == record["number"]][-1]
    raise AssertionError("The round has no shoe.")


def count_cards_twice(books, identity):
    count = count_of(books, identity)
    count["extra"] += count["dealt"]


def lose_cards(books, identity):
    count_of(books, identity)["dealt"].clear()


@pytest.mark.parametrize(
    ("plant", "complaint"),
    [
        (overpay, "was paid, but"),
        (name_another_winner, "was settled as"),
        (pay_twice, "resolved twice"),
        (pay_a_late_bet, "were placed in time"),
        (drop_a_bet, "the chips were"),
        (show_a_wrong_net, "was due"),
        (swap_the_hands, "but the hand was"),
        (leave_it_open, "left open"),
        (invent_a_round, "No hand was dealt"),
        (count_cards_twice, "did not leave the shoe"),
        (lose_cards, "counted or reported lost"),
    ],
)
def test_the_auditor_finds_what_is_planted(done, plant, complaint):
    # In a shoe that has lost cards of its own, a planted loss could pass for one of them.
    shoes = sorted(done.shoes, key=lambda shoe: sum(bool(truth.trouble) for truth in shoe.rounds))
    plain = next(t for shoe in shoes for t in shoe.rounds if t.entered and not t.trouble)
    books = deepcopy(done.books)
    plant(books, plain.id)
    assert any(complaint in text for text in auditor.audit(done.shoes, books))


def test_a_product_that_draws_wrongly_is_caught_even_when_people_believe_it(tmp_path, monkeypatch):
    monkeypatch.setattr(drawing, "player_draws", lambda p, b: p <= 4 and b < 8)
    monkeypatch.setattr(drawing, "decisions_for", drawing.decisions_for.__wrapped__)  # uncached
    assert any("but the hand was" in text for text in run(tmp_path, SEED, 60, 0).complaints)


@pytest.mark.parametrize(
    ("weights", "defence", "complaint"),
    [
        ({STALL: 1}, (receiver, "BLIND_AFTER", timedelta.max), "were placed in time"),
        (
            {"clock stepped back": 0.1},
            (clock, "Instant", lambda wall, _skew=None, real=clock.Instant: real(wall)),
            "placed in time",
        ),
        ({DOUBLED: 0.5}, (pace, "QUICKEST_DRAW_SECONDS", -1), "was paid, but"),
        ({LATE_JOURNAL: 0.3}, (overtaken, "take", lambda *_: False), "were counted, but"),
    ],
    ids=["stalls", "clock steps", "doubled records", "late journals"],
)
def test_without_each_defence_of_time_the_auditor_objects(
    tmp_path, monkeypatch, weights, defence, complaint
):
    """With the defence taken away, the product does what its first release did."""
    monkeypatch.setattr(dealer, "mishap", lambda _, __, rng: rng.choice([Mistake.LATE_BET, None]))
    assert run(tmp_path / "with", SEED, 24, 0.5, weights).complaints == []
    monkeypatch.setattr(*defence)
    monkeypatch.setattr(world, "MOST_STEPS_A_ROUND", 150)  # tables now get stuck, which takes time
    complaints = run(tmp_path / "without", SEED, 24, 0.5, weights).complaints
    assert any(complaint in text for text in complaints), complaints


@pytest.mark.parametrize("module", [auditor, referee])
def test_the_auditor_shares_no_code_with_the_product(module):
    tree = ast.parse(Path(module.__file__).read_text(encoding="utf-8"))
    imported = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    imported |= {n.names[0].name for n in ast.walk(tree) if isinstance(n, ast.Import)}
    assert not {name.split(".")[0] for name in imported} & {"domain", "shoe_driver", "webadmin"}


def test_a_seed_reproduces_an_audited_run(tmp_path_factory):
    first, second = (run(tmp_path_factory.mktemp("seed"), 7, 24, 0.5) for _ in range(2))
    assert first.books.records == second.books.records
    assert first.mishaps == second.mishaps
