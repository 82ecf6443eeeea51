"""An installation: a folder with `sabot.toml`, `sabot.db`, journals and keys."""

import re
import secrets
import shutil
import tomllib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import time, timedelta
from pathlib import Path
from typing import Any
from uuid import uuid4
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import filelock
import tomli_w

from domain.errors import BadValue, WrongMoment
from domain.game.money import Currency
from domain.gaming_day import Calendar
from domain.model.base import id_for
from domain.model.table import Table
from domain.store.database import Database
from domain.store.schema import create_schema, read_facts
from domain.store.sqlite import SqliteDatabase
from domain.views.rows import reset_read_rows

SETTINGS_FILE = "sabot.toml"
_DATABASE_FILE = "sabot.db"
_FOLDERS = ("journals", "keys")
_FLOOR_HAND_OVER_SECONDS = 2  # for one that is just stopping
_DEFAULTS: dict[str, Any] = {
    "currency": "USD",
    "timezone": "UTC",
    "day_starts": "06:00",
    "idle_minutes": 30,
    "behind_tls_proxy": False,
    "checkpoint_minutes": 15,
    "checkpoint_folder": "checkpoints",
    # Alerts, in whole units of the currency.
    "large_payout": 25_000,
    "cash_threshold": 10_000,
    "variance_threshold": 100,
}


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

    def journal_folder(self, table: str) -> Path:
        # Named by id, since not every table's name can be a folder's on every system.
        return self.folder / "journals" / Table.id_of(table).hex

    @contextmanager
    def floor_claim(self, floor: str) -> Iterator[None]:
        """Only one process may be this floor. The claim ends with the process, however it ends."""
        lock = filelock.FileLock(self.folder / "journals" / f"{id_for('floor', floor).hex}.lock")
        try:
            lock.acquire(timeout=_FLOOR_HAND_OVER_SECONDS)
        except filelock.Timeout as error:
            raise WrongMoment(f"The floor {floor!r} is already running.") from error
        try:
            yield
        finally:
            lock.release()

    @property
    def cookie_key(self) -> str:
        return (self.folder / "keys" / "cookies.key").read_text(encoding="ascii")


def create_installation(
    folder: Path, currency: str = "USD", timezone: str = "UTC", simulated: bool = False
) -> Installation:
    money, zone = Currency.named(currency), _zone(timezone)
    if folder.exists() and not folder.is_dir():
        raise BadValue(f"{folder} is a file, not a folder.")
    own = [folder / name for name in (SETTINGS_FILE, _DATABASE_FILE, *_FOLDERS)]
    if taken := [path.name for path in own if path.exists()]:
        raise BadValue(f"{folder} already holds {taken[0]}. An installation is never overwritten.")
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    facts = {"id": str(uuid4()), "currency": money.code, "currency_digits": str(money.digits)}
    settings = _DEFAULTS | {"currency": money.code, "timezone": zone.key}
    database = SqliteDatabase(folder / _DATABASE_FILE)
    database.create()
    try:
        _lay_out(folder, database, facts | {"simulated": str(simulated).lower()})
        (folder / SETTINGS_FILE).write_text(tomli_w.dumps(settings), encoding="utf-8")
    except BaseException:
        for path in own:
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        raise
    return open_installation(folder)


def _lay_out(folder: Path, database: Database, facts: dict[str, str]) -> None:
    for name in _FOLDERS:
        (folder / name).mkdir(mode=0o700)
    key = folder / "keys" / "cookies.key"
    key.touch(mode=0o600)
    key.write_text(secrets.token_hex(32), encoding="ascii")
    with closing(database.connect()) as sql:
        sql.begin_writing()
        create_schema(sql, facts)
        reset_read_rows(sql)
        sql.commit()


def open_installation(folder: Path) -> Installation:
    for name in (SETTINGS_FILE, _DATABASE_FILE):
        if not (folder / name).is_file():
            raise BadValue(f"{folder} is not a Sabot installation: it has no {name}.")
    settings = _read_settings(folder / SETTINGS_FILE)
    database = SqliteDatabase(folder / _DATABASE_FILE)
    with closing(database.connect()) as sql:
        facts = read_facts(sql)
    if settings["currency"] != facts["currency"]:
        raise BadValue(f"{SETTINGS_FILE}: the currency is {facts['currency']} and cannot change.")
    zone, unit = _zone(settings["timezone"]), 10 ** int(facts["currency_digits"])
    return Installation(
        folder=folder,
        id=facts["id"],
        database=database,
        currency=Currency(facts["currency"], int(facts["currency_digits"])),
        timezone=zone,
        simulated=facts["simulated"] == "true",
        idle_limit=timedelta(minutes=settings["idle_minutes"]),
        behind_tls_proxy=settings["behind_tls_proxy"],
        calendar=Calendar(zone, time.fromisoformat(settings["day_starts"])),
        checkpoint_interval=timedelta(minutes=settings["checkpoint_minutes"]),
        checkpoint_folder=folder / settings["checkpoint_folder"],
        large_payout=settings["large_payout"] * unit,
        cash_threshold=settings["cash_threshold"] * unit,
        variance_threshold=settings["variance_threshold"] * unit,
    )


def open_simulated(folder: Path) -> Installation:
    """For rounds that were not dealt here and now. Made if absent."""
    if not (folder / SETTINGS_FILE).exists():
        if folder.is_dir() and any(folder.iterdir()):
            raise BadValue(f"{folder} is not a Sabot installation, and it is not empty.")
        return create_installation(folder, simulated=True)
    installation = open_installation(folder)
    if not installation.simulated:
        raise BadValue(
            f"{folder} is a live installation. Simulated and replayed rounds never enter one."
        )
    return installation


def _read_settings(path: Path) -> dict[str, Any]:
    try:
        given = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise BadValue(f"{path} is not valid TOML: {error}.") from error
    for name, value in given.items():
        if name not in _DEFAULTS:
            raise BadValue(f"{path}: {name!r} is not a setting. There are {', '.join(_DEFAULTS)}.")
        if type(value) is not type(_DEFAULTS[name]):
            example = tomli_w.dumps({name: _DEFAULTS[name]}).strip()
            raise BadValue(f"{path}: {name} has the wrong type. Write it like {example}.")
    settings = _DEFAULTS | given
    for name in ("idle_minutes", "checkpoint_minutes"):
        if not 1 <= settings[name] <= 1440:
            raise BadValue(f"{path}: {name} must be from 1 to 1440.")
    for name in ("large_payout", "cash_threshold", "variance_threshold"):
        if settings[name] < 0:
            raise BadValue(f"{path}: {name} cannot be negative.")
    if not re.fullmatch("([01][0-9]|2[0-3]):[0-5][0-9]", settings["day_starts"]):
        raise BadValue(f'{path}: day_starts must be a time of day such as "06:00".')
    return settings


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise BadValue(f"{name!r} is not a time zone: give one such as Asia/Macau.") from error
