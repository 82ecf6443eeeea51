"""What it takes to make a finding."""

from typing import NamedTuple

# An honest patron's evidence ever reaches this, in any one test, with a chance of one in as many.
EVIDENCE_NEEDED = 10_000


class Thresholds(NamedTuple):
    """Of the patterns that are rules. Each is a setting of the installation."""

    offset_stake: int  # minor units
    offset_percent: int  # by which two stakes may differ and still match
    offset_rounds: int
    favourable_rulings: int
    ruling_days: int  # without a ruling, after which earlier ones no longer count
    late_winners: int
