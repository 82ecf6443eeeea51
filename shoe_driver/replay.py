"""Running a recording through the real path: journal, decoder, feed and store."""

from collections.abc import Generator
from contextlib import closing
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

from domain.application import tables
from domain.application.access import Actor
from domain.application.casino import Casino
from domain.clock import system_clock
from domain.errors import BadValue
from domain.model.reader import Reader
from domain.model.table import Settings, Table
from domain.views.directory import names
from shoe_driver.journal import Record, is_journal, read_file
from shoe_driver.ports import port_identity
from shoe_driver.protocols import likely_protocol, protocol_named, protocol_of
from shoe_driver.receiver import Receiver

_CHUNK_BYTES = 16
_CHUNK_TIME = timedelta(milliseconds=33)  # what it takes on the wire at 4800 baud
_SAMPLE_BYTES = 1024 * 1024
_RECORDS_BETWEEN_COMMITS = 2000


def check_recording(path: Path, reader: Reader) -> None:
    """Refuse a file that this protocol makes no sense of, before anything is stored."""
    if not path.is_file():
        raise BadValue(f"{path} is a folder." if path.is_dir() else f"There is no file {path}.")
    if not path.stat().st_size:
        raise BadValue(f"{path} is empty.")
    sample = bytearray()
    with closing(_records(path, system_clock())) as records:
        for record in records:
            sample += record.data
            if len(sample) >= _SAMPLE_BYTES:
                break
    ours = protocol_of(reader).recognised(bytes(sample), reader.codes)
    likely = likely_protocol(bytes(sample))
    is_own = reader.codes or (reader.definition and ours)
    if likely and protocol_named(likely).recognised(bytes(sample)) > ours and not is_own:
        raise BadValue(f"{path} is not in the protocol {reader.protocol}. It looks like {likely}.")
    if not ours:
        raise BadValue(f"{path} holds nothing in the protocol {reader.protocol}.")


def replay(casino: Casino, path: Path, reader: Reader, rules: str) -> str:
    """Returns the name of the table that it adds for the recording."""
    with casino.store.query() as sql:
        taken = {name.casefold() for name in names(sql, Table)}
    name = next(f"R{number}" for number in count(1) if f"r{number}" not in taken)
    profile, own_rules = tables.profile_or_file(casino, rules)
    tables.add_table(
        casino, Actor.system(), name, Settings(reader, profile), port_identity, own_rules
    )
    with path.open("rb") as file:
        timed = is_journal(file.read(256))
    with closing(Receiver(casino, name, reader, timed=timed)) as receiver:
        for number, record in enumerate(_records(path, casino.clock()), start=1):
            receiver.journal.append(
                record.kind, record.at, record.data, record.cause, record.skew, record.blind_since
            )
            if receiver.journal.failing:
                raise BadValue(f"The journal cannot be written: {receiver.journal.failing}.")
            if number % _RECORDS_BETWEEN_COMMITS == 0:
                receiver.catch_up()
        receiver.catch_up()
    return name


def _records(path: Path, start: datetime) -> Generator[Record, None, None]:
    """A journal has its own times. Raw bytes are timed as if they were arriving from `start`."""
    with path.open("rb") as file:
        if is_journal(file.peek(256)):
            yield from read_file(path)
            return
        for index, chunk in enumerate(iter(lambda: file.read(_CHUNK_BYTES), b"")):
            yield Record(0, 0, start + index * _CHUNK_TIME, "data", chunk, "")
