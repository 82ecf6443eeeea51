"""The tables of the read rows.

A `position` is that of the aggregate's first event in the log, so a rebuild gives the same order.
"""

from sqlalchemy import Index, MetaData, PrimaryKeyConstraint, Table, func, select
from sqlalchemy.schema import SchemaItem

from domain.model.shift_figures import ShiftFigures
from domain.model.terminal import TERMINAL_PREFIX
from domain.store.columns import BIGINT, INTEGER, PartialIndex, key, optional, required
from domain.store.statements import Query, inline

# Raise it when a table's columns or contents change, and give it as the table's `changed_in`.
# Every store then makes its read rows again.
READ_ROWS_VERSION = 4
_TABLES = MetaData()
READ_TABLES = _TABLES.tables
FORMER_TABLES = [Table("buy_ins", MetaData())]  # dropped when the rows are made again


def _table(name: str, *parts: SchemaItem, changed_in: int = 1) -> Table:
    # Core keeps no order among indexes, and SQLite chooses between equals by their order.
    indexes = [part for part in parts if isinstance(part, Index)]
    return Table(name, _TABLES, *parts, info={"indexes": indexes, "changed_in": changed_in})


def _partial(name: str, *columns: str, where: str | None = None) -> Index:
    """By default, of the rows that have a value in the first column."""
    return PartialIndex(name, *columns, where=where or f"{columns[0]} IS NOT NULL")


names = _table("names", key("kind"), key("name"))
side_bets = _table("side_bets", key("kind"), key("label"), changed_in=2)
rounds = _table(
    "rounds",
    key("position", INTEGER),
    required("table_name"),
    required("opened_at"),
    required("day"),
    required("shoe", INTEGER),
    required("number", INTEGER),
    optional("dealer"),
    required("status"),
    required("flags"),
    optional("winner"),
    optional("largest_stake", BIGINT),
    optional("largest_payout", BIGINT),
    required("turnover", BIGINT),
    required("win", BIGINT),
    required("commission", BIGINT),
    required("rules"),
    required("opened_ms", BIGINT),
    optional("lasted_ms", BIGINT),
    required("record"),
    Index("rounds_by_time", "opened_at", "position", "day"),
    Index("rounds_by_table", "table_name", "opened_at", "position", "day"),
    Index("rounds_by_shoe", "shoe", "table_name"),
    _partial("rounds_by_dealer", "dealer", "opened_at", "position"),
    _partial("rounds_unsettled", "opened_at", "position", where="status <> 'settled'"),
    _partial("rounds_flagged", "opened_at", "position", where="flags <> ''"),
    _partial("rounds_by_stake", "largest_stake"),
    _partial("rounds_by_payout", "largest_payout"),
)
# A partial index serves only a query that spells out its condition.
IS_SETTLED, IS_UNSETTLED = (
    rounds.c.status == inline("settled"),
    rounds.c.status != inline("settled"),
)
IS_FLAGGED = rounds.c.flags != inline("")
bets = _table(
    "bets",
    required("round", INTEGER),
    required("seat"),
    required("slot", INTEGER),
    required("kind"),
    optional("patron"),
    required("stake", BIGINT),
    optional("net", BIGINT),
    required("commission", BIGINT),
    PrimaryKeyConstraint("round", "seat", "slot", "kind"),
    _partial("bets_by_patron", "patron", "round"),
)
OF_ROUND = bets.c.round == rounds.c.position
AT_A_TERMINAL = func.substr(bets.c.seat, inline(1), inline(len(TERMINAL_PREFIX))) == inline(
    TERMINAL_PREFIX
)
# The rounds whose rulings have left chips to be paid or collected.
owing = _table(
    "owing",
    key("position", INTEGER),
    required("id"),
    required("table_name"),
    required("day"),
    Index("owing_by_table", "table_name", "position"),
    changed_in=2,
)
# The rounds that take bets until a set time.
countdowns = _table("countdowns", key("id"), required("closes_steady"), changed_in=4)
# The closed rounds whose bets were not keyed.
unkeyed_rounds = _table(
    "unkeyed_rounds",
    key("position", INTEGER),
    required("table_name"),
    required("day"),
    required("status"),
    required("closed_steady"),
    Index("unkeyed_rounds_by_day", "day", "table_name", "status"),
    Index("unkeyed_rounds_by_table", "table_name", "closed_steady"),
    changed_in=3,
)
table_days = _table(
    "table_days",
    required("day"),
    required("table_name"),
    required("rounds", INTEGER),
    required("voids", INTEGER),
    required("turnover", BIGINT),
    required("win", BIGINT),
    required("commission", BIGINT),
    PrimaryKeyConstraint("day", "table_name"),
)
significant = _table(
    "significant",
    key("position", INTEGER),  # of the event itself
    required("kind"),
    required("at"),
    required("aggregate"),
    required("version", INTEGER),
    optional("subject"),
    optional("table_name"),
    optional("shoe", INTEGER),
    optional("number", INTEGER),
    optional("dealer"),
    optional("approver"),
    Index("significant_by_aggregate", "aggregate", "version"),
    _partial("significant_by_kind", "kind", "position"),
    _partial("significant_by_table_name", "table_name", "position"),
    _partial("significant_by_dealer", "dealer", "position"),
    _partial("significant_by_approver", "approver", "position"),
)
# `member` is the patron whose play this one's counts as: themselves, unless recognised.
patrons = _table(
    "patrons",
    key("id"),
    required("member"),
    optional("status"),  # unless it is "active"
    optional("until"),
    Index("patrons_by_member", "member"),
    _partial("patrons_by_status", "status"),
    changed_in=2,
)
visits = _table(
    "visits",
    key("id"),
    required("patron"),
    required("table_name"),
    required("seat"),
    required("slot", INTEGER),
    required("seated_at"),
    optional("left_at"),
    Index("visits_by_patron", "patron", "seated_at"),
    Index("visits_by_time", "seated_at"),
)
# A row for each visit whose bets were not keyed, whether or not it has been rated yet.
ratings = _table(
    "ratings",
    key("id"),
    required("seated_steady"),
    optional("left_steady"),
    optional("average_bet", BIGINT),
    optional("chips_in", BIGINT),
    optional("chips_out", BIGINT),
    optional("rated_by"),
    _partial("ratings_wanted", "seated_steady", where="average_bet IS NULL"),
    changed_in=3,
)
# The ledger's entries: buy-ins, and whatever else moves chips between a tray and a patron.
entries = _table(
    "entries",
    key("id"),
    required("flow"),
    required("gaming_day"),
    required("at"),
    required("table_name"),
    required("period", INTEGER),
    required("dealer"),
    required("seat"),
    required("slot", INTEGER),
    required("patron"),
    required("amount", BIGINT),
    optional("void_reason"),
    optional("marker", INTEGER),
    Index("entries_by_day", "gaming_day"),
    Index("entries_by_patron", "patron", "gaming_day"),
    Index("entries_by_period", "table_name", "period"),
    changed_in=4,
)
slips = _table(
    "slips",
    key("number", INTEGER),
    required("table_name"),
    required("flow"),
    required("amount", BIGINT),
    required("requested_at"),
    required("status"),
    optional("gaming_day"),
    Index("slips_by_day", "gaming_day"),
    Index("slips_by_table", "table_name", "number"),
)
# The idempotency keys of periods that have ended. The present period's are in its tray.
slip_keys = _table(
    "slip_keys", key("table_name"), key("slip_key"), required("number", INTEGER), changed_in=2
)
# A row for each period of a tray that a count has ended.
counts = _table(
    "counts",
    key("table_name"),
    key("period", INTEGER),
    required("gaming_day"),
    required("at"),
    required("purpose"),
    required("dealer"),
    required("supervisor"),
    optional("opener", BIGINT),
    required("closer", BIGINT),
    optional("counted_win", BIGINT),
    required("win", BIGINT),
    required("waived", BIGINT),
    required("more_owed", BIGINT),
    required("variance", BIGINT),
    required("flows"),  # JSON of those that moved, so that a new kind of movement changes no row
    required("shift"),
    Index("counts_by_day", "gaming_day", "table_name"),
    changed_in=4,
)
boxes = _table(
    "boxes",
    key("table_name"),
    key("number", INTEGER),
    required("gaming_day"),
    required("shift"),
    required("last_period", INTEGER),
    required("pulled_at"),
    required("counts", INTEGER),
    optional("total", BIGINT),
    optional("variance", BIGINT),
    optional("unexplained", BIGINT),  # its variance again, while that wants an explanation
    Index("boxes_by_day", "gaming_day", "table_name"),
    _partial("boxes_uncounted", "gaming_day", where="total IS NULL"),
    _partial("boxes_unexplained", "unexplained"),
    changed_in=4,
)
markers = _table(
    "markers",
    key("number", INTEGER),
    required("table_name"),
    required("request_key"),
    required("gaming_day"),
    required("tender"),
    required("status"),
    optional("transferred_on"),
    optional("transferred", BIGINT),
    optional("received_by"),
    Index("markers_by_key", "table_name", "request_key"),
    Index("markers_by_day", "gaming_day"),
    Index("markers_by_status", "status", "received_by"),
    _partial("markers_by_transfer", "transferred_on"),
    changed_in=4,
)
# The master report's lines, which follow from `counts` and `boxes`, and their sums by month.
SUMMED = tuple(name for name in ShiftFigures._fields if name not in ("opener", "closer"))
shifts = _table(
    "shifts",
    key("gaming_day"),
    key("table_name"),
    key("shift"),
    required("ended_at"),
    required("period", INTEGER),  # its last
    *(optional(name, BIGINT) for name in ShiftFigures._fields),
    Index("shifts_by_table", "table_name", "gaming_day"),
    changed_in=4,
)
shift_months = _table(
    "shift_months",
    key("month"),
    key("table_name"),
    required("uncounted", INTEGER),
    *(optional(name, BIGINT) for name in SUMMED),
    changed_in=4,
)
# The settled bets that were made with rolling chips.
rolling_bets = _table(
    "rolling_bets",
    key("round_id"),
    key("seat"),
    key("slot", INTEGER),
    key("kind"),
    required("round", INTEGER),
    required("gaming_day"),
    required("table_name"),
    required("patron"),
    required("programme"),
    required("rate"),
    required("rules"),
    required("stake", BIGINT),
    required("net", BIGINT),
    Index("rolling_bets_by_day", "gaming_day", "table_name"),
    changed_in=4,
)
# The gaming days on which an audited day was adjusted.
audit_adjustments = _table("audit_adjustments", key("made_on"), key("day"), changed_in=4)
# The periods of trays in which bets were not keyed, with their drop so far.
unkeyed_trays = _table(
    "unkeyed_trays",
    key("table_name"),
    key("period", INTEGER),
    required("dropped", BIGINT),
    changed_in=3,
)
waivers = _table(
    "waivers",
    key("table_name"),
    key("period", INTEGER),
    key("version", INTEGER),
    required("gaming_day"),
    required("amount", BIGINT),
    Index("waivers_by_day", "gaming_day"),
)
shoe_orders = _table(
    "shoe_orders",
    key("table_name"),
    key("shoe", INTEGER),
    required("ended_at"),
    required("cards"),
    Index("shoe_orders_by_time", "ended_at"),
)
batches = _table(
    "batches",
    key("table_name"),
    key("shoe", INTEGER),
    required("batch"),  # case-folded
    Index("batches_by_batch", "batch"),
    changed_in=3,
)
alerts = _table(
    "alerts",
    key("position", INTEGER),
    required("id"),
    required("kind"),
    optional("table_name"),
    optional("round_id"),
    required("raised_at"),
    required("text"),
    optional("acknowledged_by"),
    optional("closed_by"),
    optional("closing_note"),
    optional("matter"),  # JSON, if it is of a finding
    optional("staff"),  # whom that names, each between line breaks
    _partial("open_alerts", "table_name", "position", where="closing_note IS NULL"),
    _partial("alerts_of_findings", "matter"),
    changed_in=2,
)
cases = _table("cases", key("position", INTEGER), required("id"), required("matter"), changed_in=2)


def ids_of(member: object) -> Query:
    """A patron's own id, and those that they had while anonymous."""
    return select(patrons.c.id).where(patrons.c.member == member)
