"""The lookout vouches for a socket only when nothing that came on it can still be unjournalled."""

import socket
import threading
from contextlib import ExitStack, closing

import pytest

from domain.clock import SteadyClock, system_clock
from shoe_driver.lookout import Lookout
from shoe_driver.port_link import PortLink
from shoe_driver.ports import make_reader
from shoe_driver.simulator.outlets import TcpOutlet
from tests.waiting import eventually

CLOCK = SteadyClock(system_clock)


class Watcher:
    now = staticmethod(CLOCK.now)

    def __init__(self):
        self.silences = []

    def saw_silence(self, instant):
        self.silences.append(instant.steady)

    def until_silent_after(self, moment):
        eventually(lambda: self.silences and self.silences[-1] > moment.steady)


@pytest.fixture
def lookout():
    return Lookout(CLOCK.now)


def test_a_socket_whose_bytes_wait_is_not_silent_while_its_neighbour_is(lookout):
    idle, unread = Watcher(), Watcher()
    with ExitStack() as stack:
        for watcher in unread, idle:
            ours, theirs = map(stack.enter_context, socket.socketpair())
            if watcher is unread:
                theirs.send(b"a card")
            stack.enter_context(lookout.watching(ours, threading.Lock(), watcher.saw_silence))
        idle.until_silent_after(CLOCK.now())
    assert unread.silences == []


def test_a_link_that_has_taken_bytes_is_not_silent_until_it_has_handed_them_on(lookout):
    stalled, idle, taken, go_on = Watcher(), Watcher(), threading.Event(), threading.Event()

    def journal_slowly(_data):
        taken.set()
        go_on.wait(30)

    with ExitStack() as stack:
        for watcher in idle, stalled:
            outlet = stack.enter_context(closing(TcpOutlet()))
            reader = make_reader(outlet.url, "angel")
            link = PortLink(reader, lambda: None, journal_slowly, print, watcher, lookout)
            link.start()
            stack.callback(link.stop)
        stack.callback(go_on.set)
        stalled.until_silent_after(CLOCK.now())
        assert outlet.connected
        outlet.send(b"a card")
        assert taken.wait(30)
        stalled_at = CLOCK.now()
        for _ in range(2):
            idle.until_silent_after(CLOCK.now())
        assert stalled.silences[-1] < stalled_at.steady
        go_on.set()
        stalled.until_silent_after(stalled_at)
