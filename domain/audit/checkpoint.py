"""A signed statement of the log's head, and the folder in which such statements are kept."""

import json
import re
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path

from domain.audit.keys import Signer
from domain.clock import utc_text
from domain.errors import BadValue
from domain.store.chain import Head
from domain.store.files import read_short_text, write_whole

FORMAT = "sabot-checkpoint-1"
KEPT_RECENT = 200
KEPT_DAYS = 800
_SHAPES = {
    "installation": "[0-9a-f-]{36}",
    "hash": "[0-9a-f]{64}",
    "time": r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:.]{12}Z",
    "public_key": "[0-9a-f]{64}",
    "signature": "[0-9a-f]{128}",
}


@dataclass(frozen=True, slots=True)
class Checkpoint:
    installation: str
    position: int
    hash: str
    time: str
    public_key: str
    signature: str = ""

    @staticmethod
    def signed(installation: str, head: Head, at: datetime, signer: Signer) -> "Checkpoint":
        draft = Checkpoint(installation, head.position, head.hash, utc_text(at), signer.public_key)
        return replace(draft, signature=signer.sign(draft.message))

    @property
    def head(self) -> Head:
        return Head(self.position, self.hash)

    @property
    def message(self) -> bytes:
        """The values are signed and not the file, so that saving it another way does no harm."""
        values = FORMAT, self.installation, self.position, self.hash, self.time, self.public_key
        return "".join(f"{value}\n" for value in values).encode()

    def fields(self) -> dict[str, object]:
        return {"format": FORMAT, **asdict(self)}

    def text(self) -> str:
        return json.dumps(self.fields(), indent=2) + "\n"


def read_checkpoint(path: Path) -> Checkpoint:
    try:
        fields = json.loads(read_short_text(path, "a checkpoint"))
    except (ValueError, RecursionError) as error:
        raise BadValue(f"{path} is not a checkpoint: it is not JSON ({error}).") from error
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise BadValue(f"{path} is not a checkpoint: its format is not {FORMAT}.")
    for name, shape in _SHAPES.items():
        if not (isinstance(fields.get(name), str) and re.fullmatch(shape, fields[name])):
            raise BadValue(f"{path} is not a checkpoint as Sabot wrote it: see its {name}.")
    position = fields.get("position")
    if type(position) is not int or not 0 <= position < 2**63:
        raise BadValue(f"{path} is not a checkpoint as Sabot wrote it: see its position.")
    return Checkpoint(position=position, **{name: fields[name] for name in _SHAPES})


@dataclass(frozen=True, slots=True)
class CheckpointFolder:
    """One installation's files in a folder that others may share."""

    path: Path
    installation: str

    def all(self) -> list[Checkpoint]:
        return [read_checkpoint(path) for path in self._files()]

    def latest(self) -> Checkpoint | None:
        files = self._files()
        return read_checkpoint(files[-1]) if files else None

    def add(self, checkpoint: Checkpoint) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        name = f"{self._prefix}-{checkpoint.position:012}-{checkpoint.time[:10]}.json"
        write_whole(self.path / name, checkpoint.text().encode())
        self._thin_out()

    def _thin_out(self) -> None:
        """Keep the recent ones, and before those the last of each day."""
        older = self._files()[:-KEPT_RECENT]
        daily = {path.stem[-10:]: path for path in older}
        for path in set(older) - set(list(daily.values())[-KEPT_DAYS:]):
            path.unlink(missing_ok=True)

    def _files(self) -> list[Path]:
        return sorted(self.path.glob(f"{self._prefix}-{'[0-9]' * 12}-????-??-??.json"))

    @property
    def _prefix(self) -> str:
        return f"checkpoint-{self.installation[:8]}"
