"""A stored round, written as a scenario, plays back to the same result."""

import pytest

from domain.application import patrons
from domain.application.access import Actor
from domain.application.installation.opening import open_simulated
from domain.application.rounds import dealing
from domain.errors import BadValue, Forbidden
from domain.model.book import Chair
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.search import every_round
from shoe_driver.feed import open_casino
from shoe_driver.scenarios.export import scenario_text
from shoe_driver.scenarios.playing import play_text
from shoe_driver.simulator.simulation import Plan, simulate
from tests.pit import AUDITOR, DEALER


def results(records):
    return [
        [record[key] for key in ("status", "player", "banker", "winner", "currency", "dealer")]
        + [[bet[key] for key in bet if key not in ("patron", "rolling")] for bet in record["bets"]]
        for record in records
    ]


def test_simulated_shoes_full_of_faults_play_back_with_most_of_their_rulings(tmp_path):
    installation = open_simulated(tmp_path)
    simulate(installation, Plan(60, tables=2, seed=3, fault_rate=0.7))
    texts = []
    with open_casino(installation) as casino, casino.store.query() as sql:
        records = list(every_round(sql, RoundFilter()))
        for table, shoe in {(record["table"], record["shoe"]) for record in records}:
            texts.append(scenario_text(casino, Actor.system(), {"table": table, "shoe": str(shoe)}))
            own = [
                record for record in records if (record["table"], record["shoe"]) == (table, shoe)
            ]
            assert results(play_text(texts[-1]).records) == results(own)
        with pytest.raises(BadValue, match="takes one shoe"):
            scenario_text(casino, Actor.system(), {})
    text = "".join(texts)
    assert text.count("before = ") > 3 * text.count("more simply") + 5


def test_a_dispute_keeps_its_rules_hold_and_corrections_but_no_names(make_pit):
    own_bet = 'side_bets.ox = { lines = [{ pays = 40, winner = "banker" }] }'
    pit = make_pit("beetek", own_bet, currency="JPY")
    patrons.seat(pit.casino, DEALER, pit.table, Chair("1"), "88001", "Ann Lee")
    round_id = pit.next_round()
    pit.bet(1, "ox", 10)
    pit.draw("K ? 7 K")
    dealing.hold_round(pit.casino, DEALER, round_id, "Ann Lee objects")
    pit.rule("key_in", {"B1": "6"})
    pit.rule("correct_cards", "K 9 7 K")
    text = scenario_text(pit.casino, AUDITOR, {})
    assert [word for word in ("Ann", "88001", "simply") if word in text] == []
    assert 'holds = ["unread_card"]' in text
    (played,) = play_text(text).records
    assert (results([played]), played["flags"]) == (results(pit.records), pit.records[0]["flags"])
    with pytest.raises(Forbidden):
        scenario_text(pit.casino, DEALER, {})


@pytest.mark.parametrize("is_held", [False, True])
def test_no_concealed_face_is_written(make_pit, is_held):
    def written(cards):
        pit = make_pit("barcode", 'reveal = "when_turned"')
        pit.next_round()
        pit.draw("8H 8H KH KH")
        dealing.turn(pit.casino, DEALER, pit.view.round.id)
        round_id = pit.next_round()
        pit.draw(cards)
        if is_held:
            dealing.hold_round(pit.casino, DEALER, round_id, "A card fell")
        return scenario_text(pit.casino, AUDITOR, {})

    text = written("KS 9D 7D KC")
    assert text == written("2S 3D 3D 3C AS")
    assert ('cards = "?? ?? ?? ??"' if is_held else "round 2 is left out") in text
