"""One table of the live benchmark: its shoe on a socket, its dealer on the API, and its screen."""

import asyncio
import re
import time
from random import Random

from domain.game.money import Currency
from domain.game.rules_file import load_rules
from shoe_driver.simulator.outlets import TcpOutlet
from shoe_driver.simulator.patrons import Patrons
from shoe_driver.simulator.shoe import EmulatedShoe, NextDraw
from tests.benchmarks import clients
from tests.benchmarks.harness import Unsound

PATIENCE_SECONDS = 60
_HANDS = re.compile(rb'class="facing-hands".*?</section>.*?</section>', re.DOTALL)
_CARD = re.compile(rb'aria-label="\w+ of (?:spades|hearts|diamonds|clubs)')


class LiveTable:
    def __init__(self, number):
        self.name = f"L{number}"
        self.outlet = TcpOutlet()
        self.token = self.cookie = self.stream = ""  # given once the table is added
        self.rounds = 0
        self.card_seconds, self.command_seconds = [], []
        self._rng = Random(number)
        rules = load_rules("standard")
        self._shoe = EmulatedShoe("angel", rules, Random(number))
        self._patrons = Patrons(self._rng, rules, Currency.named("USD"))
        self._patrons.change_over()
        self._awaited = None  # how many cards the screen should show, and who waits for that
        self._showing, self._unfinished = None, b""

    def close(self):
        self.outlet.close()

    def deal_earlier_hands(self, hands):
        """All at once and without bets, so that the screen has roads to draw."""
        data = b""
        for _ in range(hands):
            data += self._burn_if_due() + self._shoe.draw()
            while self._shoe.next_draw is NextDraw.MID_HAND:
                data += self._shoe.draw()
        self.outlet.send(data)
        self.rounds += hands

    async def watch(self, port):
        self._showing, self._unfinished = None, b""
        await clients.download(port, self.cookie, self.stream, self._take)
        raise Unsound(f"The stream of {self.name} ended.")

    async def is_on_screen(self):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while self._showing is None:
                await asyncio.sleep(0.05)

    async def play(self, port, round_seconds, until):
        """A round every `round_seconds`, from a random moment on."""
        due = time.perf_counter() + self._rng.uniform(0, round_seconds)
        while due < until:
            await asyncio.sleep(due - time.perf_counter())
            await self._play_round(port, round_seconds)
            due = max(due + round_seconds, time.perf_counter())

    async def _play_round(self, port, seconds):
        async def pause(share):
            await asyncio.sleep(seconds * share * self._rng.uniform(0.8, 1.2))

        if burn := self._burn_if_due():
            self.outlet.send(burn)
            await asyncio.sleep(1)
        table = await self._command(port, f"/tables/{self.name}/next-round")
        url, bets = f"/rounds/{table['round']['id']}", self._patrons.bets()
        for key, (spot, stake) in enumerate(bets):
            await pause(0.3 / len(bets))
            where = {"seat": spot.seat, "kind": spot.kind, "slot": spot.slot}
            amount = f"{stake // 100}.{stake % 100:02}"
            await self._command(port, f"{url}/bets", key=str(key), stake=amount, **where)
        await self._command(port, f"{url}/close-betting")
        await self._shown(0)
        while True:
            await pause(0.08)
            frames = self._shoe.draw()
            sent = time.perf_counter()
            self.outlet.send(frames)
            self.card_seconds.append((sent, await self._shown(len(self._shoe.layout)) - sent))
            if self._shoe.next_draw is not NextDraw.MID_HAND:
                break
        self.rounds += 1
        await pause(0.08)

    async def _command(self, port, path, **fields):
        began = time.perf_counter()
        async with asyncio.timeout(PATIENCE_SECONDS):
            reply = await clients.post(port, self.token, path, **fields)
        self.command_seconds.append((began, time.perf_counter() - began))
        return reply

    def _burn_if_due(self):
        data = self._shoe.shuffle() if self._shoe.next_draw is NextDraw.FINISHED else b""
        while self._shoe.next_draw is NextDraw.BURN:
            data += self._shoe.draw()
        return data

    async def _shown(self, cards):
        """The time at which the screen has this many cards."""
        if self._showing == cards:
            return time.perf_counter()
        self._awaited = cards, asyncio.get_running_loop().create_future()
        try:
            return await asyncio.wait_for(self._awaited[1], PATIENCE_SECONDS)
        except TimeoutError:
            raise Unsound(f"{self.name} shows {self._showing} cards, not {cards}.") from None

    def _take(self, chunk, at):
        *events, self._unfinished = (self._unfinished + chunk).split(b"\n\n")
        for event in events:
            if event.startswith(b"event: html"):
                hands = _HANDS.search(event)
                self._showing = len(_CARD.findall(hands[0])) if hands else 0
        if self._awaited and self._awaited[0] == self._showing and not self._awaited[1].done():
            self._awaited[1].set_result(at)
