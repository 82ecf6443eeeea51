"""Reading a scenario. Whatever can be known to be wrong without playing it is refused here."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomli_w

from domain.application.access import SYSTEM_PREFIX
from domain.errors import BadValue
from domain.game.money import Currency
from domain.game.rules import BUILT_IN, Rules
from domain.game.rules_file import load_rules, parse_rules
from domain.model.round_state import Status
from domain.model.staff import Role
from domain.saved_text import keyword
from domain.toml_file import read_toml_file, settings_in
from shoe_driver.code_table import load_codes
from shoe_driver.protocols import PROTOCOLS, Protocol
from shoe_driver.reader_file import load_protocol
from shoe_driver.scenarios.bets import bets_of
from shoe_driver.scenarios.hands import hand_of
from shoe_driver.scenarios.rulings import ruling_of
from shoe_driver.scenarios.schema import checked_head, checked_round
from shoe_driver.scenarios.script import Scenario, ScriptedRound, at
from shoe_driver.scenarios.shoes import change_spent_shoes, check_burn
from shoe_driver.simulator.faults import Fault
from shoe_driver.simulator.mistakes import Mistake

MAX_SCRIPT_BYTES = 16 * 1024 * 1024
DEALER, SUPERVISOR = "Scenario dealer", "Scenario supervisor"
_HEADING = re.compile(r"\s*\[\[\s*round\s*\]\]")


def load_scenario(
    path: Path,
    protocol: Protocol | None = None,
    currency: str = "USD",
    codes: Mapping[str, str] | None = None,
) -> Scenario:
    """`protocol` and `codes` override the script's. `currency` serves if it names none."""

    def parse(text: str) -> Scenario:
        return parse_scenario(text, str(path), path.parent, protocol, currency, codes)

    return read_toml_file(path, MAX_SCRIPT_BYTES, parse, f"the scenario {path}")


def parse_scenario(
    text: str,
    name: str = "script",
    folder: Path = Path(),
    protocol: Protocol | None = None,
    currency: str = "USD",
    codes: Mapping[str, str] | None = None,
) -> Scenario:
    head, is_overridden = checked_head(settings_in(text)), protocol is not None
    with at("protocol"):
        protocol = protocol or load_protocol(
            _named(head.get("protocol", "angel"), PROTOCOLS, folder)
        )
    with at("codes"):
        if not codes and "codes" in head and (protocol.takes_codes or not is_overridden):
            codes = load_codes(Path(_named(head["codes"], (), folder)))
        codes = codes or {}
        protocol.check_codes(codes)
    with at("currency"):
        money = Currency.named(head.get("currency", currency))
    faces_late = head.get("faces") == "late" and protocol.gives_places
    reader = _RoundReader(folder, protocol, faces_late, money, head.get("dealer", DEALER))
    reader.follow(head.get("rules", "standard"))
    lines = [n for n, line in enumerate(re.split("\r\n?|\n", text), 1) if _HEADING.match(line)]
    for number, given in enumerate(head["round"], 1):
        line = f" (line {lines[number - 1]})" if len(lines) == len(head["round"]) else ""
        with at(place := f"round {number}{line}{_title(given)}", number):
            reader.add(checked_round(given), place)
    unasked = change_spent_shoes(reader.rounds)
    scenario = Scenario(name, protocol, codes, faces_late, money, reader.rounds, unasked)
    staff_of([scenario])
    return scenario


def staff_of(scenarios: list[Scenario]) -> dict[str, Role]:
    staff: dict[str, tuple[str, Role]] = {}
    for round_ in (round_ for scenario in scenarios for round_ in scenario.rounds):
        for name, role in _people_in(round_):
            if staff.setdefault(name.casefold(), (name, role)) != (name, role):
                first, its_role = staff[name.casefold()]
                raise BadValue(f"{round_.place}: {name} is a {role}, but {first} is a {its_role}.")
            if name.casefold().partition(":")[0] == SYSTEM_PREFIX:
                raise BadValue(f"{round_.place}: the name {name!r} is kept for commands.")
    return dict(staff.values())


def _people_in(round_: ScriptedRound) -> Iterator[tuple[str, Role]]:
    yield SUPERVISOR, Role.SUPERVISOR
    yield round_.dealer, Role.DEALER
    for each in round_.rulings:
        yield each.dealer or round_.dealer, Role.DEALER
        yield each.supervisor or SUPERVISOR, Role.SUPERVISOR


def _title(round_: object) -> str:
    """Its name is wanted even in the refusal of a round that is malformed."""
    name = round_.get("name") if isinstance(round_, dict) else None
    words = " ".join(name[:100].split()) if isinstance(name, str) else ""
    return f', "{"".join(filter(str.isprintable, words))}"' if words else ""


def _named(given: str, built_in: Mapping[str, object] | tuple[str, ...], folder: Path) -> str:
    if not given.isprintable():
        raise BadValue(f"{given[:40]!r} is not the name of a file.")
    return keyword(given) if keyword(given) in built_in else str(folder / given)


@dataclass(slots=True)
class _RoundReader:
    """The rules and the dealer stay until a round names others."""

    folder: Path
    protocol: Protocol
    faces_late: bool
    currency: Currency
    dealer: str
    rules: Rules = field(init=False)
    rounds: list[ScriptedRound] = field(default_factory=list)

    def follow(self, rules: str | dict[str, Any]) -> None:
        with at("rules"):
            if isinstance(rules, dict):
                self.rules = parse_rules(tomli_w.dumps(rules))
            else:
                self.rules = load_rules(_named(rules, BUILT_IN, self.folder))
            self.rules.check_currency(self.currency)

    def add(self, given: Mapping[str, Any], place: str) -> None:
        last = self.rounds[-1] if self.rounds else None
        if last and last.expect.get("status") is Status.OPEN:
            raise BadValue(f"it follows round {last.number}, which is expected to stay open.")
        if "rules" in given:
            self.follow(given["rules"])
        self.dealer = given.get("dealer", self.dealer)
        kept = last.hand.extra if last and Fault.EXTRA_KEPT in last.hand.faults else None
        round_ = ScriptedRound(
            number=len(self.rounds) + 1,
            place=place,
            rules=self.rules,
            dealer=self.dealer,
            new_shoe=given.get("new_shoe", False) or last is None,
            burn=given.get("burn", []),
            hand=hand_of(given, self.protocol, self.faces_late, kept),
            bets=bets_of(given, self.rules, self.currency),
            rulings=[],
            expect=given.get("expect", {}),
        )
        self.rounds.append(round_)
        if round_.burn:
            with at("burn"):
                check_burn(round_)
        if Mistake.NO_NEXT_ROUND in round_.hand.faults and (
            round_.bets.late or round_.bets.not_approved
        ):
            raise BadValue("with no_next_round, no bet is entered, so none can be refused.")
        for number, each in enumerate(given.get("rulings", []), 1):
            with at(f"rulings[{number}]"):
                round_.rulings.append(ruling_of(each, self.rounds, self.currency))
