"""Who patrons are. This is kept outside the log, so that it can be erased."""

from dataclasses import dataclass

from domain.store.database import Connection


@dataclass(frozen=True, slots=True)
class Details:
    id: str
    member_number: str | None
    name: str


def details_of(sql: Connection, patron_id: str) -> Details | None:
    rows = sql.execute("SELECT * FROM patron_details WHERE id = ?", (patron_id,))
    return Details(*rows[0]) if rows else None


def member(sql: Connection, number: str) -> Details | None:
    rows = sql.execute("SELECT * FROM patron_details WHERE member_number = ?", (number,))
    return Details(*rows[0]) if rows else None


def save_details(sql: Connection, details: Details) -> None:
    sql.execute(
        "INSERT INTO patron_details VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET"
        " member_number = excluded.member_number, name = excluded.name",
        (details.id, details.member_number, details.name),
    )


def erase_details(sql: Connection, patron_id: str) -> None:
    sql.execute("DELETE FROM patron_details WHERE id = ?", (patron_id,))
