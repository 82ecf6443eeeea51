"""What only a database server can do to us: restart, vanish, or be shared between hosts."""

import sys
import traceback
from contextlib import closing

import pytest

from domain.application.installation import create_installation
from domain.application.installation.opening import join_installation
from domain.application.staff.sessions import open_session
from domain.application.staff.watchers import note_work
from domain.audit.keys import Signer
from domain.errors import BadValue, SabotError, StoreUnavailable, WrongMoment
from domain.store.credentials import GrantKind, delete_grants, grants_of
from domain.store.database import OutcomeUnknown
from domain.store.postgres import engine, postgres_at
from tests.pit import DEALER
from tests.postgres import PASSWORD

END_CONNECTIONS = (
    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'sabot'"
)


@pytest.fixture
def pit(make_pit, postgres):
    return make_pit(database_url=postgres.new_database())


def test_connections_from_before_a_restart_cause_no_error_after_it(pit, postgres):
    pit.play("K 8 9 T")
    assert len(pit.records) == 1
    postgres.restart()
    assert pit.view.round.status == "settled"
    assert len(pit.records) == 1
    assert pit.play("K 8 9 T", (1, "player", 100)).status == "settled"


def test_a_transaction_never_goes_on_over_a_new_connection(pit, postgres):
    with closing(pit.casino.installation.database.connect()) as sql:
        sql.begin_writing()
        postgres.execute(END_CONNECTIONS)
        for _ in range(2):
            with pytest.raises(StoreUnavailable, match="Nothing was stored"):
                sql.execute("INSERT INTO facts VALUES ('a', 'b') RETURNING name")
        with pytest.raises(StoreUnavailable, match="Nothing was stored"):
            sql.commit()


def test_a_commit_that_is_not_answered_is_not_said_to_have_failed(pit, postgres):
    with closing(pit.casino.installation.database.connect()) as sql:
        sql.begin_writing()
        sql.execute("INSERT INTO facts VALUES ('a', 'b')")
        postgres.execute(END_CONNECTIONS)
        with pytest.raises(OutcomeUnknown, match="may have been stored"):
            sql.commit()


def test_a_note_of_work_waits_for_no_session_that_a_command_is_ending(pit):
    """The command might next want a row that the note holds, and one of the two would fail."""
    secrets = [open_session(pit.casino, DEALER, screen) for screen in ("one", "other")]
    pit.clock.advance(300)
    with pit.casino.store.write() as tx:
        ended, _other = grants_of(tx.sql, GrantKind.SESSION, DEALER.name)
        delete_grants(tx.sql, [ended])
        assert len(grants_of(tx.sql, GrantKind.SESSION, DEALER.name)) == 1  # which sends that
        note_work(pit.casino, secrets)
    with pit.casino.store.query() as sql:
        (left,) = grants_of(sql, GrantKind.SESSION, DEALER.name)
    assert (pit.clock() - left.used_at).total_seconds() < 1


def test_commits_are_durable_even_where_the_server_prefers_speed(postgres):
    url = postgres.new_database()
    postgres.execute(f"ALTER DATABASE {url.rpartition('/')[2]} SET synchronous_commit = off")
    with closing(postgres_at(url).connect()) as sql:
        assert sql.execute("SELECT current_setting('synchronous_commit')") == [("on",)]


def test_a_database_that_holds_an_installation_is_refused(postgres, tmp_path):
    url = postgres.new_database()
    create_installation(tmp_path / "first", database_url=url)
    with pytest.raises(BadValue, match="already holds an installation"):
        create_installation(tmp_path / "second", database_url=url)
    assert not (tmp_path / "second").exists()


def test_a_database_that_cannot_hold_every_name_is_refused(postgres, tmp_path):
    url = postgres.new_database("ENCODING LATIN1 TEMPLATE template0")
    with pytest.raises(BadValue, match="LATIN1"):
        create_installation(tmp_path / "casino", database_url=url)


def test_a_host_that_joins_has_the_same_keys_and_keeps_them_to_its_owner(pit, tmp_path):
    joined = join_installation(tmp_path / "second", pit.folder)
    assert joined.cookie_key == pit.casino.installation.cookie_key
    assert Signer.of(joined.folder).public_key == Signer.of(pit.folder).public_key
    for path in (pit.folder / "sabot.toml", *joined.folder.rglob("*")):
        assert path.stat().st_mode & 0o077 == 0


def test_a_floor_has_one_copy_among_all_hosts_even_after_a_restart(pit, postgres, tmp_path):
    second = join_installation(tmp_path / "second", pit.folder)
    with closing(pit.casino.installation.claim_among_hosts("east")) as claim:
        postgres.restart()
        claim.confirm()
        with pytest.raises(WrongMoment, match="another host"):
            second.claim_among_hosts("east")
        with closing(second.claim_among_hosts("west")):
            pass
    with closing(second.claim_among_hosts("east")):
        pass


def test_a_floor_that_was_replaced_while_cut_off_learns_of_it(pit, postgres, monkeypatch):
    monkeypatch.setattr(engine, "STALE_SESSION_SECONDS", 0)
    database = pit.casino.installation.database
    with closing(database.claim("east")) as first:
        postgres.execute(END_CONNECTIONS)
        with closing(database.claim("east")), pytest.raises(WrongMoment, match="took over"):
            first.confirm()


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://house:{0}x@{1}/postgres",
        "postgresql://house:{0}@{1}/absent",
        "postgresql://house@{1}/absent?password={0}",
        "postgresql://house:{0}@{1}/postgres?colour=red",
        "postgresql://house:{0}@{1}/postgres?sslmode={0}",
        "postgresql://house:x@{0}@{1}/postgres",
        "postgresql://house:x/{0}@{1}/postgres",
        "postgresql://house:{0}%zz@{1}/postgres",
        "postgresql://house:{0} @{1}/postgres",
        "postgresql://house:{0}@[{1}/postgres",
        "postgresql://house:{0}/postgres",
        "postgresql:/house:{0}@{1}/postgres",
        "mysql://house:{0}@{1}/postgres",
        "password={0}",
    ],
)
def test_the_password_is_in_no_message_or_traceback(postgres, tmp_path, url):
    with pytest.raises(SabotError) as refusal:
        create_installation(
            tmp_path / "casino", database_url=url.format(PASSWORD, f"127.0.0.1:{postgres.port}")
        )
    assert PASSWORD not in "".join(traceback.format_exception(refusal.value))
    assert not (tmp_path / "casino").exists()


def test_without_the_driver_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(BadValue, match=r"sabot-baccarat\[postgres\]"):
        postgres_at("postgresql://house@127.0.0.1/casino")
