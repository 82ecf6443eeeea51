"""Where a journal stood when its floor started without the database.

Only the database can tell whether a power cut had left the journal short, and the floor may be
started again before that is back. So the position is kept meanwhile, as the name of an empty file.
"""

import logging
from pathlib import Path

_NAMES = "[0-9]" * 16 + ".offline"
log = logging.getLogger(__name__)


class OfflineStart:
    def __init__(self, journal_folder: Path) -> None:
        self._folder = journal_folder
        self.position = min((int(path.stem) for path in self._folder.glob(_NAMES)), default=None)

    def note(self, position: int) -> None:
        """Only the earliest start counts."""
        if self.position is None:
            self.position = position
            try:
                (self._folder / f"{position:016}.offline").touch(mode=0o600)
            except OSError as error:
                log.error("Cannot note a start without the database: %s", error)

    def forget(self) -> None:
        self.position = None
        try:
            for path in self._folder.glob(_NAMES):
                path.unlink()
        except OSError as error:
            log.error("The next start will take the journal to have been cut: %s", error)
