"""The casino that a visitor to the demo walks into."""

from contextlib import closing

from domain.model.alert import AlertKind
from domain.model.table import Table
from domain.views.alerts import open_alerts
from domain.views.directory import everyone
from domain.views.tables.pits import tables_by_pit
from webadmin.demo.casino import DemoCasino


def test_the_demo_opens_on_the_visitors_rules_without_alarms_about_its_cables_or_clock(
    tmp_path, caplog
):
    (house := tmp_path / "lotus.toml").write_text('seats = ["A", "B"]')
    made = DemoCasino(tmp_path / "demo", seed=1, rules=str(house))
    with closing(made) as demo, demo.casino.store.read() as cache:
        assert cache.get(Table, Table.id_of(demo.table)).settings.profile == "lotus"
        kinds = {alert.kind for alert in open_alerts(cache.sql)}
        assert not kinds & {AlertKind.LINK_DOWN, AlertKind.SUPERVISOR_ACCESS}
        assert not kinds & {AlertKind.TWO_TABLES, AlertKind.BATCH_REUSED, AlertKind.REPEATED_RUN}
        assert AlertKind.EXCLUDED_MEMBER in kinds
        assert tables_by_pit(cache) == {"Main floor": ["T1", "T2"], "Salon": ["T3", "T4"]}
        assert cache.get(Table, Table.id_of("T2")).kept_minimums
        # A floor that starts on a link left up raises the alert again.
        assert [table.link_up for table in everyone(cache, Table)] == [False] * 4
    assert "stepped" not in caplog.text
