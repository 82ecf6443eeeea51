"""Frames built from the protocols' descriptions, and a record of what a link reports."""

from pathlib import Path

from shoe_driver.protocols import PROTOCOLS

FIXTURES = Path(__file__).parents[2] / "fixtures"
JUNK = bytes.fromhex("AA 65 D1 B9 F1")


def angel_frame(number, kind, payload=""):
    body = f"{number}{kind}".encode() + bytes.fromhex(payload) + b"\x03"
    checksum = 0
    for byte in body:
        checksum ^= byte
    return b"\x05" + body + f"{checksum:02X}".encode()


def readings(protocol, *chunks, codes=None):
    decoder = PROTOCOLS[protocol].decoder(codes or {})
    decoded = [item for chunk in chunks for item in decoder.feed(chunk)]
    return [item.reading for item in decoded + decoder.interrupt()]


def kinds(found):
    return [type(reading).__name__ for reading in found]
