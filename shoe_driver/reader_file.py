"""A reader's definition as TOML: from a file, from the site, and back again."""

from collections.abc import Mapping
from decimal import InvalidOperation
from pathlib import Path
from typing import Any

import tomli_w

from domain.errors import BadValue
from domain.language import _
from domain.saved_text import decode, parse_toml
from shoe_driver.ports import SerialSettings
from shoe_driver.protocols import PROTOCOLS, Protocol
from shoe_driver.protocols.defined import Defined

MAX_DEFINITION_BYTES = 32_768


def load_protocol(name_or_path: str) -> Protocol:
    """A built-in protocol by its name, or a reader from its file. Not for what the site is sent."""
    if name_or_path in PROTOCOLS:
        return PROTOCOLS[name_or_path]
    try:
        with Path(name_or_path).open("rb") as file:
            raw = file.read(MAX_DEFINITION_BYTES + 1)
        if len(raw) > MAX_DEFINITION_BYTES:
            raise BadValue(f"it is larger than {MAX_DEFINITION_BYTES:,} bytes.")
        return Defined(_parsed(decode(raw)))
    except (FileNotFoundError, IsADirectoryError):
        raise BadValue(
            f"{name_or_path[:200]!r} is not a protocol. Choose from {', '.join(PROTOCOLS)}, "
            "or give the file that defines a reader."
        ) from None
    except OSError as error:
        problem = f"{error.strerror}."
    except UnicodeDecodeError:
        problem = "it is not UTF-8 text."
    except BadValue as error:
        problem = error.message
    raise BadValue(f"Cannot use the reader {name_or_path[:200]}: {problem}")


def parse_definition(text: str) -> dict[str, Any]:
    """The definition as it is stored. Blank text is none."""
    try:
        return _parsed(text.removeprefix("\ufeff")) if text.strip() else {}
    except BadValue as error:
        problem = _("Cannot use this definition: {error}", error=error.message)
        raise BadValue(problem, "definition") from error


def definition_text(definition: Mapping[str, Any]) -> str:
    return tomli_w.dumps(dict(definition))


def _parsed(text: str) -> dict[str, Any]:
    from shoe_driver.reader_schema import spelt_out  # marshmallow is slow to import

    try:
        given = parse_toml(text)
    except (ValueError, RecursionError, InvalidOperation) as error:
        raise BadValue(_("it is not valid TOML: {error}.", error=error)) from error
    if not given:
        raise BadValue(_("it is empty."))
    definition = spelt_out(given)
    return definition | {"line": str(SerialSettings.parse(definition["line"]))}
