"""One table's way from the wire to the store: its journal and its feed."""

from collections.abc import Callable

from domain.application.casino import Casino
from domain.model.reader import Reader
from domain.store.feeds import Cursor, Pulse
from shoe_driver.feed import Feed, has_backlog
from shoe_driver.journal import JournalWriter, Kind


class Line:
    """Whatever stands for the link calls `up`, `receive` and `down`, from any thread."""

    def __init__(
        self,
        casino: Casino,
        table: str,
        reader: Reader,
        on_journalled: Callable[["Line"], None] = lambda _: None,
    ) -> None:
        self.table = table
        self.feed = Feed(casino, table, reader, lambda *wanted: self.journal.read(*wanted))
        folder = casino.installation.journal_folder(table)
        self.journal: JournalWriter = JournalWriter(
            folder, self.feed.stored_position, clock=casino.clock
        )
        self.trouble: str | None = None  # why its readings cannot be stored
        self._clock = casino.clock
        self._on_journalled = on_journalled
        self._up_to_date_at = casino.clock() if not self.backlog_bytes else None

    def up(self) -> None:
        self._append("up")

    def receive(self, data: bytes) -> None:
        self._append("data", data=data)

    def down(self, cause: str) -> None:
        self._append("down", cause=cause)

    def _append(self, kind: Kind, data: bytes = b"", cause: str = "") -> None:
        self.journal.append(kind, self._clock(), data, cause)
        self._on_journalled(self)

    @property
    def backlog_bytes(self) -> int:
        return max(0, self.journal.end - self.feed.position)

    def has_backlog(self, cursor: Cursor) -> bool:
        return has_backlog(self.journal.read, self.feed.reader, cursor)

    def catch_up(self) -> None:
        self.feed.catch_up(self.journal.end)

    def tend_journal(self) -> None:
        self.journal.retry(self._clock())
        self.journal.sync()
        self.journal.prune(self.feed.stored_position)

    def note_if_up_to_date(self) -> None:
        now = self._clock()
        if not self.backlog_bytes:
            self._up_to_date_at = now

    def pulse(self) -> Pulse:
        self.note_if_up_to_date()
        if self.journal.failing:
            return Pulse(self._clock(), f"the journal cannot be written ({self.journal.failing})")
        if self.trouble or self._up_to_date_at is None:
            return Pulse(self._clock(), self.trouble or "the floor is working off a backlog")
        return Pulse(self._up_to_date_at)

    def close(self) -> None:
        self.journal.close()
