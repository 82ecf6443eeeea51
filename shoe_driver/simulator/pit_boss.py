"""A simulated supervisor's work between rounds: limits, members and alerts."""

import io
from contextlib import suppress
from dataclasses import replace
from random import Random

from domain.application import patrons
from domain.application.access import Actor
from domain.application.alerts import answers, queries
from domain.application.casino import Casino
from domain.application.contexts import CallSupervisor
from domain.application.patrons import remarks
from domain.application.patrons.importing import import_members
from domain.application.patrons.queries import standing_of
from domain.application.patrons.seats import sitters
from domain.application.tables import limits
from domain.game.rules import Rules
from domain.game.rules_file import parse_rules, rules_text
from domain.model.alert import AlertKind, Severity
from domain.model.book import Chair
from domain.views.alerts import AlertFilter
from shoe_driver.simulator.console import Console, Script

_EXCLUDED = "1000"  # no simulated patron has this number, as some have those on watch
_MEMBERS = f"""number,name,status,reason
{_EXCLUDED},Member {_EXCLUDED},excluded,Asked to be excluded
1007,Member 1007,watch,Seen changing a bet after the first card
1021,Member 1021,watch,Disputed two payouts
"""
_PRESETS = {"Evening": 2, "Busy": 5}  # in usual minimums
_ACTS_AFTER_A_ROUND = 0.15
_LOOKS = ("Grey cap", "Red jacket", "Reading glasses", "Green scarf", "Blue suit", "Tall, bald")
_NOTES = ("Prefers the end seat", "Asked about the salon", "Likes tea, without sugar")


def import_member_list(casino: Casino) -> None:
    import_members(casino, Actor.system(), io.BytesIO(_MEMBERS.encode()), None, dry_run=False)


def with_presets(rules: Rules) -> Rules:
    """Rules that have none are copied under another name, and given higher minimums."""
    main = [offer for kind, offer in rules.bets.items() if rules.kind(kind).backs]
    if rules.presets or not main:
        return rules
    least = max(offer.minimum for offer in main)
    most = min(offer.maximum for offer in main)
    presets = (
        f"[presets.{name}]\nmin = {min(most, n * least):f}\n" for name, n in _PRESETS.items()
    )
    copied = replace(rules, name=f"{rules.name[:27]} with presets")
    return parse_rules("\n".join([rules_text(copied), *presets]))


class PitBoss:
    def __init__(self, console: Console, rng: Random) -> None:
        self._console = console
        self._table = console.table
        self._supervisor = console.crew.supervisor
        self._rng = rng

    def after(self, _round_id: str) -> Script[None]:
        if self._rng.random() < _ACTS_AFTER_A_ROUND:
            deeds = self.change_limits, self.turn_away, self.take_notes, self.work_alerts
            yield from self._rng.choice(deeds)()

    def change_limits(self) -> Script[None]:
        attempt = self._console.attempt
        choices = yield from attempt(limits.choices, self._supervisor, self._table)
        preset = self._rng.choice([None, *choices.presets])
        yield from attempt(limits.set_limits, self._supervisor, self._table, preset)

    def turn_away(self, number: str = _EXCLUDED) -> Script[None]:
        """An excluded member hands the dealer their card."""
        attempt, dealer = self._console.attempt, self._console.crew.dealer
        choices = yield from attempt(limits.choices, self._supervisor, self._table)
        taken = yield from attempt(sitters, self._supervisor, self._table)
        if free := [seat for seat in choices.own.seats if Chair(seat) not in taken]:
            with suppress(CallSupervisor):  # which is how it should end
                yield from attempt(patrons.seat, dealer, self._table, Chair(free[0]), number)

    def take_notes(self) -> Script[None]:
        attempt, supervisor, rng = self._console.attempt, self._supervisor, self._rng
        for who in (yield from attempt(sitters, supervisor, self._table)).values():
            if who.is_anonymous:
                yield from attempt(remarks.describe, supervisor, who.id, rng.choice(_LOOKS))
            elif (yield from attempt(_has_no_note, supervisor, who.id)):
                yield from attempt(remarks.add_note, supervisor, who.id, rng.choice(_NOTES))

    def work_alerts(self) -> Script[None]:
        attempt, supervisor = self._console.attempt, self._supervisor
        for wanted, note in (
            (AlertFilter(table=self._table, kind=AlertKind.EXCLUDED_MEMBER), "Shown to the door"),
            (AlertFilter(table=self._table, severity=Severity.REVIEW), "Looked into"),
        ):
            found = yield from attempt(
                queries.still_open, supervisor, wanted, None, answers.MOST_AT_ONCE
            )
            if found:
                yield from attempt(answers.close_many, supervisor, [a.id for a in found], note)


def _has_no_note(casino: Casino, supervisor: Actor, patron_id: str) -> bool:
    return not standing_of(casino, supervisor, patron_id).notes
