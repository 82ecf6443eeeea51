"""An installation: a folder with `sabot.toml`, journals and keys, and its database."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache
from pathlib import Path
from zoneinfo import ZoneInfo

from domain.errors import WrongMoment
from domain.game.money import Currency
from domain.gaming_day import Calendar
from domain.model.base import id_for
from domain.model.table import Table
from domain.store.database import Claim, Database
from domain.store.locks import Lock

COOKIE_KEY, SIGNING_KEY = "keys/cookies.key", "keys/signing.pem"


_FLOOR_HAND_OVER_SECONDS = 2  # for one that is just stopping


@dataclass(frozen=True, slots=True)
class Installation:
    folder: Path
    id: str
    database: Database
    currency: Currency
    timezone: ZoneInfo
    simulated: bool
    idle_limit: timedelta
    behind_tls_proxy: bool
    calendar: Calendar
    checkpoint_interval: timedelta
    checkpoint_folder: Path
    large_payout: int  # minor units, as are the next two
    cash_threshold: int
    variance_threshold: int
    analyse_play: bool

    def journal_folder(self, table: str) -> Path:
        return _journal_folder(self.folder, table)

    def floor_file(self, floor: str, suffix: str) -> Path:
        return self.folder / "journals" / f"{id_for('floor', floor).hex}{suffix}"

    @contextmanager
    def floor_lock(self, floor: str) -> Iterator[None]:
        """Guards this host's journals, even while the database is away."""
        path = self.floor_file(floor, ".lock")
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with Lock(path) as lock:
            if not lock.acquire(_FLOOR_HAND_OVER_SECONDS):
                raise WrongMoment(f"The floor {floor!r} is already running.")
            yield

    def claim_among_hosts(self, floor: str) -> Claim:
        """Only one process may be this floor. The claim ends with the process, however it ends."""
        claim = self.database.claim(f"{self.id} {floor}")
        if claim is None:
            raise WrongMoment(f"The floor {floor!r} is already running on another host.")
        return claim

    @property
    def cookie_key(self) -> str:
        return (self.folder / COOKIE_KEY).read_text(encoding="ascii")


@lru_cache(maxsize=1024)
def _journal_folder(installation: Path, table: str) -> Path:
    # Named by id, since not every table's name can be a folder's on every system.
    return installation / "journals" / Table.id_of(table).hex
