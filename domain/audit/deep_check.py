"""The deep check: every aggregate is replayed and refereed, and the read rows are made afresh.

It works in a scratch database on disk, so that memory stays level and the store is only read.
"""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from domain.audit.journal_order import JournalOrder
from domain.audit.retrial import retry
from domain.audit.row_comparison import copy_read_rows, differences
from domain.model.round import Round
from domain.store.chain import Fault, Progress, raw_pages
from domain.store.database import Connection, Row
from domain.store.schema import Versions, migrate, read_facts
from domain.store.sqlite import SqliteDatabase
from domain.views.rows.projection import project, reset_read_rows, tables_unchanged_since

MOST_FAULTS = 50
_PAGE = 500


def audit(store: Connection, progress: Progress) -> tuple[int, list[Fault]]:
    """The number of rounds refereed, and the earliest faults. The chain must be sound."""
    with TemporaryDirectory(prefix="sabot-verify-") as folder:
        database = SqliteDatabase(Path(folder) / "scratch.db")
        database.path.touch(mode=0o600)
        with closing(database.connect()) as scratch:
            scratch.begin_writing()  # never committed
            migrate(scratch)
            reset_read_rows(scratch)

            store.begin_reading()  # the log and its rows at one instant; let go before the replay
            for page in raw_pages(store):
                scratch.execute_many("INSERT INTO stored_events VALUES (?, ?, ?, ?, ?, ?)", page)
            tables = tables_unchanged_since(Versions.in_facts(read_facts(store)).read_rows)
            uncopied = {table: copy_read_rows(store, scratch, table) for table in tables}
            store.execute("ROLLBACK")

            rounds, faults = _replay(scratch, progress)
            if not faults:  # rows made from a bad log would only repeat its faults
                for table, problem in uncopied.items():
                    faults += [problem] if problem else differences(scratch, table)
            return rounds, _earliest(faults)


def _replay(scratch: Connection, progress: Progress) -> tuple[int, list[Fault]]:
    rounds, done, faults = 0, 0, _without_a_beginning(scratch)
    order = JournalOrder()

    def counted(rows: Iterator[Row]) -> Iterator[Row]:
        nonlocal done
        for row in rows:
            done += 1
            order.see(row)
            yield row

    after = 0
    while page := scratch.execute(
        "SELECT rowid, originator_id FROM stored_events"
        " WHERE rowid > ? AND originator_version = 1 ORDER BY rowid LIMIT ?",
        (after, _PAGE),
    ):
        for position, identity in page:
            retrial = retry(counted(_history(scratch, identity)))
            if isinstance(retrial.aggregate, Round) and not retrial.aggregate.is_blank:
                rounds += 1
            stored_twice = order.conclude(retrial.aggregate)
            if fault := retrial.fault or stored_twice:
                faults = _earliest([*faults, fault])
            elif retrial.aggregate and not faults:
                try:
                    project(scratch, [retrial.aggregate])
                except (
                    ArithmeticError,
                    AttributeError,
                    LookupError,
                    TypeError,
                    ValueError,
                ) as error:
                    faults = [
                        Fault(position, f"What it begins gives no read row ({error!r:.200}).")
                    ]
        after = page[-1][0]
        progress(done)
    return rounds, faults


def _history(scratch: Connection, identity: str) -> Iterator[Row]:
    """In pages, since a table's own history has no end."""
    version = -(2**63)
    while True:
        page = scratch.execute(
            "SELECT rowid, originator_id, originator_version, topic, state FROM stored_events"
            " WHERE originator_id = ? AND originator_version > ?"
            " ORDER BY originator_version LIMIT ?",
            (identity, version, _PAGE),
        )
        yield from sorted(page)
        if len(page) < _PAGE:
            return
        version = page[-1][2]


def _without_a_beginning(scratch: Connection) -> list[Fault]:
    rows = scratch.execute(
        "SELECT MIN(rowid), originator_id FROM stored_events GROUP BY originator_id"
        " HAVING SUM(originator_version = 1) = 0 ORDER BY 1 LIMIT ?",
        (MOST_FAULTS,),
    )
    return [Fault(first, f"The first event of {identity} is missing.") for first, identity in rows]


def _earliest(faults: list[Fault]) -> list[Fault]:
    return sorted(faults, key=lambda f: (f.position is None, f.position))[:MOST_FAULTS]
