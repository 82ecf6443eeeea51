"""One suite for both engines. Two stores on one database stand for two processes."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from operator import eq

import pytest
from sqlalchemy import MetaData, Table, bindparam, func, select, text, tuple_, update
from sqlalchemy.schema import CreateTable

from domain.application.installation import create_installation, open_installation
from domain.errors import BadValue, StoreUnavailable, WrongMoment
from domain.model.base import Moment
from domain.model.situation import Heartbeat
from domain.model.staff import Role, Staff
from domain.store import aggregate_cache
from domain.store.columns import BLOB, INTEGER, key, optional
from domain.store.raw_log import verify_chain
from domain.store.recorder import rows_after
from domain.store.schema import passwords, pulses
from domain.store.statements import Upsert, given, select_among, update_among
from domain.store.store import Store
from domain.views.directory import names
from domain.views.rows.projection import READ_ROWS
from domain.views.tables.changes import Changes

NOW = Moment(datetime(2026, 3, 1, tzinfo=UTC), "test")


@pytest.fixture
def installation(tmp_path, database_url):
    return create_installation(tmp_path / "casino", database_url=database_url)


@pytest.fixture
def store(installation):
    with closing(Store(installation.database, READ_ROWS)) as opened:
        yield opened


@pytest.fixture
def other(installation):
    with closing(Store(installation.database, READ_ROWS)) as opened:
        yield opened


def hire(store, name, then=lambda tx: None):
    with store.write() as tx:
        tx.add(Staff.add(name, Role.DEALER, NOW))
        then(tx)


def promote(tx, name):
    tx.get(Staff, Staff.id_of(name)).change_role(Role.SUPERVISOR, NOW)


def role_of(cache, name):
    return cache.get(Staff, Staff.id_of(name)).role


def refuse(tx):
    raise WrongMoment("Not now.")


def stored(store):
    """The staff by the read rows, and the length of a chain that verifies."""
    with store.query() as sql:
        head, fault = verify_chain(sql)
        assert fault is None
        return names(sql, Staff), head.position


def test_events_read_rows_and_side_rows_commit_together_or_not_at_all(store):
    def fail(tx):
        tx.sql.execute("INSERT INTO passwords VALUES ('ann', 'x')")
        tx.store_all()
        raise RuntimeError

    with pytest.raises(RuntimeError):
        hire(store, "ann", fail)
    hire(store, "bob")
    assert stored(store) == (["bob"], 1)
    with store.query() as sql:
        assert sql.execute("SELECT name FROM passwords") == []


def test_a_refused_command_leaves_no_trace_in_the_cache(store):
    hire(store, "ann")
    with pytest.raises(WrongMoment):
        hire(store, "bob", lambda tx: (promote(tx, "ann"), refuse(tx)))
    with store.write() as tx:
        assert role_of(tx, "ann") is Role.DEALER
        assert tx.find(Staff, Staff.id_of("bob")) is None


def test_a_refusal_inside_a_batch_undoes_only_itself(store, other):
    with store.write():
        hire(store, "ann")
        with pytest.raises(WrongMoment):
            hire(store, "bob", refuse)
        hire(store, "cy")
        assert stored(other) == ([], 0)
    assert stored(other) == (["ann", "cy"], 2)


def test_a_refusal_keeps_what_the_batch_had_done_to_the_same_aggregate(store):
    with store.write() as tx:
        hire(store, "ann")
        with pytest.raises(WrongMoment):
            hire(store, "bob", lambda tx: (promote(tx, "ann"), refuse(tx)))
        assert role_of(tx, "ann") is Role.DEALER
    assert stored(store) == (["ann"], 1)


def test_a_refused_batch_leaves_nothing_for_the_next_commit(store):
    def batch():
        with store.write() as tx:
            hire(store, "ann")
            refuse(tx)

    with pytest.raises(WrongMoment):
        batch()
    hire(store, "bob")
    assert stored(store) == (["bob"], 1)


@pytest.mark.parametrize("count", [0, 1, 3, 64, 65, 150])
def test_rows_are_selected_once_each_by_any_number_of_keys(store, count):
    keys = [f"user {number:03}" for number in range(count)]
    with store.write() as tx:
        tx.sql.execute_many(passwords.insert(), [{"name": k, "hash": "x"} for k in [*keys, "z"]])
        rows = select_among(tx.sql, select(passwords.c.name), passwords.c.name, keys)
    assert sorted(name for (name,) in rows) == keys


def test_only_the_rows_with_these_keys_are_changed(store):
    keys, change = (
        [f"user {n:03}" for n in range(70)],
        update(passwords).values(hash=bindparam("to")),
    )
    with store.write() as tx:
        tx.sql.execute_many(passwords.insert(), [{"name": k, "hash": "x"} for k in [*keys, "z"]])
        update_among(tx.sql, change, passwords.c.name, keys, to="y")
        assert dict(tx.sql.execute(select(passwords))) == dict.fromkeys(keys, "y") | {"z": "x"}


def test_only_the_tables_whose_health_changed_are_told(store):
    changes, later = Changes(), NOW.at + timedelta(seconds=2)

    def after(heartbeats, now):
        with store.write() as tx:
            tx.feeds.record_heartbeats(heartbeats)
        with store.query() as sql:
            return changes.in_heartbeats(sql, now)

    everyone = dict.fromkeys(["T1", "Pit 2, left", "百家樂"], Heartbeat(NOW.at))
    assert after(everyone, NOW.at) == {"t1", "pit 2, left", "百家樂"}
    assert after({"T1": Heartbeat(later), "百家樂": Heartbeat(later)}, later) == set()
    assert after({"T1": Heartbeat(later, "The disk is full")}, later) == {"t1"}
    assert after({}, later + timedelta(seconds=2)) == {"pit 2, left"}


def test_each_of_many_tables_has_its_latest_heartbeat_even_if_its_row_was_lost(store):
    tables = [f"T{number}" for number in range(150)]

    def stored_after(heartbeats):
        with store.write() as tx:
            tx.feeds.record_heartbeats(heartbeats)
        with store.read() as cache:
            return {table: cache.heartbeat(table) for table in tables}

    first, second, third = (NOW.at + timedelta(seconds=seconds) for seconds in range(3))
    all_ailing = dict.fromkeys(tables, Heartbeat(first, "The disk is full"))
    assert stored_after(all_ailing) == all_ailing
    most = dict.fromkeys(tables[2:], Heartbeat(second, None, first)) | {"T1": Heartbeat(second)}
    assert stored_after(most) == all_ailing | most
    with store.write() as tx:
        tx.sql.execute(pulses.delete().filter_by(table_name="T99"))
    all_well = dict.fromkeys(tables, Heartbeat(third, None, second))
    assert stored_after(all_well) == all_well


def test_a_statement_on_its_own_is_stored_at_once_and_keeps_no_lock(store):
    with store.autocommit() as sql:
        sql.execute(passwords.insert(), {"name": "ann", "hash": "x"})
        with store.write() as tx:
            assert tx.sql.execute(select(passwords)) == [("ann", "x")]


def test_a_fault_inside_a_batch_stores_none_of_it_even_if_it_is_caught(store):
    def batch():
        with store.write():
            hire(store, "ann")
            with pytest.raises(ZeroDivisionError):
                hire(store, "bob", lambda tx: 1 / 0)

    with pytest.raises(StoreUnavailable, match="Nothing was stored"):
        batch()
    assert stored(store) == ([], 0)


def test_after_a_failed_commit_the_same_command_can_be_given_again(store):
    with pytest.raises(StoreUnavailable, match="Nothing was stored"):
        hire(store, "ann", lambda tx: tx.sql.execute("INSERT INTO facts VALUES ('id', 'twice')"))
    hire(store, "ann")
    assert stored(store) == (["ann"], 1)


def test_cached_aggregates_catch_up_with_another_process(store, other):
    hire(store, "ann")
    with store.read() as cache:
        assert role_of(cache, "ann") is Role.DEALER
    with other.write() as tx:
        promote(tx, "ann")
    with store.read() as cache:
        assert role_of(cache, "ann") is Role.SUPERVISOR
    with store.write() as tx:
        assert role_of(tx, "ann") is Role.SUPERVISOR


def test_a_writer_that_is_far_behind_lets_others_write_while_it_reads(store, other, monkeypatch):
    hire(store, "ann")
    with other.write() as tx:
        promote(tx, "ann")
        for number in range(300):
            tx.add(Staff.add(f"dealer{number}", Role.DEALER, NOW))

    def hiring_meanwhile(*given):
        monkeypatch.undo()
        hire(other, "bob")
        return rows_after(*given)

    monkeypatch.setattr(aggregate_cache, "rows_after", hiring_meanwhile)
    with store.write() as tx:
        assert (role_of(tx, "ann"), tx.position) == (Role.SUPERVISOR, 303)
        promote(tx, "bob")
    assert stored(store)[1] == 304


def test_concurrent_writers_make_one_chain_without_gaps(store, other):
    everyone = [f"dealer{number}" for number in range(60)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(hire, [store, other] * 30, everyone))
    assert stored(store) == (everyone, 60)


def test_a_query_sees_one_unchanging_state(store, other):
    hire(store, "ann")
    with store.query() as sql:
        assert names(sql, Staff) == ["ann"]
        hire(other, "bob")
        assert names(sql, Staff) == ["ann"]


def test_a_writer_gives_up_on_a_lock_that_is_kept_and_readers_go_on(installation, store):
    with closing(installation.database.connect()) as keeper:
        keeper.begin_writing()
        with pytest.raises(StoreUnavailable, match="Nothing was stored"):
            hire(store, "ann")
        assert stored(store) == ([], 0)
    hire(store, "ann")


def test_a_newer_format_is_refused_untouched(installation, store):
    hire(store, "ann", lambda tx: tx.sql.execute("UPDATE facts SET value='3' WHERE name='format'"))
    with pytest.raises(BadValue, match="format 3"):
        open_installation(installation.folder)
    assert stored(store) == (["ann"], 1)


SAMPLE = Table("sample", MetaData(), key("n", INTEGER), optional("word"), optional("raw", BLOB))
N, WORD, RAW = SAMPLE.c


@pytest.fixture
def sample(store):
    with store.write() as tx:
        tx.sql.execute(CreateTable(SAMPLE))
        rows = [(True, "apple", None), (2, "Zed", b""), (2**40, "é?", b"\0\xff")]
        named = [{"raw": raw, "word": word, "n": n} for n, word, raw in rows]
        tx.sql.execute_many(SAMPLE.insert(), named)
        yield tx.sql


@pytest.mark.parametrize(
    ("query", "parameters", "expected"),
    [
        (select(func.sum(N)), {}, [(2**40 + 3,)]),
        (select(WORD).order_by(WORD), {}, [("Zed",), ("apple",), ("é?",)]),
        (select(RAW).filter_by(n=bindparam("n")), {"n": 2**40}, [(b"\0\xff",)]),
        (select(N).filter_by(word="apple\0"), {}, []),
        (text("SELECT n FROM sample WHERE word = 'é?' AND n > :n"), {"n": 0}, [(2**40,)]),
        (select(N).where(WORD.ilike("z%")), {}, [(2,)]),
        (select(N).where(tuple_(WORD, N) < ("apple", 1)), {}, [(2,)]),
        (select(func.count(N)).where(*given((WORD, eq, None))), {}, [(3,)]),
        (select(N).where(N.in_([1, 2, 3])).filter_by(word=bindparam("w")), {"w": "Zed"}, [(2,)]),
    ],
)
def test_a_statement_gives_the_same_values_and_types(sample, query, parameters, expected):
    assert repr(sample.execute(query, parameters)) == repr(expected)


def test_an_upsert_changes_only_the_columns_that_it_names(sample):
    for n in 2, 3:
        sample.execute(Upsert(SAMPLE, only=["raw"]), {"n": n, "word": "new", "raw": b"new"})
    rows = sample.execute(select(SAMPLE).where(N.between(2, 3)).order_by(N))
    assert rows == [(2, "Zed", b"new"), (3, "new", b"new")]


def test_a_forgotten_parameter_is_not_taken_for_null(sample):
    with pytest.raises(KeyError, match="raw"):
        sample.execute(SAMPLE.insert(), {"n": 4, "word": "four"})


def test_too_old_an_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 23, 1))
    with pytest.raises(BadValue, match=r"needs SQLite 3\.24"):
        create_installation(tmp_path / "casino")
