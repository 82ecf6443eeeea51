"""The evidence pack's file: a page, the events as JSON, and a line that signs all before it."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, get_type_hints

from domain.audit.keys import Signer
from domain.errors import BadValue
from domain.language import _
from domain.store.chain import link
from domain.store.files import read_bounded

FORMAT = "sabot-evidence-1"
LARGEST_PACK = 32 * 2**20
MOST_EVENTS = 20_000
_OPEN, _CLOSE = b'<script type="application/json" id="sabot-evidence">', b"</script>"
_SEAL_START = b"<!-- sabot-signature "
_SEAL = re.compile(rb"<!-- sabot-signature ([0-9a-f]{64}) ([0-9a-f]{128}) -->\n")


@dataclass(frozen=True, slots=True)
class PackedEvent:
    position: int
    aggregate: str
    version: int
    topic: str
    state: str  # the stored bytes, which are UTF-8
    previous: str
    hash: str
    frame: str  # a copy of the raw frame in `state`, in hex; empty if there is none

    @property
    def stored(self) -> tuple[int, str, int, str, bytes]:
        state = self.state.encode(errors="surrogatepass")
        return self.position, self.aggregate, self.version, self.topic, state

    @property
    def is_linked(self) -> bool:
        header = self.previous + self.aggregate + self.topic
        return header.isascii() and link(self.previous, *self.stored) == self.hash


@dataclass(frozen=True, slots=True)
class Manifest:
    title: str
    installation: str
    simulated: bool
    made_at: str
    made_by: str
    head_position: int  # of the whole log, when the pack was made
    head_hash: str


@dataclass(frozen=True, slots=True)
class Contents:
    manifest: Manifest
    versions: dict[str, int]  # how many events each aggregate had
    events: list[PackedEvent]


@dataclass(frozen=True, slots=True)
class Pack:
    signed: bytes
    public_key: str
    signature: str
    trailing: bytes  # nothing, in a sound pack

    def contents(self) -> Contents | None:
        """None if they are malformed."""
        try:
            fields = json.loads(self.signed.rpartition(_OPEN)[2].partition(_CLOSE)[0])
            versions = dict(fields["versions"].items())
            if fields["format"] != FORMAT or len(fields["events"]) > MOST_EVENTS:
                return None
            events = [PackedEvent(**_typed(PackedEvent, event)) for event in fields["events"]]
            return Contents(Manifest(**_typed(Manifest, fields)), versions, events)
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
            return None


_FIELDS: dict[type, dict[str, Any]] = {k: get_type_hints(k) for k in (PackedEvent, Manifest)}


def _typed(kind: type, given: dict[str, Any]) -> dict[str, Any]:
    if any(type(given[name]) is not wanted for name, wanted in _FIELDS[kind].items()):
        raise TypeError(kind)
    return {name: given[name] for name in _FIELDS[kind]}


def seal(page: str, contents: Contents, signer: Signer) -> bytes:
    """`page` is an HTML document that leaves out its optional closing tags."""
    fields = {"format": FORMAT, **asdict(contents.manifest), "versions": contents.versions}
    text = json.dumps(fields | {"events": list(map(asdict, contents.events))}, indent=1)
    data = text.replace("<", "\\u003c").encode()  # typed text cannot end the script
    signed = b"\n".join((page.encode(), _OPEN, data, _CLOSE, b""))
    pack = signed + _SEAL_START + f"{signer.public_key} {signer.sign(signed)} -->\n".encode()
    if len(pack) > LARGEST_PACK:
        raise BadValue(_("That is too much for one pack. Make a pack for each round."))
    return pack


def read_pack(path: Path) -> Pack:
    content = read_bounded(path, "an evidence pack", LARGEST_PACK)
    start = content.rfind(_SEAL_START)
    if start < 0 and _OPEN not in content:
        raise BadValue(f"{path} is not an evidence pack, or was saved again in another encoding.")
    found = _SEAL.match(content, max(start, 0))
    if found is None:
        return Pack(content, "", "", b"")
    return Pack(content[:start], found[1].decode(), found[2].decode(), content[found.end() :])
