"""An installation of the first release upgrades, and then uses everything that is new."""

import json
import sqlite3
from contextlib import closing

from domain.model.base import EVENT_TYPES
from tests.releases.frozen import frozen, thaw
from tests.releases.tour import take_the_tour


def test_a_first_release_store_uses_every_new_feature_and_keeps_its_past(sabot, tmp_path):
    take_the_tour(thaw(1, tmp_path))

    def lines(*command):
        return list(map(json.loads, sabot(*command, "--data", tmp_path).stdout.splitlines()))

    with closing(sqlite3.connect(tmp_path / "sabot.db")) as database:
        stored = {topic for (topic,) in database.execute("SELECT topic FROM stored_events")}
    assert stored == EVENT_TYPES.keys()
    assert lines("verify", "--deep", "--json")[0]["ok"]
    past = (frozen(1) / "rounds.jsonl").read_text(encoding="utf-8").splitlines()
    assert lines("export", "--format", "jsonl", "--table", "T1") == list(map(json.loads, past))

    old, new = lines("report", "--of", "master", "--json")
    assert (old["table"], old["win"], new["win"], new["box_variance"]) == (
        "T1",
        None,
        "1600.00",
        "-400.00",
    )
    (stadium,) = lines("report", "--json", "--table", "Stadium")
    assert (stadium["win"], stadium["terminal_win"]) == ("0.00", "-400.00")
    assert [line["rebate"] for line in lines("report", "--of", "rolling", "--json")] == ["25.00"]
    assert [each["members"] for each in lines("protection", "--json")] == [["77001"]]
