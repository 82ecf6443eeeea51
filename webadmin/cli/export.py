"""`sabot export`: rounds or bets, for programs and spreadsheets."""

import sys
from contextlib import closing
from pathlib import Path

import click

from domain.errors import BadValue
from domain.views.round_filter import PARAMETERS
from webadmin.cli.options import casino_in, data_option, say
from webadmin.cli.output import standard_output, whole_file

_FORMATS = ("jsonl", "csv", "xlsx")


@click.command()
@data_option
@click.option(
    "--format",
    "file_format",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="By default that of the file's name, or jsonl.",
)
@click.option("--of", type=click.Choice(["rounds", "bets"]), default="rounds", show_default=True)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
    help="Write this file instead of printing.",
)
def export(
    data: Path, file_format: str | None, of: str, output: Path | None, **filters: str | None
) -> None:
    """Export round records, or their bets, oldest first."""
    from domain.application.access import Actor
    from domain.application.exports import export_chunks
    from domain.views.exports import Export

    path = None if output == Path("-") else output
    suffix = path.suffix[1:].lower() if path else None
    wanted = Export(file_format or (suffix if suffix and suffix in _FORMATS else "jsonl"), of)
    if wanted.format == "xlsx" and not path and sys.stdout.isatty():
        raise BadValue("A workbook cannot be shown in a terminal. Name a file with -o.")
    with (
        casino_in(data) as casino,
        closing(export_chunks(casino, Actor.system(), wanted, filters)) as chunks,
        whole_file(path) if path else standard_output(status_if_closed=0) as file,
    ):
        file.writelines(chunks)
    if path:
        say(f"Wrote {path}.")


export.params += [
    click.Option([f"--{name.replace('_', '-')}"], help=meaning)
    for name, meaning in PARAMETERS.items()
]
