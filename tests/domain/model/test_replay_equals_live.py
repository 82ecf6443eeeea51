"""Whatever happens at a table, no reading is refused, and the log gives back what was live."""

import tempfile
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path
from uuid import UUID

from hypothesis import given
from hypothesis import strategies as st

from domain.application.rounds import betting, dealing, rulings
from domain.errors import BadValue, Forbidden, WrongMoment
from domain.game.cards import DECK
from domain.game.drawing import Place
from domain.game.outcome import Winner
from domain.model import readings
from domain.model.base import Aggregate
from domain.model.book import Spot
from domain.model.ruling import Action
from domain.model.table import Table
from domain.store.aggregate_cache import AggregateCache
from domain.views.log.entries import entries_after
from tests.pit import DEALER, RELIEF, SUPERVISOR, Pit

face = st.sampled_from([*DECK, None, None])
place = st.sampled_from(Place)
reading = st.one_of(
    st.builds(readings.Passed, face),
    *(st.builds(kind, place, face) for kind in (readings.Drawn, readings.Face, readings.ExtraUsed)),
    *(st.builds(kind, face) for kind in (readings.ExtraDrawn, readings.ExtraWithdrawn)),
    st.builds(readings.ShoeResult, st.sampled_from([*Winner, None])),
    st.builds(readings.Burned, face, st.booleans()),
    st.sampled_from([readings.CutCard(), readings.Restarted()]),
)


def rule(action):
    def deed(pit):
        cards = "2 2 3 3 4 5" if action is Action.CORRECT_CARDS else {"B1": "9"}
        pit.rule(action, None if action is Action.VOID else cards)

    return deed


def after(trouble, action, cards=None, **more):
    """A hand that calls for this ruling, if the table is in a state to take it, and the ruling."""

    def deed(pit):
        for held in (record["id"] for record in pit.records if record["status"] == "held"):
            pit.rule("void", round_id=held, burn_rest=True)
        pit.next_round()
        trouble(pit)
        pit.rule(action, cards, **more)

    return deed


def paid(pit):
    pit.bet(1, "banker", 25)
    pit.deal("K 9 7 K")


def interrupted(pit):
    pit.bet(1, "banker", 25)
    pit.reconnect()


def propose(pit):
    seen = pit.view.round
    rulings.submit(pit.casino, DEALER, seen.id, pit.ruling("void"), seen.revision)


RULINGS = [
    after(paid, "correct_cards", "2 2 3 3 4 5"),
    after(paid, "correct_bets", stakes={Spot("1", "banker"): 50_00}),
    after(interrupted, "confirm"),
    after(interrupted, "key_in", {"P1": "9"}),
    after(paid, "void"),
]
AT_ANY_TIME = [
    *RULINGS,
    Pit.next_round,
    Pit.reconnect,
    lambda pit: pit.deal("K 9 7 K"),
    lambda pit: pit.deal("2 2 3 3 4 5"),
    lambda pit: pit.play("K 9 7 K", (1, "banker", "11.11"), (2, "tie", 5)),
    lambda pit: dealing.new_shoe(pit.casino, DEALER, pit.table, "B-17"),
    lambda pit: dealing.sign_in(pit.casino, RELIEF, pit.table),
    lambda pit: dealing.sign_in(pit.casino, DEALER, pit.table),
    lambda pit: dealing.sign_out(pit.casino, DEALER, pit.table),
    lambda pit: rulings.set_manual_entry(pit.casino, SUPERVISOR, pit.table, True, "Broken"),
    lambda pit: rulings.set_manual_entry(pit.casino, SUPERVISOR, pit.table, False, ""),
]
ON_A_ROUND = [
    lambda pit: pit.bet(1, "banker", "11.11"),
    lambda pit: betting.undo(pit.casino, pit.ticket()),
    lambda pit: dealing.close_betting(pit.casino, DEALER, pit.view.round.id),
    lambda pit: dealing.turn(pit.casino, DEALER, pit.view.round.id),
    lambda pit: dealing.key_card(pit.casino, DEALER, pit.view.round.id, Place.P1, DECK[0]),
    propose,
    *map(rule, Action),
]


def assert_replay_equals_live(pit):
    with pit.casino.store.write() as live, closing(pit.casino.store.database.connect()) as sql:
        replayed = AggregateCache(sql)
        for (identity,) in sql.execute("SELECT DISTINCT originator_id FROM stored_events"):
            assert replayed.get(Aggregate, UUID(identity)) == live.get(Aggregate, UUID(identity))
        assert all(
            entry.sentence for entry in entries_after(replayed, pit.casino.currency, 0, 9999)
        )


def play_out(protocol, rules, steps):
    """Returns the actions of the rulings that were carried out."""
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Pit(Path(folder), protocol, rules)) as pit,
    ):
        for step in steps:
            if not callable(step):
                pit.say(step)
            elif step in AT_ANY_TIME or pit.view.round:
                with suppress(WrongMoment, BadValue, Forbidden):
                    step(pit)
            assert pit.receiver.backlog_bytes == 0
        assert_replay_equals_live(pit)
        return {ruled["action"] for ruled in pit.events("Round.Ruled")}


def test_a_replayed_aggregate_equals_the_live_one():
    carried_out, deeds = set(), st.sampled_from(AT_ANY_TIME + ON_A_ROUND)

    @given(
        protocol=st.sampled_from(["angel", "beetek"]),
        rules=st.sampled_from(["standard", 'reveal = "when_turned"', 'decks = 1\nburn = "none"']),
        steps=st.lists(st.tuples(reading | deeds, deeds, reading | deeds), min_size=8, max_size=13),
    )
    def play(protocol, rules, steps):
        carried_out.update(play_out(protocol, rules, chain(*steps)))

    play()
    for ruling in RULINGS:  # whichever of them chance has passed over
        carried_out |= play_out("beetek", "standard", [ruling])
    assert carried_out >= {"void", "correct_cards", "correct_bets", "confirm", "key_in"}


def test_a_table_loaded_from_its_restatement_equals_one_replayed_in_full(pit):
    pit.play("K 9 7 K")
    with pit.casino.store.write():
        for _ in range(130):
            for dealer in (RELIEF, DEALER):
                pit.clock.advance(1)
                dealing.sign_in(pit.casino, dealer, pit.table)
    assert len(pit.events("Table.Restated")) == 1
    with pit.casino.store.query() as sql:
        identity = Table.id_of(pit.table)
        assert AggregateCache(sql).get(Table, identity) == AggregateCache(sql).get(
            Aggregate, identity
        )
    assert_replay_equals_live(pit)
