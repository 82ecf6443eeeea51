"""The demo's house: its pits, tables, limits and staff, and the regulars who keep a seat."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from domain.application import tables
from domain.application.access import Actor
from domain.application.casino import Casino
from domain.application.tables import branding
from domain.model.staff import Role
from domain.model.table import Settings
from shoe_driver.ports import port_identity
from shoe_driver.protocols import unattached
from shoe_driver.reader_file import load_protocol
from shoe_driver.simulator import habits
from shoe_driver.simulator.console import Crew
from shoe_driver.simulator.regulars import Part
from shoe_driver.simulator.simulation import hired

MAIN, SALON = "Main floor", "Salon"
VISITORS_TABLE, USUAL_RULES = "T1", "standard"
_EVENING = 20  # o'clock
_HOUSE_RULES = {
    MAIN: """
chips = [5, 25, 100, 500, 1000]
presets.Quiet = { min = 10 }
presets.Busy = { min = 50 }
""",
    SALON: """
chips = [25, 100, 500, 1000, 5000]
presets."High limit" = { min = 500, max = 50000, cap = 150000 }
""",
}
_MAIN_BETS = {"standard": "banker", "no-commission": "banker_no_commission", "ez": "banker_ez"}
_SIDE_BETS = {
    "standard": (),
    "no-commission": ("lucky_six",),
    "ez": ("dragon_seven", "panda_eight"),
}
_RANGES = {MAIN: ((25, 5000), (5, 500)), SALON: ((100, 20_000), (25, 1000))}  # main bets, others
_LOW_RANGES = (5, 5000), (5, 500)


class DemoTable(NamedTuple):
    pit: str
    game: str  # a built-in profile
    protocol: str = "angel"
    keyed: bool = True
    regulars: Sequence[Part] = ()  # with none, patrons come and go
    has_low_limits: bool = False  # so that any chip is a bet


TABLES = {
    VISITORS_TABLE: DemoTable(MAIN, USUAL_RULES, has_low_limits=True),
    "T2": DemoTable(
        MAIN,
        "standard",
        "barcode",
        regulars=(
            Part(habits.FollowsStreaks, purse=2, member="2114"),
            Part(habits.PastPosts, 0.2, purse=2, member="2367"),
            Part(habits.ChasesHits, purse=1, member="2530"),
        ),
    ),
    "T3": DemoTable(MAIN, "ez", keyed=False),
    "T4": DemoTable(MAIN, "ez"),
    "T5": DemoTable(MAIN, "no-commission", "barcode", keyed=False),
    "T6": DemoTable(
        SALON,
        "standard",
        regulars=(
            Part(habits.BreaksStreaks, purse=2, member="3052"),
            Part(habits.KnowsFirstCard, 0.8, purse=3, member="3188"),
            Part(habits.RaisesAfterLosses, purse=1, member="3409"),
        ),
    ),
    "T7": DemoTable(
        SALON,
        "standard",
        regulars=(
            Part(habits.Accomplice, purse=10, member="3621"),
            Part(habits.Offsets, 0.95, purse=10, member="3745"),
            Part(habits.FollowsStreaks, purse=3, member="3870"),
        ),
    ),
    "T8": DemoTable(SALON, "no-commission", keyed=False),
}


def zone_of_evening(now: datetime) -> str:
    """A zone in which it is past 20:00, so that every demo is an evening and no day ends in it."""
    ahead = (_EVENING - now.astimezone(UTC).hour + 11) % 24 - 11
    return f"Etc/GMT{-ahead:+}"  # these names count westwards


def build_house(casino: Casino, visitors_rules: str) -> None:
    system = Actor.system()
    branding.set_brand(casino, system, "Demo Casino", "#3b1f4a", "#e8c872")
    for name, table in TABLES.items():
        if name == VISITORS_TABLE and visitors_rules != USUAL_RULES:
            profile, own_rules = tables.profile_or_file(casino, visitors_rules)
        else:
            limits = "Low limit" if table.has_low_limits else table.pit
            profile, own_rules = f"{limits} {table.game}", None
            tables.save_profile(casino, system, profile, _rules_of(table))
        reader = unattached(load_protocol(table.protocol))
        settings = Settings(reader, profile, keyed=table.keyed, pit=table.pit)
        tables.add_table(casino, system, name, settings, port_identity, own_rules)
        for shift in "Swing", "Night":
            crew_of(casino, name, shift)


def crew_of(casino: Casino, table: str, shift: str) -> Crew:
    return Crew(
        hired(casino, f"{shift} dealer {table.removeprefix('T')}", Role.DEALER),
        hired(casino, f"{TABLES[table].pit} {shift.lower()} supervisor", Role.SUPERVISOR),
        hired(casino, "Shift manager", Role.SUPERVISOR),
        (hired(casino, "Cage cashier", Role.CASHIER), hired(casino, "Count clerk", Role.CASHIER)),
    )


def _rules_of(table: DemoTable) -> str:
    main = "player", _MAIN_BETS[table.game]
    side = "tie", "player_pair", "banker_pair", *_SIDE_BETS[table.game]
    ranges = _LOW_RANGES if table.has_low_limits else _RANGES[table.pit]
    limits = (
        f"bets.{kind} = {{ min = {least}, max = {most} }}"
        for kinds, (least, most) in zip((main, side), ranges, strict=True)
        for kind in kinds
    )
    offer = f"offer = {json.dumps([*main, *side])}"
    return "\n".join([f'extends = "{table.game}"', offer, *limits, _HOUSE_RULES[table.pit]])
