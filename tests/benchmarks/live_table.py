"""One table of the live benchmark: its shoe on a socket, its screens and its dealer."""

import asyncio
import time
from collections import defaultdict
from contextlib import closing
from random import Random

from domain.game.money import Currency
from domain.game.rules_file import load_rules
from shoe_driver.simulator.outlets import TcpOutlet
from shoe_driver.simulator.patrons import Patrons
from shoe_driver.simulator.shoe import EmulatedShoe, NextDraw
from tests.benchmarks.clients import Caller
from tests.benchmarks.harness import require
from tests.benchmarks.live_screens import PATIENCE_SECONDS, Screen, Subscriber

_LAST_CARDS_SECONDS = 2  # after the measuring, before the tables hurry to finish their rounds
_HURRY = 0.5


class LiveTable:
    def __init__(self, number):
        self.name = f"L{number}"
        self.outlet = TcpOutlet()
        self.watchers = []
        self.rounds = 0
        self.samples = defaultdict(list)  # by what was timed: when it began, and how long it took
        self._rng = Random(number)
        rules = load_rules("standard")
        self._shoe = EmulatedShoe("angel", rules, Random(number))
        self._patrons = Patrons(self._rng, rules, Currency.named("USD"))
        self._patrons.change_over()

    def equip(self, cookie, csrf, display, feed_token, **_):
        self._headers = f"Cookie: {cookie}", f"X-CSRFToken: {csrf}", "Prefer: return=minimal"
        self.watchers = [
            Screen(f"/tables/{self.name}/console/stream?patches=1", f"Cookie: {cookie}"),
            Screen(f"/display/{display}/stream?patches=1", "Accept: text/event-stream"),
        ]
        self.samples["bet"] = self.watchers[0].echoes
        if feed_token:
            bearer = f"Authorization: Bearer {feed_token}"
            self.watchers.append(Subscriber(f"/api/v1/feed?table={self.name}", bearer))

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

    async def play(self, port, round_seconds, until):
        """A round every `round_seconds`, from a random moment on."""
        due = time.perf_counter() + self._rng.uniform(0, round_seconds)
        with closing(Caller(port, *self._headers)) as self._dealer:
            while due < until:
                await asyncio.sleep(due - time.perf_counter())
                await self._play_round(round_seconds, until)
                due = max(due + round_seconds, time.perf_counter())

    async def _play_round(self, seconds, until):
        async def pause(share):
            share *= _HURRY if time.perf_counter() > until + _LAST_CARDS_SECONDS else 1
            await asyncio.sleep(seconds * share * self._rng.uniform(0.8, 1.2))

        if burn := self._burn_if_due():
            self.outlet.send(burn)
            await asyncio.sleep(max(1, seconds / 10))
        console = self.watchers[0]
        last_round = console.round_id
        await self._command(f"/tables/{self.name}/next-round")
        url = f"/rounds/{await console.round_after(last_round)}"
        bets = self._patrons.bets()
        for key, (spot, stake) in enumerate(bets):
            await pause(0.3 / len(bets))
            where = {"seat": spot.seat, "kind": spot.kind, "slot": spot.slot}
            amount = f"{stake // 100}.{stake % 100:02}"
            console.asked_at = console.asked_at or time.perf_counter()
            await self._command(f"{url}/bets", key=str(key), stake=amount, **where)
        await self._command(f"{url}/close-betting")
        await self._shown(0)
        while True:
            await pause(0.08)
            frames = self._shoe.draw()
            sent = time.perf_counter()
            self.outlet.send(frames)
            times = await self._shown(len(self._shoe.layout))
            for what, at in zip(("screen", "screen", "feed"), times, strict=False):
                self.samples[what].append((sent, at - sent))
            if self._shoe.next_draw is not NextDraw.MID_HAND:
                break
        self.rounds += 1
        await pause(0.08)

    async def _command(self, path, **fields):
        began, refusals = time.perf_counter(), self._dealer.refusals
        async with asyncio.timeout(PATIENCE_SECONDS):
            await self._dealer.post(path, **fields)
        if self._dealer.refusals > refusals:
            self.samples["refused"].append((began, 0))
        self.samples["command"].append((began, time.perf_counter() - began))

    def _burn_if_due(self):
        data = self._shoe.shuffle() if self._shoe.next_draw is NextDraw.FINISHED else b""
        while self._shoe.next_draw is NextDraw.BURN:
            data += self._shoe.draw()
        return data

    async def _shown(self, cards):
        """The times at which its watchers have this many cards."""
        times = [watcher.shown(cards) for watcher in self.watchers]
        _, late = await asyncio.wait(times, timeout=PATIENCE_SECONDS)
        require(not late, f"{self.name} shows {[w.showing for w in self.watchers]}, not {cards}.")
        return [at.result() for at in times]
