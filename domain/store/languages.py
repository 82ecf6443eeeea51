"""The language that each user has chosen. It bears on no record, so it stays outside the log."""

from sqlalchemy import select

from domain.store.database import Connection
from domain.store.schema import languages
from domain.store.statements import Upsert, first_value


def language_of(sql: Connection, name: str) -> str | None:
    tag: str | None = first_value(sql, select(languages.c.tag).filter_by(name=name))
    return tag


def save_language(sql: Connection, name: str, tag: str) -> None:
    sql.execute(Upsert(languages), {"name": name, "tag": tag})
