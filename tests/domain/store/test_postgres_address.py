from contextlib import closing

import pytest

from domain.errors import StoreUnavailable
from domain.store.postgres import postgres_at


def test_of_several_hosts_one_that_takes_no_writes_is_passed_over(postgres):
    url = postgres.new_database()
    name, host = url.rpartition("/")[2], f"127.0.0.1:{postgres.port}"
    several = url.replace(host, f"{host},{host}")
    with closing(postgres_at(several).connect()) as sql:
        assert sql.execute("SELECT 1") == [(1,)]
    postgres.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    with pytest.raises(StoreUnavailable, match="read-only"):
        postgres_at(several).connect()
    for allowed in url, f"{several}?target_session_attrs=any":
        with closing(postgres_at(allowed).connect()) as sql:
            assert sql.execute("SELECT 1") == [(1,)]
