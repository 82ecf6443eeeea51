"""Two processes on one table: what a writer remembers must never outlast another's work."""

import pytest

from domain.application import dealing
from domain.errors import WrongMoment
from domain.views.rounds.search import RoundFilter, round_page
from shoe_driver.feed import Feed, open_casino
from tests.pit import DEALER


def listed(pit, **wanted):
    with pit.casino.store.query() as sql:
        return round_page(sql, RoundFilter(**wanted)).records


def test_readings_that_another_process_has_stored_are_not_stored_again(make_pit):
    pit = make_pit(protocol="beetek")
    pit.draw("2S")
    pit.draw("3S", store=False)
    with open_casino(pit.casino.installation, pit.clock) as other:
        Feed(other, pit.table, pit.reader, pit.line.journal.read).catch_up(pit.line.journal.end)

    with pytest.raises(WrongMoment, match="stored already"):
        pit.line.catch_up()
    pit.draw("4S")
    (record,) = listed(pit)
    assert (record["player"], record["banker"]) == (["2S", "4S"], ["3S"])


@pytest.mark.parametrize("elsewhere", [False, True])
def test_an_open_round_is_found_by_a_dealer_who_joined_between_its_cards(make_pit, elsewhere):
    pit = make_pit(protocol="beetek", dealer=False)
    pit.draw("2S 3S")
    assert listed(pit, dealer=DEALER.name) == []
    with open_casino(pit.casino.installation, pit.clock) as other:
        dealing.sign_in(other if elsewhere else pit.casino, DEALER, pit.table)
    pit.draw("4S")
    assert [record["player"] for record in listed(pit, dealer=DEALER.name)] == [["2S", "4S"]]
