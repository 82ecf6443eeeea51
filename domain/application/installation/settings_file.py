"""`sabot.toml`. It may hold the database's password, so only its owner can read it."""

import re
import tomllib
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import tomli_w

from domain.errors import BadValue
from domain.store.files import write_whole

SETTINGS_FILE = "sabot.toml"
DEFAULTS: dict[str, Any] = {
    "currency": "USD",
    "day_starts": "06:00",
    "database": "",  # a PostgreSQL URL, or nothing for SQLite
    "idle_minutes": 30,
    "behind_tls_proxy": False,
    "checkpoint_minutes": 15,
    "checkpoint_folder": "checkpoints",
    # Alerts, in whole units of the currency.
    "large_payout": 25_000,
    "cash_threshold": 10_000,
    "variance_threshold": 100,
    # It is required, quoted and last, so a file that is cut short anywhere is refused.
    "timezone": "UTC",
}
# The first release let any setting be left out, so the others keep their defaults.
_REQUIRED = ("currency", "timezone")


def write_settings(folder: Path, settings: dict[str, Any]) -> None:
    write_whole(folder / SETTINGS_FILE, tomli_w.dumps(settings).encode(), mode=0o600)


def read_settings(folder: Path) -> dict[str, Any]:
    path = folder / SETTINGS_FILE
    if not path.is_file():
        raise BadValue(f"{folder} is not a Sabot installation: it has no {SETTINGS_FILE}.")
    try:
        given = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise BadValue(f"{path} is not valid TOML: {error}.") from error
    for name, value in given.items():
        if name not in DEFAULTS:
            raise BadValue(f"{path}: {name!r} is not a setting. There are {', '.join(DEFAULTS)}.")
        if type(value) is not type(DEFAULTS[name]):
            example = tomli_w.dumps({name: DEFAULTS[name]}).strip()
            raise BadValue(f"{path}: {name} has the wrong type. Write it like {example}.")
    if missing := [name for name in _REQUIRED if name not in given]:
        raise BadValue(
            f"{path} lacks {', '.join(missing)}. It may have been cut short: "
            "put back what is missing, from a backup or another host."
        )
    settings = DEFAULTS | given
    for name in ("idle_minutes", "checkpoint_minutes"):
        if not 1 <= settings[name] <= 1440:
            raise BadValue(f"{path}: {name} must be from 1 to 1440.")
    for name in ("large_payout", "cash_threshold", "variance_threshold"):
        if settings[name] < 0:
            raise BadValue(f"{path}: {name} cannot be negative.")
    if not re.fullmatch("([01][0-9]|2[0-3]):[0-5][0-9]", settings["day_starts"]):
        raise BadValue(f'{path}: day_starts must be a time of day such as "06:00".')
    return settings


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise BadValue(f"{name!r} is not a time zone: give one such as Asia/Macau.") from error
