"""`sabot verify`, `sabot checkpoint` and `sabot evidence`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from webadmin.cli import options
from webadmin.cli.options import casino_in, data_option, json_option, progress_bar, say

if TYPE_CHECKING:
    from collections.abc import Sequence

    from domain.store.chain import Fault

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_UNPROVEN = (
    "The {}'s signer is unproven: whoever can rewrite it can also sign it with a key of their own. "
    "Give --public-key with a copy of the key that was kept elsewhere."
)


@click.command()
@options.optional_data_option
@click.option("--deep", is_flag=True, help="Also referee every round and compare the read rows.")
@click.option(
    "--checkpoint",
    "checkpoints",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    metavar="FILE",
    help="A checkpoint kept elsewhere, or a folder of them. May be repeated.",
)
@click.option("--pack", type=_FILE, help="Verify an evidence pack. It needs no installation.")
@click.option("--public-key", type=_FILE, help="The key that must have signed it.")
@json_option
@click.pass_context
def verify(
    context: click.Context,
    data: Path | None,
    deep: bool,
    checkpoints: tuple[Path, ...],
    pack: Path | None,
    public_key: Path | None,
    as_json: bool,
) -> None:
    """Check the log, or an evidence pack, and name the first bad event."""
    from domain.audit.keys import read_public_key

    key = read_public_key(public_key) if public_key else None
    if pack:
        if checkpoints or context.get_parameter_source("data") is ParameterSource.COMMANDLINE:
            raise click.UsageError(
                "A pack is verified by itself: leave out --data and --checkpoint."
            )
        faults, facts, summary = _verify_pack(pack, key)
    elif data is None:
        raise click.UsageError("Give --data DIR for an installation, or --pack FILE for a pack.")
    elif key and not checkpoints:
        raise click.UsageError("--public-key needs something signed: give --checkpoint or --pack.")
    else:
        faults, facts, summary = _verify_installation(data, deep, checkpoints, key)
    warnings = []
    if (pack or checkpoints) and not key:
        warnings.append(_UNPROVEN.format("pack" if pack else "checkpoint"))
        say(f"Warning: {warnings[0]}")
    if as_json:
        first = next((fault.position for fault in faults if fault.position is not None), None)
        verdict = {"ok": not faults, "first_bad_event": first, "faults": list(map(asdict, faults))}
        click.echo(json.dumps(verdict | facts | {"warnings": warnings}))
    else:
        for line in [f"FAULT. {fault}" for fault in faults] or summary:
            # A forged file must not get to steer the terminal.
            click.echo("".join(sign if sign.isprintable() else "?" for sign in line))
    context.exit(1 if faults else 0)


_Outcome = tuple["Sequence[Fault]", dict[str, object], list[str]]


def _verify_installation(
    data: Path, deep: bool, paths: tuple[Path, ...], key: str | None
) -> _Outcome:
    from domain.application.access import Actor
    from domain.application.installation import open_installation
    from domain.audit.checkpoint import CheckpointFolder, read_checkpoint
    from domain.audit.results import leave_finding
    from domain.audit.verification import log_length, verify_deeply, verify_log
    from domain.clock import system_clock

    installation = open_installation(data, as_stored=True)
    checkpoints = []
    for path in paths:
        folder = CheckpointFolder(path, installation.id)
        found = folder.all() if path.is_dir() else [read_checkpoint(path)]
        if not found:
            raise click.UsageError(f"{path} holds no checkpoint that this installation wrote.")
        checkpoints += found
    length = log_length(installation)
    with progress_bar("Verifying events", length) as progress:
        finding = verify_log(installation, checkpoints, key, progress)
    lines = [f"The log verifies: {finding.head.position:,} events, head {finding.head.hash}."]
    if deep:
        with progress_bar("Replaying events", length) as progress:
            finding = verify_deeply(installation, finding, progress)
        lines.append(f"Rounds refereed again: {finding.rounds or 0:,}. The read rows agree.")
    leave_finding(installation, finding, system_clock(), Actor.system().name, bool(checkpoints))
    if checkpoints:
        last = max(checkpoints, key=lambda each: each.position)
        lines.append(f"Up to event {last.position:,} it is the log signed at {last.time}.")
    else:
        lines.append("A cut tail or a whole rewrite shows only against a --checkpoint.")
    facts: dict[str, object] = {
        "installation": installation.id,
        "events": finding.head.position,
        "hash": finding.head.hash,
        "rounds": finding.rounds,
        "checkpoints": len(checkpoints),
    }
    return finding.faults, facts, lines


def _verify_pack(path: Path, key: str | None) -> _Outcome:
    from domain.audit.pack_check import verify_pack

    found = verify_pack(path, key)
    facts = {name: value for name, value in asdict(found).items() if name != "faults"}
    summary = [
        f"The pack verifies: {found.title}.",
        f"Events: {found.events:,}. Rounds refereed again: {found.rounds:,}.",
        f"Signed at {found.made_at} with the key {found.public_key}.",
    ]
    if found.simulated:
        summary.append("It comes from a simulated installation: no real play.")
    return found.faults, facts, summary


@click.command()
@data_option
@click.option("--public-key", is_flag=True, help="Print the public key as PEM instead.")
@click.option("--json", is_flag=True, hidden=True, expose_value=False)  # it is JSON in any case
def checkpoint(data: Path, public_key: bool) -> None:
    """Print a signed checkpoint of the log's head, to be kept elsewhere."""
    from domain.application.audit.checkpoints import sign_head
    from domain.application.installation import open_installation
    from domain.audit.keys import Signer, as_pem
    from domain.audit.verification import log_length
    from domain.clock import system_clock

    installation = open_installation(data)
    if public_key:
        click.echo(as_pem(Signer.of(installation.folder).public_key), nl=False)
        return
    with progress_bar("Verifying events", log_length(installation)) as progress:
        signed = sign_head(installation, system_clock, progress)
    click.echo(signed.text(), nl=False)


@click.command()
@data_option
@click.option("--round", "round_id", metavar="ID", help="The round with this id.")
@click.option("--table", metavar="NAME", help="With --shoe: that whole shoe.")
@click.option("--shoe", type=click.IntRange(min=0), metavar="N")
@click.option("--number", type=click.IntRange(min=1), metavar="N", help="One round of that shoe.")
@click.option("--case", "case_id", metavar="ID", help="A case of game protection, with its rounds.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to make. By default it is named for its subject.",
)
def evidence(
    data: Path,
    round_id: str | None,
    table: str | None,
    shoe: int | None,
    number: int | None,
    case_id: str | None,
    output: Path | None,
) -> None:
    """Write a signed evidence pack for a round, a shoe or a case, and print its name."""
    from domain.application.access import Actor
    from domain.application.audit.evidence import case_evidence, round_evidence, shoe_evidence
    from domain.model.round import Round
    from webadmin.drawing.evidence_pack import file_name, pack_of

    with casino_in(data) as casino:
        is_placed = (table, shoe, number) != (None, None, None)
        if case_id and not (round_id or is_placed):
            gathered = case_evidence(casino, Actor.system(), case_id)
        elif round_id and not (case_id or is_placed):
            gathered = round_evidence(casino, Actor.system(), round_id)
        elif round_id or case_id or table is None or shoe is None:
            raise click.UsageError(
                "Give either --round ID, or --case ID, or --table NAME and --shoe N."
            )
        elif number:
            gathered = round_evidence(casino, Actor.system(), str(Round.id_of(table, shoe, number)))
        else:
            gathered = shoe_evidence(casino, Actor.system(), table, shoe)
        content = pack_of(gathered, casino.installation)
    output = output or Path(file_name(gathered))
    with output.open("xb") as file:  # evidence is never overwritten
        file.write(content)
    click.echo(output)
