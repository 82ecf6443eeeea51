"""Every command and every page, found by asking the program, so that a new one is covered too."""

import re
from random import Random

import click
from click.testing import CliRunner

from domain.application import staff
from domain.application.access import Actor
from domain.application.installation import open_installation
from domain.application.installation.backups import back_up, restore_backup
from domain.application.installation.opening import make_signing_key
from domain.application.installation.settings_file import read_settings
from shoe_driver.feed import open_casino
from tests.pit import ADMIN, DEALER, PASSWORD, SUPERVISOR
from webadmin.cli import sabot as commands

# These run until they are stopped, and have tests of their own.
SERVICES = {"serve", "floor", "web", "demo"}
QUERIES = (
    "",
    "?table=t1&dealer=dealer&status=settled&shoe=1&min_stake=1&kind=player&format=csv",
    "?from=2026-03-01&to=2026-03-02&table=%00&q=%00",
)


def with_data(group, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from with_data(command, (*path, name))
        elif name not in SERVICES and any(option.name == "data" for option in command.params):
            yield " ".join((*path, name))


def test_every_command_works_on_postgres(postgres, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    recording = request.config.rootpath / "fixtures" / "angel_ten_hands.bin"
    done = set()

    def run(name, *arguments, data="casino"):
        words = [*name.split(), *map(str, arguments), "--data", data]
        result = CliRunner().invoke(commands, words, PASSWORD, standalone_mode=False)
        assert (result.exception, result.return_value or 0) == (None, 0), (name, result.output)
        done.add(name)
        return result.stdout

    run("init", "--database", postgres.new_database(), data="live")
    run("simulate", "--rounds", 5, "--seed", 1)
    run("move", "--database", postgres.new_database())
    run("simulate", "--rounds", 30, "--seed", 2, "--rules", "all")
    run("replay", recording, "--protocol", "angel")
    run("table add", "X1", "--port", "socket://127.0.0.1:4001", "--protocol", "angel")
    run("table display", "X1")
    run("user add", "ann", "--role", "auditor", "--password-stdin")
    run("user password", "ann", "--password-stdin")
    run("token add", "ann")
    run("user add", "sign", "--role", "device", "--table", "X1")
    run("user tables", "sign", "T1")
    (tmp_path / "members.csv").write_text("number,name,status\n88001,Ann Lee,watch\n")
    run("patron import", "members.csv")
    (tmp_path / "staff.csv").write_text("name,role\nlee,dealer\n")
    run("user import", "staff.csv")
    exported = run("export", "--format", "jsonl")
    assert len(exported.splitlines()) == 45
    run("evidence", "--round", re.search(r'"id": ?"([^"]+)', exported)[1], "-o", "pack.zip")
    run("rebuild")
    run("verify", "--deep")
    run("backup", "-o", "backup")
    run("restore", "backup", "--database", postgres.new_database(), data="restored")
    assert read_settings(tmp_path / "restored")["database"]
    assert run("export", "--format", "jsonl", data="restored") == exported
    (tmp_path / "hand.toml").write_text(
        '[[round]]\ncards = "KS 9H 7D KC"\nexpect = { status = "settled", winner = "banker" }\n'
    )
    run("scenario", "hand.toml")
    for name in sorted(set(with_data(commands)) - done):
        run(name)


def pages(site, values):
    """What each role is shown at each address. A placeholder that we cannot fill gets a 1."""
    shown = {}
    rules = [rule for rule in site.app.url_map.iter_rules() if "GET" in rule.methods]
    paths = [re.sub(r"<(?:.*?:)?(\w+)>", lambda m: values.get(m[1], "1"), r.rule) for r in rules]
    for actor in (DEALER, SUPERVISOR, ADMIN):
        visitor = site(actor)
        for path in paths:
            for query in QUERIES if actor is SUPERVISOR else QUERIES[:1]:
                with visitor.watch(path + query) as opened:
                    page = opened.response
                    is_text = page.mimetype in ("text/html", "text/csv", "application/json")
                    shown[actor.name, path + query] = page.status_code, is_text and opened.text()
    return shown


def test_every_page_shows_on_postgres_what_it_shows_on_sqlite(pit, postgres, site_of):
    played = pit.play("K 8 9 T", (1, "player", 100), (2, "banker", 50))
    pit.rule("void", round_id=played.id)
    played = pit.play("2 9 3 K", (1, "player", 100), (2, "banker", 50))
    pit.next_round()
    pit.bet(1, "tie", 25)
    pit.reconnect()
    secret = staff.add_display_link(pit.casino, Actor.system(), pit.table)
    values = {"name": "T1", "table": "T1", "round_id": str(played.id), "secret": secret}
    make_signing_key(pit.folder)
    copy = pit.folder.with_name("copy")
    back_up(pit.casino.installation, copy.with_suffix(".backup"), pit.clock())
    restore_backup(copy.with_suffix(".backup"), copy, postgres.new_database(), print)
    pit.casino.random_bytes = Random(1).randbytes  # some visits are logged
    on_sqlite = pages(site_of(pit), values)
    pit.casino.close()
    pit.casino = open_casino(open_installation(copy), pit.clock, Random(1).randbytes)
    on_postgres = pages(site_of(pit), values)
    assert [page for page, (status, _) in on_postgres.items() if status >= 500] == []
    assert sum(status == 200 for status, _ in on_postgres.values()) > 100
    assert [page for page, shown in on_sqlite.items() if on_postgres[page] != shown] == []
