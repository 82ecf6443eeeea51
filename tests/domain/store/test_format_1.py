"""What format 1 stored must open, whole, in every later release. Never regenerate the fixture."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from eventsourcing.persistence import StoredEvent

from domain.application.access import Actor
from domain.application.audit.queries import log_length
from domain.application.installation import open_installation
from domain.application.protection.analyst import Analyst
from domain.application.protection.queries import findings
from domain.application.staff.sessions import authenticate
from domain.model.base import EVENT_TYPES
from domain.model.staff import Role
from domain.store.mapper import MAPPER
from domain.views.log.entries import entries_after
from shoe_driver.feed import open_casino

FROZEN = Path(__file__).parents[3] / "fixtures" / "format-1"
EXPORTS = {
    "rounds.jsonl": ("export", "--format", "jsonl"),
    "rounds.csv": ("export", "--format", "csv"),
    "bets.csv": ("export", "--format", "csv", "--of", "bets"),
    "report.jsonl": ("report", "--json"),
}
# An event type that is added later is named here, and goes into a fixture of its own.
ADDED_SINCE = {
    "Audit.Adjusted",
    "Audit.Signed",
    "Box.Begun",
    "Box.Counted",
    "Box.Explained",
    "Box.Pulled",
    "Marker.Issued",
    "Marker.Received",
    "Marker.Repaid",
    "Marker.RepaymentVoided",
    "Marker.Transferred",
    "Marker.Voided",
    "Procedures.Begun",
    "Procedures.Changed",
    "Round.ProgrammeSet",
    "Round.TerminalTaken",
    "Slip.CageSigned",
    "Staff.TablesSet",
    "Table.ProgrammeSet",
    "Tray.MarkerTracked",
    "Alert.FindingRaised",
    "Alert.StaffNamed",
    "Case.NoteAdded",
    "Case.Opened",
    "Case.RoundRemoved",
    "Case.RoundsAdded",
    "Case.StaffNamed",
    "Case.StatusSet",
    "Note.ClockStepped",
    "Note.MembersImported",
    "Patron.RemarkAdded",
    "Patron.StatusSet",
    "Staff.BadgeSet",
    "Table.LimitsSet",
    "Visit.Rated",
    "Patron.Separated",
    "Round.BetsDoubted",
    "Round.BettingReopened",
    "Round.ChipsOwed",
    "Round.DebtSettled",
    "Round.DebtWrittenOff",
    "Round.LimitsPassed",
    "Round.OthersBetChanged",
    "Round.KeyedCardRead",
    "Round.Overflowed",
    "Round.RecordDoubled",
}


@pytest.fixture
def folder(tmp_path):
    shutil.copy(FROZEN / "sabot.toml", tmp_path)
    with closing(sqlite3.connect(tmp_path / "sabot.db")) as database:
        database.executescript((FROZEN / "sabot.sql").read_text(encoding="utf-8"))
    return tmp_path


def test_it_holds_every_type_of_event_and_each_can_be_read(folder):
    with open_casino(open_installation(folder)) as casino:
        with casino.store.read() as cache:
            entries = entries_after(cache, casino.currency, 0, 10_000)
        assert authenticate(casino, "auditor", "a test password") == Actor("auditor", Role.AUDITOR)
    assert {entry.topic for entry in entries} == set(EVENT_TYPES) - ADDED_SINCE


def test_its_history_is_analysed_for_cheats_without_an_alert(folder):
    with open_casino(open_installation(folder)) as casino:
        length = log_length(casino)
        Analyst(casino).catch_up()
        assert findings(casino, Actor.system()) == ([], None)
        assert log_length(casino) == length


def test_every_event_that_has_no_later_version_would_be_stored_again_byte_for_byte(folder):
    query = "SELECT originator_id, originator_version, topic, state FROM stored_events"
    with closing(sqlite3.connect(folder / "sabot.db")) as database:
        stored = [StoredEvent(*row) for row in database.execute(query)]
    stored = [event for event in stored if EVENT_TYPES[event.topic].class_version == 1]
    again = [MAPPER.to_stored_event(MAPPER.to_domain_event(event)) for event in stored]
    assert [(e.topic, e.state) for e in again] == [(e.topic, e.state) for e in stored]


def is_within(old, new):
    if isinstance(old, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


@pytest.mark.parametrize("rebuilt", [False, True], ids=["as stored", "rebuilt"])
def test_it_verifies_and_gives_the_same_exports(sabot, folder, rebuilt):
    if rebuilt:
        sabot("rebuild", "--data", folder)
    assert json.loads(sabot("verify", "--deep", "--json", "--data", folder).stdout)["ok"]
    for name, command in EXPORTS.items():
        today, then = sabot(*command, "--data", folder).stdout, (FROZEN / name).read_text("utf-8")
        if name == "report.jsonl":  # a report may gain figures
            lines = zip(
                *(map(json.loads, text.splitlines()) for text in (then, today)), strict=True
            )
            assert all(is_within(*pair) for pair in lines)
        else:
            assert today == then
