"""300 terminals at one table, each with its own connections, against a lone card."""

import asyncio
import json
import time
from contextlib import ExitStack, closing
from random import Random
from statistics import median

from domain.application import staff, tables
from domain.application.access import Actor
from domain.application.installation import create_installation
from domain.game.rules_file import load_rules
from domain.model.staff import Role
from domain.model.table import Settings
from shoe_driver.feed import open_casino
from shoe_driver.ports import make_reader, port_identity
from shoe_driver.simulator.outlets import TcpOutlet
from shoe_driver.simulator.shoe import EmulatedShoe, NextDraw
from tests.benchmarks.clients import Caller
from tests.benchmarks.harness import Figure, require
from tests.benchmarks.live_screens import Screen, Subscriber
from tests.benchmarks.serving import Serving, cookies_for
from tests.pit import DEALER
from webadmin.service.processes import allow_many_files

HOST = Actor.system()


class _Terminal(Subscriber):
    """It has been shown one thing more with each settlement, and keeps the last."""

    def _read(self, event):
        self.showing = self.showing or 0
        if b"\nevent: settlement\n" in event[:60]:
            self.showing, self.settlement = self.showing + 1, event


def stadium(run):
    allow_many_files()
    count, seconds = run.size((300, 10), (30, 1))
    for name, devices in (("one device", 1), ("a device each", count)):
        with ExitStack() as stack:
            table = _Table(stack, run.new_folder(), count, devices)
            lone, results, bets = asyncio.run(table.play(run.size(7, 2), seconds))
        note = (
            f"All {len(bets):,} bets were taken: median {median(bets):.1f} ms, "
            f"slowest {max(bets):.0f}. "
            f"Rounds: {', '.join(f'{ms:.0f}' for ms in results)} ms."
        )
        title = f"Result to the last of {count} terminals, {name}"
        yield Figure(title, "ms", median(results), median(lone), at_most=10, note=note)


class _Table:
    def __init__(self, stack, folder, count, devices):
        self._outlet = stack.enter_context(closing(TcpOutlet()))
        self._shoe = EmulatedShoe("angel", load_rules("standard"), Random(1))
        with open_casino(create_installation(folder / "casino")) as casino:
            settings = Settings(make_reader(self._outlet.url, "angel"), "standard", terminals=count)
            tables.add_table(casino, HOST, "T1", settings, port_identity)
            staff.add_user(casino, HOST, DEALER.name, DEALER.role, None)
            names = [
                staff.add_user(casino, HOST, f"D{n}", Role.DEVICE, None, ["T1"])
                for n in range(devices)
            ]
            self._dealer, *tokens = (
                staff.add_token(casino, HOST, n) for n in (DEALER.name, *names)
            )
            cookie, display = (
                *cookies_for(casino, [DEALER]),
                staff.add_display_link(casino, HOST, "T1"),
            )
        self._tokens = [tokens[n % devices] for n in range(count)]
        self._screens = [
            Screen("/tables/T1/console/stream?patches=1", f"Cookie: {cookie}"),
            Screen(f"/display/{display}/stream?patches=1", "Accept: text/event-stream"),
        ]
        self._port = stack.enter_context(closing(Serving(folder / "casino", folder / "log"))).port
        require(self._outlet.wait_connected(60), "The floor did not connect.")

    async def play(self, rounds, seconds):
        """Milliseconds: of lone cards, of each result to the last terminal, and of each bet."""
        self._console = Caller(self._port, f"Authorization: Bearer {self._dealer}")
        watching = [asyncio.create_task(each.watch(self._port)) for each in self._screens]
        await self._console.post("/tables/T1/sign-in")
        self._outlet.send(self._shoe.shuffle())
        while self._shoe.next_draw is NextDraw.BURN:
            self._outlet.send(self._shoe.draw())
        await asyncio.sleep(2)
        lone, results, bets = [], [], []
        for _ in range(2 * rounds):
            await self._console.post("/tables/T1/next-round")
            lone += (await self._deal())[1]
        terminals = [_Terminal("/api/v1/feed", f"Authorization: Bearer {t}") for t in self._tokens]
        watching += [asyncio.create_task(each.watch(self._port)) for each in terminals]
        await asyncio.gather(*(each.shown(0) for each in terminals))
        callers = [Caller(self._port, f"Authorization: Bearer {token}") for token in self._tokens]
        for played in range(1, rounds + 1):
            round_id = json.loads(await self._console.post("/tables/T1/next-round"))["round"]["id"]
            placing = (_bet(c, round_id, n, seconds) for n, c in enumerate(callers, 1))
            bets += await asyncio.gather(*placing)
            told = asyncio.gather(*(each.shown(played) for each in terminals))
            last_frame, _ = await self._deal()
            results.append(1000 * (max(await asyncio.wait_for(told, 60)) - last_frame))
            for number, each in enumerate(terminals, 1):
                require(b'"reference":"w%d"' % number in each.settlement, f"{number} was not paid.")
        for task in watching:
            task.cancel()
        return lone, results, bets

    async def _deal(self):
        """When the last frame was sent, and how long each card took to the console."""
        took = []
        await asyncio.gather(*(each.shown(0) for each in self._screens))
        while not took or self._shoe.next_draw is NextDraw.MID_HAND:
            await asyncio.sleep(0.25)
            frames, sent = self._shoe.draw(), time.perf_counter()
            self._outlet.send(frames)
            took.append(1000 * (await self._screens[0].shown(len(self._shoe.layout)) - sent))
        await asyncio.sleep(0.5)
        return sent, took


async def _bet(caller, round_id, terminal, seconds):
    rng = Random(f"{round_id} {terminal}")
    await asyncio.sleep(rng.uniform(0, seconds))
    bet = {"key": "1", "terminal": terminal, "reference": f"w{terminal}", "stake": "25"}
    began, bets = time.perf_counter(), [bet | {"kind": rng.choice(("player", "banker", "tie"))}]
    reply = await caller.post(f"/rounds/{round_id}/terminal-bets", bets=bets)
    require(json.loads(reply)["bets"][0]["taken"], f"A bet was refused: {bytes(reply)}")
    return 1000 * (time.perf_counter() - began)
