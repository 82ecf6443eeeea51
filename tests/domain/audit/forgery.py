"""What somebody with the database file, or with a pack, could do to it."""

import hashlib
import json
import sqlite3
from contextlib import closing

from domain.application.installation import open_installation
from domain.audit.verification import verify_deeply, verify_log

# Cards in dealing order.
BANKER_WINS_4_3 = "A 2 2 2 K"
PLAYER_NATURAL = "9H 2D KC 3D"
TIE_ON_6 = "2H 3H 3C 3S AH"


def run_sql(folder, statement, *parameters):
    with closing(sqlite3.connect(folder / "sabot.db")) as database, database:
        return database.execute(statement, parameters).fetchall()


def positions(folder, topic):
    query = "SELECT rowid FROM stored_events WHERE topic = ? ORDER BY rowid"
    return [position for (position,) in run_sql(folder, query, topic)]


def last_position(folder):
    return run_sql(folder, "SELECT MAX(rowid) FROM stored_events")[0][0]


def digest(previous, position, aggregate, version, topic, state):
    header = "".join(f"{part}\n" for part in (previous, position, aggregate, version, topic))
    return hashlib.sha256(header.encode() + state).hexdigest()


def rehash(folder):
    with closing(sqlite3.connect(folder / "sabot.db")) as database, database:
        previous = "0" * 64
        for *row, _ in database.execute("SELECT * FROM stored_events ORDER BY rowid").fetchall():
            previous = digest(previous, *row)
            database.execute(
                "UPDATE stored_events SET hash = ? WHERE rowid = ?", (previous, row[0])
            )


def state_at(folder, position):
    return json.loads(
        run_sql(folder, "SELECT state FROM stored_events WHERE rowid = ?", position)[0][0]
    )


def forge(folder, position, change):
    """Change one event's fields, and give the whole log fresh hashes."""
    fields = state_at(folder, position)
    change(fields)
    state = json.dumps(fields).encode()
    run_sql(folder, "UPDATE stored_events SET state = ? WHERE rowid = ?", state, position)
    rehash(folder)


def append_copy(folder, position, of_round_at):
    """Repeat an event at the end of the log, as the next of the aggregate at `of_round_at`."""
    run_sql(
        folder,
        "INSERT INTO stored_events SELECT NULL, target.originator_id,"
        " (SELECT MAX(originator_version) + 1 FROM stored_events"
        "  WHERE originator_id = target.originator_id), copied.topic, copied.state, ''"
        " FROM stored_events copied, stored_events target"
        " WHERE copied.rowid = ? AND target.rowid = ?",
        position,
        of_round_at,
    )
    rehash(folder)
    return last_position(folder)


def faults_in(folder, *checkpoints, key=None):
    return verify_log(open_installation(folder), checkpoints, key).faults


def deep_finding(folder):
    installation = open_installation(folder)
    return verify_deeply(installation, verify_log(installation), lambda _: None)
