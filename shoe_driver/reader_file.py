"""A reader's definition as TOML: from a file, from the site, and back again."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w

from domain.errors import BadValue
from domain.language import _
from domain.toml_file import read_toml_file, settings_in
from shoe_driver.ports import SerialSettings
from shoe_driver.protocols import PROTOCOLS, Protocol
from shoe_driver.protocols.defined import Defined

MAX_DEFINITION_BYTES = 32_768


def load_protocol(name_or_path: str) -> Protocol:
    """A built-in protocol by its name, or a reader from its file. Not for what the site is sent."""
    if name_or_path in PROTOCOLS:
        return PROTOCOLS[name_or_path]
    path, named = Path(name_or_path), name_or_path[:200]
    with suppress(OSError):  # which reading it will name
        if not path.exists() or path.is_dir():
            raise BadValue(
                f"{named!r} is not a protocol. Choose from {', '.join(PROTOCOLS)}, "
                "or give the file that defines a reader."
            )
    what = f"the reader {named}"
    return read_toml_file(path, MAX_DEFINITION_BYTES, lambda text: Defined(_parsed(text)), what)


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

    definition = spelt_out(settings_in(text))
    return definition | {"line": str(SerialSettings.parse(definition["line"]))}
