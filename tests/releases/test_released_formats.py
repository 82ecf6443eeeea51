"""What a released format stored must open, whole, in every later release."""

import json
import sqlite3
from contextlib import closing

import pytest
from eventsourcing.persistence import StoredEvent

from domain.application.access import Actor
from domain.application.audit.queries import log_length
from domain.application.installation import open_installation
from domain.application.protection.analyst import Analyst
from domain.application.protection.queries import findings
from domain.application.staff.sessions import authenticate
from domain.model.base import EVENT_TYPES
from domain.model.matter import Clearance
from domain.model.staff import Role
from domain.store.mapper import MAPPER
from domain.views.log.entries import entries_after
from shoe_driver.feed import open_casino
from tests.releases.frozen import EXPORTS_OF, RELEASED, frozen, thaw

# An event type that the latest release lacks is named here, until its own format is frozen.
ADDED_SINCE = set()
EVERYTHING = Clearance(patrons=True, staff=True)
every_format = pytest.mark.parametrize("version", RELEASED)


def stored_events(folder):
    query = "SELECT originator_id, originator_version, topic, state FROM stored_events"
    with closing(sqlite3.connect(folder / "sabot.db")) as database:
        return [StoredEvent(*row) for row in database.execute(query)]


def test_the_latest_format_holds_every_type_of_event(tmp_path):
    topics = {event.topic for event in stored_events(thaw(RELEASED[-1], tmp_path))}
    assert topics == EVENT_TYPES.keys() - ADDED_SINCE


@every_format
def test_each_event_can_be_read_and_the_staff_can_sign_in(version, tmp_path):
    stored = stored_events(thaw(version, tmp_path))
    with open_casino(open_installation(tmp_path)) as casino:
        with casino.store.read() as cache:
            entries = entries_after(cache, casino.currency, 0, 10_000, EVERYTHING)
        assert authenticate(casino, "auditor", "a test password") == Actor("auditor", Role.AUDITOR)
    assert sorted(entry.topic for entry in entries) == sorted(event.topic for event in stored)


def test_the_first_formats_history_is_analysed_for_cheats_without_an_alert(tmp_path):
    with open_casino(open_installation(thaw(1, tmp_path))) as casino:
        length = log_length(casino)
        Analyst(casino).catch_up()
        assert findings(casino, Actor.system()) == ([], None)
        assert log_length(casino) == length


@every_format
def test_every_event_that_has_no_later_version_would_be_stored_again_byte_for_byte(
    version, tmp_path
):
    stored = stored_events(thaw(version, tmp_path))
    stored = [event for event in stored if EVENT_TYPES[event.topic].class_version == 1]
    again = [MAPPER.to_stored_event(MAPPER.to_domain_event(event)) for event in stored]
    assert [(e.topic, e.state) for e in again] == [(e.topic, e.state) for e in stored]


def is_within(old, new):
    if isinstance(old, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


def assert_whole(sabot, version, folder):
    assert json.loads(sabot("verify", "--deep", "--json", "--data", folder).stdout)["ok"]
    for name, command in EXPORTS_OF[version].items():
        today = sabot(*command, "--data", folder).stdout
        then = (frozen(version) / name).read_text(encoding="utf-8")
        if command[0] == "report":  # a report may gain figures
            old, new = (list(map(json.loads, text.splitlines())) for text in (then, today))
            assert old, name
            assert is_within(old, new), name
        else:
            assert today == then, name


@every_format
@pytest.mark.parametrize("rebuilt", [False, True], ids=["as stored", "rebuilt"])
def test_it_verifies_and_gives_the_same_exports(sabot, version, rebuilt, tmp_path):
    thaw(version, tmp_path)
    if rebuilt:
        sabot("rebuild", "--data", tmp_path)
    assert_whole(sabot, version, tmp_path)


def test_the_second_formats_backup_is_restored_whole(sabot, tmp_path):
    sabot("restore", frozen(2) / "backup.zip", "--data", tmp_path / "restored")
    assert_whole(sabot, 2, tmp_path / "restored")
