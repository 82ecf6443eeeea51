"""Setting up an installation: `init`, `table`, `user`, `token` and `rebuild`."""

import sys
from pathlib import Path

import click
from click.core import ParameterSource

from domain.errors import BadValue
from webadmin.cli import options
from webadmin.cli.imports import import_staff
from webadmin.cli.options import casino_in, data_option, database_option, progress_bar, say

_ROLES = ("dealer", "supervisor", "auditor", "admin", "surveillance", "cashier", "device")
_LONGEST_PASSWORD_LINE = 1000


@click.command()
@data_option
@click.option("--currency", default="USD", show_default=True, help="An ISO 4217 code.")
@click.option("--timezone", default="UTC", show_default=True, help="Such as Asia/Macau.")
@database_option("An empty PostgreSQL database, in place of SQLite.")
@click.option(
    "--join",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Add this host to an installation on PostgreSQL. DIR has its sabot.toml and keys.",
)
def init(data: Path, currency: str, timezone: str, database: str, join: Path | None) -> None:
    """Make an installation. It never overwrites one."""
    from domain.application.installation import create_installation
    from domain.application.installation.opening import join_installation

    if join:
        source_of = click.get_current_context().get_parameter_source
        if {source_of("currency"), source_of("timezone")} != {ParameterSource.DEFAULT}:
            raise BadValue("A host that joins takes the installation's currency and time zone.")
        join_installation(data, join, database)
        say(f"{data} has joined the installation. Next: `sabot floor --name NAME` or `sabot web`.")
        return
    made = create_installation(data, currency, timezone, database_url=database)
    say(f"Made an installation in {data} ({made.currency.code}, {made.timezone.key}).")
    say("Next: `sabot table add`, `sabot user add` and `sabot serve`.")


@click.group()
def table() -> None:
    """Manage tables."""


@table.command("add")
@click.argument("name")
@data_option
@click.option("--port", required=True, help="A device, COMn, socket://HOST:PORT or rfc2217://…")
@options.protocol_option()
@options.rules_option
@options.line_option
@options.codes_option
@click.option("--floor", default="main", show_default=True, help="The floor that reads it.")
@click.option("--pit", default="", help="The pit that it belongs to.")
@click.option("--unkeyed", is_flag=True, help="Its bets are not keyed, and its patrons are rated.")
@click.option("--terminals", type=int, default=0, help="How many it has, up to 300.")
@click.option("--countdown", type=int, default=0, help="Close betting after so many seconds.")
def add_table(
    name: str,
    data: Path,
    port: str,
    protocol: str,
    rules: str,
    line: str | None,
    codes: Path | None,
    floor: str,
    pit: str,
    unkeyed: bool,
    terminals: int,
    countdown: int,
) -> None:
    """Add a table. It records cards from then on, with or without a dealer."""
    from domain.application import tables
    from domain.application.access import Actor
    from domain.model.table import DEFAULT_FLOOR, Settings
    from shoe_driver.code_table import load_codes
    from shoe_driver.ports import make_reader, port_identity
    from shoe_driver.reader_file import load_protocol

    with casino_in(data) as casino:
        spoken, own_codes = load_protocol(protocol), load_codes(codes) if codes else None
        # Another floor's devices are on another host.
        reader = make_reader(port, spoken, line, own_codes, must_exist=floor == DEFAULT_FLOOR)
        profile, own_rules = tables.profile_or_file(casino, rules)
        settings = Settings(
            reader,
            profile,
            floor,
            pit=pit,
            keyed=not unkeyed,
            terminals=terminals,
            countdown=countdown,
        )
        name = tables.add_table(casino, Actor.system(), name, settings, port_identity, own_rules)
    say(f"Added {name}: {protocol} on {reader.port} at {reader.line}, with the rules {profile}.")


@table.command("display")
@click.argument("name")
@data_option
def add_display(name: str, data: Path) -> None:
    """Print the path of a new read-only link to the table's display."""
    from domain.application import staff
    from domain.application.access import Actor

    with casino_in(data) as casino:
        click.echo(f"/display/{staff.add_display_link(casino, Actor.system(), name)}")


@click.group(commands=[import_staff])
def user() -> None:
    """Manage staff."""


_password_option = click.option(
    "--password-stdin", is_flag=True, help="Read the password from standard input."
)


@user.command("add")
@click.argument("name")
@data_option
@click.option("--role", required=True, type=click.Choice(_ROLES))
@_password_option
@click.option("--table", "tables", multiple=True, help="One of a device's. It may be repeated.")
def add_user(
    name: str, data: Path, role: str, password_stdin: bool, tables: tuple[str, ...]
) -> None:
    """Add a user. A device has no password, and acts through a token."""
    from domain.application import staff
    from domain.application.access import Actor
    from domain.model.staff import Role

    with casino_in(data) as casino:
        password = None if role == Role.DEVICE else _password(password_stdin)
        name = staff.add_user(casino, Actor.system(), name, Role(role), password, tables)
    say(f"Added {name} as {role}.")


@user.command("tables")
@click.argument("name")
@click.argument("tables", nargs=-1)
@data_option
def set_tables(name: str, tables: tuple[str, ...], data: Path) -> None:
    """Give a device these tables, in place of any that it had."""
    from domain.application.access import Actor
    from domain.application.staff import accounts

    with casino_in(data) as casino:
        accounts.set_tables(casino, Actor.system(), name, tables)
    say(f"{name} has {', '.join(tables) or 'no tables'}.")


@user.command("password")
@click.argument("name")
@data_option
@_password_option
def reset_password(name: str, data: Path, password_stdin: bool) -> None:
    """Give a user a new password. This also lifts a lock-out."""
    from domain.application import staff
    from domain.application.access import Actor

    with casino_in(data) as casino:
        staff.reset_password(casino, Actor.system(), name, _password(password_stdin))
    say(f"{name} has a new password.")


def _password(from_stdin: bool) -> str:
    if from_stdin:
        try:
            return sys.stdin.readline(_LONGEST_PASSWORD_LINE).rstrip("\r\n")
        except UnicodeDecodeError as error:
            raise BadValue("The password is not text in this terminal's encoding.") from error
    if not sys.stdin.isatty():
        raise BadValue("Give the password on standard input, with --password-stdin.")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))


@click.group()
def token() -> None:
    """Manage API tokens."""


@token.command("add")
@click.argument("name")
@data_option
@click.option("--label", default="", help="What the token is for.")
def add_token(name: str, data: Path, label: str) -> None:
    """Print an API bearer token that acts as this user. It is shown only once."""
    from domain.application import staff
    from domain.application.access import Actor

    with casino_in(data) as casino:
        click.echo(staff.add_token(casino, Actor.system(), name, label))


@click.command()
@data_option
def rebuild(data: Path) -> None:
    """Make the read rows again from the log. Cards wait in the journal meanwhile."""
    from domain.application.access import Actor
    from domain.application.audit.queries import log_length
    from domain.application.audit.rebuild import forget_analysis, rebuild_read_rows

    with casino_in(data) as casino, progress_bar("Rebuilding", log_length(casino)) as progress:
        events = rebuild_read_rows(casino, Actor.system(), progress)
        forget_analysis(casino.installation)
    say(f"Rebuilt the read rows from {events:,} events.")
