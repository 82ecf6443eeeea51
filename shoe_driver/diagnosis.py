"""For the installer: what a reading says in words, and why a port's bytes might make no sense."""

import re
from collections import Counter
from dataclasses import fields

from domain.game.cards import Card
from domain.model import readings
from domain.model.reader import Reader
from domain.model.readings import Reading
from shoe_driver.protocols import PROTOCOLS, likely_protocol, protocol_of

_TEXT_BYTES = frozenset(range(0x20, 0x7F)) | frozenset(b"\t\r\n")
_CODE = re.compile(rb"[0-9]{2}|[2-9TJQKA][SHDC]|[0-9A-Fa-f]{4}")
_LONGEST_FRAME = 64
_UNKNOWN_FRAMING = (
    "These are clean frames, so the speed looks right, but their framing, check or codes are not "
    "those of this protocol. See them with --raw, and describe the reader in a file."
)


def hint(sample: bytes, reader: Reader) -> str | None:
    """What to try, if nothing in the sample makes sense to this reader's protocol."""
    protocol = protocol_of(reader)
    if protocol.recognised(sample, reader.codes):
        return None
    if not sample:
        return "Nothing has arrived. Draw a card; if there is still nothing, check the cable."
    likely = likely_protocol(sample)
    if likely and likely != protocol.name:
        return f"These bytes look like the {likely} protocol. Try --protocol {likely}."
    if _TEXT_BYTES.issuperset(sample) and not reader.definition:
        if protocol.takes_codes:
            return (
                "The speed looks right, but the codes are unknown. Give the deck's with --codes; "
                "`sabot learn` makes that table. If a record holds more than a code, see --raw."
            )
        return f"This is clean text, so the speed looks right, but it is not {protocol.name}."
    if _TEXT_BYTES.issuperset(sample) or _is_framed(sample):
        return _UNKNOWN_FRAMING
    senseless = "These bytes make no sense, as at a wrong speed or parity."
    if reader.port.startswith("socket://"):
        return f"{senseless} Set the serial server to the shoe's, usually {protocol.line}."
    usual = [protocol.line, *(other.line for other in PROTOCOLS.values()), "19200,8N1"]
    others = " or ".join(line for line in dict.fromkeys(usual) if line != reader.line)
    return f"{senseless} Try --line {others}."


def _is_framed(sample: bytes) -> bool:
    """Whether some byte that is not text cuts the sample into like records, each with a code.

    A wrong speed repeats itself too, but seldom gives anything like a code.
    """
    for mark in set(sample) - (_TEXT_BYTES - set(b"\r\n")):
        records = [record for record in sample.split(bytes([mark])) if len(record) > 1]
        lengths = Counter(len(record) for record in records if _CODE.search(record))
        alike = sum(count for _length, count in lengths.most_common(3))
        if alike >= max(2, 0.8 * len(records)) and len(sample) <= len(records) * _LONGEST_FRAME:
            return True
    return False


def as_json(reading: Reading) -> dict[str, object]:
    values = {field.name: getattr(reading, field.name) for field in fields(reading)}
    plain = {key: value.code if isinstance(value, Card) else value for key, value in values.items()}
    return {"reading": type(reading).__name__, **plain}


def in_words(reading: Reading) -> str:
    match reading:
        case readings.Passed(face):
            return f"Card: {face or 'unread'}"
        case readings.Drawn(place, face):
            return f"{place.label}: {face or 'drawn, no face given'}"
        case readings.Face(place, face):
            return f"Face of {place.label}: {face or 'unread'}"
        case readings.ShoeResult():
            return _result_in_words(reading)
        case readings.ExtraDrawn(face):
            return f"Extra card: {face or 'no face given'}"
        case readings.ExtraWithdrawn(face):
            return f"Extra card withdrawn: {face or 'no face given'}"
        case readings.ExtraUsed(place, face):
            return f"Extra card used as {place.label}: {face or 'no face given'}"
        case readings.Burned(face, opens_shoe):
            return f"{'New shoe, burned' if opens_shoe else 'Burned'}: {face or 'no face given'}"
        case readings.CutCard():
            return "Cut card"
        case readings.Restarted():
            return "Start of communication"
        case readings.Standby():
            return "Standby"
        case readings.Gap(cause):
            return f"Gap: {cause}"
        case readings.LinkUp():
            return "Connected"
        case readings.LinkDown(cause):
            return f"Not connected: {cause}"
        case readings.Noise(byte_count):
            return f"Noise: {byte_count:,} {'byte' if byte_count == 1 else 'bytes'}"
        case readings.Notice(text):
            return text


def _result_in_words(result: readings.ShoeResult) -> str:
    ending = result.winner.title() if result.winner else "ended by force"
    remarks = {
        " on six": result.on_six,
        ", Player pair": result.player_pair,
        ", Banker pair": result.banker_pair,
    }
    return f"Result: {ending}" + "".join(text for text, holds in remarks.items() if holds)
