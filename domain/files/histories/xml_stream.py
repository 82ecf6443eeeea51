"""XML from a stranger, read in constant memory. No tree is built."""

from collections.abc import Iterator, Mapping
from typing import IO, NamedTuple
from xml.parsers import expat

_CHUNK_BYTES = 16 * 1024
# The parser keeps an unfinished tag, the open elements and every name that it has met.
_LONGEST_TAG_BYTES = 256 * 1024
_DEEPEST = 50
_MOST_NAMES = 5000
_LONGEST_NAME = 200
_LONGEST_TEXT = 2000


class Element(NamedTuple):
    """Names have no prefix. Of a long text there is only the beginning."""

    name: str
    parent: str
    attributes: Mapping[str, str]
    text: str


def elements(file: IO[bytes]) -> Iterator[Element]:
    """Each as it ends, so after its children. Raises `ValueError` or `ExpatError`."""
    names: dict[str, str] = {}
    parser, reader = expat.ParserCreate(intern=names), _Reader()
    parser.buffer_text = True
    parser.StartElementHandler = reader.start
    parser.EndElementHandler = reader.end
    parser.CharacterDataHandler = reader.add_text
    parser.StartDoctypeDeclHandler = _refuse_doctype
    names_checked = 0
    while True:
        chunk = file.read(_CHUNK_BYTES)
        reader.unparsed_bytes += len(chunk)
        parser.Parse(chunk, not chunk)
        if reader.unparsed_bytes > _LONGEST_TAG_BYTES:
            raise ValueError("A tag is too long.")
        if len(names) > names_checked:
            names_checked = len(names)
            if len(names) > _MOST_NAMES or max(map(len, names)) > _LONGEST_NAME:
                raise ValueError("The names of its tags are too many or too long.")
        yield from reader.ended
        reader.ended.clear()
        if not chunk:
            return


class _Reader:
    def __init__(self) -> None:
        self.ended: list[Element] = []
        self.unparsed_bytes = 0
        self._open: list[tuple[str, dict[str, str]]] = [("", {})]
        self._text = ""

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._open) > _DEEPEST:
            raise ValueError("Its elements are nested too deeply.")
        self._open.append((name.rpartition(":")[2], attributes))
        self._text, self.unparsed_bytes = "", 0

    def end(self, _name: str) -> None:
        name, attributes = self._open.pop()
        self.ended.append(Element(name, self._open[-1][0], attributes, self._text))
        self._text, self.unparsed_bytes = "", 0

    def add_text(self, text: str) -> None:
        self._text, self.unparsed_bytes = (self._text + text)[:_LONGEST_TEXT], 0


def _refuse_doctype(*_: object) -> None:
    raise ValueError("It has a document type, whose entities could grow without limit.")
