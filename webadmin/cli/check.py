"""`sabot check`: referee a hand history from elsewhere."""

import json
from collections import Counter
from typing import IO

import click

from webadmin.cli.options import json_option, say
from webadmin.cli.output import standard_output


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option(
    "--column",
    "choices",
    multiple=True,
    metavar="FIELD=HEADER",
    help="Say which column holds cards, player, banker, player_total, banker_total or winner."
    " HEADER may be a number such as #3, a nested JSON key such as result.winner,"
    " or empty to leave the field out.",
)
@click.option("--encoding", metavar="NAME", help="If not UTF-8 or UTF-16: gb18030, big5, cp1252…")
@json_option
def check(file: IO[bytes], choices: tuple[str, ...], encoding: str | None, as_json: bool) -> int:
    """Referee a hand history in CSV, TSV, XLSX, JSON or JSON Lines, of up to 50 MB.

    Checks each row's draws, and its totals and winner where given. With no cards, checks the
    totals against the winner. Exits with 1 if a row is at fault, and with 2 if the file cannot be
    read.
    """
    from domain.files.histories.history import History
    from domain.files.histories.limits import Limits
    from domain.files.histories.referee import Verdict

    history = History(file, Limits(), choices, encoding)
    for note in history.notes:
        say(note)
    counts = Counter[Verdict]()
    with standard_output(status_if_closed=2) as output:
        for found in history.findings():
            counts[found.verdict] += 1
            if as_json:
                line = {"row": found.row, "verdict": found.verdict, "problem": found.problem}
                output.write(f"{json.dumps(line, ensure_ascii=False)}\n".encode())
            elif found.problem:
                said = f"Row {found.row} ({found.where}): {found.verdict}. {found.problem}\n"
                output.write(said.encode())
    for note in history.closing_notes():
        say(note)
    ok, faults, skipped = (counts[verdict] for verdict in Verdict)
    click.echo(
        f"{counts.total():,} {'row' if counts.total() == 1 else 'rows'}:"
        f" {ok:,} ok, {faults:,} at fault, {skipped:,} skipped.",
        err=as_json,
    )
    return 1 if faults else 0
