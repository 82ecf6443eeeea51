"""Several statements in one round trip, on libpq's pipeline mode.

psycopg's cursors would wait for ever on a server that has stopped answering, and do more work for
each statement than a card can afford. Its libpq wrapper and its loaders are used instead.
"""

import selectors
from collections.abc import Sequence
from itertools import count

import psycopg
from psycopg.adapt import Transformer
from psycopg.pq import DiagnosticField, ExecStatus
from psycopg.pq.abc import PGresult

from domain.store.database import Row
from domain.store.postgres.requests import NUMERIC, Request, plain_number

_MOST_PREPARED = 300
_BINARY = 1
# `select` fails on a descriptor above 1023, but is all that Windows has.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class Lost(Exception):
    """The connection is gone. The server may have carried out what was sent, or not."""


class Rejected(Exception):
    """The server refused a statement, and skipped those after it."""

    def __init__(self, result: PGresult) -> None:
        # Only the headline: the details may quote a row.
        message = result.error_field(DiagnosticField.MESSAGE_PRIMARY) or b"no reason was given"
        super().__init__(message.decode(errors="replace"))
        self.state = (result.error_field(DiagnosticField.SQLSTATE) or b"").decode()


class Pipeline:
    def __init__(self, connection: psycopg.Connection) -> None:
        self._connection = connection
        self._libpq = connection.pgconn
        self._loader = Transformer(connection)
        self._prepared: dict[tuple[bytes, tuple[int, ...]], bytes] = {}
        self._numbers = count()
        self._socket = self._libpq.socket
        self._selector = _Selector()
        self._selector.register(self._socket, selectors.EVENT_READ)
        self._libpq.enter_pipeline_mode()

    def exchange(self, requests: Sequence[Request], patience_seconds: float) -> list[Row]:
        """Returns the last statement's rows."""
        prepared_before = len(self._prepared)
        try:
            for request in requests:
                self._send(request)
            self._libpq.pipeline_sync()
            self._flush(patience_seconds)
            results = self._results(patience_seconds)
        except (psycopg.Error, OSError) as error:
            self.close()
            raise Lost("the connection was lost") from error
        except BaseException:
            self.close()  # replies are outstanding, so nothing more can be asked here
            raise
        for result in results:
            if result.status == ExecStatus.FATAL_ERROR:
                while len(self._prepared) > prepared_before:
                    self._prepared.popitem()  # these may have been skipped
                raise Rejected(result)
        return self._rows(results[-1])

    def close(self) -> None:
        self._selector.close()
        self._connection.close()

    def _send(self, request: Request) -> None:
        text, types, values, formats = request
        name = self._prepared.get((text, types))
        if name is None:
            # A FETCH has the columns of whichever cursor is open, so it cannot be kept.
            if len(self._prepared) >= _MOST_PREPARED or text.startswith(b"FETCH"):
                self._libpq.send_query_params(text, values, types, formats, _BINARY)
                return
            name = self._prepared[text, types] = b"s%d" % next(self._numbers)
            self._libpq.send_prepare(name, text, types)
        self._libpq.send_query_prepared(name, values, formats, _BINARY)

    def _flush(self, patience_seconds: float) -> None:
        while self._libpq.flush():
            self._selector.modify(self._socket, selectors.EVENT_READ | selectors.EVENT_WRITE)
            self._wait(patience_seconds)
            self._selector.modify(self._socket, selectors.EVENT_READ)

    def _results(self, patience_seconds: float) -> list[PGresult]:
        results: list[PGresult] = []
        while True:
            while self._libpq.is_busy():
                self._wait(patience_seconds)
            result = self._libpq.get_result()
            if result is None:  # the end of one statement's results
                if self._libpq.status != psycopg.pq.ConnStatus.OK:
                    raise Lost("the connection was lost")
            elif result.status == ExecStatus.PIPELINE_SYNC:
                return results
            else:
                results.append(result)

    def _wait(self, patience_seconds: float) -> None:
        if not self._selector.select(patience_seconds):
            raise Lost(f"it gave no answer for {patience_seconds:g} seconds")
        self._libpq.consume_input()

    def _rows(self, result: PGresult) -> list[Row]:
        if not result.ntuples:
            return []
        self._loader.set_pgresult(result)
        rows: list[Row] = self._loader.load_rows(0, result.ntuples, tuple)
        if NUMERIC in map(result.ftype, range(result.nfields)):
            return [tuple(map(plain_number, row)) for row in rows]
        return rows
