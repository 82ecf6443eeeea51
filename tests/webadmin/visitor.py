"""A test client that acts as a user, and reads pages and streams as they would."""

import contextvars
import re
from html import unescape

from flask.testing import FlaskClient

from domain.application.staff.sessions import open_session


def text_of(page):
    """What a person reads on a page: a response, or HTML."""
    html = page if isinstance(page, str) else page.text
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


class Visitor(FlaskClient):
    def enter_as(self, actor):
        """A real session, without the slow password hash."""
        secret = open_session(self.application.extensions["casino"], actor, "a test")
        with self.session_transaction() as session:
            session["_user_id"] = secret

    @property
    def csrf_token(self):
        return re.search(r'name="csrf-token" content="([^"]+)"', self.get("/login").text)[1]

    def submit(self, url, /, **fields):
        """Post a form."""
        return self.post(url, data={"csrf_token": self.csrf_token, **fields})

    def call(self, url, /, **body):
        """Post to the API, as a screen does."""
        return self.post(url, json=body, headers={"X-CSRFToken": self.csrf_token})

    def read(self, url):
        page = self.get(url)
        assert page.status_code == 200, text_of(page)
        return text_of(page)

    def watch(self, url):
        return Stream(self, url)


class Stream:
    """Use it in a `with`. Like a server's thread, it has a context of its own."""

    def __init__(self, visitor, url):
        self._context = contextvars.Context()
        headers = {"Accept": "text/event-stream"}
        self.response = self._context.run(visitor.get, url, headers=headers)
        self._chunks = iter(self.response.response)

    def next(self):
        """The next event's name and data, or None at the end."""
        chunk = self._context.run(next, self._chunks, None)
        if chunk is None:
            return None
        name, *lines = chunk.decode().removesuffix("\n\n").split("\n")
        return name.removeprefix("event: "), "\n".join(x.removeprefix("data: ") for x in lines)

    def text(self):
        """The whole of a reply that ends, such as a download."""
        return self._context.run(text_of, self.response)

    def until(self, name, holding="", within=50):
        for _ in range(within):
            event = self.next()
            assert event, f"The stream closed before any {name} event."
            if event[0] == name and holding in event[1]:
                return event[1]
        raise AssertionError(f"No {name} event held {holding!r}.")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._context.run(self.response.close)
