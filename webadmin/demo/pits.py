"""The demo's two pits, and the presets among which its supervisor chooses."""

from dataclasses import replace

from domain.application import tables
from domain.application.access import Actor
from domain.application.casino import Casino
from domain.application.tables.limits import set_limits
from domain.application.tables.queries import settings_of
from domain.game.rules import BUILT_IN
from shoe_driver.ports import port_identity

_PITS = {"T1": "Main floor", "T2": "Main floor", "T3": "Salon", "T4": "Salon"}
_HOUSE_PROFILES = {name: f"Demo {name}" for name in BUILT_IN}
_HOUSE_RULES = """
bets.tie = { cap = 3000 }
presets.Evening = { min = 10 }
presets.Busy = { min = 25, max = 20000 }
presets."High limit" = { min = 100, max = 50000, cap = 150000, side_min = 5 }
"""
_RAISED = "T2", "Evening"


def arrange_pits(casino: Casino, supervisor: Actor) -> None:
    """One table's minimum has just been raised around its patrons."""
    system = Actor.system()
    for built_in, name in _HOUSE_PROFILES.items():
        tables.save_profile(casino, system, name, f'extends = "{built_in}"\n{_HOUSE_RULES}')
    for table, pit in _PITS.items():
        settings = settings_of(casino, system, table)[1]
        profile = _HOUSE_PROFILES.get(settings.profile, settings.profile)
        settings = replace(settings, pit=pit, profile=profile)
        tables.change_table(casino, system, table, settings, port_identity)
    set_limits(casino, supervisor, *_RAISED)
