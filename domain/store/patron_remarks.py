"""What staff have written about patrons. It is kept outside the log, so that it can be erased."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import bindparam, delete, insert, select

from domain.clock import utc_text
from domain.store.database import Connection
from domain.store.schema import patron_remarks

_remark = patron_remarks.c
_ADD = insert(patron_remarks)
_OF_PATRON = select(patron_remarks).where(_remark.patron == bindparam("patron"))
_ERASE = delete(patron_remarks).where(_remark.patron == bindparam("patron"))
_ERASE_KIND = _ERASE.where(_remark.kind == bindparam("kind"))
_OF_KIND = select(_remark.patron, _remark.text).where(_remark.kind == bindparam("kind"))


class RemarkKind(StrEnum):
    NOTE = "note"
    # A patron has at most one of each of these.
    DESCRIPTION = "description"
    REASON = "reason"  # for their status


@dataclass(frozen=True, slots=True)
class Remark:
    patron: str
    version: int
    kind: RemarkKind
    text: str
    author: str
    at: datetime


def remarks_on(sql: Connection, patrons: Iterable[str]) -> list[Remark]:
    """The latest first."""
    found = [
        Remark(patron, version, RemarkKind(kind), text, author, datetime.fromisoformat(at))
        for each in patrons
        for patron, version, kind, text, author, at in sql.execute(_OF_PATRON, {"patron": each})
    ]
    return sorted(found, key=lambda remark: (remark.at, remark.version), reverse=True)


def latest_text(remarks: Iterable[Remark], kind: RemarkKind) -> str:
    return next((remark.text for remark in remarks if remark.kind is kind), "")


def descriptions(sql: Connection) -> dict[str, str]:
    return dict(sql.execute(_OF_KIND, {"kind": RemarkKind.DESCRIPTION}))


def reasons(sql: Connection) -> dict[str, str]:
    return dict(sql.execute(_OF_KIND, {"kind": RemarkKind.REASON}))


def add_remark(sql: Connection, remark: Remark) -> None:
    sql.execute(_ADD, asdict(remark) | {"at": utc_text(remark.at)})


def erase_remarks(sql: Connection, patron: str, kind: RemarkKind | None = None) -> None:
    sql.execute(_ERASE_KIND if kind else _ERASE, {"patron": patron, "kind": kind})
