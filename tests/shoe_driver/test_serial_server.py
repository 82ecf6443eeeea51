"""Debian's ser2net itself, in front of a pseudo-terminal."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from domain.model import readings
from shoe_driver import port_link
from shoe_driver.listener import Listener
from shoe_driver.ports import make_reader
from shoe_driver.protocols import protocol_named
from shoe_driver.simulator.outlets import PtyOutlet
from tests.pit import faces

CONFIGURATION = """%YAML 1.1
---
define: &banner \\r\\nser2net port \\p device \\d [\\B] (Debian GNU/Linux)\\r\\n\\r\\n
connection: &shoe
  accepter: tcp,127.0.0.1,{port}
  options:
    banner: *banner
  connector: serialdev,{device},9600n81,local
"""


@pytest.fixture
def served(tmp_path):
    """The outlet behind a real ser2net, and the URL in front of it."""
    program = shutil.which("ser2net", path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        pytest.skip("ser2net is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with closing(PtyOutlet()) as outlet:
        settings = tmp_path / "ser2net.yaml"
        settings.write_text(CONFIGURATION.format(port=port, device=outlet.url))
        command = [program, "-n", "-u", "-c", settings, "-P", tmp_path / "pid"]
        with subprocess.Popen(command) as server:
            try:
                yield outlet, f"socket://127.0.0.1:{port}"
            finally:
                server.kill()  # asked politely, it can spin for ever


@pytest.mark.parametrize("protocol", ["barcode", "beetek"])
def test_its_greeting_and_its_complaints_are_no_cards_and_one_outage(served, protocol, monkeypatch):
    outlet, url = served
    attempts, connect, heard = [], port_link.connect, []
    monkeypatch.setattr(port_link, "connect", lambda reader: attempts.append(1) or connect(reader))
    monkeypatch.setattr(port_link, "TRIAL_SECONDS", 1)  # however busy this host is
    card = readings.Passed(*faces("9S"))

    def hear_until(condition):
        for batch in batches:
            heard.extend(decoded.reading for decoded in batch)
            if condition():
                return
        pytest.fail(f"Heard only {heard}")

    def deal_a_card():
        hear_until(lambda: readings.LinkUp() in heard and outlet.connected)
        outlet.send(protocol_named(protocol).encoder({}).encode(card))
        hear_until(lambda: card in heard)

    with closing(Listener(make_reader(url, protocol)).batches(30)) as batches:
        deal_a_card()
        greeted = heard[heard.index(readings.LinkUp()) :]
        assert greeted[1:] == [readings.Notice("The serial server sent its greeting."), card]
        heard.clear()
        attempts.clear()
        outlet.unplug()
        hear_until(lambda: len(attempts) >= 4)
        assert {type(reading) for reading in heard} == {readings.LinkDown}
        assert (len(heard) <= 2, "Device open failure" in heard[-1].cause) == (True, True)
        outlet.plug()
        deal_a_card()
        assert [reading for reading in heard if isinstance(reading, readings.Passed)] == [card]


@pytest.mark.parametrize("protocol", ["barcode", "beetek"])
def test_its_words_in_a_recording_are_no_cards_either(protocol):
    decoder = protocol_named(protocol).decoder({})
    said = decoder.feed(b"Device open failure: Value or file not found\r\nPort already in use")
    assert [type(d.reading) for d in said + decoder.interrupt()] == [readings.Notice] * 2


AS_ANOTHER_USER = """
import os, sys
from shoe_driver import port_link
port_link.claim_port("socket://127.0.0.1:2").release()
os.setuid(65534)
port_link.claim_port("socket://127.0.0.1:1")
"""


def test_a_claim_that_root_left_behind_keeps_nobody_off_the_port(monkeypatch):
    if os.geteuid():
        pytest.skip("Only root can be two users")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o1777)
        monkeypatch.setattr(tempfile, "tempdir", folder)
        command, shared = [sys.executable, "-c", AS_ANOTHER_USER], {**os.environ, "TMPDIR": folder}
        mask = os.umask(0o077)
        with port_link.claim_port("socket://127.0.0.1:1"):
            os.umask(mask)
            assert (
                port_link.IN_USE
                in subprocess.run(command, env=shared, capture_output=True, text=True).stderr
            )
        assert subprocess.run(command, env=shared).returncode == 0
