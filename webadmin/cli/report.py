"""`sabot report`: the figures of gaming days."""

from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING

import click

from domain.errors import BadValue
from domain.views.reports.parameters import BOOKS, PARAMETERS, PARTS
from webadmin.cli.columns import aligned, book_table
from webadmin.cli.options import casino_in, data_option, json_option, options_for, say
from webadmin.cli.output import chosen_format, format_option, standard_output, whole_file

if TYPE_CHECKING:
    from domain.application.installation import Installation
    from domain.views.patrons.visits import VisitView
    from domain.views.reports.dealers import DealerLine
    from domain.views.reports.figures import Figures
    from domain.views.reports.report import Report


@click.command()
@data_option
@json_option
@format_option("a table to read")
@click.option(
    "--of",
    type=click.Choice(PARTS),
    default="lines",
    help="The report's lines or its signed days' adjustments, or another report.",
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
    from domain.application.books import reports as books
    from domain.application.reports import days, queries
    from domain.application.reports.dealers import dealers
    from domain.files.report_exports import ReportFile

    if as_json and file_format not in (None, "jsonl"):
        raise BadValue(f"Give --json or --format {file_format}, not both.")
    chosen = chosen_format("jsonl" if as_json else file_format, output)
    with casino_in(data) as casino:
        currency, calendar = casino.currency, casino.installation.calendar
        as_file = ReportFile(chosen or "csv", of)
        if of in BOOKS:
            sheet = books.sheet(casino, Actor.system(), of, given)
            is_empty, chunks = not sheet.rows, as_file.sheet_chunks(sheet)
            if not chosen:
                sheets = [sheet] * bool(sheet.rows)
                if sheets and of == "master":
                    unsorted = given | {"sort": None}
                    sheets.append(books.sheet(casino, Actor.system(), "master-totals", unsorted))
                chunks = iter(["\n".join(map(book_table, sheets)).encode()])
        elif of == "ratings":
            visits = queries.ratings(casino, Actor.system(), given)
            is_empty, chunks = not visits, as_file.visit_chunks(visits, currency, calendar)
            if not chosen:
                chunks = iter([_visits(visits, casino.installation).encode()] if visits else [])
        elif of == "dealers":
            lines = dealers(casino, Actor.system(), given)
            is_empty, chunks = not lines, as_file.dealer_chunks(lines)
            if not chosen:
                chunks = iter([_dealers(lines).encode()] if lines else [])
        else:
            found = days.report(casino, Actor.system(), given)
            is_empty, chunks = not found.lines, as_file.chunks(found, currency)
            if not chosen and of == "lines":
                chunks = iter([] if is_empty else [_table(found, casino.installation).encode()])
    if casino.installation.simulated:
        say("Simulated: no real cards and no real money.")
    if is_empty:
        say("Nothing was played that matches.")
    with whole_file(output) if output else standard_output(status_if_closed=0) as file:
        file.writelines(chunks)
    if output:
        say(f"Wrote {output}.")


report.params += options_for(PARAMETERS)


def _table(found: "Report", installation: "Installation") -> str:
    from domain.views.reports.figures import NAMES, RATIOS

    by, zone = found.query.by, installation.timezone
    every = [line.figures for line in found.lines]
    always = ("rounds", "turnover", "win", "theo")
    names = [
        name
        for name in NAMES + found.total.extra_names
        if name in always or any(getattr(f, name) for f in every)
    ]

    def cells(figures: "Figures", blank: tuple[str, ...] = ()) -> list[str]:
        written = figures.written(installation.currency)
        return ["" if name in blank else _cell(name, written.get(name)) for name in names]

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
    if found.total.unkeyed_rounds is None:
        return aligned(rows, len(by))
    return aligned(rows, len(by)) + (
        "Where bets are not keyed, win and hold are by the counts made so far.\n"
        "Turnover, theo, commission and variance cover only the other tables.\n"
    )


def _visits(visits: list["VisitView"], installation: "Installation") -> str:
    currency, amounts = installation.currency, ("average_bet", "buy_ins", "win", "theo")
    headings = ["sat down", "table", "seat", "member", "basis", "rounds"]
    rows = [[*headings, *(name.replace("_", " ") for name in amounts), currency.code]]
    for visit in visits:
        at = f"{visit.seated_at.astimezone(installation.timezone):%Y-%m-%d %H:%M %Z}"
        row = [at, visit.table, visit.seat, visit.who.member_number or "-", visit.basis.value]
        money = (getattr(visit, name) for name in amounts)
        shown = ("-" if each is None else currency.shown(each) for each in money)
        rows.append([*row, f"{visit.rounds:,}", *shown, "" if visit.left_at else "seated"])
    return aligned(rows, len(headings) - 1)


def _dealers(lines: list["DealerLine"]) -> str:
    rows = [[*(name.replace("_", " ") for name in lines[0]._fields), ""]]
    rows += [[who or "-", *(_cell("", each) for each in figures), ""] for who, *figures in lines]
    return aligned(rows, 1)


def _cell(name: str, value: int | Decimal | None) -> str:
    return "-" if value is None else f"{value:.1%}" if name == "hold" else f"{value:,}"
