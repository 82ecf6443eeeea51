"""The emulated shoe dealing by itself into an outlet, as on an installer's bench."""

import time
from collections.abc import Iterator
from random import Random

from shoe_driver.simulator.faults import faults_of
from shoe_driver.simulator.outlets import Outlet
from shoe_driver.simulator.shoe import EmulatedShoe, Hand, NextDraw

# Most programs throw away what arrives while they open the port.
_SETTLE_SECONDS = 0.5
PACES_BETWEEN_HANDS = 3


def deal_hands(
    shoe: EmulatedShoe, outlet: Outlet, pace_seconds: float, fault_rate: float, rng: Random
) -> Iterator[Hand]:
    """Deal for ever, pausing whenever nobody listens. Yields each hand once it is sent."""
    await_listener(outlet)
    outlet.send(shoe.power_on())
    while True:
        if shoe.next_draw is NextDraw.FINISHED:
            outlet.send(shoe.shuffle())
        while shoe.next_draw is NextDraw.BURN:
            _draw(shoe, outlet, pace_seconds)
        if rng.random() < fault_rate:
            shoe.inject(rng.choice(faults_of(shoe.protocol.name)))
        _draw(shoe, outlet, pace_seconds)
        while shoe.next_draw is NextDraw.MID_HAND:
            _draw(shoe, outlet, pace_seconds)
        yield shoe.hand
        time.sleep(PACES_BETWEEN_HANDS * pace_seconds)


def _draw(shoe: EmulatedShoe, outlet: Outlet, pace_seconds: float) -> None:
    data = shoe.draw()
    send_draw(outlet, pace_seconds, data, shoe.unplugged)


def send_draw(outlet: Outlet, pace_seconds: float, data: bytes, unplugged: bool = False) -> None:
    time.sleep(pace_seconds)
    await_listener(outlet)
    if unplugged:
        outlet.unplug()
        time.sleep(_SETTLE_SECONDS)
        outlet.plug()
        await_listener(outlet)
    outlet.send(data)
    while not outlet.drain(timeout=1):
        pass  # a slow listener sets the pace


def await_listener(outlet: Outlet) -> None:
    while not outlet.connected:
        if outlet.wait_connected(timeout=1):
            time.sleep(_SETTLE_SECONDS)
