"""`sabot replay`."""

import json
import tempfile
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from webadmin.cli.options import codes_option, json_option, protocol_option, rules_option, say

if TYPE_CHECKING:
    from domain.views.rounds.record import RoundRecord

_COLUMNS = "{:>4} {:>5}  {:<7}  {:<12} {:>1}  {:<12} {:>1}  {:<6}  {}"


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@protocol_option()
@rules_option
@codes_option
# Not from SABOT_DATA, which may well name the live installation.
@click.option("--data", type=click.Path(path_type=Path), help="Keep the rounds in this folder.")
@json_option
def replay(
    file: Path, protocol: str, rules: str, codes: Path | None, data: Path | None, as_json: bool
) -> None:
    """Run raw bytes or a journal through the real path, and print every round."""
    from domain.application.installation.opening import open_simulated
    from domain.game.rules_file import load_rules
    from domain.model.round import Round
    from domain.views.directory import get_by_id
    from domain.views.rounds.round_filter import RoundFilter
    from domain.views.rounds.search import every_round
    from shoe_driver import replay as recordings
    from shoe_driver.code_table import load_codes
    from shoe_driver.feed import open_casino
    from shoe_driver.protocols import unattached
    from shoe_driver.reader_file import load_protocol

    reader = unattached(load_protocol(protocol), load_codes(codes) if codes else {})
    load_rules(rules)
    recordings.check_recording(file, reader)
    statuses: Counter[str] = Counter()
    with (
        tempfile.TemporaryDirectory(prefix="sabot-") as scratch,
        open_casino(open_simulated(data or Path(scratch))) as casino,
    ):
        table = recordings.replay(casino, file, reader, rules)
        if not as_json:
            headings = "Shoe", "Round", "Status", "Player", "", "Banker", "", "Winner", "Notes"
            click.echo(_COLUMNS.format(*headings))
        with casino.store.read() as cache:
            for record in every_round(cache.sql, RoundFilter(table=table)):
                statuses[record["status"]] += 1
                if as_json:
                    click.echo(json.dumps(record, ensure_ascii=False))
                    continue
                held = record["status"] == "held"
                holds = get_by_id(cache, Round, record["id"]).holds.values() if held else ()
                click.echo(_line(record, list(holds)))
    say(", ".join(f"{count} {status}" for status, count in statuses.items()) or "No rounds.")


def _line(record: "RoundRecord", holds: list[str]) -> str:
    from domain.game.cards import Card

    def hand(codes: list[str | None], total: int | None) -> tuple[str, str]:
        cards = " ".join(str(Card.parse(code)) if code else "?" for code in codes)
        return cards, "" if total is None else str(total)

    return _COLUMNS.format(
        record["shoe"],
        record["number"],
        record["status"],
        *hand(record["player"], record["player_total"]),
        *hand(record["banker"], record["banker_total"]),
        record["winner"] or "",
        ", ".join([flag.replace("_", " ") for flag in record["flags"]] + holds),
    ).rstrip()
