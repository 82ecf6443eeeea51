"""The demo's member list, which is imported as a real one would be."""

import io
from datetime import timedelta

from domain.application.access import Actor
from domain.application.casino import Casino
from domain.application.patrons.importing import import_members

# No simulated patron has one of the first numbers, so those are the visitor's. The last is a
# regular, whose arrivals the pit is told of.
_LIST = """number,name,status,reason,until
88001,Ada Wong,active,,
88002,Bruno Teixeira,watch,Disputed two payouts last month,
88003,Carmen Ho,excluded,Asked to be excluded,{half_a_year_on}
88004,李嘉欣,,,
00417,Dmitri Volkov,,,
1007,,watch,Seen changing a bet after the first card,
"""


def import_demo_members(casino: Casino) -> None:
    listed = _LIST.format(half_a_year_on=(casino.clock() + timedelta(days=182)).date())
    import_members(casino, Actor.system(), io.BytesIO(listed.encode()), None, dry_run=False)
