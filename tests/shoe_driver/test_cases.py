"""Small recordings, each after a fault that a real reader has shown."""

import json
from pathlib import Path

import pytest

from domain.application.rounds import dealing
from domain.model import readings
from tests.desk import BANKER_WINS
from tests.pit import DEALER, faces

CASES = Path(__file__).parents[2] / "fixtures" / "cases"


def replayed(sabot, name, protocol, *more):
    done = sabot("replay", CASES / name, "--protocol", protocol, "--json", *more)
    return list(map(json.loads, done.stdout.splitlines()))


def hands(rounds):
    return [(r["status"], r["player"], r["banker"], r["winner"]) for r in rounds]


@pytest.mark.parametrize("framing", ["aim_prefix", "stx_etx", "tab_suffix"])
def test_a_scanner_is_read_however_it_frames_its_codes(sabot, framing):
    rounds = replayed(sabot, f"barcode_{framing}.bin", "barcode")
    assert hands(rounds) == [("settled", ["9S", "KH"], ["4C", "3D"], "player")]


@pytest.mark.parametrize(
    ("deal", "table"), [("deal", "ace_as_one"), ("deal", "joker"), ("deal_spaced", "ok")]
)
def test_chips_are_read_by_the_tables_that_come_with_them(sabot, deal, table):
    rounds = replayed(
        sabot, f"codes_{deal}.bin", "barcode", "--codes", CASES / f"codes_{table}.csv"
    )
    assert hands(rounds) == [("settled", ["9S", "KH"], ["4C", "AD"], "player")]


def test_a_joker_that_is_dealt_holds_the_round(sabot, tmp_path):
    (tmp_path / "deal").write_bytes(b"AA01\r\nAA02\r\nAA03\r\nAA05\r\n")
    rounds = replayed(sabot, tmp_path / "deal", "barcode", "--codes", CASES / "codes_joker.csv")
    assert hands(rounds) == [("held", ["9S", "KH"], ["4C", None], None)]


def test_beeteks_failed_read_keeps_its_place_as_an_unread_card(sabot):
    first = replayed(sabot, "beetek_failed_read_game.bin", "beetek")[0]
    assert first["status"] == "held"
    assert (first["player"], first["banker"]) == (["9S", "KH"], [None, "5D"])


def test_a_start_after_the_cut_card_is_a_new_shoe(sabot):
    rounds = replayed(sabot, "angel_cut_then_start.bin", "angel")
    assert [(r["shoe"], r["number"]) for r in rounds] == [(1, 1), (1, 2), (1, 3), (2, 1), (2, 2)]
    assert {(r["status"], *r["flags"]) for r in rounds} == {("settled",)}


def test_the_start_the_burn_and_the_dealer_announce_one_new_shoe_between_them(pit):
    pit.play(BANKER_WINS)
    pit.say(readings.Restarted())
    assert pit.view.shoe.number == 1
    pit.say(readings.CutCard(), readings.Restarted(), readings.Restarted())
    pit.say(readings.Burned(*faces("AS"), opens_shoe=True), readings.Burned(None, remaining=0))
    dealing.new_shoe(pit.casino, DEALER, pit.table, "B2")
    assert (pit.view.shoe.number, pit.view.shoe.batch, pit.view.shoe.burned) == (2, "B2", 2)


def test_a_restart_in_the_middle_of_the_last_hand_changes_no_shoe(pit):
    pit.draw("KS 9H")
    pit.say(readings.CutCard(), readings.Restarted())
    assert (pit.view.shoe.number, pit.view.round.status) == (1, "held")
