"""`sabot report`: the figures of gaming days."""

from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING

import click

from domain.errors import BadValue
from domain.views.reports.parameters import PARAMETERS
from webadmin.cli.options import casino_in, data_option, json_option, options_for, say
from webadmin.cli.output import chosen_format, format_option, standard_output, whole_file

if TYPE_CHECKING:
    from domain.application.installation import Installation
    from domain.views.reports.figures import Figures
    from domain.views.reports.report import Report


@click.command()
@data_option
@json_option
@format_option("a table to read")
@click.option(
    "--of",
    type=click.Choice(["lines", "adjustments"]),
    default="lines",
    help="What a file holds: the report's lines, or the adjustments to its signed days.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="Write this file instead of printing.",
)
def report(
    data: Path,
    as_json: bool,
    file_format: str | None,
    of: str,
    output: Path | None,
    **given: str | None,
) -> None:
    """Report turnover, win and theo, by default for each table and gaming day."""
    from domain.application.access import Actor
    from domain.application.reports import days
    from domain.files.report_exports import ReportFile

    if as_json and file_format not in (None, "jsonl"):
        raise BadValue(f"Give --json or --format {file_format}, not both.")
    chosen = chosen_format("jsonl" if as_json else file_format, output)
    with casino_in(data) as casino:
        found = days.report(casino, Actor.system(), given)
    if casino.installation.simulated:
        say("Simulated: no real cards and no real money.")
    if not found.lines:
        say("Nothing was played that matches.")
    with whole_file(output) if output else standard_output(status_if_closed=0) as file:
        if chosen or of != "lines":
            file.writelines(ReportFile(chosen or "csv", of).chunks(found, casino.currency))
        elif found.lines:
            file.write(_table(found, casino.installation).encode())
    if output:
        say(f"Wrote {output}.")


report.params += options_for(PARAMETERS)


def _table(found: "Report", installation: "Installation") -> str:
    """Never wrapped or cut to fit the terminal, which could hide digits."""
    from rich.cells import cell_len

    from domain.views.reports.figures import NAMES, RATIOS

    by, zone = found.query.by, installation.timezone
    every = [line.figures for line in found.lines]
    always = ("rounds", "turnover", "win", "theo")
    names = [name for name in NAMES if name in always or any(getattr(f, name) for f in every)]

    def cells(figures: "Figures", blank: tuple[str, ...] = ()) -> list[str]:
        written = figures.written(installation.currency)
        return ["" if name in blank else _cell(name, written[name]) for name in names]

    blank = [""] * len(by)
    rows = [[*by, *(name.replace("_", " ") for name in names), installation.currency.code]]
    for line in found.lines:
        signature = f"signed by {line.sign_off.by}" if line.sign_off else ""
        keys = [value or "-" for value in line.labels.values()]
        rows.append([*keys, *cells(line.figures), "now" if line.adjustments else signature])
        if line.signed and line.adjustments:
            rows.append([*blank, *cells(line.signed), f"as {signature}"])
        for each in line.adjustments:
            note = f"{each.at.astimezone(zone):%Y-%m-%d %H:%M %Z}: {each.cause}"
            rows.append([*blank, *cells(each.change, RATIOS), note])
    rows.append(["Total", *blank[1:], *cells(found.total), ""])
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(place: int, text: str) -> str:
        room = " " * (widths[place] - cell_len(text))
        return room + text if len(by) <= place < len(widths) - 1 else text + room

    return "".join("  ".join(padded(*c) for c in enumerate(row)).rstrip() + "\n" for row in rows)


def _cell(name: str, value: int | Decimal | None) -> str:
    return "-" if value is None else f"{value:.1%}" if name == "hold" else f"{value:,}"
