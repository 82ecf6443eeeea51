"""What it takes to make a finding."""

from typing import NamedTuple

# In any one test, at most one honest patron in this many ever gathers this much evidence.
EVIDENCE_NEEDED = 10_000


class Thresholds(NamedTuple):
    """For the detectors that go by rules, not odds. Each is a setting of the installation."""

    offset_stake: int  # minor units
    offset_percent: int  # by which two stakes may differ and still match
    offset_rounds: int
    favourable_rulings: int
    ruling_days: int  # without a ruling, after which earlier ones no longer count
    late_winners: int
