"""A PostgreSQL database, and the claims that hosts hold in it."""

import hashlib
import time
from contextlib import closing

from domain.errors import BadValue, StoreUnavailable, WrongMoment
from domain.store.postgres.address import Address
from domain.store.postgres.pipeline import Lost, Pipeline, Rejected
from domain.store.postgres.requests import request
from domain.store.postgres.session import PostgresSession, explained, open_pipeline

_HEAD_START_SECONDS = 3  # after a restart, for those who held claims before it
_HAND_OVER = "2s"  # for a holder that is just stopping
STALE_SESSION_SECONDS = 20  # the server may take this long to miss a connection that we lost
_PATIENCE_SECONDS = 10


class PostgresDatabase:
    def __init__(self, address: Address) -> None:
        self._address = address

    def create(self) -> None:
        """Its administrator has made it, and chosen its encoding."""
        with closing(self.connect()) as sql:
            ((name,),) = sql.execute("SELECT current_setting('server_encoding')")
        if name != "UTF8":
            raise BadValue(f"The database's encoding is {name}. Make it with the encoding UTF8.")

    def connect(self) -> PostgresSession:
        return PostgresSession(self._address)

    def leave_upkeep_to_others(self) -> None:
        """The server does it all."""

    def claim(self, name: str) -> "PostgresClaim | None":
        uptime = self._seconds("clock_timestamp() - pg_postmaster_start_time()")
        time.sleep(min(max(0, _HEAD_START_SECONDS - uptime), _HEAD_START_SECONDS))
        claim = PostgresClaim(self._address, name)
        return claim if claim.take() else None

    def clock_lead_seconds(self) -> float:
        theirs = self._seconds("clock_timestamp()")
        return time.time() - theirs

    def scrub(self) -> None:
        """Vacuuming and the server's own log are its administrator's."""

    def _seconds(self, expression: str) -> float:
        with closing(self.connect()) as sql:
            return float(sql.execute(f"SELECT EXTRACT(EPOCH FROM {expression})")[0][0])


class PostgresClaim:
    """An advisory lock on a connection of its own, so it ends when its process does."""

    def __init__(self, address: Address, name: str) -> None:
        self._address = address
        self._key = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)
        self._holder: Pipeline | None = None
        self._refused_since: float | None = None

    def take(self) -> bool:
        pipeline = open_pipeline(self._address)
        requests = [
            request(f"SET lock_timeout = '{_HAND_OVER}'"),
            request("SELECT pg_advisory_lock($1)", (self._key,)),
        ]
        try:
            pipeline.exchange(requests, _PATIENCE_SECONDS)
        except (Lost, Rejected) as error:
            pipeline.close()
            if isinstance(error, Rejected) and error.state == "55P03":
                return False
            raise explained(error) from error
        self._holder, self._refused_since = pipeline, None
        return True

    def confirm(self) -> None:
        if self._is_held() or self.take():
            return
        self._refused_since = self._refused_since or time.monotonic()
        if time.monotonic() - self._refused_since < STALE_SESSION_SECONDS:
            raise StoreUnavailable("The floor's claim is held by another connection.")
        raise WrongMoment("Another copy of this floor took over while the database was away.")

    def close(self) -> None:
        if self._holder:
            self._holder.close()
            self._holder = None

    def _is_held(self) -> bool:
        if self._holder:
            try:
                self._holder.exchange([request("SELECT 1")], _PATIENCE_SECONDS)
            except (Lost, Rejected):
                self.close()
        return self._holder is not None
