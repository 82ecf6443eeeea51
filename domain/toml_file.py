"""Reading a TOML file that somebody has named, within a bound on its size."""

from collections.abc import Callable
from decimal import InvalidOperation
from pathlib import Path
from typing import Any, TypeVar

from domain.errors import BadValue
from domain.language import _
from domain.saved_text import decode, parse_toml

T = TypeVar("T")


def read_toml_file(
    path: Path, most_bytes: int, parse: Callable[[str], T], what: str, if_absent: str = ""
) -> T:
    """`parse` is given the text. A refusal calls the file `what`."""
    try:
        with path.open("rb") as file:
            raw = file.read(most_bytes + 1)
        if len(raw) > most_bytes:
            raise BadValue(f"it is larger than {most_bytes:,} bytes.")
        return parse(decode(raw))
    except FileNotFoundError:
        problem = if_absent or "there is no such file."
    except OSError as error:
        problem = f"{error.strerror}."
    except UnicodeDecodeError:
        problem = "it is not UTF-8 text."
    except BadValue as error:
        problem = error.message
    raise BadValue(f"Cannot use {what}: {problem}")


def settings_in(text: str) -> dict[str, Any]:
    try:
        settings = parse_toml(text)
    except (ValueError, RecursionError, InvalidOperation) as error:
        raise BadValue(_("it is not valid TOML: {error}.", error=error)) from error
    if not settings:
        raise BadValue(_("it is empty."))
    return settings
