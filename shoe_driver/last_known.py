"""What a floor last knew, kept in its folder so that it can start while the database is away."""

import json
import logging
from dataclasses import asdict, dataclass
from pathlib import Path

from domain.application.installation import open_installation
from domain.errors import WrongMoment
from domain.model.base import id_for
from domain.model.table import Settings
from domain.store.database import Claim
from domain.store.files import write_whole
from domain.store.installation import Installation

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class LastKnown:
    facts: dict[str, str]
    tables: dict[str, Settings]  # those that it read

    @staticmethod
    def read(folder: Path, floor: str) -> "LastKnown | None":
        """None if this floor has never run here, or its file is of no use."""
        try:
            saved = json.loads(_path(folder, floor).read_bytes())
            tables = {name: Settings.from_fields(each) for name, each in saved["tables"].items()}
            return LastKnown(saved["facts"], tables)
        except FileNotFoundError:
            return None
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            log.error("The floor's last known settings cannot be read: %r", error)
            return None

    def save(self, folder: Path, floor: str) -> None:
        try:
            write_whole(_path(folder, floor), json.dumps(asdict(self)).encode(), mode=0o600)
        except OSError as error:
            log.error("The floor's settings cannot be kept for an outage: %s", error)


class AwaitedClaim:
    """Of a floor that started without the database. The store is checked when that is back."""

    def __init__(self, installation: Installation, floor: str) -> None:
        self._installation = installation
        self._floor = floor
        self._claim: Claim | None = None

    def confirm(self) -> None:
        if self._claim is None:
            if open_installation(self._installation.folder).id != self._installation.id:
                raise WrongMoment("The database that came back holds another installation.")
            self._claim = self._installation.claim_among_hosts(self._floor)
        self._claim.confirm()

    def close(self) -> None:
        if self._claim:
            self._claim.close()


def _path(folder: Path, floor: str) -> Path:
    return folder / "journals" / f"{id_for('floor', floor).hex}.json"
