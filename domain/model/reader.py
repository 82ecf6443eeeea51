"""How a table's card reader is reached, and what it speaks."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Reader:
    port: str  # a device path, COMn, socket:// or rfc2217://; empty where no line is attached
    protocol: str
    line: str  # speed, data bits, parity and stop bits: "4800,8N1"
    codes: dict[str, str] = field(default_factory=dict)  # a deck's own codes: code -> card
    # Where the protocol is "defined": all that the reader's file says or leaves to a default.
    definition: dict[str, Any] = field(default_factory=dict)
