"""Read rows for trays, slips, buy-ins, patrons and the order of ended shoes."""

from datetime import date

from domain.clock import utc_text
from domain.model.base import Aggregate
from domain.model.buy_in import BuyIn
from domain.model.ledger import LEDGER, by_figure
from domain.model.patron import Patron, Visit
from domain.model.shoe import Shoe
from domain.model.slip import Slip
from domain.model.tray import Tray, value_of
from domain.store.database import Connection

SCHEMA = {
    # `member` is the patron whose play this one's counts as: themselves, unless recognised.
    "patrons": (
        "CREATE TABLE patrons (id TEXT PRIMARY KEY, member TEXT NOT NULL)",
        "CREATE INDEX patrons_by_member ON patrons (member)",
    ),
    "visits": (
        """CREATE TABLE visits (
            id TEXT PRIMARY KEY, patron TEXT NOT NULL, table_name TEXT NOT NULL,
            seat TEXT NOT NULL, slot INTEGER NOT NULL, seated_at TEXT NOT NULL, left_at TEXT)""",
        "CREATE INDEX visits_by_patron ON visits (patron, seated_at)",
        "CREATE INDEX visits_by_time ON visits (seated_at)",
    ),
    "buy_ins": (
        """CREATE TABLE buy_ins (
            id TEXT PRIMARY KEY, gaming_day TEXT NOT NULL, at TEXT NOT NULL,
            table_name TEXT NOT NULL, period INTEGER NOT NULL, dealer TEXT NOT NULL,
            seat TEXT NOT NULL, slot INTEGER NOT NULL, patron TEXT NOT NULL,
            amount BIGINT NOT NULL, void_reason TEXT)""",
        "CREATE INDEX buy_ins_by_day ON buy_ins (gaming_day)",
        "CREATE INDEX buy_ins_by_patron ON buy_ins (patron, gaming_day)",
        "CREATE INDEX buy_ins_by_period ON buy_ins (table_name, period)",
    ),
    "slips": (
        """CREATE TABLE slips (
            number INTEGER PRIMARY KEY, table_name TEXT NOT NULL, flow TEXT NOT NULL,
            amount BIGINT NOT NULL, requested_at TEXT NOT NULL, status TEXT NOT NULL,
            gaming_day TEXT)""",
        "CREATE INDEX slips_by_day ON slips (gaming_day)",
        "CREATE INDEX slips_by_table ON slips (table_name, number)",
    ),
    # The idempotency keys of periods that have ended. The present period's are in its tray.
    "slip_keys": (
        """CREATE TABLE slip_keys (
            table_name TEXT, slip_key TEXT, number INTEGER NOT NULL,
            PRIMARY KEY (table_name, slip_key))""",
    ),
    # A row for each period of a tray that a count has ended.
    "counts": (
        f"""CREATE TABLE counts (
            table_name TEXT, period INTEGER, gaming_day TEXT NOT NULL, at TEXT NOT NULL,
            purpose TEXT NOT NULL, dealer TEXT NOT NULL, supervisor TEXT NOT NULL,
            opener BIGINT, closer BIGINT NOT NULL, counted_win BIGINT, win BIGINT NOT NULL,
            waived BIGINT NOT NULL, more_owed BIGINT NOT NULL, variance BIGINT NOT NULL,
            {"".join(f'"{each.figure}" BIGINT NOT NULL, ' for each in LEDGER.values())}
            PRIMARY KEY (table_name, period))""",
        "CREATE INDEX counts_by_day ON counts (gaming_day)",
    ),
    "waivers": (
        """CREATE TABLE waivers (
            table_name TEXT, period INTEGER, version INTEGER, gaming_day TEXT NOT NULL,
            amount BIGINT NOT NULL, PRIMARY KEY (table_name, period, version))""",
        "CREATE INDEX waivers_by_day ON waivers (gaming_day)",
    ),
    "shoe_orders": (
        """CREATE TABLE shoe_orders (
            table_name TEXT, shoe INTEGER, ended_at TEXT NOT NULL, cards TEXT NOT NULL,
            PRIMARY KEY (table_name, shoe))""",
        "CREATE INDEX shoe_orders_by_time ON shoe_orders (ended_at)",
    ),
}


def project(sql: Connection, aggregate: Aggregate) -> None:
    match aggregate:
        case Tray():
            _project_tray(sql, aggregate)
        case Shoe(ended_at=ended_at) if ended_at:
            row = aggregate.table, aggregate.number, utc_text(ended_at), aggregate.order
            _put(sql, "shoe_orders", "table_name, shoe", row, "cards")
        case Patron():
            identity = str(aggregate.id)
            _put(sql, "patrons", "id", (identity, aggregate.known_as or identity), "member")
        case Visit():
            _project_visit(sql, aggregate)
        case BuyIn():
            _project_buy_in(sql, aggregate)
        case Slip():
            _project_slip(sql, aggregate)


def _project_visit(sql: Connection, visit: Visit) -> None:
    times = utc_text(visit.created_on), visit.left_at and utc_text(visit.left_at)
    row = str(visit.id), visit.patron, visit.table, *visit.chair, *times
    _put(sql, "visits", "id", row, "left_at")


def _project_buy_in(sql: Connection, cash: BuyIn) -> None:
    row = (
        *(str(cash.id), cash.gaming_day.isoformat(), utc_text(cash.created_on)),
        *(cash.table, cash.period, cash.dealer, *cash.chair, cash.patron),
        *(cash.amount, cash.void_reason),
    )
    _put(sql, "buy_ins", "id", row, "void_reason")


def _project_slip(sql: Connection, slip: Slip) -> None:
    row = (
        *(slip.number, slip.table, slip.flow.value, slip.amount, utc_text(slip.created_on)),
        *(slip.status.value, slip.gaming_day and slip.gaming_day.isoformat()),
    )
    _put(sql, "slips", "number", row, "status", "gaming_day")


def _project_tray(sql: Connection, tray: Tray) -> None:
    for waiver in tray.waivers:
        waived = (
            tray.table,
            tray.number,
            waiver.originator_version,
            waiver.gaming_day,
            waiver.amount,
        )
        _put(sql, "waivers", "table_name, period, version", waived, "amount")
    if count := tray.count:
        for key, number in tray.slip_keys.items():
            _put(sql, "slip_keys", "table_name, slip_key", (tray.table, key, number), "number")
        row = (
            *(tray.table, tray.number, count.gaming_day, utc_text(count.timestamp)),
            *(str(count.purpose), count.dealer, count.by),
            *(None if tray.opener is None else value_of(tray.opener), count.total),
            *(tray.counted_win, tray.win, tray.waived, tray.more_owed, count.variance),
            *by_figure(tray.flows).values(),
        )
        _put(sql, "counts", "table_name, period", row, "variance")


def _put(sql: Connection, table: str, key: str, row: tuple[object, ...], *changing: str) -> None:
    updates = ", ".join(f"{column} = excluded.{column}" for column in changing)
    sql.execute(
        f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})"
        f" ON CONFLICT ({key}) DO UPDATE SET {updates}",
        row,
    )


def last_slip_number(sql: Connection) -> int:
    return sql.execute("SELECT MAX(number) FROM slips")[0][0] or 0


def slip_with_key(sql: Connection, table: str, key: str) -> int | None:
    query = "SELECT number FROM slip_keys WHERE table_name = ? AND slip_key = ?"
    return next((number for (number,) in sql.execute(query, (table, key))), None)


def cash_by_day(sql: Connection, member: str, day: date | None = None) -> dict[date, int]:
    """What a patron bought in for at all tables, also while they were anonymous."""
    on_day, parameters = ("AND gaming_day = ?", [day.isoformat()]) if day else ("", [])
    rows = sql.execute(
        "SELECT gaming_day, SUM(amount) FROM buy_ins WHERE void_reason IS NULL"
        f" AND patron IN (SELECT id FROM patrons WHERE member = ?) {on_day} GROUP BY gaming_day",
        (member, *parameters),
    )
    return {date.fromisoformat(text): amount for text, amount in rows}
