"""The casino's name, colours and logo. No round depends on them, so they are not in the log."""

from dataclasses import asdict, dataclass

from sqlalchemy import select

from domain.store.database import Connection
from domain.store.schema import brand
from domain.store.statements import Upsert, first_value

_BRAND, _LOGO = select(*brand.c["name", "colour", "accent", "logo_hash"]), select(brand.c.logo)
_SAVE = Upsert(brand)


@dataclass(frozen=True, slots=True)
class Brand:
    name: str = ""
    colour: str = "#161f29"
    accent: str = "#dcc48e"
    logo_hash: str = ""  # empty if there is no logo


def read_brand(sql: Connection) -> Brand:
    return next((Brand(*row) for row in sql.execute(_BRAND)), Brand())


def read_logo(sql: Connection) -> bytes:
    """A PNG, or nothing."""
    return bytes(first_value(sql, _LOGO, {}) or b"")


def save_brand(sql: Connection, chosen: Brand, logo: bytes) -> None:
    sql.execute(_SAVE, asdict(chosen) | {"id": 1, "logo": logo})
