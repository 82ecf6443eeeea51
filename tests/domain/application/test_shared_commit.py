"""Several commands in one transaction, as on a busy floor."""

from contextlib import suppress

from domain.errors import WrongMoment
from domain.model.alert import Alert, AlertKind
from domain.model.round import Round
from domain.views.alerts import open_alerts
from domain.views.directory import get_by_id
from tests.desk import BANKER_WINS, Desk


def raise_one(pit):
    with pit.casino.unchecked() as context:
        identity = pit.casino.new_id()
        context.tx.add(
            Alert.raise_for(identity, AlertKind.CALL, "Help", "T1", None, context.moment)
        )
    return identity


def test_a_command_reads_rows_that_show_the_commands_before_it(pit):
    with pit.casino.store.write():
        raise_one(pit)
        with pit.casino.unchecked() as context:
            assert [alert.text for alert in open_alerts(context.tx.sql)] == ["Help"]


def test_a_refused_command_leaves_no_trace_in_the_rows_that_it_read(pit):
    with pit.casino.store.write():
        identity = raise_one(pit)
        with suppress(WrongMoment), pit.casino.unchecked() as context:
            context.tx.get(Alert, identity).close("Seen to", context.moment)
            open_alerts(context.tx.sql)
            raise WrongMoment("No.")
    assert [alert.text for alert in pit.alerts] == ["Help"]


def test_a_command_that_only_changes_a_round_has_all_its_consequences(pit):
    desk = Desk(pit).open()
    paid = pit.play(BANKER_WINS, (1, "player", 100))
    assert desk.tray.win == 100_00
    with pit.casino.unchecked("supervisor") as context:
        round_ = get_by_id(context.tx, Round, paid.id)
        round_.rule(pit.ruling("void"), "dealer", None, context.moment)
    assert (desk.tray.win, [debt.amount for debt in pit.round(paid.id).debts]) == (0, [100_00])
