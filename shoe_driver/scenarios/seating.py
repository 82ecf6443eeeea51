"""Seating a script's members, and changing the table's rules under them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import count

from domain.application import patrons, tables
from domain.application.access import Actor
from domain.application.casino import Casino
from domain.application.money.commission import collect_commission
from domain.application.rounds.play import Play
from domain.game.rules import BUILT_IN, LONGEST_NAME, Rules
from domain.game.rules_file import load_rules, rules_text
from domain.model.book import Chair
from domain.model.profile import Profile
from domain.model.reader import Reader
from domain.model.table import Settings
from shoe_driver.ports import port_identity


class Seating:
    def __init__(self, casino: Casino, table: str) -> None:
        self._casino = casino
        self._table = table
        self._seated: dict[Chair, str] = {}

    def arrange(self, dealer: Actor, wanted: Mapping[Chair, str | None]) -> None:
        """A member stays until somebody else bets from their chair, or they bet from another."""
        if all(self._seated.get(chair) == member for chair, member in wanted.items()):
            return
        betting = set(wanted.values())
        self.clear(
            dealer,
            lambda chair, member: (
                wanted[chair] != member if chair in wanted else bool(member and member in betting)
            ),
        )
        for chair, member in wanted.items():
            if member and chair not in self._seated:
                patrons.seat(self._casino, dealer, self._table, chair, member)
                self._seated[chair] = member

    def clear(self, dealer: Actor, leaves: Callable[[Chair, str | None], bool]) -> None:
        """Marked commission seats an anonymous patron, so the table says who is there."""
        with self._casino.unchecked() as context:
            play = Play.at(context, self._table)
            chairs, owed = list(play.table.seated), dict(play.tray.owed if play.tray else {})
        for chair in chairs:
            if leaves(chair, self._seated.get(chair)):
                if chair in owed:
                    collect_commission(self._casino, dealer, self._table, chair, owed[chair])
                patrons.leave(self._casino, dealer, self._table, chair)
                self._seated.pop(chair, None)

    def collect_commission(self, dealer: Actor) -> None:
        with self._casino.unchecked() as context:
            tray = Play.at(context, self._table).tray
            owed = dict(tray.owed if tray else {})
        for chair, amount in owed.items():
            collect_commission(self._casino, dealer, self._table, chair, amount)


def set_up_table(casino: Casino, table: str, reader: Reader, rules: Rules, is_new: bool) -> None:
    """Rules that are not built in become a profile, under a name that no other rules have."""
    own = None
    if rules.name not in BUILT_IN or rules != load_rules(rules.name):
        own = rules = _under_a_free_name(casino, rules)
    set_up = tables.add_table if is_new else tables.change_table
    set_up(casino, Actor.system(), table, Settings(reader, rules.name), port_identity, own)


def _under_a_free_name(casino: Casino, rules: Rules) -> Rules:
    stem = (
        rules.name[: LONGEST_NAME - 8].replace("/", " ").replace("\\", " ").strip(". ") or "house"
    )
    with casino.unchecked() as context:
        for number in count(1 + (stem.casefold() in BUILT_IN)):
            named = replace(rules, name=f"{stem} {number}" if number > 1 else stem)
            profile = context.tx.find(Profile, Profile.id_of(named.name))
            if profile is None or profile.rules == rules_text(named):
                break
    return named
