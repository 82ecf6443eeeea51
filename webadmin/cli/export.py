"""`sabot export`: rounds or bets, for programs and spreadsheets."""

from contextlib import closing
from pathlib import Path

import click

from domain.views.rounds.round_filter import PARAMETERS
from webadmin.cli.options import casino_in, data_option, options_for, say
from webadmin.cli.output import chosen_format, format_option, standard_output, whole_file


@click.command()
@data_option
@format_option("jsonl")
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
    from domain.application.rounds.exports import export_chunks
    from domain.files.round_exports import Export
    from domain.files.spool import spooled

    path = None if output == Path("-") else output
    wanted = Export(chosen_format(file_format, path) or "jsonl", of)
    with (
        casino_in(data) as casino,
        closing(spooled(export_chunks(casino, Actor.system(), wanted, filters))) as chunks,
        whole_file(path) if path else standard_output(status_if_closed=0) as file,
    ):
        file.writelines(chunks)
    if path:
        say(f"Wrote {path}.")


export.params += options_for(PARAMETERS)
