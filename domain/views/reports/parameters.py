"""The names by which a URL or a command line asks for a report."""

BOOKS = ("master", "master-totals", "cash", "rolling", "journal")
PARTS = ("lines", "adjustments", "ratings", "dealers", *BOOKS)
DIMENSIONS = ("day", "table", "dealer", "kind", "patron", "pit", "month", "hour")
DEFAULT_BY = ("day", "table")
FILTERS = {
    "day": "One gaming day, as 2026-03-01.",
    "from_day": "The first gaming day.",
    "to_day": "The last gaming day.",
    "pit": "Only the tables that are now in this pit.",
    "table": "The table's name.",
    "dealer": "The dealer's name.",
    "kind": "Only bets of this kind, such as banker or tie.",
    "patron": "Only this patron, by id or member number.",
}
PARAMETERS = FILTERS | {
    "by": f"A line for each of these, with commas between: {', '.join(DIMENSIONS)}."
    f" By default {','.join(DEFAULT_BY)}.",
    "sort": "A column to sort by, such as win. With a minus before it, the greatest is first.",
}
