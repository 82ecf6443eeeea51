"""Whole installations: `backup`, `restore` and `move`."""

from pathlib import Path

import click

from domain.errors import BadValue
from webadmin.cli.options import data_option, database_option, say


@click.command()
@data_option
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), metavar="FILE")
def backup(data: Path, output: Path) -> int:
    """Copy an installation into one file, while play goes on."""
    from domain.application.installation import open_installation
    from domain.application.installation.backups import back_up
    from domain.clock import system_clock

    manifest, fault = back_up(open_installation(data, as_stored=True), output, system_clock())
    if fault:
        say(f"Wrote {output}, but its log does not verify and cannot be restored. {fault}")
        return 1
    say(f"Wrote {output} with {manifest.position:,} events. It holds the keys: guard it.")
    return 0


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@data_option
@database_option("Restore into this empty PostgreSQL database, in place of SQLite.")
def restore(file: Path, data: Path, database: str) -> None:
    """Bring back a backup, once it verifies. It never overwrites."""
    from domain.application.installation.backups import restore_backup

    manifest = restore_backup(file, data, database, say)
    say(f"Restored {manifest.position:,} events, as of {manifest.made_at}. The log verifies.")


@click.command()
@data_option
@database_option("An empty PostgreSQL database.  [required]")
def move(data: Path, database: str) -> None:
    """Move an installation from SQLite to PostgreSQL, with every hash unchanged."""
    from domain.application.installation import open_installation
    from domain.application.installation.moving import move_installation

    if not database:
        raise BadValue("Give the PostgreSQL database's URL with --database.")
    head = move_installation(open_installation(data), database, say)
    say(f"Moved {head.position:,} events. The last hash is still {head.hash}.")
    say("sabot.db is sealed and no longer used. If Sabot is running, restart it.")
