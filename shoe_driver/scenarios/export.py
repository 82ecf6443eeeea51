"""Writing a shoe's rounds as a scenario. It is played before it is handed over, and a round that
does not come out the same is written again more simply.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

from domain.application.access import Actor, Permission
from domain.application.casino import Casino
from domain.errors import BadValue
from domain.game.rules import BUILT_IN, Rules
from domain.game.rules_file import load_rules, rules_text
from domain.model.deal import Origin
from domain.model.round import Round
from domain.model.round_events import FaceRead
from domain.model.shoe import Shoe
from domain.model.table import Table
from domain.store.recorder import events_of
from domain.views.directory import bet_labels, get_by_id, get_by_name
from domain.views.rounds.round_filter import parse_filter
from domain.views.rounds.search import every_round
from shoe_driver.scenarios.drafts import Draft, Drafts
from shoe_driver.scenarios.notation import faces_text
from shoe_driver.scenarios.playing import play
from shoe_driver.scenarios.script_file import parse_scenario

_MOST_ROUNDS = 300  # twice what ten decks can deal
_WIDTH = 100


@dataclass(slots=True)
class _Entry:
    title: str
    note: str  # what befell it, whether or not that can be replayed
    rules: Rules
    dealer: str | None
    cut_card: bool
    drafts: list[Draft]  # those not yet found wanting
    is_simplified: bool = False


def scenario_text(casino: Casino, actor: Actor, filters: Mapping[str, str | None]) -> str:
    head, burn, entries = _read(casino, actor, filters)
    while playing := [entry for entry in entries if entry.drafts]:
        text = _text(head, burn, entries)
        if (failed := _first_failure(text)) is None:
            return text
        # A fault can spoil the round after its own.
        suspects = playing[max(0, failed - 2) : failed][::-1]
        entry = next((each for each in suspects if len(each.drafts) > 1), suspects[0])
        entry.drafts, entry.is_simplified = entry.drafts[1:], True
    raise BadValue("None of these rounds can be played back. Is it still being dealt?")


def _first_failure(text: str) -> int | None:
    try:
        scenario = parse_scenario(text)
    except BadValue as error:
        if error.field is None:
            raise
        return int(error.field)
    (result,) = play([scenario])
    return result.first_failed


def _read(
    casino: Casino, actor: Actor, filters: Mapping[str, str | None]
) -> tuple[Draft, str, list[_Entry]]:
    with casino.read(actor, Permission.AUDIT) as cache:
        zone, sql = casino.installation.timezone, cache.sql
        wanted = parse_filter(filters, casino.currency, zone, bet_labels(sql))
        records = list(islice(every_round(sql, wanted), _MOST_ROUNDS + 1))
        if not records:
            raise BadValue("No round matches.")
        if len({(r["table"], r["shoe"]) for r in records}) > 1 or len(records) > _MOST_ROUNDS:
            raise BadValue("A scenario takes one shoe. Give --table and --shoe, or --number too.")
        rounds = sorted((get_by_id(cache, Round, r["id"]) for r in records), key=lambda r: r.number)
        histories = [[logged.event for logged in events_of(sql, each.id)] for each in rounds]
        shoe = cache.get(Shoe, Shoe.id_of(rounds[0].table, rounds[0].shoe))
        protocol = _protocol(rounds, get_by_name(cache, Table, shoe.table).settings.reader.protocol)
        cut_in = shoe.last_round and shoe.last_round - (shoe.rules.cut_card == "one_more")
        aliases: dict[str, str] = {}
        numbers = count(1)

        def alias(patron: str) -> str:
            return aliases.get(patron) or aliases.setdefault(patron, f"P{next(numbers)}")

        entries = [
            _entry(round_, Drafts(round_, history, protocol == "angel", alias), cut_in)
            for round_, history in zip(rounds, histories, strict=True)
        ]
        is_late = any(isinstance(event, FaceRead) for history in histories for event in history)
        head = {"protocol": protocol, "faces": "late" if is_late else None}
        return head | {"currency": casino.currency.code}, _burn(shoe, rounds[0]), entries


def _protocol(rounds: list[Round], tables: str) -> str:
    """The table's reader may have been changed since, and a defined one deals as `barcode` does."""
    origins = {origin for each in rounds for origin in each.deal.origins.values()}
    if Origin.SHOE in origins or (tables == "angel" and Origin.READER not in origins):
        return "angel"
    return "beetek" if tables == "beetek" else "barcode"


def _burn(shoe: Shoe, first: Round) -> str:
    """Only the turned card was ever shown."""
    turned = shoe.burned[0] if shoe.burned and first.rules.burn == "turned_card" else None
    is_whole = shoe.burned and first.rules.cards_to_burn(turned) == len(shoe.burned)
    return faces_text([turned, *[None] * (len(shoe.burned) - 1)]) if is_whole else ""


def _entry(round_: Round, drafts: Drafts, cut_in: int | None) -> _Entry:
    distinct: list[Draft] = []
    for draft in drafts:
        distinct += [draft] * (draft not in distinct)
    lists = {"Held for": dict.fromkeys(drafts.doubts), "Flagged": round_.visible_flags}
    note = " ".join(f"{said} {', '.join(codes)}." for said, codes in lists.items() if codes)
    title = f"{round_.table}, shoe {round_.shoe}, round {round_.number}"
    return _Entry(title, note, round_.rules, round_.dealer, round_.number == cut_in, distinct)


def _text(head: Draft, burn: str, entries: list[_Entry]) -> str:
    """The rules and the dealer are written where they change."""
    playing = [entry for entry in entries if entry.drafts]
    rules, dealer = playing[0].rules, playing[0].dealer
    blocks = [_keys(head | {"dealer": dealer}) + _rules(rules, "rules")]
    for entry in entries:
        note = f"{entry.note} Written more simply than it happened." * entry.is_simplified
        if not entry.drafts:
            blocks.append(f"# {entry.title} is left out: it cannot be played back.\n")
            continue
        keys = {
            "name": entry.title[:80],
            "dealer": entry.dealer if entry.dealer != dealer else None,
            "burn": (entry is playing[0] and burn) or None,
            "cut_card": entry.cut_card or None,
        }
        comment = f"# {said}\n" if (said := note.strip() or entry.note) else ""
        changed = _rules(entry.rules, "round.rules") if entry.rules != rules else ""
        blocks.append(f"{comment}[[round]]\n{_keys(keys | entry.drafts[0])}{changed}")
        rules, dealer = entry.rules, entry.dealer or dealer
    return "\n".join(blocks)


def _rules(rules: Rules, heading: str) -> str:
    if rules.name in BUILT_IN and rules == load_rules(rules.name):
        return _keys({"rules": rules.name})
    return f"\n[{heading}]\n" + rules_text(rules).replace("\n[", f"\n[{heading}.")


def _keys(table: Draft) -> str:
    """tomli-w would spread every bet over several lines."""
    lines = []
    for key, value in table.items():
        if value is None or value == []:
            continue
        line = f"{key} = {_inline(value)}\n"
        if len(line) > _WIDTH and isinstance(value, list):
            line = f"{key} = [\n" + "".join(f"    {_inline(each)},\n" for each in value) + "]\n"
        elif len(line) > _WIDTH and isinstance(value, dict):
            line = _keys({f"{key}.{name}": each for name, each in value.items()})
        lines.append(line)
    return "".join(lines)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{key} = {_inline(each)}" for key, each in value.items() if each is not None)
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return json.dumps(value, ensure_ascii=False)
