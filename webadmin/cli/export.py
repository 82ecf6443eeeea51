"""`sabot export`: rounds or bets, for programs and spreadsheets, or a shoe as a scenario."""

from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from domain.errors import BadValue
from domain.views.rounds.round_filter import PARAMETERS
from webadmin.cli.options import casino_in, data_option, options_for, say
from webadmin.cli.output import chosen_format, format_option, standard_output, whole_file

if TYPE_CHECKING:
    from domain.application.casino import Casino


@click.command()
@data_option
@format_option("jsonl", "scenario")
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
    """Export round records, or their bets, oldest first.

    The format scenario, or a file named .toml, gives a round or a shoe as a script to play again.
    """
    path = None if output == Path("-") else output
    chosen = chosen_format(file_format, path)
    if chosen is None and path and path.suffix.lower() == ".toml":
        chosen = "scenario"
    with (
        casino_in(data) as casino,
        closing(_chunks(casino, chosen or "jsonl", of, filters)) as chunks,
        whole_file(path) if path else standard_output(status_if_closed=0) as file,
    ):
        file.writelines(chunks)
    if path:
        say(f"Wrote {path}.")


def _chunks(
    casino: "Casino", file_format: str, of: str, filters: dict[str, str | None]
) -> Generator[bytes, None, None]:
    from domain.application.access import Actor
    from domain.application.rounds.exports import export_chunks
    from domain.files.round_exports import Export
    from domain.files.spool import spooled

    if file_format != "scenario":
        return spooled(export_chunks(casino, Actor.system(), Export(file_format, of), filters))
    if of != "rounds":
        raise BadValue("A scenario is of rounds, with their bets. Leave out --of.")
    from shoe_driver.scenarios.export import scenario_text

    return (text.encode() for text in [scenario_text(casino, Actor.system(), filters)])


export.params += options_for(PARAMETERS)
