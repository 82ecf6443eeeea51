"""Cheats among honest patrons, from emulated bytes to `sabot protection`."""

import json
from itertools import islice
from random import Random

import tomli_w

from shoe_driver.simulator import habits
from tests.benchmarks.detection import shoes

COMPANY = {
    "1": ("knower", habits.KnowsFirstCard),
    "2": ("counter", habits.Counts),
    "3": ("follower", habits.FollowsStreaks),
    "8": ("latecomer", habits.BetsLate),
}


def bet(seat, member, kind, stake):
    return {"seat": seat, "member": member, "kind": kind, "stake": str(stake)}


def script(rng):
    company = {seat: (member, habit(rng)) for seat, (member, habit) in COMPANY.items()}
    rounds, favours = [], 0
    for number, (sights, dealt) in enumerate(islice(shoes(Random(5)), 5)):
        for sight, facts in zip(sights, dealt.rounds, strict=True):
            round_ = {"cards": " ".join(card.code for card in facts.cards), "bets": []}
            round_["new_shoe"], round_["cut_card"] = (
                facts.number == 1,
                facts.number == len(sights) - 1,
            )
            for seat, (member, habit) in company.items():
                wishes = habit.wishes(sight).items()
                if number == 0 or member in ("counter", "latecomer"):
                    round_["bets"] += [
                        bet(seat, member, k, 25 * n)
                        for k, n in wishes
                        if number == 0 or k == sight.side_bet
                    ]
            if number == 0 and facts.number <= 30:
                round_["bets"] += [
                    bet("5", "left", "player", 9000),
                    bet("6", "right", "banker_ez", 9000),
                ]
                round_["bets"].append(bet("7", "friend", "player", 500))
                if facts.outcome.winner == "player" and (favours := favours + 1) <= 4:
                    raised = [{"seat": "7", "kind": "player", "stake": "25000"}]
                    people = {"dealer": "Dealer", "supervisor": "Pit boss"}
                    round_["rulings"] = [{"action": "correct_bets", "bets": raised, **people}]
            rounds.append(round_)
    return tomli_w.dumps(
        {"rules": "ez", "protocol": "barcode", "dealer": "Dealer", "round": rounds}
    )


def findings_of(sabot, data):
    return [
        json.loads(line)
        for line in sabot("protection", "--data", data, "--json").stdout.splitlines()
    ]


def test_the_four_cheats_are_found_and_nobody_else(sabot, tmp_path):
    (tmp_path / "trial.toml").write_text(script(Random(1)))
    sabot("scenario", tmp_path / "trial.toml", "--data", tmp_path / "casino")
    found = {each["kind"]: each for each in findings_of(sabot, tmp_path / "casino")}
    assert {kind: (each["members"], each["staff"]) for kind, each in found.items()} == {
        "first_card": (["KNOWER"], []),
        "counting": (["COUNTER"], []),
        "offsetting": (["LEFT", "RIGHT"], []),
        "rulings": (["FRIEND"], ["Dealer", "Pit boss"]),
    }
    assert (found["counting"]["bet"], found["counting"]["chance"] <= 1e-4) == ("dragon_seven", True)
    assert (found["rulings"]["cost"], len(found["rulings"]["rounds"])) == ("98000.00", 4)
    assert (found["offsetting"]["chance"], found["offsetting"]["staked"]) == (None, "540000.00")


def test_simulated_cheats_are_found_by_their_member_numbers(sabot, tmp_path):
    options = "--rounds=55", "--seed=1", "--cheats", "--json"
    seated = json.loads(sabot("simulate", "--data", tmp_path, *options).stdout)["cheats"]
    found = {(each["kind"], *each["members"]) for each in findings_of(sabot, tmp_path)}
    assert {member for _kind, *members in found for member in members} <= set(seated)
    assert found >= {
        ("first_card", "9001"),
        ("offsetting", "9002", "9003"),
        ("rulings", "9004"),
        ("late_bets", "9005"),
    }
