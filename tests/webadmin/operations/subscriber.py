"""A program that follows the feed over HTTP, and resumes after every break."""

import json
import threading
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException


class Subscriber:
    def __init__(self, port, token, query=""):
        self.messages, self.connections, self.refusals = [], 0, []
        self._port, self._token, self._query = port, token, query
        self._last_id, self._stop = "", threading.Event()
        threading.Thread(target=self._follow, daemon=True).start()

    @property
    def is_following(self):
        return bool(self._last_id)

    def close(self):
        self._stop.set()

    def _follow(self):
        while not self._stop.wait(0.05):
            connection = HTTPConnection("127.0.0.1", self._port, timeout=30)
            with closing(connection), suppress(OSError, HTTPException):
                headers = {"Authorization": f"Bearer {self._token}", "Last-Event-ID": self._last_id}
                connection.request("GET", f"/api/v1/feed{self._query}", headers=headers)
                with connection.getresponse() as reply:
                    self._read(reply)

    def _read(self, reply):
        if reply.status != 200:
            self.refusals.append(reply.read())
            return
        self.connections += 1
        fields = {}
        for line in reply:
            if line != b"\n":
                name, _, value = line.decode().removesuffix("\n").partition(": ")
                fields[name] = value
                continue
            # Only a blank line makes a message whole: a break may have cut it anywhere.
            if "data" in fields:
                self.messages.append((fields["event"], json.loads(fields["data"])))
            self._last_id, fields = fields["id"], {}
