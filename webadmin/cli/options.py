"""What the subcommands share: their common options, the progress bar and the installation."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from domain.errors import BadValue

if TYPE_CHECKING:
    from domain.application.casino import Casino

Command = TypeVar("Command", bound=Callable[..., object])

_PATH = click.Path(path_type=Path)


class _ProtocolOption(click.Option):
    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        from shoe_driver.protocols import PROTOCOLS  # slow to import

        self.help = (self.help or "").format(", ".join(PROTOCOLS))
        return super().get_help_record(ctx)


_data_option = partial(
    click.option,
    "--data",
    envvar="SABOT_DATA",
    type=_PATH,
    metavar="DIR",
    help="The installation's folder (or set SABOT_DATA).",
)
data_option, optional_data_option = _data_option(required=True), _data_option()
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
rules_option = click.option(
    "--rules", default="standard", show_default=True, help="A profile, or a TOML file."
)
codes_option = click.option("--codes", type=_PATH, help="A deck's barcodes, as code,card lines.")
line_option = click.option(
    "--line", metavar="9600,8N1", help="Line settings, if not the protocol's usual ones."
)


def protocol_option(
    meaning: str = "One of {}, or a TOML file that defines a reader.", required: bool = True
) -> Callable[[Command], Command]:
    """The protocols' names take the place of `{}`."""
    return click.option("--protocol", cls=_ProtocolOption, required=required, help=meaning)


def database_option(meaning: str) -> Callable[[Command], Command]:
    def not_blank(_context: click.Context, _option: click.Parameter, url: str | None) -> str:
        if url == "":  # as from a shell variable that was not set
            raise BadValue("--database is empty. Give a PostgreSQL URL.")
        return url or ""

    return click.option("--database", metavar="URL", help=meaning, callback=not_blank)


def options_for(parameters: Mapping[str, str]) -> list[click.Option]:
    """A page's query parameters, each with its meaning, as options: `from_day` is `--from-day`."""
    return [
        click.Option([f"--{name.replace('_', '-')}"], help=meaning)
        for name, meaning in parameters.items()
    ]


def casino_in(folder: Path) -> "Casino":
    from domain.application.installation import open_installation
    from shoe_driver.feed import open_casino

    return open_casino(open_installation(folder))


def say(message: str) -> None:
    click.echo(message, err=True)


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields a function that takes the amount done. In a log, it prints a line each tenth."""
    if not sys.stderr.isatty():
        tenths = 0

        def report(done: int) -> None:
            nonlocal tenths
            if total >= 1000 and done * 10 // total > tenths:
                tenths = done * 10 // total
                say(f"{label}: {done:,} of {total:,}")

        yield report
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done)
