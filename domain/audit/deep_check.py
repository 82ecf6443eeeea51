"""The deep check: every aggregate is replayed and refereed, and the read rows are made afresh.

It works in a scratch database on disk, so that memory stays level and the store is only read.
"""

from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from domain.audit.journal_order import JournalOrder
from domain.audit.retrial import retry
from domain.audit.row_comparison import copy_read_rows, differences
from domain.language import _
from domain.model.round import Round
from domain.store.chain import Fault, Progress
from domain.store.database import Connection, Row, Session
from domain.store.histories import beginnings, history, without_a_beginning
from domain.store.raw_log import append_rows, raw_pages
from domain.store.schema import Versions, migrate, read_facts
from domain.store.sqlite import SqliteDatabase
from domain.views.rows.projection import project, reset_read_rows
from domain.views.rows.schema import READ_TABLES

MOST_FAULTS = 50
_FROM_A_FORGED_FIELD = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


def audit(store: Session, progress: Progress) -> tuple[int, list[Fault]]:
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
                append_rows(scratch, page)
            version = Versions.in_facts(read_facts(store)).read_rows
            tables = [each for each in READ_TABLES.values() if each.info["changed_in"] <= version]
            uncopied = {table: copy_read_rows(store, scratch, table) for table in tables}
            store.rollback()

            rounds, faults = _replay(scratch, progress)
            if not faults:  # rows made from a bad log would only repeat its faults
                for table, problem in uncopied.items():
                    faults += [problem] if problem else differences(scratch, table)
            return rounds, _earliest(faults)


def _replay(scratch: Connection, progress: Progress) -> tuple[int, list[Fault]]:
    rounds, done, order = 0, 0, JournalOrder()
    faults = [
        Fault(first, _("The first event of {aggregate} is missing.", aggregate=identity))
        for first, identity in without_a_beginning(scratch, MOST_FAULTS)
    ]

    def counted(identity: str) -> Iterator[Row]:
        nonlocal done
        for row in chain.from_iterable(map(sorted, history(scratch, identity))):
            done += 1
            order.see(row)
            yield row

    for page in beginnings(scratch):
        for position, identity in page:
            retrial = retry(counted(identity))
            if isinstance(retrial.aggregate, Round) and not retrial.aggregate.is_blank:
                rounds += 1
            stored_twice = order.conclude(retrial.aggregate)
            if fault := retrial.fault or stored_twice:
                faults = _earliest([*faults, fault])
            elif retrial.aggregate and not faults:
                try:
                    project(scratch, [retrial.aggregate])
                except _FROM_A_FORGED_FIELD as error:
                    problem = _(
                        "What it begins gives no read row ({cause}).", cause=repr(error)[:200]
                    )
                    faults = [Fault(position, problem)]
        progress(done)
    return rounds, faults


def _earliest(faults: list[Fault]) -> list[Fault]:
    return sorted(faults, key=lambda f: (f.position is None, f.position))[:MOST_FAULTS]
