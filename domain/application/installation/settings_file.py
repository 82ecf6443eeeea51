"""`sabot.toml`. It may hold the database's password, so only its owner can read it."""

from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import tomli_w
from marshmallow import Schema, ValidationError, fields
from marshmallow.validate import Range, Regexp

from domain.errors import BadValue
from domain.game.magnitudes import magnitude_of
from domain.game.money import Currency
from domain.protection.thresholds import Thresholds
from domain.saved_text import decode, keyword, parse_toml
from domain.store.files import write_whole

SETTINGS_FILE = "sabot.toml"
_MINUTES = Range(1, 1440, error="must be from {min} to {max}.")
_COUNT = Range(2, 10_000, error="must be from {min} to {max}.")
_PERCENT = Range(0, 99, error="must be from {min} to {max}.")
_AMOUNT = Range(0, error="cannot be negative.")
_TIME = Regexp(r"([01][0-9]|2[0-3]):[0-5][0-9]\Z", error='must be a time of day such as "06:00".')


class _Settings(Schema):
    currency = fields.String(load_default="USD", post_load=[keyword, str.upper])
    day_starts = fields.String(load_default="06:00", pre_load=keyword, validate=_TIME)
    database = fields.String(load_default="")  # a PostgreSQL URL, or nothing for SQLite
    # Numbers are read through text, so that "30" is thirty and 30.5 is not.
    idle_minutes = fields.Integer(load_default=30, pre_load=str, validate=_MINUTES)
    behind_tls_proxy = fields.Boolean(load_default=False)
    checkpoint_minutes = fields.Integer(load_default=15, pre_load=str, validate=_MINUTES)
    checkpoint_folder = fields.String(load_default="checkpoints")
    # Alerts, in whole units of the currency.
    large_payout = fields.Integer(load_default=25_000, pre_load=str, validate=_AMOUNT)
    cash_threshold = fields.Integer(load_default=10_000, pre_load=str, validate=_AMOUNT)
    variance_threshold = fields.Integer(load_default=100, pre_load=str, validate=_AMOUNT)
    # Game protection: whether the service runs the detectors, and the thresholds of its patterns.
    analyse_play = fields.Boolean(load_default=True)
    offset_stake = fields.Integer(load_default=1000, pre_load=str, validate=_AMOUNT)
    offset_percent = fields.Integer(load_default=10, pre_load=str, validate=_PERCENT)
    offset_rounds = fields.Integer(load_default=20, pre_load=str, validate=_COUNT)
    favourable_rulings = fields.Integer(load_default=4, pre_load=str, validate=_COUNT)
    ruling_days = fields.Integer(load_default=7, pre_load=str, validate=_COUNT)
    late_winners = fields.Integer(load_default=10, pre_load=str, validate=_COUNT)
    # It is required, quoted and last, so a file that is cut short anywhere is refused.
    timezone = fields.String(load_default="UTC", post_load=str.strip)


DEFAULTS: dict[str, Any] = _Settings().load({})
# The first release let any setting be left out, so the others keep their defaults.
_REQUIRED = ("currency", "timezone")


def first_settings(currency: str) -> dict[str, Any]:
    """A new file's. One that lacks a threshold keeps `DEFAULTS`, under which it has worked."""
    amounts = ("large_payout", "cash_threshold", "variance_threshold", "offset_stake")
    return DEFAULTS | {name: DEFAULTS[name] * magnitude_of(currency) for name in amounts}


def write_settings(folder: Path, settings: dict[str, Any]) -> None:
    write_whole(folder / SETTINGS_FILE, tomli_w.dumps(settings).encode(), mode=0o600)


def read_settings(folder: Path) -> dict[str, Any]:
    path = folder / SETTINGS_FILE
    if not path.is_file():
        raise BadValue(f"{folder} is not a Sabot installation: it has no {SETTINGS_FILE}.")
    try:
        given = parse_toml(decode(path.read_bytes()))
    except ValueError as error:
        raise BadValue(f"{path} is not valid TOML: {error}.") from error
    missing = [name for name in _REQUIRED if name not in given]
    # A cut also spoils the last value, so it is told first, unless a name is only misspelt.
    if missing and given.keys() <= DEFAULTS.keys():
        raise BadValue(
            f"{path} lacks {', '.join(missing)}. It may have been cut short: "
            "put back what is missing, from a backup or another host."
        )
    try:
        settings: dict[str, Any] = _Settings().load(given)
    except ValidationError as error:
        name, (problem, *_) = next(iter(error.messages_dict.items()))
        raise BadValue(f"{path}: {_refusal(name, problem)}") from error
    return settings


def read_thresholds(folder: Path, currency: Currency) -> Thresholds:
    """As the file has them now. Two processes that share an analysis must never differ in them."""
    settings = read_settings(folder)
    given = Thresholds(*(settings[name] for name in Thresholds._fields))
    return given._replace(offset_stake=given.offset_stake * 10**currency.digits)


def _refusal(name: str, problem: str) -> str:
    if name not in DEFAULTS:
        return f"{name!r} is not a setting. There are {', '.join(DEFAULTS)}."
    if problem == _Settings().fields[name].error_messages["invalid"]:
        example = tomli_w.dumps({name: DEFAULTS[name]}).strip()
        return f"{name} has the wrong type. Write it like {example}."
    return f"{name} {problem}"


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise BadValue(f"{name!r} is not a time zone: give one such as Asia/Macau.") from error
