"""What the server makes of requests that are slow, large or odd, before the site sees them."""

import socket
import sys
import threading
from contextlib import ExitStack, closing
from http.client import HTTPConnection, IncompleteRead

import pytest
from flask import Flask, request

from webadmin.live.hub import Hub
from webadmin.service import connection, gateway, server


@pytest.fixture
def site():
    """The real server, around a site that only tells what it was asked."""
    app, stop = Flask("echo"), threading.Event()
    app.extensions["live"], app.closed = Hub(None), threading.Event()

    @app.route("/echo/<word>", methods=["GET", "POST"])
    def echo(word):
        return f"{word} {request.get_data(as_text=True)} {request.headers.get('X-Forwarded-For')}"

    @app.get("/endless")
    def endless():
        reply = app.response_class(iter(lambda: bytes(50_000), None))
        reply.call_on_close(app.closed.set)
        return reply

    @app.get("/failing")
    def failing():
        def chunks():
            yield bytes(100_000)
            raise OSError("The disk is full.")

        return app.response_class(chunks())

    interval = sys.getswitchinterval()
    with closing(server.listen("127.0.0.1", 0)) as listener:
        app.address = listener.getsockname()
        serving = threading.Thread(target=server.serve_site, args=(app, listener, stop))
        serving.start()
        yield app
        stop.set()
        serving.join()
    sys.setswitchinterval(interval)


def connect(site, sending=b""):
    client = socket.create_connection(site.address, timeout=30)
    client.sendall(sending)
    return client


def ask(site, method, path, body=None, **headers):
    with closing(HTTPConnection(*site.address, timeout=30)) as client:
        client.request(method, path, body, headers)
        reply = client.getresponse()
        return reply.status, reply.read().decode()


def test_a_chunked_body_and_an_encoded_path_arrive_and_a_disguised_header_does_not(site):
    chunks = iter([b"one ", b"two"])
    answer = ask(site, "POST", "/echo/%E9%BE%8D", chunks, X_Forwarded_For="203.0.113.9")
    assert answer == (200, "龍 one two None")


@pytest.mark.parametrize("body", [bytes(101), [bytes(60)] * 2], ids=["declared", "chunked"])
def test_a_body_past_the_limit_is_refused_in_words(site, monkeypatch, body):
    monkeypatch.setattr(gateway, "LARGEST_UPLOAD_BYTES", 100)
    head = b"POST /echo/x HTTP/1.1\r\nHost: test\r\n"
    if isinstance(body, list):
        chunks = b"".join(b"%x\r\n%b\r\n" % (len(part), part) for part in body)
        sent = head + b"Transfer-Encoding: chunked\r\n\r\n" + chunks
    else:
        sent = head + b"Content-Length: %d\r\n\r\n" % len(body)
    with connect(site, sent) as client, client.makefile("rb") as reply:
        assert reply.readline().split()[1] == b"413"
        assert b"at most 100 bytes" in reply.read()


def test_headers_without_end_are_refused(site):
    with connect(site, b"GET /echo/x HTTP/1.1\r\nX: ".ljust(256 * 1024 + 1, b"x")) as client:
        assert b"headers are too large" in client.recv(1000)


@pytest.mark.parametrize(
    "sent", [b"", b"GET /echo/x HT", b"POST /echo/x HTTP/1.1\r\nContent-Length: 9\r\n\r\nab"]
)
def test_a_request_that_never_finishes_is_given_up(site, monkeypatch, sent):
    monkeypatch.setattr(connection, "IDLE_SECONDS", 0.1)
    with connect(site, sent) as client, client.makefile("rb") as reply:
        assert reply.read()[:12] == (b"HTTP/1.1 408" if b"POST" in sent else b"")


def test_more_stalled_clients_than_threads_keep_nobody_waiting(site):
    with ExitStack() as stack:
        for _ in range(gateway._REQUEST_THREADS + 1):
            upload = b"POST /echo/x HTTP/1.1\r\nContent-Length: 9\r\n\r\nab"
            stack.enter_context(connect(site, upload))
            download = stack.enter_context(connect(site, b"GET /endless HTTP/1.1\r\n\r\n"))
            assert download.recv(12) == b"HTTP/1.1 200"
        assert ask(site, "GET", "/echo/x") == (200, "x  None")


@pytest.mark.parametrize("behind_it", [b"", b"GET /echo/x HTTP/1.1\r\n\r\n"])
def test_a_download_stops_when_its_client_leaves(site, behind_it):
    with connect(site, b"GET /endless HTTP/1.1\r\n\r\n" + behind_it) as client:
        assert client.recv(12) == b"HTTP/1.1 200"
    assert site.closed.wait(30)


def test_a_client_that_takes_nothing_is_dropped(site, monkeypatch):
    monkeypatch.setattr(connection, "STALL_SECONDS", 0.1)
    with connect(site, b"GET /endless HTTP/1.1\r\n\r\n"):
        assert site.closed.wait(30)


def test_a_download_that_fails_does_not_look_whole(site):
    with pytest.raises(IncompleteRead):
        ask(site, "GET", "/failing")
