"""The protocols that Sabot speaks. To add one, write its module and list it here."""

from collections.abc import Mapping

from domain.errors import BadValue
from domain.language import _
from domain.model.reader import Reader
from shoe_driver.protocols.angel import Angel
from shoe_driver.protocols.barcode import Barcode
from shoe_driver.protocols.base import Decoded, Decoder, Encoder, Protocol
from shoe_driver.protocols.beetek import Beetek
from shoe_driver.protocols.defined import DEFINED, Defined

__all__ = [
    "DEFINED",
    "PROTOCOLS",
    "Decoded",
    "Decoder",
    "Encoder",
    "Protocol",
    "likely_protocol",
    "protocol_named",
    "protocol_of",
    "unattached",
]

PROTOCOLS: Mapping[str, Protocol] = {
    protocol.name: protocol for protocol in (Angel(), Beetek(), Barcode())
}


def protocol_named(name: str) -> Protocol:
    if name not in PROTOCOLS:
        values = {"name": repr(name[:40]), "choices": ", ".join(PROTOCOLS)}
        raise BadValue(_("{name} is not a protocol. Choose from {choices}.", **values), "protocol")
    return PROTOCOLS[name]


def protocol_of(reader: Reader) -> Protocol:
    return Defined(reader.definition) if reader.definition else protocol_named(reader.protocol)


def unattached(protocol: Protocol, codes: Mapping[str, str] | None = None) -> Reader:
    """The settings of a reader with no port, for bytes that come from a file or an emulator."""
    return Reader("", protocol.name, protocol.line, dict(codes or {}), dict(protocol.definition))


def likely_protocol(data: bytes) -> str | None:
    """The protocol that makes most sense of these bytes, if any makes sense of them."""
    counts = {name: protocol.recognised(data) for name, protocol in PROTOCOLS.items()}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else None
