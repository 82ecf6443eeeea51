"""`sabot scenario`."""

import json
from collections import Counter
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

from domain.errors import BadValue
from webadmin.cli.options import progress_bar, protocol_option, say
from webadmin.cli.output import standard_output

if TYPE_CHECKING:
    from shoe_driver.protocols import Protocol
    from shoe_driver.scenarios.playing import Result
    from shoe_driver.scenarios.script import Scenario

_MOST_FAILURES_SHOWN = 50


@click.command()
@click.argument("files", nargs=-1, metavar="FILE…", type=click.Path(path_type=Path))
@click.option("--acceptance", is_flag=True, help="Play the acceptance pack, on every protocol.")
@protocol_option("In place of each script's: one of {}, or a reader's file.", required=False)
# Not from SABOT_DATA, which may well name the live installation.
@click.option("--data", type=click.Path(path_type=Path), help="Keep the rounds in this folder.")
@click.option("--json", "as_json", is_flag=True, help="Print one round record a line.")
def scenario(
    files: tuple[Path, ...],
    acceptance: bool,
    protocol: str | None,
    data: Path | None,
    as_json: bool,
) -> None:
    """Play scripted rounds through the real path, and check what they expect."""
    from shoe_driver.reader_file import load_protocol
    from shoe_driver.scenarios.playing import currency_of, play
    from shoe_driver.scenarios.script_file import load_scenario

    if acceptance == bool(files):
        raise BadValue("Give either the scripts to play or --acceptance.")
    spoken, currency = load_protocol(protocol) if protocol else None, currency_of(data)
    scenarios = [load_scenario(file, spoken, currency) for file in files] or _pack(spoken)
    done = count(1)
    with progress_bar("Rounds", sum(len(each.rounds) for each in scenarios)) as progress:
        results = list(play(scenarios, data, lambda: progress(next(done))))
    status = int(any(result.failures for result in results))
    with standard_output(status_if_closed=status) as output:
        for result in results:
            if as_json:
                lines = (json.dumps(record, ensure_ascii=False) for record in result.records)
                output.writelines(f"{line}\n".encode() for line in lines)
            _report(result, as_json)
    raise click.exceptions.Exit(status)


def _pack(protocol: "Protocol | None") -> list["Scenario"]:
    """The pack is sound, so if its cards do not fit the drawing rules, those are at fault."""
    from shoe_driver.protocols import PROTOCOLS
    from shoe_driver.scenarios.acceptance import FOLDER, load_pack

    say(f"The acceptance pack is in {FOLDER}")
    protocols = [protocol] if protocol else list(PROTOCOLS.values())
    for each in protocols:
        each.check_codes({})
    try:
        return [scenario for each in protocols for scenario in load_pack(each)]
    except BadValue as error:
        say(f"The acceptance pack failed. {error}")
        raise click.exceptions.Exit(1) from error


def _report(result: "Result", as_json: bool) -> None:
    played, failures = result.scenario, result.failures
    if unasked := played.unasked_shoes:
        say(
            f"{played.name}: the shoe was spent, so a new one began at round {unasked[0]}"
            + (f" and at {len(unasked) - 1:,} later ones." if unasked[1:] else ".")
        )
    for failure in failures[:_MOST_FAILURES_SHOWN]:
        say(failure)
    statuses = Counter(record["status"] for record in result.records)
    rounds = ", ".join(f"{number:,} {status}" for status, number in statuses.items()) or "no rounds"
    verdict = f"{len(failures):,} failed" if failures else "passed"
    click.echo(f"{played.name} on {played.protocol.name}: {rounds}; {verdict}.", err=as_json)
