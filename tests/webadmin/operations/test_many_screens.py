"""Many screens, and screens that stop reading, on the real server and real sockets."""

import resource
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from random import Random

import pytest

from domain.application import staff
from domain.application.rounds import dealing
from domain.application.staff import GrantKind
from domain.game.rules_file import load_rules
from shoe_driver.simulator.shoe import EmulatedShoe, NextDraw
from tests.pit import ADMIN, DEALER
from tests.waiting import eventually

FILES = 600  # the server's limit, of which it gives half to streams


@pytest.fixture
def web(pit, start):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (FILES, FILES))

    return start("web", "--data", pit.folder, "--port", 0, preexec_fn=limit_files)


@pytest.fixture
def ask(web):
    """Sends a request on a connection of its own, which stays open until the test ends."""
    with ExitStack() as stack:

        def request(method, path, **headers):
            connection = HTTPConnection("127.0.0.1", web.port, timeout=30)
            stack.enter_context(closing(connection)).request(method, path, headers=headers)
            # Fixed, so that the system does not grow it to hold all that a stalled screen is sent.
            connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
            reply = stack.enter_context(connection.getresponse())
            reply.hang_up = connection.close
            return reply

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


def test_screens_hold_no_threads_up_to_their_limit_and_end_when_revoked(pit, web, ask, display):
    token, most = staff.add_token(pit.casino, ADMIN, DEALER.name), FILES // 2
    screens = [ask("GET", display) for _ in range(most)]
    assert {screen.status for screen in screens} == {200}
    assert len(list(Path(f"/proc/{web.process.pid}/task").iterdir())) < 30

    refused = ask("GET", display)
    assert (refused.status, refused.getheader("Retry-After")) == (503, "5")
    assert f"already feeds {most} live screens" in refused.read().decode()
    command = ask("POST", "/api/v1/tables/T1/sign-out", Authorization=f"Bearer {token}")
    assert (command.status, pit.view.dealer) == (200, None)

    screens.pop().hang_up()
    eventually(lambda: ask("GET", display).status == 200)

    (link,) = staff.grants(pit.casino, ADMIN, GrantKind.DISPLAY, "T1")
    staff.revoke(pit.casino, ADMIN, GrantKind.DISPLAY, "T1", link.id)
    assert all(b"event: ended\ndata: This display link" in screen.read() for screen in screens)
