"""Making an installation, and opening one."""

import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import time, timedelta
from pathlib import Path
from uuid import uuid4

from domain.application.installation.settings_file import (
    SETTINGS_FILE,
    first_settings,
    read_settings,
    write_settings,
    zone_named,
)
from domain.application.installation.upgrades import NEWEST, upgrade
from domain.errors import BadValue
from domain.game.money import Currency
from domain.gaming_day import Calendar
from domain.store.database import LOG_TABLE, Database, Session
from domain.store.files import read_short_text, write_whole
from domain.store.installation import COOKIE_KEY, SIGNING_KEY, Installation
from domain.store.postgres import postgres_at
from domain.store.schema import Versions, migrate, read_facts, save_facts
from domain.store.sqlite import SqliteDatabase
from domain.views.rows.projection import reset_read_rows

DATABASE_FILE = "sabot.db"
_FOLDERS = ("journals", "keys")


def create_installation(
    folder: Path,
    currency: str = "USD",
    timezone: str = "UTC",
    simulated: bool = False,
    database_url: str = "",
) -> Installation:
    money, zone = Currency.named(currency), zone_named(timezone)
    facts = {"id": str(uuid4()), "currency": money.code, "currency_digits": str(money.digits)}
    settings = {"currency": money.code, "timezone": zone.key, "database": database_url}
    database = database_of(folder, database_url)
    with new_folder(folder), new_store(database) as sql:
        save_facts(sql, NEWEST._asdict() | facts | {"simulated": str(simulated).lower()})
        write_whole(folder / COOKIE_KEY, secrets.token_hex(32).encode(), mode=0o600)
        if database_url:
            make_signing_key(folder)
        write_settings(folder, first_settings(money.code) | settings)
    return open_installation(folder)


def join_installation(folder: Path, original: Path, database_url: str = "") -> Installation:
    """A further host's folder, from a copy of the first one's settings and keys.

    The keys do not come through the database: whoever can rewrite the log must not be able to sign.
    """
    settings = read_settings(original)
    if not settings["database"]:
        raise BadValue(f"{original} uses SQLite, which hosts cannot share. See `sabot move`.")
    keys = {key: read_short_text(original / key, "a key") for key in (COOKIE_KEY, SIGNING_KEY)}
    with new_folder(folder):
        for name, key in keys.items():
            write_whole(folder / name, key.encode(), mode=0o600)
        write_settings(folder, settings | {"database": database_url or settings["database"]})
        return open_installation(folder)


def make_signing_key(folder: Path) -> None:
    """Before other hosts join, so that all of them sign with one key."""
    from domain.audit.keys import Signer  # slow to import

    Signer.of(folder)


def database_of(folder: Path, url: str) -> Database:
    return postgres_at(url) if url else SqliteDatabase(folder / DATABASE_FILE)


@contextmanager
def new_folder(folder: Path) -> Iterator[None]:
    """If the block fails, nothing that was not there before is left."""
    if folder.exists() and not folder.is_dir():
        raise BadValue(f"{folder} is a file, not a folder.")
    own = (SETTINGS_FILE, DATABASE_FILE, *_FOLDERS)
    if taken := [name for name in own if (folder / name).exists()]:
        raise BadValue(f"{folder} already holds {taken[0]}. An installation is never overwritten.")
    absent = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    before = set(folder.iterdir())
    (folder / _FOLDERS[0]).mkdir(mode=0o700)  # of two commands at once, one stops here
    try:
        (folder / _FOLDERS[1]).mkdir(mode=0o700)
        yield
    except BaseException:
        for path in set(folder.iterdir()) - before:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        for path in absent:
            path.rmdir()
        raise


@contextmanager
def new_store(database: Database, versions: Versions = NEWEST) -> Iterator[Session]:
    """Empty tables, committed with whatever the block puts in them, or not at all."""
    database.create()
    with closing(database.connect()) as sql:
        sql.begin_writing()
        tables = sql.tables()
        if LOG_TABLE in tables:
            raise BadValue(
                "The database already holds an installation, which is never overwritten. "
                "To add a host to it, see `sabot init --join`."
            )
        if tables:
            raise BadValue(f"The database is not empty: it has a table {next(iter(tables))!r}.")
        migrate(sql, up_to=versions.migration)
        reset_read_rows(sql)
        yield sql
        sql.commit()


def open_installation(folder: Path, as_stored: bool = False) -> Installation:
    """An older store is brought up to date, unless it is only to be read `as_stored`."""
    settings = read_settings(folder)
    if not settings["database"] and not (folder / DATABASE_FILE).is_file():
        raise BadValue(f"{folder} is not a Sabot installation: it has no {DATABASE_FILE}.")
    database = database_of(folder, settings["database"])
    with closing(database.connect()) as sql:
        if "facts" not in sql.tables():
            raise BadValue(f"The database of {folder} holds no Sabot installation.")
        facts = read_facts(sql)
    versions = Versions.in_facts(facts)
    versions.require_known(NEWEST)
    if "moved" in facts:
        raise BadValue(
            f"{DATABASE_FILE} was moved to PostgreSQL. Give its URL as `database` in "
            f"{folder / SETTINGS_FILE}."
        )
    installation = installation_with(folder, facts)
    if versions != NEWEST and not as_stored:
        upgrade(database, folder)
    return installation


def installation_with(folder: Path, facts: Mapping[str, str]) -> Installation:
    """From its settings and its store's facts. The database is not asked."""
    settings = read_settings(folder)
    if settings["currency"] != facts["currency"]:
        raise BadValue(f"{SETTINGS_FILE}: the currency is {facts['currency']} and cannot change.")
    zone, unit = zone_named(settings["timezone"]), 10 ** int(facts["currency_digits"])
    return Installation(
        folder=folder,
        id=facts["id"],
        database=database_of(folder, settings["database"]),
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
        analyse_play=settings["analyse_play"],
    )


def open_simulated(folder: Path, currency: str = "USD") -> Installation:
    """For rounds that were not dealt here and now. Made if absent, in that currency."""
    if not (folder / SETTINGS_FILE).exists():
        if folder.is_dir() and any(folder.iterdir()):
            raise BadValue(f"{folder} is not a Sabot installation, and it is not empty.")
        return create_installation(folder, currency, simulated=True)
    if not open_installation(folder, as_stored=True).simulated:  # a live one is not even upgraded
        raise BadValue(
            f"{folder} is a live installation. Simulated and replayed rounds never enter one."
        )
    return open_installation(folder)
