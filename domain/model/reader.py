"""How a table's card reader is reached, and what it speaks."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Reader:
    port: str  # a device path, COMn, socket:// or rfc2217://; empty where no line is attached
    protocol: str
    line: str  # speed, data bits, parity and stop bits: "4800,8N1"
    codes: dict[str, str] = field(default_factory=dict)  # a deck's own codes: code -> card
