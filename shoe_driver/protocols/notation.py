"""Bytes as an installer reads and writes them: `<STX>1090<0xAA><CR>`.

Stored definitions are written in it, so no text may ever change its meaning.
"""

import re

_NAMES = [
    "NUL",
    "SOH",
    "STX",
    "ETX",
    "EOT",
    "ENQ",
    "ACK",
    "BEL",
    "BS",
    "TAB",
    "LF",
    "VT",
    "FF",
    "CR",
    "SO",
    "SI",
    "DLE",
    "DC1",
    "DC2",
    "DC3",
    "DC4",
    "NAK",
    "SYN",
    "ETB",
    "CAN",
    "EM",
    "SUB",
    "ESC",
    "FS",
    "GS",
    "RS",
    "US",
]
_NAMED = re.compile(f"<(?:({'|'.join(_NAMES)})|0x([0-9A-F]{{2}}))>", re.IGNORECASE)


def bytes_of(text: str) -> bytes:
    def byte(named: re.Match[str]) -> str:
        return chr(_NAMES.index(named[1].upper()) if named[1] else int(named[2], 16))

    return _NAMED.sub(byte, text).encode("latin-1")


def written(data: bytes) -> str:
    return "".join(map(_written, data))


def _written(byte: int) -> str:
    if byte < len(_NAMES):
        return f"<{_NAMES[byte]}>"
    return chr(byte) if byte < 0x7F else f"<0x{byte:02X}>"
