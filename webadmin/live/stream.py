"""One open reply, as the hub and the server both see it."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from domain.application.staff.watchers import Watcher

# Keys of the WSGI environment. A server that gives the first takes the stream from the second.
MOST_STREAMS_KEY, STREAM_KEY = "sabot.most_streams", "sabot.stream"


@dataclass(frozen=True, slots=True)
class Access:
    """By what right a stream is open."""

    secret: str  # of a session, a token or a display link
    watcher: Watcher  # as they were when it opened
    query: Callable[..., object] | None  # that they must be able to use
    is_at_work: Callable[[], bool] = lambda: False


class Stream(ABC):
    def __init__(self, access: Access, farewell: bytes) -> None:
        self.access = access
        self.wake: Callable[[], None] = lambda: None  # set by whoever carries its bytes
        self._farewell = farewell  # for somebody who may no longer watch
        self._last_words: bytes | None = None

    @abstractmethod
    def join(self) -> None:
        """Begins to gather news. Called in the request, so a refusal can still be its status."""

    @abstractmethod
    def leave(self) -> None: ...

    @abstractmethod
    def beat(self) -> None:
        """Its right to watch has just been checked."""

    @abstractmethod
    def _news(self) -> bytes: ...

    @property
    def is_behind(self) -> bool:
        """If so, its carrier calls `catch_up` once it has sent all that there is to `take`."""
        return False

    def catch_up(self) -> None:  # noqa: B027 - only a feed falls behind
        """One step, which waits on the database."""

    def take(self) -> bytes | None:
        """What to send next, without waiting. Empty if there is nothing yet; None at the end."""
        if self._last_words is None:
            return self._news()
        words, self._last_words = self._last_words, b""
        return words or None

    def drop(self) -> None:
        """Ends it without a word, so that its client calls again."""
        self._end(b"")

    def dismiss(self) -> None:
        self._end(self._farewell)

    def _end(self, words: bytes) -> None:
        if self._last_words is None:
            self._last_words = words
            self.leave()  # now, or a stalled screen would keep a failed drawing for others to join
            self.wake()

    def on_a_thread(self) -> Iterator[bytes]:
        """As the body of a WSGI reply."""
        woken = threading.Event()
        self.wake = woken.set
        while (chunk := self.take()) is not None:
            if chunk:
                yield chunk
            elif self.is_behind:
                self.catch_up()
            else:
                woken.wait()
                woken.clear()


def event(name: str, data: bytes) -> bytes:
    """`data` has no carriage return."""
    return b"event: %b\ndata: %b\n\n" % (name.encode(), data.replace(b"\n", b"\ndata: "))
