"""Rounds copied to a file quickly, so that slow work on them holds no reading of the store open.

While one is open, SQLite cannot empty its write-ahead file. On a large floor that grows by
megabytes a second, and slows every command.
"""

import json
import marshal
from collections.abc import Iterator
from typing import IO

from domain.model.round_state import Status
from domain.store.database import Connection
from domain.views.rounds.record import RoundRecord
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.search import pages_of_rows
from domain.views.rounds.stored_record import record_in, stored_record


def copy_rounds(sql: Connection, wanted: RoundFilter, file: IO[bytes]) -> Iterator[RoundRecord]:
    """As `every_round`, but what it returns needs only the file."""
    pages = 0
    for rows in pages_of_rows(sql, wanted):
        records = [
            json.dumps(record_in(sql, status, text)) if status == Status.OPEN else text
            for status, text in rows
        ]
        marshal.dump(records, file)
        pages += 1
    file.seek(0)
    return (stored_record(text) for _ in range(pages) for text in marshal.load(file))
