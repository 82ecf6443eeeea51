"""A figure counts only if the work behind it was all done."""

from collections import Counter

from domain.audit.verification import verify_log
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.search import every_round
from tests.benchmarks.harness import require


def require_sound(casino, settled):
    with casino.store.query() as sql:
        statuses = Counter(record["status"] for record in every_round(sql, RoundFilter()))
    require(statuses == {"settled": settled}, f"{settled} rounds were dealt, and left {statuses}.")
    require(not verify_log(casino.installation).faults, "The log does not verify.")
