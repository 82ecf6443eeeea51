from contextlib import closing

import pytest

from domain.errors import BadValue
from domain.model.reader import Reader
from shoe_driver.ports import make_reader, port_identity, serial_ports
from shoe_driver.simulator.outlets import PtyOutlet


def test_a_reader_takes_its_protocols_usual_line_unless_given_another():
    port = "socket://127.0.0.1:4001"
    assert make_reader(port, "angel") == Reader(port, "angel", "4800,8N1")
    assert make_reader(port, "beetek", "19200 7e2").line == "19200,7E2"
    assert make_reader(port, "barcode", "2400").line == "2400,8N1"


@pytest.mark.parametrize(
    "port", ["COM12", "/dev/ttyUSB9", "socket://[::1]:4001", "rfc2217://pit-1:1?ign_set_control"]
)
def test_a_port_on_another_host_need_not_exist_here(port):
    assert make_reader(port, "angel", must_exist=False).port == port


@pytest.mark.parametrize(
    "port",
    [
        "",
        "ttyUSB0",
        "COM250",
        "/dev/no-such-shoe",
        __file__,
        "loop://",
        "spy:///dev/null?file=out.txt",
        "socket://localhost",
        "socket://localhost:0",
        "socket://localhost:70000",
        "socket://user@localhost:4001",
        "socket://localhost:4001?logging=debug",
        "/dev/tty\0",
    ],
)
def test_anything_else_is_an_unknown_port(port):
    with pytest.raises(BadValue, match="Unknown port"):
        make_reader(port, "angel")


@pytest.mark.parametrize(
    ("protocol", "line", "codes", "cause"),
    [
        ("angel", "fast", None, "line setting"),
        ("angel", "9600,9N1", None, "line setting"),
        ("angel", None, {"1": "AS"}, "no code table"),
        ("barcode", None, {"1": "ZZ"}, "not a card"),
        ("barcode", None, {"1\n": "AS"}, "not a code"),
    ],
)
def test_bad_settings_are_refused(protocol, line, codes, cause):
    with pytest.raises(BadValue, match=cause):
        make_reader("socket://127.0.0.1:4001", protocol, line, codes)


def test_every_name_of_a_port_has_one_identity(tmp_path):
    names = ["socket://LocalHost:4001", "rfc2217://127.0.0.1:4001/", "socket://127.1:04001"]
    assert len({port_identity(name) for name in names}) == 1
    assert port_identity(names[0]) != port_identity("socket://localhost:4002")
    assert port_identity("com3") == port_identity(r"\\.\COM3")
    with closing(PtyOutlet()) as outlet:
        (tmp_path / "alias").symlink_to(outlet.url)
        assert port_identity(str(tmp_path / "alias")) == port_identity(outlet.url)


def test_names_by_id_are_listed_first_with_their_devices(tmp_path):
    (tmp_path / "usb-FTDI_A1-if00-port0").symlink_to("/dev/null")
    (tmp_path / "usb-unplugged").symlink_to("/dev/no-such-device")
    first, *others = serial_ports(tmp_path)
    assert first == (f"{tmp_path}/usb-FTDI_A1-if00-port0", "the lasting name of /dev/null")
    assert "unplugged" not in str(others)
