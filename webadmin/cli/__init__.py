"""The `sabot` command. Each subcommand's module is imported only when it is run."""

import importlib
import io
import os
import re
import sys

import click

from domain.errors import SabotError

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
    "listen": "installer",
    "move": "backup",
    "odds": "game",
    "ports": "installer",
    "rebuild": "setup",
    "replay": "replay",
    "report": "report",
    "restore": "backup",
    "roads": "game",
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
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(f"{__name__}.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command


@click.group(cls=_LazyGroup)
@click.version_option(package_name="sabot-baccarat")
def sabot() -> None:
    """A baccarat back office: from the dealing shoe to a settled, auditable round."""


def main() -> None:
    """Exit status: 0 fine, 1 the command found faults, 2 it could not do its job."""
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
