"""The `sabot` command. Each subcommand's module is imported only when it is run."""

import gc
import importlib
import io
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any

import click

from domain.errors import SabotError
from domain.store.database import STORED_EVENTS

# Subcommand -> the module in this package that defines it under the same name.
_MODULES = {
    "backup": "backup",
    "check": "check",
    "checkpoint": "proof",
    "demo": "demo",
    "evidence": "proof",
    "export": "export",
    "floor": "serve",
    "init": "setup",
    "learn": "installer",
    "listen": "installer",
    "move": "backup",
    "odds": "game",
    "patron": "imports",
    "ports": "installer",
    "protection": "protection",
    "rebuild": "setup",
    "replay": "replay",
    "report": "report",
    "restore": "backup",
    "roads": "game",
    "scenario": "scenario",
    "serve": "serve",
    "shoe": "installer",
    "simulate": "simulate",
    "table": "setup",
    "token": "setup",
    "user": "setup",
    "verify": "proof",
    "web": "serve",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command_named(cmd_name) if cmd_name in _MODULES else None


@cache
def _command_named(name: str) -> click.Command:
    module = importlib.import_module(f"{__name__}.{_MODULES[name]}")
    command: click.Command = getattr(module, name)
    for each in command.commands.values() if isinstance(command, click.Group) else [command]:
        each.callback = each.callback and _explaining_failures(each.callback)
    return command


def _explaining_failures(callback: Callable[..., object]) -> Callable[..., object]:
    @wraps(callback)
    def run(**options: Any) -> object:
        STORED_EVENTS.set(False)
        try:
            return callback(**options)
        except Exception as error:
            if (folder := options.get("data")) and (said := _explained(error, folder)) is not error:
                raise said from error
            raise

    return run


def _explained(error: Exception, folder: Path) -> Exception:
    from domain.application.failures import as_reported, damage_behind
    from domain.application.installation.opening import database_of
    from domain.application.installation.settings_file import read_settings
    from domain.views.rows.damage import may_come_from_rows

    if may_come_from_rows(error):
        with suppress(SabotError):  # with no installation to look into, the first error stands
            database = database_of(folder, read_settings(folder)["database"])
            error = damage_behind(error, database) or error
    return as_reported(error) if isinstance(error, SabotError) else error


@click.group(cls=_LazyGroup)
@click.version_option(package_name="sabot-baccarat")
def sabot() -> None:
    """A baccarat back office: from the dealing shoe to a settled, auditable round."""


def main() -> None:
    """Exit status: 0 fine, 1 the command found faults, 2 it could not do its job."""
    gc.set_threshold(20_000)  # by default, a sixth of start-up goes on looking for garbage
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's own would spin on every core
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        status = sabot(prog_name="sabot", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        status = 2
    except click.ClickException as error:
        status = _refuse(error.format_message())
    except SabotError as error:
        status = _refuse(str(error))
    except click.Abort:
        status = 130
    except OSError as error:
        where = f" ({os.fsdecode(error.filename)})" if error.filename else ""
        status = _refuse(f"{error.strerror or error}{where}.")
    sys.exit(status)


def _refuse(message: str) -> int:
    # A database URL given in the wrong place is echoed, and may hold a password.
    message = re.sub(r"(?i)postgres(ql)?:/\S*@\S*", "postgresql://…", message)
    click.echo(f"sabot: {message}", err=True)
    return 2
