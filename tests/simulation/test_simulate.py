"""`sabot simulate`."""

import json
from decimal import Decimal
from operator import itemgetter

from tests.simulation import referee


def exported(sabot, folder):
    lines = sabot("export", "--data", folder, "--format", "jsonl").stdout.splitlines()
    return [json.loads(line) for line in lines]


def test_a_seed_gives_the_same_cards_and_bets_twice(sabot, tmp_path):
    def played(name, seed):
        options = "--rounds", 45, "--tables", 3, "--faults", 0.3, "--seed", seed
        sabot("simulate", "--data", tmp_path / name, *options)
        # Not by their numbers: an empty round that a change of gaming day ends takes one.
        rounds = sorted(exported(sabot, tmp_path / name), key=itemgetter("table", "shoe", "number"))
        bet = itemgetter("seat", "kind", "stake", "net")
        return [(r["table"], r["player"], r["banker"], list(map(bet, r["bets"]))) for r in rounds]

    first = played("first", 5)
    assert first == played("second", 5)
    assert first != played("third", 6)


def test_a_rate_of_faults_is_a_share_of_rounds(sabot, tmp_path):
    for rate in ("10", "-0.1", "nan"):
        refusal = sabot("simulate", "--data", tmp_path, "--rounds", 1, "--faults", rate, status=2)
        assert "--faults" in refusal.stderr


def test_many_simulated_rounds_are_paid_rightly_and_verify(sabot, tmp_path, thorough):
    rounds = 5000 if thorough else 1500
    options = "--rounds", rounds, "--tables", 3, "--rules", "all", "--faults", 0.1, "--seed", 1
    summary = json.loads(sabot("simulate", "--data", tmp_path, *options, "--json").stdout)
    assert summary["rounds"].keys() == {"settled", "void"}
    assert sum(summary["rounds"].values()) == rounds
    assert len(summary["bets"]) == 19
    sabot("verify", "--data", tmp_path)

    for record in exported(sabot, tmp_path):
        if record["status"] == "settled":
            player, banker = record["player"], record["banker"]
            coup = referee.play(
                [player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:]]
            )
            assert coup == referee.Coup(player, banker)
            for bet in record["bets"]:
                due = referee.net(bet["kind"], int(Decimal(bet["stake"]) * 100), coup, "up")
                assert Decimal(bet["net"]) * 100 == due
