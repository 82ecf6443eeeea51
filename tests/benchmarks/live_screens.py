"""A screen and a feed subscriber, each of which knows how many cards it has been shown."""

import asyncio
import re
import time

import orjson

from tests.benchmarks import clients
from tests.benchmarks.harness import Unsound

PATIENCE_SECONDS = 60
_CARD = re.compile(r'aria-label="\w+ of (?:spades|hearts|diamonds|clubs)')
_HANDS = 'class="facing-hands"'
_ROUND = re.compile(r'id="state"[^>]* data-round="([^"]*)"')


class _Watcher:
    def __init__(self, path, header):
        self.showing = None
        self.bytes = 0
        self._path, self._header = path, header
        self._awaited = None  # how many cards it should show, and who waits for that
        self._unfinished = b""
        self._listening = None

    async def watch(self, port):
        self._unfinished = b""
        await clients.download(port, self._header, self._path, self._take)
        raise Unsound("A stream ended.")

    def shown(self, cards):
        """A future of the time at which it has this many cards."""
        self._awaited = cards, asyncio.get_running_loop().create_future()
        self._tell(time.perf_counter())
        return self._awaited[1]

    async def _next_chunk(self):
        self._listening = asyncio.Event()
        await self._listening.wait()

    def _take(self, chunk, at):
        if self._listening:
            self._listening.set()
        self.bytes += len(chunk)
        *events, self._unfinished = (self._unfinished + chunk).split(b"\n\n")
        for event in events:
            self._read(event)
        self._tell(at)

    def _tell(self, at):
        if self._awaited and self._awaited[0] == self.showing and not self._awaited[1].done():
            self._awaited[1].set_result(at)


class Screen(_Watcher):
    def __init__(self, path, header):
        super().__init__(path, header)
        self.asked_at = None  # when a bet was sent that it has yet to show
        self.echoes = []  # each such time, and how long the bet took to show

    @property
    def round_id(self):
        """Of a console. It is empty before a shoe's first round."""
        return next(filter(None, map(_ROUND.search, self._lines)))[1]

    async def round_after(self, earlier):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while (shown := self.round_id) in ("", earlier):
                await self._next_chunk()
        return shown

    def _read(self, event):
        name, _, data = event.partition(b"\ndata: ")
        if name == b"event: html":
            self._lines = data.decode().split("\ndata: ")
        elif name == b"event: patch":
            old, self._lines = self._lines, []
            for step in orjson.loads(data):
                self._lines += [step] if isinstance(step, str) else old[step[0] : sum(step)]
        else:
            return
        self.showing = _cards_in(self._lines)
        if self.asked_at and name == b"event: patch":
            self.echoes.append((self.asked_at, time.perf_counter() - self.asked_at))
        self.asked_at = None


def _cards_in(lines):
    """In the two hands. It reads no further, since the load must leave the cores to the server."""
    hands = ""
    for line in lines:
        if hands or _HANDS in line:
            hands += line
            if "</section>" in line and hands.partition(_HANDS)[2].count("</section>") >= 2:
                break
    return len(_CARD.findall("".join(hands.partition(_HANDS)[2].split("</section>", 2)[:2])))


class Subscriber(_Watcher):
    results = 0

    def _read(self, event):
        if self.showing is None or b"\nevent: round\n" in event:
            self.showing = 0
        self.showing += b"\nevent: card\n" in event and b'"face":null' not in event
        self.results += b"\nevent: result\n" in event
