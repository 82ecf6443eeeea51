"""Rounds copied to a file quickly, so that slow work on them holds no reading of the store open.

While one is open, SQLite cannot empty its write-ahead file. On a large floor that grows by
megabytes a second, and slows every command.
"""

import json
import marshal
from collections.abc import Callable, Iterator
from typing import IO, Any

from domain.model.round_state import Status
from domain.store.database import Connection
from domain.views.rounds.record import RoundRecord
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.search import pages_of_rows
from domain.views.rounds.stored_record import record_in, stored_record

Pace = Callable[[Iterator[Any]], Iterator[Any]]  # gives the same steps, with pauses between


def copy_rounds(
    sql: Connection, wanted: RoundFilter, file: IO[bytes], paced: Pace
) -> Iterator[RoundRecord]:
    """As `every_round`, but what it returns needs only the file. It is `paced` a page at a time."""
    pages = 0
    for rows in paced(pages_of_rows(sql, wanted)):
        records = [
            json.dumps(record_in(sql, status, text)) if status == Status.OPEN else text
            for status, text in rows
        ]
        marshal.dump(records, file)
        pages += 1
    file.seek(0)
    return (stored_record(text) for _ in range(pages) for text in marshal.load(file))
