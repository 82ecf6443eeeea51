"""The demo's member list, which is imported as a real one would be."""

import io
import time
from collections.abc import Sequence
from datetime import timedelta
from random import Random

from domain.application.access import Actor
from domain.application.casino import Casino
from domain.application.patrons.importing import import_members
from shoe_driver.simulator.console import Console
from shoe_driver.simulator.pit_boss import PitBoss

# No simulated patron has one of the first numbers, so those are the visitor's. The last is a
# regular, whose arrivals the pit is told of.
_LIST = """number,name,status,reason,until
88001,Jane Doe,active,,
88002,Richard Roe,watch,Disputed two payouts last month,
88003,John Doe,excluded,Asked to be excluded,{half_a_year_on}
88004,陳大文,,,
00417,Mary Major,,,
1007,,watch,Seen changing a bet after the first card,
"""


def import_demo_members(casino: Casino) -> None:
    listed = _LIST.format(half_a_year_on=(casino.clock() + timedelta(days=182)).date())
    import_members(casino, Actor.system(), io.BytesIO(listed.encode()), None, dry_run=False)


def meet_members(consoles: Sequence[Console], seed: int) -> None:
    """The seated patrons get notes, and the excluded member has just tried the last table."""
    bosses = [PitBoss(console, Random(f"{seed} {console.table} pit")) for console in consoles]
    for script in (*(boss.take_notes() for boss in bosses), bosses[-1].turn_away("88003")):
        for pause in script:
            time.sleep(pause)
