"""The casino that a visitor to the demo walks into."""

from contextlib import closing

from domain.model.alert import AlertKind
from domain.model.table import Table
from domain.views.alerts import open_alerts
from domain.views.directory import everyone
from webadmin.demo.casino import DemoCasino


def test_the_demo_does_not_open_with_alarms_about_its_own_cables_staff_or_clock(tmp_path, caplog):
    with closing(DemoCasino(tmp_path, seed=1)) as demo, demo.casino.store.read() as cache:
        kinds = {alert.kind for alert in open_alerts(cache.sql)}
        assert not kinds & {AlertKind.LINK_DOWN, AlertKind.SUPERVISOR_ACCESS}
        # A floor that starts on a link left up raises the alert again.
        assert [table.link_up for table in everyone(cache, Table)] == [False] * 4
    assert "stepped" not in caplog.text
