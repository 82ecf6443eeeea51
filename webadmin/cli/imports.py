"""`sabot patron import` and `sabot user import`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click

from webadmin.cli.options import casino_in, data_option, json_option, say

if TYPE_CHECKING:
    from domain.application.imports import Importer


def _import_command(function: Callable[..., None]) -> click.Command:
    for option in (
        json_option,
        click.option("--encoding", metavar="NAME", help="If not UTF-8 or UTF-16: gb18030, big5…"),
        click.option("--dry-run", is_flag=True, help="Only say what would change."),
        data_option,
        click.argument("file", type=click.File("rb")),
    ):
        function = option(function)
    return click.command("import")(function)


@_import_command
def import_members(**given: Any) -> None:
    """Add and update members from a CSV or XLSX file: all of its rows, or none.

    Its columns are number, and any of name, status (active, watch or excluded), reason and until.
    A blank cell changes nothing.
    """
    from domain.application.patrons import importing

    _run(importing.import_members, **given)


@_import_command
def import_staff(**given: Any) -> None:
    """Add and update users from a CSV or XLSX file: all of its rows, or none.

    Its columns are name and role, and perhaps enabled (yes or no). It holds no passwords.
    """
    from domain.application.staff import importing

    _run(importing.import_staff, **given)


@click.group(commands=[import_members])
def patron() -> None:
    """Manage members."""


def _run(
    importer: "Importer",
    file: IO[bytes],
    data: Path,
    dry_run: bool,
    encoding: str | None,
    as_json: bool,
) -> None:
    from dataclasses import asdict

    from domain.application.access import Actor

    with casino_in(data) as casino:
        done = importer(casino, Actor.system(), file, encoding, dry_run)
    if as_json:
        click.echo(json.dumps(asdict(done), ensure_ascii=False))
        return
    for note in done.notes:
        say(note)
    counts = f"{done.added:,} new, {done.updated:,} updated and {done.unchanged:,} unchanged"
    say(f"Dry run: {counts}. Nothing was stored." if dry_run else f"Imported: {counts}.")
