import json
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from shoe_driver.code_table import parse_codes
from shoe_driver.diagnosis import hint
from shoe_driver.ports import make_reader
from shoe_driver.simulator.outlets import TcpOutlet
from tests.shoe_driver.wire_helpers import EXAMPLE, FIXTURES, JUNK, angel_frame, readings

ANY_PORT = ("--listen", "127.0.0.1:0")
CODES = ("--codes", FIXTURES / "deck_codes.csv")


@contextmanager
def running(*arguments):
    command = [sys.executable, "-m", "webadmin.cli", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.mark.parametrize(
    ("protocol", "where"),
    [
        (["angel"], ["--pty"]),
        ([EXAMPLE], ["--pty"]),
        (["beetek"], ANY_PORT),
        (["barcode", *CODES], ANY_PORT),
    ],
)
def test_listen_hears_the_cards_that_the_emulated_shoe_deals(protocol, where):
    with running("shoe", "--protocol", *protocol, *where, "--pace", 0, "--rounds", 3) as shoe:
        url, cards = shoe.stdout.readline().strip(), []
        with running("listen", url, "--protocol", *protocol, "--json", "--seconds", 60) as listen:
            while (heard := json.loads(listen.stdout.readline()))["reading"] != "LinkDown":
                if heard["reading"] in ("Drawn", "Passed"):
                    cards.append(heard["face"])
        hands = [line for line in shoe.stderr if line.startswith("Hand")]
        assert (shoe.wait(20), len(hands)) == (0, 3)
    words = " ".join(line.partition(":")[2] for line in hands).replace(",", "").split()
    assert sorted(cards) == sorted(word for word in words if word not in ("Player", "Banker"))


def test_the_same_seed_sends_the_same_bytes():
    def sent():
        options = ("--pace", 0, "--rounds", 100, "--seed", 9, "--faces", "late")
        with running("shoe", "--protocol", "angel", *ANY_PORT, *options) as shoe:
            port = int(shoe.stdout.readline().rpartition(":")[2])
            with socket.create_connection(("127.0.0.1", port), timeout=20) as client:
                return b"".join(iter(lambda: client.recv(65536), b""))

    first = sent()
    assert first == sent()
    assert sum(hasattr(reading, "winner") for reading in readings("angel", first)) == 100


def test_listen_says_which_protocol_the_bytes_look_like():
    with (
        closing(TcpOutlet()) as outlet,
        running("listen", outlet.url, "--protocol", "angel", "--seconds", 60) as listen,
    ):
        assert "Connected" in listen.stdout.readline()
        outlet.send((FIXTURES / "beetek_ten_hands.bin").read_bytes())
        assert "--protocol beetek" in listen.stderr.readline()


@pytest.mark.parametrize(
    ("port", "protocol", "sample", "words"),
    [
        ("COM1", "angel", b"", "Nothing has arrived"),
        ("COM1", "angel", JUNK * 20, "Try --line 9600,8N1"),
        ("socket://127.0.0.1:1", "angel", JUNK * 20, "Set the serial server"),
        ("COM1", "barcode", b"77123\r\n", "--codes"),
        ("COM1", "barcode", b"\x02C008S\x03\x2b\x02C014H\x03\x3d", "clean frames"),
        ("COM1", "angel", b"\xaa0417\x8c\x55\xaa0093\x01\x55" * 3, "clean frames"),
        ("COM1", "barcode", bytes.fromhex("00 80 F8 78 80 00 78 FE 80") * 9, "wrong speed"),
        ("COM1", "beetek", angel_frame(0, "S"), "--protocol angel"),
    ],
)
def test_a_line_that_makes_no_sense_gets_a_hint(port, protocol, sample, words):
    assert words in hint(sample, make_reader(port, protocol, must_exist=False))


def test_listen_shows_the_bytes_with_no_protocol():
    with closing(TcpOutlet()) as outlet, running("listen", outlet.url, "--raw") as listen:
        assert "Connected" in listen.stdout.readline()
        outlet.send(b"\x029S\xaa\r")
        assert listen.stdout.readline().split()[1:] == [
            *["02", "39", "53", "AA", "0D"],
            "<STX>9S<0xAA><CR>",
        ]


@pytest.mark.parametrize("is_defined", [False, True])
def test_a_deck_is_learnt_from_its_cards_despite_slips(tmp_path, is_defined):
    (tmp_path / "own").write_text('start = "<STX>"\nend = "<ETX>"\nprefix = "]C0"\ncode.length = 6')
    protocol = tmp_path / "own" if is_defined else "barcode"
    cards = [rank + suit for suit in "SHDC" for rank in "A23456789TJQK"]
    deck = {f"0A,{7 * number:03}": card for number, card in enumerate(cards)}
    first, *rest = deck
    sent = [first, first, "NOREAD", "00\xff007", *rest]
    with (
        closing(TcpOutlet()) as outlet,
        running("learn", outlet.url, "--protocol", protocol) as learn,
    ):
        assert learn.stderr.readline() == "Connected. Draw A♠ (1 of 52).\n"
        outlet.send("".join(f"\x02]C0{code}\x03" for code in sent).encode("latin-1"))
        table, said = learn.communicate(timeout=30)
    assert (learn.returncode, parse_codes(table)) == (0, deck)
    assert "That was A♠ again. Draw 2♠ (2 of 52)." in said


def test_a_sound_line_gets_no_hint():
    assert hint(JUNK + angel_frame(0, "S"), make_reader("COM1", "angel", must_exist=False)) is None


def test_a_busy_port_number_and_a_dead_server_get_one_message(sabot):
    with closing(TcpOutlet()) as outlet:
        address = outlet.url.removeprefix("socket://")
        done = sabot("shoe", "--protocol", "angel", "--listen", address, status=2)
        assert done.stderr == f"sabot: Cannot listen on {address}: the port number is in use.\n"
        outlet.unplug()
        done = sabot("listen", outlet.url, "--protocol", "angel", status=2)
        assert done.stderr.endswith("the serial server refuses the connection.\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("shoe --protocol angel", "either --listen"),
        ("shoe --protocol angel --listen 4001", "HOST:PORT"),
        ("shoe --protocol angel --pty --pace nan", "not a number"),
        ("listen /dev/null", "Give --protocol, or --raw"),
        ("learn /dev/null --protocol angel", "takes no code table"),
        ("listen /dev/no-such-shoe --protocol angel", "Unknown port"),
    ],
)
def test_bad_input_gets_one_message(sabot, arguments, cause):
    done = sabot(*arguments.split(), status=2)
    assert cause in done.stderr
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)


def test_ports_lists_what_the_system_has(sabot):
    from serial.tools.list_ports import comports

    listed = {entry["port"] for entry in json.loads(sabot("ports", "--json").stdout)}
    by_id = {str(link) for link in Path("/dev/serial/by-id").glob("*")}
    assert listed == by_id | {port.device for port in comports(include_links=True)}
