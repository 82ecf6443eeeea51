"""Sending a page's form as a browser would, with its hidden fields and whatever it was showing."""

from html.parser import HTMLParser


class Form(HTMLParser):
    """The form of a page whose path ends with `action`."""

    def __init__(self, page, action):
        super().__init__()
        self._forms, self._open, self._fields = [], None, {}
        self.feed(page.text)
        self.action, self.fields = next(
            (address, fields)
            for address, fields in self._forms
            if address.partition("?")[0].endswith(action)
        )

    def send(self, visitor, **changes):
        """A change to None unticks a box."""
        fields = {name: text for name, text in (self.fields | changes).items() if text is not None}
        return visitor.post(self.action, data=fields, follow_redirects=True)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self._fields = {}
            self._forms.append((given.get("action", ""), self._fields))
        elif tag == "input" and (
            given.get("type") not in ("checkbox", "radio") or "checked" in given
        ):
            self._fields[given["name"]] = given.get("value", "")
        elif tag in ("select", "textarea"):
            self._open = tag, given["name"]
        elif tag == "option" and ("selected" in given or self._open[1] not in self._fields):
            self._fields[self._open[1]] = given["value"]

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self._fields[self._open[1]] = data.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._open = None


def has_tick(page):
    return 'class="notice done"' in page.text
