"""What a cache lets go as a floor plays on."""

import pytest

from domain.model.base import id_for
from domain.model.round import Round
from domain.model.shoe import Shoe
from domain.model.staff import Staff
from domain.model.table import Table
from domain.store.kept_aggregates import KeptAggregates


def blank(kind, *name):
    """The cache looks at nothing but its kind and its id."""
    aggregate = object.__new__(kind)
    aggregate._id = id_for(kind.TOPIC, *name)
    return aggregate


@pytest.mark.parametrize("tables", [1, 500])
def test_a_floor_keeps_what_is_in_play_however_long_it_plays(tables):
    kept, sizes = KeptAggregates(), []
    for turn in range(1, 900 if tables == 1 else 9):
        for table in range(tables):
            shoe, is_new = (turn + table) // 8, (turn + table) % 8 == 0
            standing = [(Table, table), (Staff, table), (Round, table, turn - 1)]
            standing += [] if is_new else [(Shoe, table, shoe)]
            for kind, *name in standing:
                if not kept.use(id_for(kind.TOPIC, *name).int):
                    assert turn == 1, f"{kind.TOPIC} {name} was let go while in use."
                    kept.add(blank(kind, *name))
            if is_new:
                kept.add(blank(Shoe, table, shoe))
            kept.add(blank(Round, table, turn))
        sizes.append(len(kept))
    assert sizes[-1] == sizes[-5] == 5 * tables + 200
    kept.clear()
    assert (len(kept), kept.peek(id_for("Table", 0).int)) == (0, None)
