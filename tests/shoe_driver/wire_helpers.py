"""Frames built from the protocols' descriptions, and a record of what a link reports."""

from pathlib import Path

from shoe_driver.protocols import PROTOCOLS
from shoe_driver.protocols.defined import Defined
from shoe_driver.reader_file import parse_definition

FIXTURES = Path(__file__).parents[2] / "fixtures"
JUNK = bytes.fromhex("AA 65 D1 B9 F1")
EXAMPLE = FIXTURES / "example_reader.toml"


def defined(text):
    return Defined(parse_definition(text))


DEFINED_READERS = {
    "example": defined(EXAMPLE.read_text()),
    "lines": defined("""
        end = ["<CR>", "<LF>"]
        prefix = "CARD="
        length = 6
        code.length = 4
        unread = ["* 0"]
        ignore = ["READY"]
    """),
    "fields": defined("""
        start = "$"
        end = "*"
        separator = ","
        fields = 3
        sequence = { field = 1, first = 1, last = 999 }
        code = { field = 2, form = "name" }
        check = { kind = "xor", format = "hex", place = "after_end" }
        unread = ["*,ERR"]
        ignore = ["*,IDLE"]
    """),
    "binary": defined("""
        start = "\\u0002"
        end = "<0x03>"
        sequence = { format = "byte", first = 1 }
        code = { at = 2, form = "name" }
        check.kind = "sum"
    """),
}
SPOKEN = {**PROTOCOLS, **DEFINED_READERS}


def angel_frame(number, kind, payload=""):
    body = f"{number}{kind}".encode() + bytes.fromhex(payload) + b"\x03"
    checksum = 0
    for byte in body:
        checksum ^= byte
    return b"\x05" + body + f"{checksum:02X}".encode()


def readings(protocol, *chunks, codes=None):
    decoder = SPOKEN.get(protocol, protocol).decoder(codes or {})
    decoded = [item for chunk in chunks for item in decoder.feed(chunk)]
    return [item.reading for item in decoded + decoder.interrupt()]


def kinds(found):
    return [type(reading).__name__ for reading in found]
