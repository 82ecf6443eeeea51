"""Requests that a test keeps on their way."""

from tests.waiting import eventually


class HeldRequests:
    def __init__(self, page, pattern):
        self._page, self._routes = page, []
        page.route(pattern, lambda route: self._routes.append(route))

    def next(self):
        """Wait for a request and give its route. Playwright tells of the request sooner."""
        # Playwright calls a handler only while it is itself being called.
        eventually(lambda: self._page.evaluate("true") and self._routes)
        return self._routes.pop(0)
