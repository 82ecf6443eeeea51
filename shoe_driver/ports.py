"""Which ports and line settings a table may name, and when two names are one port."""

import ipaddress
import os
import re
import socket
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from domain.errors import BadValue
from domain.language import _
from domain.model.reader import Reader
from shoe_driver.code_table import check_codes
from shoe_driver.protocols import Protocol, protocol_named, unattached

_FORMS = _("give a device such as /dev/ttyUSB0 or COM3, socket://HOST:PORT or rfc2217://HOST:PORT")
_NO_SUCH_DEVICE = _("there is no such device; `sabot ports` lists those there are")
_NOT_SERIAL = _("it is not a serial device; `sabot ports` lists those there are")
_LONGEST_PORT = 255
_BY_ID = Path("/dev/serial/by-id")
_COM_PORT = re.compile(r"(?:\\\\\.\\)?(COM[1-9][0-9]{0,2})", re.IGNORECASE)
_URL = re.compile(r"(socket|rfc2217)://([^/?]*)/?(\?.*)?", re.IGNORECASE)
_ADDRESS = re.compile(
    r"(?:\[([0-9A-Fa-f:.]+)\]|((?:[\w-]{1,63}\.)*[\w-]{1,63}\.?)):(\d{1,5})", re.A
)
_SETTINGS = re.compile(r"(\d{2,7})(?:[ ,/-]+([5-8])[ ,-]?([NEOMS])[ ,-]?(1\.5|1|2))?", re.A)
# Some serial servers never answer pyserial's flow-control request. Other options are refused.
_RFC2217_OPTION = "?ign_set_control"


@dataclass(frozen=True, slots=True)
class SerialSettings:
    baud: int
    data_bits: int
    parity: str
    stop_bits: float

    @staticmethod
    def parse(text: str) -> "SerialSettings":
        """From `9600,8N1`. A speed alone means 8N1."""
        parts = _SETTINGS.fullmatch(text.strip().upper())
        if not parts or not 50 <= int(parts[1]) <= 4_000_000:
            problem = _(
                "{text} is not a line setting: give the speed, data bits, parity and stop bits, "
                "such as 9600,8N1.",
                text=repr(text[:40]),
            )
            raise BadValue(problem, "line")
        return SerialSettings(
            int(parts[1]), int(parts[2] or 8), parts[3] or "N", float(parts[4] or 1)
        )

    def __str__(self) -> str:
        return f"{self.baud},{self.data_bits}{self.parity}{self.stop_bits:g}"


def make_reader(
    port: str,
    protocol: str | Protocol,
    line: str | None = None,
    codes: Mapping[str, str] | None = None,
    must_exist: bool = True,
) -> Reader:
    """Checked settings. Give `must_exist=False` for a device on another host."""
    spoken = protocol_named(protocol) if isinstance(protocol, str) else protocol
    settings = SerialSettings.parse(line or spoken.line)
    check_codes(codes or {})
    spoken.check_codes(codes or {})
    port = checked_port(port, must_exist)
    return replace(unattached(spoken, codes), port=port, line=str(settings))


def checked_port(port: str, must_exist: bool = True) -> str:
    """Only these forms reach pyserial, some of whose URLs write files or load modules."""
    port = port.strip()
    if len(port) > _LONGEST_PORT or not port.isprintable():
        raise _unknown(port, _FORMS)
    if url := _URL.fullmatch(port):
        scheme, options = url[1].lower(), url[3] or ""
        if options and (scheme, options) != ("rfc2217", _RFC2217_OPTION):
            raise _unknown(port, _("the only option allowed is ?ign_set_control, on rfc2217://"))
        if not _ADDRESS.fullmatch(url[2]) or not 1 <= int(url[2].rpartition(":")[2]) <= 65535:
            fix = _("give {scheme}://HOST:PORT, with a port number from 1 to 65535", scheme=scheme)
            raise _unknown(port, fix)
        return f"{scheme}://{url[2]}{options}"
    if com := _COM_PORT.fullmatch(port):
        if must_exist and com[1].upper() not in (found[0].upper() for found in serial_ports()):
            raise _unknown(port, _NO_SUCH_DEVICE)
        return com[1].upper()
    if "://" in port or not port.startswith("/"):
        raise _unknown(port, _FORMS)
    if must_exist and not Path(port).is_char_device():
        raise _unknown(port, _NOT_SERIAL if Path(port).exists() else _NO_SUCH_DEVICE)
    return port


def split_address(address: str) -> tuple[str, int]:
    """The host and port number of `HOST:PORT`."""
    parts = _ADDRESS.fullmatch(address)
    if not parts or int(parts[3]) > 65535:
        raise BadValue(f"{address[:80]!r} is not HOST:PORT, such as 127.0.0.1:4001.")
    return parts[1] or parts[2], int(parts[3])


def is_network(port: str) -> bool:
    return _URL.fullmatch(port) is not None


def port_identity(port: str) -> str:
    """The same text for every name of one port, short of asking a name server."""
    port = port.strip()
    if url := _URL.fullmatch(port):
        host, number = split_address(url[2])
        return f"tcp://{_host_identity(host)}:{number}"
    if com := _COM_PORT.fullmatch(port):
        return com[1].upper()
    return os.path.realpath(port) if port else ""


def serial_ports(by_id: Path = _BY_ID) -> list[tuple[str, str]]:
    """This host's serial devices, each with what the system says of it.

    Names by id come first, since they survive replugging. pyserial does not look for them.
    """
    from serial.tools.list_ports import comports

    links = [link for link in sorted(by_id.glob("*")) if link.is_char_device()]
    found = {str(link): f"the lasting name of {link.resolve()}" for link in links}
    for port in sorted(comports(include_links=True), key=lambda port: port.device):
        said = (text for text in (port.description, port.hwid) if text != "n/a")
        found.setdefault(port.device, ", ".join(said))
    return list(found.items())


def _host_identity(host: str) -> str:
    host = host.lower().rstrip(".")
    with suppress(OSError):
        host = socket.inet_ntoa(socket.inet_aton(host))  # short forms, such as 127.1
    with suppress(ValueError):
        address = ipaddress.IPv6Address(host)
        host = str(address.ipv4_mapped or f"[{address}]")
    return "127.0.0.1" if host in ("localhost", "0.0.0.0", "[::1]", "[::]") else host


def _unknown(port: str, problem: str) -> BadValue:
    return BadValue(_("Unknown port {port}: {why}.", port=repr(port[:80]), why=problem), "port")
