from contextlib import closing

import pytest

from domain.application import tables
from domain.application.rounds import dealing
from domain.errors import WrongMoment
from domain.model.table import Settings
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.search import round_page
from shoe_driver.feed import READINGS_AT_ONCE, Feed, open_casino
from shoe_driver.ports import port_identity
from shoe_driver.receiver import Receiver
from tests.pit import ADMIN, DEALER


def listed(pit, **wanted):
    with pit.casino.store.query() as sql:
        return round_page(sql, RoundFilter(**wanted)).records


def test_readings_that_another_process_has_stored_are_not_stored_again(make_pit):
    pit = make_pit(protocol="beetek")
    pit.draw("2S")
    pit.draw("3S", store=False)
    with open_casino(pit.casino.installation, pit.clock) as other:
        Feed(other, pit.table, pit.reader, pit.receiver.journal.read).catch_up(
            pit.receiver.journal.end
        )

    with pytest.raises(WrongMoment, match="stored already"):
        pit.receiver.catch_up()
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


def test_a_commit_that_is_full_leaves_the_next_table_for_the_next(make_pit):
    pit = make_pit(protocol="barcode", dealer=False)
    tables.add_table(pit.casino, ADMIN, "T2", Settings(pit.reader, "standard"), port_identity)
    pit.send(
        b"1090\r\n2090\r\n" * (READINGS_AT_ONCE // 2), store=False
    )  # nines: every four are a tie
    with closing(Receiver(pit.casino, "T2", pit.reader)) as second:
        second.receive(b"1080\r\n")
        feeds = [pit.receiver.feed, second.feed]
        assert Feed.store_next(feeds)
        assert (pit.receiver.backlog_bytes, listed(pit, table="T2")) == (0, [])
        assert Feed.store_next(feeds)
        assert [record["player"] for record in listed(pit, table="T2")] == [["8S"]]
        assert not Feed.store_next(feeds)
