import io
import socket

import pytest

from domain.application.installation import create_installation
from webadmin.cli import main

ADD_TABLE = "table add T1 --data casino --protocol angel --port"
PORT = "socket://127.0.0.1:4001"  # only stored, never opened


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SABOT_DATA", raising=False)
    create_installation(tmp_path / "casino")
    (tmp_path / "empty").mkdir()
    (tmp_path / "blank.toml").touch()
    (tmp_path / "broken.toml").write_text("name = [")
    return tmp_path


def files(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def refusal(folder, monkeypatch, capsys):
    """The one message of a command that exits 2 and changes nothing."""

    def run(command):
        before = files(folder)
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ending:  # noqa: PT012
            patch.setattr("sys.argv", ["sabot", *command.split()])
            patch.setattr("sys.stdin", io.StringIO("short\n"))
            patch.setattr("signal.signal", lambda *_: None)  # pytest keeps its own handlers
            main()
        printed, messages = capsys.readouterr()
        assert (ending.value.code, printed, files(folder)) == (2, "", before)
        (message,) = messages.splitlines()
        return message

    return run


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("init --data casino", "never overwritten"),
        ("init --data blank.toml", "is a file"),
        ("init --data new --currency XYZ", "XYZ"),
        ("init --data new --timezone Mars/Olympus", "not a time zone"),
        ("init --data new --database=", "is empty"),
        ("init --data new --join casino", "SQLite"),
        (f"{ADD_TABLE} /dev/no-such-port", "/dev/no-such-port"),
        (f"{ADD_TABLE} {PORT} --protocol morse", "morse"),
        (f"{ADD_TABLE} {PORT} --rules absent.toml", "absent.toml"),
        (f"{ADD_TABLE} {PORT} --rules blank.toml", "blank.toml"),
        (f"{ADD_TABLE} {PORT} --rules broken.toml", "broken.toml"),
        ("user add ann --data casino --role dealer --password-stdin", "password"),
        ("token add nobody --data casino", "no user named"),
        ("serve --data empty", "not a Sabot installation"),
        ("floor --data absent", "not a Sabot installation"),
        ("restore absent.backup --data new", "absent.backup"),
        ("restore blank.toml --data new", "not a Sabot backup"),
        ("backup --data casino -o absent/backup", "no folder"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(refusal, command, cause):
    assert cause in refusal(command)


def test_a_port_number_in_use_is_named(refusal):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        message = refusal(f"serve --data casino --port {port}")
    assert f"{port}: the port number is in use" in message


@pytest.mark.parametrize(
    ("line", "cause"),
    [("colour = 1", "not a setting"), ('currency = "EUR"', "cannot change"), ("[", "not valid")],
)
def test_a_mistake_in_the_settings_is_named(refusal, folder, line, cause):
    path = folder / "casino" / "sabot.toml"
    path.write_text(path.read_text().replace('currency = "USD"', line))
    assert cause in refusal("rebuild --data casino")


def test_a_database_url_in_the_wrong_place_does_not_show_its_password(refusal):
    command = "init --data new postgresql://house:hunter2@127.0.0.1/casino"
    assert "hunter2" not in refusal(command)
