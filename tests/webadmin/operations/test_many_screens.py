"""Screens that stop reading, and too many screens, on the real server and real sockets."""

import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from random import Random

import pytest

from domain.application import staff
from domain.application.rounds import dealing
from domain.game.rules_file import load_rules
from shoe_driver.simulator.shoe import EmulatedShoe, NextDraw
from tests.pit import ADMIN, DEALER
from webadmin.live.streams import MAX_STREAMS


@pytest.fixture
def ask(pit, start):
    """Sends a request on a connection of its own, which stays open until the test ends."""
    web = start("web", "--data", pit.folder, "--port", 0)
    port = int(web.says(r"Serving at http://[\d.]+:(\d+)")[1])
    with ExitStack() as stack:

        def request(method, path, **headers):
            connection = stack.enter_context(closing(HTTPConnection("127.0.0.1", port, timeout=30)))
            connection.request(method, path, headers=headers)
            # Fixed, so that the system does not grow it to hold all that a stalled screen is sent.
            connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
            return stack.enter_context(connection.getresponse())

        yield request


@pytest.fixture
def display(pit):
    return f"/display/{staff.add_display_link(pit.casino, ADMIN, 'T1')}/stream"


def next_drawing(stream):
    while (line := stream.readline()) != b"event: html\n":
        assert line, "The stream ended."
    return b"".join(iter(stream.readline, b"\n")).decode()


def test_a_screen_that_stops_reading_holds_up_nobody_and_is_not_sent_every_card(pit, ask, display):
    stalled, healthy = ask("GET", display), ask("GET", display)
    shoe, cards = EmulatedShoe("angel", load_rules("standard"), Random(1)), 0
    shoe.shuffle()
    while shoe.next_draw is not NextDraw.FINISHED:
        burn = shoe.next_draw is NextDraw.BURN
        pit.send(shoe.draw())
        if not burn:
            cards += 1
            next_drawing(healthy)
    dealing.new_shoe(pit.casino, DEALER, "T1", "B2")

    while "Shoe <b>2</b>" not in next_drawing(healthy):
        pass
    drawings = 1
    while "Shoe <b>2</b>" not in next_drawing(stalled):
        drawings += 1
    assert drawings < 0.9 * cards


def test_past_the_limit_a_screen_is_refused_and_commands_still_work(pit, ask, display):
    token = staff.add_token(pit.casino, ADMIN, DEALER.name)
    screens = [ask("GET", display) for _ in range(MAX_STREAMS)]
    assert {screen.status for screen in screens} == {200}

    refused = ask("GET", display)
    assert (refused.status, refused.getheader("Retry-After")) == (503, "5")
    assert f"already feeds {MAX_STREAMS} live screens" in refused.read().decode()
    command = ask("POST", "/api/v1/tables/T1/sign-out", Authorization=f"Bearer {token}")
    assert (command.status, pit.view.dealer) == (200, None)
