"""Three gaming days of simulated play, the second of which loses an hour to summer time."""

import csv
import io
import json
from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from openpyxl import load_workbook

from domain.application.access import Actor
from domain.application.installation import create_installation, open_installation
from domain.application.reports import days
from domain.model.staff import Role
from shoe_driver.feed import open_casino
from shoe_driver.simulator.simulation import Plan, simulate

ZONE = "Europe/London"
MARKED = 'name = "marked"\ncommission_taken = "marked"\noffer = ["player", "banker", "tie"]'
# Over the end of a day, over the clock change at 01:00, and over the end of the short day.
STARTS = ("2026-03-28T05:40Z", "2026-03-29T00:40Z", "2026-03-29T04:40Z")
EDGES = {"player": "0.012350813", "banker": "0.010579058", "tie": "0.143596288"}  # as published


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("days")
    (rules := folder / "marked.toml").write_text(MARKED)
    installation = create_installation(folder / "casino", timezone=ZONE, simulated=True)
    for seed, start in enumerate(map(datetime.fromisoformat, STARTS), 1):
        simulate(installation, Plan(160, 2, seed, str(rules), start=start, fault_rate=0.15))
    with open_casino(installation, lambda: datetime(2026, 3, 30, tzinfo=UTC)) as casino:
        days.sign_off(casino, Actor("Pit supervisor", Role.SUPERVISOR), date(2026, 3, 28))
    return folder / "casino"


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def gaming_day(moment):
    local = datetime.fromisoformat(moment).astimezone(ZoneInfo(ZONE)).replace(tzinfo=None)
    return str((local - timedelta(hours=6)).date())


def test_the_trays_and_the_exported_bets_agree_with_the_report(sabot, data):
    lines = records(sabot("report", "--data", data, "--json"))
    expected = defaultdict(Counter)
    for round_ in records(sabot("export", "--data", data, "--format", "jsonl")):
        line = expected[gaming_day(round_["opened_at"]), round_["table"]]
        line.update(rounds=round_["status"] == "settled", voids=round_["status"] == "void")
        line["corrections"] += "corrected" in round_["flags"]
        for bet in round_["bets"] if round_["status"] == "settled" else []:
            line["turnover"] += Decimal(bet["stake"])
            line["win"] -= Decimal(bet["net"])
            line["theo"] += Decimal(bet["stake"]) * Decimal(EDGES[bet["kind"]])
    assert [(line["day"], line["table"]) for line in lines] == sorted(expected)
    assert {line["day"] for line in lines} == {"2026-03-27", "2026-03-28", "2026-03-29"}
    for line in lines:
        due = expected[line["day"], line["table"]]
        due["theo"] = round(due["theo"], 2)
        assert {name: Decimal(line[name]) for name in due} == due
        assert line["variance"] == "0.00"

    def total(name, table=None):
        return sum(Decimal(line[name]) for line in lines if table in (None, line["table"]))

    for table in ("T1", "T2"):
        assert total("counted_win", table) == total("win", table) - total("waived", table)
    assert all(map(total, ("voids", "corrections", "fills", "commission", "waived", "drop")))


def test_every_breakdown_has_the_same_total(data):
    with open_casino(open_installation(data)) as casino:
        whole = days.report(casino, Actor.system(), {}).total
        for by in ("day", "table", "dealer", "kind", "patron"):
            report = days.report(casino, Actor.system(), {"by": by})
            assert report.total == whole
            for name in ("turnover", "win", "exact_theo", "commission"):
                assert sum(getattr(x.figures, name) for x in report.lines) == getattr(whole, name)


def test_reports_are_identical_after_a_rebuild(sabot, data):
    def reports():
        ways = ("day,table", "dealer,kind,patron")
        return [sabot("report", "--data", data, "--json", "--by", by).stdout for by in ways]

    before = reports()
    sabot("rebuild", "--data", data)
    assert reports() == before
    assert '"by": "Pit supervisor"' in before[0]


def test_the_command_writes_the_same_figures_in_every_form(sabot, data, tmp_path):
    wanted = "report", "--data", data, "--day", "2026-03-28", "--table", "t2"
    (row,) = csv.DictReader(io.StringIO(sabot(*wanted, "--format", "csv").stdout[1:]))
    sabot(*wanted, "-o", tmp_path / "day.xlsx")
    cells = dict(zip(*load_workbook(tmp_path / "day.xlsx").active.values, strict=True))
    assert cells["win"] == cells["signed_win"] == float(row["win"])
    assert f"{Decimal(row['turnover']):,}" in sabot(*wanted).stdout
    assert "by any of" in sabot(*wanted, "--by", "colour", status=2).stderr
