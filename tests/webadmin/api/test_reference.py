"""The reference that the site serves, and the manual's lists of topics and messages."""

import re
from pathlib import Path

from domain.model.base import EVENT_TYPES
from domain.views.log.meanings import MEANINGS
from tests.webadmin.api.clients import PREFIX, feed_events, operations
from tests.webadmin.visitor import text_of
from webadmin.api import document
from webadmin.api.topics import as_markdown, catalogue

DOCS = Path(__file__).parents[3] / "docs"


def test_every_topic_has_a_meaning_and_the_manual_lists_them_as_they_are():
    assert MEANINGS.keys() == EVENT_TYPES.keys(), "See domain/views/log/meanings.py."
    assert (DOCS / "topics.md").read_text("utf-8") == as_markdown(), "Run `make topics`."


def test_the_catalogue_names_the_fields_that_the_api_gives(pit, api):
    pit.play("KS 9H 7D KC", (3, "banker", 100))
    pit.rule("void")
    listed = {t.name: set(t.fields) for topics in catalogue().topics.values() for t in topics}
    given = {e["topic"]: set(e["data"]) for e in api.auditor.get("/events?limit=500")["events"]}
    assert len(given) > 15
    assert given == {topic: listed[topic] for topic in given}


def test_the_manual_has_every_message_of_the_feed_with_its_fields():
    rows = dict(re.findall(r"^\| `(\w+)` \|(.*)", (DOCS / "feed.md").read_text("utf-8"), re.M))
    schemas, common = (
        document()["components"]["schemas"],
        {"table", "shoe", "round", "number", "at"},
    )
    for name, data in feed_events().items():
        own = schemas[data["$ref"].rpartition("/")[2]]["properties"].keys() - common
        row = rows["result"] if "As `result`" in rows[name] else rows[name]
        assert own <= set(re.findall(r"`(\w+)`", row)), name


def test_the_reference_is_open_to_all_and_whole_and_needs_nothing_from_elsewhere(api):
    page = api.nobody.http.get(f"{PREFIX}/docs")
    assert page.status_code == 200
    shown = text_of(page)
    assert [op[:2] for op in operations() if f"{op[0]} {PREFIX}{op[1]} " not in shown] == []
    assert [name for name in (*EVENT_TYPES, *feed_events()) if name not in shown] == []
    anchors = re.findall(r' id="([^"]+)"', page.text)
    assert len(anchors) == len(set(anchors))
    for address in set(re.findall(r'(?:href|src)="([^"]+)"', page.text)):
        if address.startswith("#"):
            assert address[1:] in anchors
        else:
            assert re.match("/(?!/)", address)
            with api.nobody.http.get(address, follow_redirects=True) as linked:
                assert linked.status_code == 200
