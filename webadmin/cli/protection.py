"""`sabot protection`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from webadmin.cli.options import casino_in, data_option, json_option, progress_bar, say

if TYPE_CHECKING:
    from domain.application.protection.queries import Listed
    from domain.game.money import Currency


@click.command()
@data_option
@json_option
def protection(data: Path, as_json: bool) -> None:
    """Bring the analysis of play up to date, and print its findings, one a line."""
    from domain.application.access import Actor
    from domain.application.audit.queries import log_length
    from domain.application.protection.analyst import Analyst
    from domain.application.protection.queries import findings

    with casino_in(data) as casino:
        with progress_bar("Events", log_length(casino)) as progress:
            Analyst(casino).catch_up(progress)
        listed = findings(casino, Actor.system(), most=None).findings
    for each in listed:
        line = f"{each.finding.kind}: {each.told.text}"
        click.echo(
            json.dumps(_as_json(each, casino.currency), ensure_ascii=False) if as_json else line
        )
    if not listed:
        say("There are no findings.")


def _as_json(listed: "Listed", currency: "Currency") -> dict[str, object]:
    from domain.clock import utc_text

    finding = listed.finding
    as_they_are = "id", "kind", "bet", "members", "patrons", "staff", "chance", "tables"
    return {name: getattr(finding, name) for name in as_they_are} | {
        "text": listed.told.text,
        "cost": currency.plain(finding.cost),
        "staked": currency.plain(finding.staked),
        "first_at": utc_text(finding.first_at),
        "last_at": utc_text(finding.last_at),
        "rounds": finding.rounds,
    }
