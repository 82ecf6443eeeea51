"""Screens, and the drawings that they share.

A screen has no queue. It is sent the latest drawing when it can take one, so a stalled screen holds
no memory, and skips to the present when it reads again.
"""

import logging
import re
import threading
import time
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from dataclasses import dataclass, field
from itertools import islice

from domain.errors import Forbidden, NotSignedIn, SabotError
from domain.model.round_events import BettingClosed, CardDrawn, CardsTurned, Held, Settled, Voided
from webadmin.live.patches import Sections, as_html, patch
from webadmin.live.stream import Access, Stream, event

_BEAT = event("beat", b"ok")
_URGENT = {each.TOPIC for each in (BettingClosed, CardDrawn, CardsTurned, Held, Settled, Voided)}
_LINE_END = re.compile("\r\n?")  # which would end a line of the event
Render = Callable[[], str | Sections]  # HTML, or its lines
log = logging.getLogger(__name__)


@dataclass(eq=False, slots=True)
class _Edition:
    number: int
    sections: Sections
    patch: bytes | None = None  # the event that makes it from the edition before


_UNDRAWN = _Edition(0, [])


@dataclass(eq=False, slots=True)
class Drawing:
    """One live part of a page, for all the screens that would show the same."""

    key: Hashable
    table: str | None  # case-folded. None if any change may show in it.
    render: Render
    rest_seconds: float  # the least time between two renderings
    ignores: Set[str] = frozenset()  # the topics of events that cannot change it
    screens: tuple["Screen", ...] = ()
    edition: _Edition = _UNDRAWN
    rested_at: float = 0
    _drawing: threading.Lock = field(default_factory=threading.Lock)

    def draw(self) -> bool:
        """Returns whether it has changed. If so, `show` is to be called."""
        with self._drawing:
            drawn, last = self.render(), self.edition
            self.rested_at = time.monotonic() + self.rest_seconds
            if isinstance(drawn, str):
                drawn = [_LINE_END.sub("\n", drawn).split("\n")]
            if drawn == last.sections:
                return False
            changes = None
            if last.number and any(screen.takes_patches for screen in self.screens):
                changes = event("patch", patch(last.sections, drawn))
            self.edition = _Edition(last.number + 1, drawn, changes)
            return True

    def show(self) -> None:
        for screen in self.screens:
            screen.wake()

    def redraw(self) -> bool:
        """A failure ends its own screens and no others. They say so, and call again."""
        try:
            return self.draw()
        except (NotSignedIn, Forbidden):
            for screen in self.screens:
                screen.dismiss()
        except Exception as error:
            cause = None if isinstance(error, SabotError) else error
            log.log(
                logging.ERROR if cause else logging.WARNING,
                "Dropping a live screen, which will say so and call again: %s",
                error,
                exc_info=cause,
            )
            for screen in self.screens:
                screen.drop()
        return False


def redraw_all(due: list[Drawing]) -> None:
    """They are shown together, or the loop would take the interpreter away after each."""
    for drawing in [drawing for drawing in due if drawing.redraw()]:
        drawing.show()


class Drawings:
    """All that are being watched, and which of them are out of date."""

    def __init__(self) -> None:
        self._by_key: dict[Hashable, Drawing] = {}
        self._by_table: dict[str | None, set[Drawing]] = {}
        # Each is a queue without repeats.
        self._urgent: dict[Drawing, None] = {}  # they lack a card, a result or "no more bets"
        self._changed: dict[Drawing, None] = {}  # they lack other news of their table
        self._doubtful: dict[Drawing, None] = {}  # their table may have changed
        self._costly: dict[Drawing, None] = {}  # they rest between renderings
        self._queues = self._urgent, self._changed, self._doubtful, self._costly
        self._lock = threading.Lock()  # over all of the above

    @property
    def tables(self) -> int:
        """How many have a screen of their own."""
        return len(self._by_table) - (None in self._by_table)

    def add(self, screen: "Screen", wanted: Drawing) -> Drawing:
        with self._lock:
            drawing = self._by_key.setdefault(wanted.key, wanted)
            self._by_table.setdefault(drawing.table, set()).add(drawing)
            drawing.screens += (screen,)
            return drawing

    def remove(self, screen: "Screen", drawing: Drawing) -> None:
        with self._lock:
            drawing.screens = tuple(each for each in drawing.screens if each is not screen)
            if not drawing.screens and self._by_key.get(drawing.key) is drawing:
                del self._by_key[drawing.key]
                self._by_table[drawing.table].remove(drawing)
                if not self._by_table[drawing.table]:
                    del self._by_table[drawing.table]
                for queue in self._queues:
                    queue.pop(drawing, None)

    def outdate(self, changes: Mapping[str, Set[str]] | None) -> None:
        """`changes` gives the topics of each table's news, or is None if any may have changed."""
        with self._lock:
            if changes is None:
                for drawing in self._by_key.values():
                    (self._costly if drawing.rest_seconds else self._doubtful)[drawing] = None
                return
            for table, topics in changes.items():
                queue = self._changed if topics.isdisjoint(_URGENT) else self._urgent
                for drawing in (*self._by_table.get(table, ()), *self._by_table.get(None, ())):
                    if not topics <= drawing.ignores:
                        (self._costly if drawing.rest_seconds else queue)[drawing] = None

    def is_outdated(self, drawing: Drawing) -> bool:
        return any(drawing in queue for queue in self._queues)

    def take_urgent(self) -> list[Drawing]:
        with self._lock:
            return self._taken(self._urgent)

    def take_others(self, most: int) -> list[Drawing]:
        """Up to `most` that have changed, and one that is doubtful."""
        with self._lock:
            return self._taken([*islice(self._changed, most), *islice(self._doubtful, 1)])

    def _taken(self, drawings: Iterable[Drawing]) -> list[Drawing]:
        due = list(dict.fromkeys(drawings))
        for drawing in due:
            for queue in self._queues:
                queue.pop(drawing, None)
        return due

    def take_rested(self) -> list[Drawing]:
        now = time.monotonic()
        with self._lock:
            due = [drawing for drawing in self._costly if drawing.rested_at <= now]
            for drawing in due:
                del self._costly[drawing]
            return due


class Screen(Stream):
    def __init__(
        self,
        access: Access,
        farewell: bytes,
        drawings: Drawings,
        wanted: Drawing,
        takes_patches: bool,
    ) -> None:
        super().__init__(access, farewell)
        self.takes_patches = takes_patches
        self._drawings = drawings
        self._drawing = wanted
        self._shown = 0  # the number of the edition that it was last sent
        self._owes_beat = False
        self._checked_at = self._news_sent_at = time.monotonic()

    def join(self) -> None:
        self._drawing = drawing = self._drawings.add(self, self._drawing)
        if not drawing.edition.number or self._drawings.is_outdated(drawing):
            drawing.draw()
            drawing.show()

    def leave(self) -> None:
        self._drawings.remove(self, self._drawing)

    def beat(self) -> None:
        """News serves as one, if it was sent in the later half of the time since the last."""
        last, self._checked_at = self._checked_at, time.monotonic()
        if self._news_sent_at <= (last + self._checked_at) / 2:
            self._owes_beat = True
            self.wake()

    def _news(self) -> bytes:
        edition, shown = self._drawing.edition, self._shown
        owes_beat, self._owes_beat = self._owes_beat, False
        if edition.number == shown:
            return _BEAT if owes_beat else b""
        self._shown, self._news_sent_at = edition.number, time.monotonic()
        changes = edition.patch
        if len(self._drawing.screens) == 1:
            edition.patch = None  # nobody else needs it, and a floor's would fill megabytes
        if changes and self.takes_patches and shown and edition.number == shown + 1:
            return changes
        return event("html", as_html(edition.sections).encode())
