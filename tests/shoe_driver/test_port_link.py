import fcntl
import os
import resource
import socket
import tracemalloc
from contextlib import ExitStack, closing, suppress
from types import SimpleNamespace

import pytest
import serial
from serial import rfc2217

from domain.errors import BadValue
from shoe_driver.connections import connect
from shoe_driver.port_link import PortLink
from shoe_driver.ports import make_reader
from shoe_driver.simulator.outlets import MAX_BACKLOG_BYTES, PtyOutlet, TcpOutlet
from tests.waiting import eventually

EVERY_BYTE = bytes(range(256))


class Heard:
    def __init__(self, url, line=None):
        self.events, self.chunks = [], []
        self.link = PortLink(
            make_reader(url, "angel", line, must_exist=False),
            on_up=lambda: self.events.append("up"),
            on_data=self.chunks.append,
            on_down=self.events.append,
        )

    @property
    def data(self):
        return b"".join(self.chunks)


@pytest.fixture
def listen():
    with ExitStack() as links:

        def start(url, line=None):
            heard = Heard(url, line)
            heard.link.start()
            links.callback(heard.link.stop)
            return heard

        yield start


@pytest.fixture(params=[TcpOutlet, PtyOutlet])
def outlet(request):
    with closing(request.param()) as outlet:
        yield outlet


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(20)
        yield server


def url_of(server, scheme="socket"):
    return f"{scheme}://127.0.0.1:{server.getsockname()[1]}"


def test_every_byte_arrives_unchanged_and_in_chunks(outlet, listen):
    heard = listen(outlet.url)
    assert outlet.wait_connected(20)
    outlet.send(EVERY_BYTE * 200)
    eventually(lambda: heard.data == EVERY_BYTE * 200)
    assert heard.events == ["up"]
    assert len(heard.chunks) < 2000


def test_a_device_is_read_when_only_its_own_descriptor_is_beyond_select(listen, monkeypatch):
    """Another thread may free low descriptors between pyserial's opening the port and its pipes."""
    open_low, high = os.open, []

    def open_high(path, *how, **options):
        low = open_low(path, *how, **options)
        if path != outlet.url:
            return low
        high.append(fcntl.fcntl(low, fcntl.F_DUPFD, 1024))
        os.close(low)
        return high[-1]

    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    with closing(PtyOutlet()) as outlet, ExitStack() as stack:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 2048), limits[1]))
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        monkeypatch.setattr(os, "open", open_high)
        heard = listen(outlet.url)
        eventually(lambda: heard.events)
        outlet.send(EVERY_BYTE)
        eventually(lambda: heard.data == EVERY_BYTE or len(heard.events) > 1)
        assert (heard.events, len(high)) == (["up"], 1)


def test_an_unplugged_link_says_so_and_reconnects_by_itself(outlet, listen):
    heard = listen(outlet.url)
    eventually(lambda: heard.events == ["up"])
    outlet.send(b"before")
    assert outlet.drain(20)
    outlet.unplug()
    outlet.send(b"lost")
    eventually(lambda: len(heard.events) == 3)
    outlet.plug()
    eventually(lambda: heard.events[-1] == "up")
    outlet.send(b" after")
    eventually(lambda: heard.data == b"before after")
    assert heard.events[1:3] in (
        ["the serial server closed the connection", "the serial server refuses the connection"],
        ["the device was unplugged", "there is no such device"],
    )


def test_an_outage_is_reported_once_however_many_attempts_fail(outlet, listen):
    outlet.unplug()
    heard = listen(outlet.url)
    eventually(lambda: heard.events)
    assert not outlet.wait_connected(0.5)
    outlet.plug()
    eventually(lambda: "up" in heard.events)
    assert len(heard.events) == 2


def test_a_second_program_is_refused_until_the_first_lets_go(outlet, listen):
    first = listen(outlet.url)
    eventually(lambda: first.events == ["up"])
    second = listen(outlet.url.replace("127.0.0.1", "localhost"))
    eventually(lambda: second.events == ["the port is in use by another program"])
    outlet.send(EVERY_BYTE)
    eventually(lambda: first.data == EVERY_BYTE)
    first.link.stop()
    eventually(lambda: "up" in second.events)
    assert (first.events, second.data) == (["up"], b"")


def test_bytes_sent_at_connection_and_just_before_hanging_up_are_kept(server):
    heard = []
    for _ in range(20):
        with closing(connect(make_reader(url_of(server), "angel"))) as connection:
            with server.accept()[0] as client:
                client.sendall(b"card")
            with suppress(ConnectionError):
                while True:
                    connection.pump(heard.append)
    assert b"".join(heard) == b"card" * 20


def test_bytes_that_wait_while_a_device_is_opened_are_kept(listen):
    with closing(PtyOutlet()) as outlet, ExitStack() as held:
        held.callback(os.close, os.open(outlet.url, os.O_RDONLY | os.O_NOCTTY))
        outlet.send(b"card")
        heard = listen(outlet.url)
        eventually(lambda: heard.data == b"card")


def test_a_network_link_asks_whether_its_server_is_alive(server, monkeypatch):
    with socket.create_connection(server.getsockname()) as own:
        monkeypatch.setattr(socket, "create_connection", lambda *_, **__: own)
        with closing(connect(make_reader(url_of(server), "angel"))):
            assert own.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)


def test_a_host_with_over_a_thousand_open_files_still_reads(outlet, listen):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 2048), limits[1]))
    with ExitStack() as files:
        for _ in range(1030):
            files.callback(os.close, os.open(os.devnull, os.O_RDONLY))
        heard = listen(outlet.url)
        eventually(lambda: heard.events)
        outlet.send(EVERY_BYTE)
        eventually(lambda: heard.data == EVERY_BYTE)
    assert heard.events == ["up"]


def test_bytes_that_could_not_be_handed_on_are_an_outage(outlet, caplog):
    def refuse(data):
        raise RuntimeError("no room")

    events = []
    link = PortLink(
        make_reader(outlet.url, "angel"), lambda: events.append("up"), refuse, events.append
    )
    link.start()
    try:
        eventually(lambda: events)
        outlet.send(b"card")
        eventually(lambda: len(events) == 3)
    finally:
        link.stop()
    assert events == ["up", "the port failed (no room)", "up"]
    assert "RuntimeError" in caplog.text


@pytest.mark.filterwarnings("ignore:set(Daemon|Name):DeprecationWarning")
def test_rfc2217_sets_the_line_and_loses_nothing_at_either_end(server, listen):
    heard = listen(url_of(server, "rfc2217"), "19200,7E2")
    with server.accept()[0] as client, serial.serial_for_url("loop://") as far_port:
        manager = rfc2217.PortManager(far_port, SimpleNamespace(write=client.sendall))
        client.sendall(b"early")
        client.settimeout(0.02)

        def negotiated():
            with suppress(TimeoutError):
                assert not list(manager.filter(client.recv(1024)))  # it only listens
            return heard.events

        eventually(negotiated)
        assert (far_port.baudrate, far_port.bytesize, far_port.parity) == (19200, 7, "E")
        client.settimeout(20)
        client.sendall(b"".join(manager.escape(EVERY_BYTE * 20)))
    eventually(lambda: len(heard.events) == 2)
    server.close()
    assert heard.data == b"early" + EVERY_BYTE * 20
    assert heard.events[:2] == ["up", "the serial server closed the connection"]


@pytest.mark.filterwarnings("ignore:set(Daemon|Name):DeprecationWarning")
def test_an_rfc2217_server_that_ignores_control_requests_is_told_from_a_dead_one(
    server, listen, monkeypatch
):
    wait = rfc2217.TelnetSubnegotiation.wait
    monkeypatch.setattr(
        rfc2217.TelnetSubnegotiation,
        "wait",
        lambda option, timeout: wait(option, 0.1 if option.name == "control" else timeout),
    )

    def first_event(url):
        heard = listen(url)
        with server.accept()[0] as client, serial.serial_for_url("loop://") as far_port:
            manager = rfc2217.PortManager(far_port, SimpleNamespace(write=client.sendall))
            answer = manager.rfc2217_send_subnegotiation
            manager.rfc2217_send_subnegotiation = lambda option, value=b"": (
                option == rfc2217.SERVER_SET_CONTROL or answer(option, value)
            )
            client.settimeout(0.02)

            def negotiated():
                with suppress(TimeoutError, ConnectionError):
                    list(manager.filter(client.recv(1024)))
                return heard.events

            eventually(negotiated)
            heard.link.stop()
        return heard.events[0]

    assert first_event(url_of(server, "rfc2217") + "?ign_set_control") == "up"
    assert "add ?ign_set_control to the port" in first_event(url_of(server, "rfc2217"))


def test_an_outlet_loses_what_nobody_is_there_to_hear(outlet, listen):
    assert not outlet.connected
    outlet.send(b"lost")
    heard = listen(outlet.url)
    eventually(lambda: heard.events)
    outlet.send(b"heard")
    eventually(lambda: heard.data == b"heard")
    heard.link.stop()
    eventually(lambda: not outlet.connected)


def test_an_outlet_never_waits_for_a_listener_that_does_not_read(outlet):
    chunks = []
    with closing(connect(make_reader(outlet.url, "angel"))) as connection:
        assert outlet.wait_connected(20)
        tracemalloc.start()
        for _ in range(40):
            outlet.send(bytes(MAX_BACKLOG_BYTES))
        kept_bytes, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert not outlet.drain(0.05)
        assert kept_bytes < 3 * MAX_BACKLOG_BYTES
        connection.pump(chunks.append)
    assert chunks


def test_a_port_number_in_use_is_refused(server):
    with pytest.raises(BadValue, match="port number is in use"):
        TcpOutlet(*server.getsockname())
