"""Goes through the site in a language of brackets. Any word outside them was not marked."""

import io
import re
from collections import Counter
from dataclasses import replace
from datetime import date
from html import unescape
from urllib.parse import parse_qs, urljoin, urlsplit

import pytest
from werkzeug.exceptions import NotFound

from domain.application import patrons, staff, tables
from domain.application.patrons.programmes import join_programme
from domain.application.reports import days
from domain.model.book import Chair
from shoe_driver.ports import port_identity
from tests.books import CASHIER, Books
from tests.desk import BANKER_WINS
from tests.pit import ADMIN, AUDITOR, DEALER, SUPERVISOR
from tests.watch import EYE
from tests.webadmin.filling import Form
from tests.webadmin.language.pseudo import speak_pseudo, unmarked
from tests.webadmin.language.shift import DATA, RULES, scenes
from tests.webadmin.test_failed_checks import edit
from tests.webadmin.test_table_screens import PitDemo
from webadmin.site import language

HISTORY = b"player,banker,winner\nKS 7D,9H KC,banker\nKS 2D,3H KC,player\nKS,,\n"
CONSOLE = "/tables/T1/console"
NO_PAGE = re.compile("export|lang=zh")  # files, and the display in another language
READ_WITH_THE_BOOKS = re.compile("books|marker|members/(list|member).html|imports/boxes")
# A pack is read too, but is not drawn by the site. The others have a test of their own.
READ_APART = {"proof/pack.html", "protection/case.html", "protection/finding.html"}
READ_APART |= {"protection/cases.html"}
READ_APART |= {"api/reference.html"}  # which is in English only


class Reviewer:
    """Reads every answer that it gets, and keeps what is unmarked with where it was first seen."""

    def __init__(self, site):
        self.site, self.found, self._seen = site, {}, Counter()

    def read(self, response):
        with response:
            if response.mimetype == "text/html" and response.status_code // 100 != 3:
                texts = unmarked(response.text, DATA)
            elif response.is_json and "error" in response.json:
                error = response.json["error"]
                texts = unmarked(error["message"].removeprefix(f"{error['field']}: "), DATA)
            else:
                texts = ()
        for text in texts:
            self.found.setdefault(text, response.request.path)
        return response

    def crawl(self, visitor, start, most):
        """Follows links, to `most` pages of each sort. Returns the pages."""
        pages, waiting, done, sorts = [], list(start), set(), Counter()
        while waiting:
            address = waiting.pop(0).partition("#")[0]
            sort = self._sort_of(address)
            if address in done or sorts[sort] >= most:
                continue
            done.add(address)
            sorts[sort] += 1
            page = self.read(visitor.get(address))
            if page.mimetype == "text/html":
                pages.append(page)
                links = map(unescape, re.findall(r'<a [^>]*href="([^"]+)"', page.text))
                waiting += [urljoin(address, to) for to in links if not NO_PAGE.search(to)]
        return pages

    def _sort_of(self, address):
        parts = urlsplit(address)
        try:
            endpoint, _values = self.site.app.url_map.bind("").match(parts.path)
        except NotFound:
            endpoint = None
        return endpoint, "day" in parse_qs(parts.query)


def send_every_form(reviewer, visitor, pages):
    """As it stands, and then with something typed in each blank: refusals, and some successes."""
    sent = set()
    for page in pages:
        for action in re.findall(r'<form [^>]*method="post" action="([^"?]+)', page.text):
            if action not in sent and action != "/logout":
                sent.add(action)
                form = Form(page, action)
                blanks = {name: "Typed" for name, text in form.fields.items() if not text}
                reviewer.read(form.send(visitor))
                reviewer.read(form.send(visitor, **blanks))


def test_nothing_on_any_page_is_unmarked(make_pit, site_of, monkeypatch):
    speak_pseudo(monkeypatch)
    pit = make_pit(rules=RULES)
    site = site_of(pit, PitDemo(pit))
    reviewer = Reviewer(site)
    display = f"/display/{staff.add_display_link(pit.casino, ADMIN, pit.table)}"
    for _scene in scenes(pit):
        dealer, supervisor = site(DEALER), site(SUPERVISOR)
        for address in (CONSOLE, f"{CONSOLE}/money", f"{CONSOLE}/payouts?stake=100", display):
            reviewer.read(dealer.get(address))
        for address in ("/", "/tables/T1", "/tables/T1/tray", "/alerts"):
            reviewer.read(supervisor.get(address))
        if round_ := pit.view.round:
            ruling = f"/rounds/{round_.id}/ruling"
            reviewer.read(dealer.get(f"{ruling}/dialog"))
            reviewer.read(supervisor.get(ruling))
            for action in round_.actions:
                reviewer.read(supervisor.call(f"{ruling}/preview", action=action))
            for seat, stake in (("5", "1"), ("5", "1.2.3"), ("0", "100")):
                bet = {"seat": seat, "kind": "tie", "stake": stake, "key": "Typed"}
                reviewer.read(dealer.call(f"/api/v1/rounds/{round_.id}/bets", **bet))

    elsewhere = ("/nowhere", "/rounds?shoe=0", "/rounds?number=99", "/reports?day=2026-03-01")
    for actor, most in ((SUPERVISOR, 4), (ADMIN, 1)):
        visitor = site(actor)
        pages = reviewer.crawl(visitor, ("/", *elsewhere), most)
        send_every_form(reviewer, visitor, pages)
    days.sign_off(pit.casino, SUPERVISOR, date(2026, 3, 1))
    pit.rule("void", round_id=pit.records[0]["id"])
    reviewer.crawl(site(SUPERVISOR), ("/log", "/reports?day=2026-03-01"), most=1)
    for address in ("/log", "/pin", f"{CONSOLE}/payouts?stake=1.2.3"):
        reviewer.read(site(DEALER).get(address))
    unkeyed = replace(pit.view.settings, keyed=False)
    tables.add_table(pit.casino, ADMIN, "T3", unkeyed, port_identity, None)
    patrons.seat(pit.casino, SUPERVISOR, "T3", Chair("1"))
    supervisor = site(SUPERVISOR)
    reviewer.read(supervisor.get("/tables/T3/console"))
    send_every_form(reviewer, supervisor, [reviewer.read(supervisor.get("/tables/T3/ratings"))])
    reviewer.read(site().submit("/login", name="Typed", password="Typed"))
    reviewer.read(site().post("/login"))
    reviewer.read(site().get("/demo/"))
    reviewer.read(site(AUDITOR).submit("/check", file=(io.BytesIO(HISTORY), "Typed")))
    reviewer.read(site(AUDITOR).get("/tables/T1/shoes/1/evidence"))
    edit(pit)
    reviewer.crawl(site(AUDITOR), [f"/rounds/{pit.records[0]['id']}", "/integrity"], most=1)

    assert not reviewer.found, "\n".join(f"{at}: {text}" for text, at in reviewer.found.items())
    templates = site.app.jinja_env
    drawn = {name for _loader, name in templates.cache}
    others = {name for name in templates.list_templates() if not READ_WITH_THE_BOOKS.search(name)}
    assert others - drawn == READ_APART


def test_nothing_in_the_books_is_unmarked(pit, site, monkeypatch):
    speak_pseudo(monkeypatch)
    books, reviewer = (
        Books(pit, shifts={}, programmes={"Typed": "3"}, cage_signs=True).open(),
        Reviewer(site),
    )
    books.seat(1, "88001", "Ann Lee")
    join_programme(pit.casino, SUPERVISOR, "T1", Chair("1"), "Typed")
    books.buy_in(1, 20_000)
    books.repay(books.marker(1, 500), 100)
    books.transfer(books.marker(1, 200, "front_money"))
    books.request("fill", 100)
    pit.play(BANKER_WINS, (1, "player", 100))
    pit.rule("void")
    for address in (CONSOLE, f"{CONSOLE}/money", "/tables/T1/tray", "/tables/T1/debts"):
        reviewer.read(site(SUPERVISOR).get(address))
    books.count("shift", 5_000)
    books.count_box(19_000)
    pit.play(BANKER_WINS, (1, "player", 100))
    books.count("shift", 5_000)
    pit.wait(12 * 3600)
    reviewer.read(site(AUDITOR).get("/closing/2026-03-01"))
    books.audit(accept_missing=True)
    books.count_box(19_500, box=2, counts=1, reason="Typed")
    reports = [f"/reports/{of}" for of in ("master", "cash", "rolling", "journal")]
    for actor, start in (
        (CASHIER, ["/count-room"]),
        (ADMIN, ["/admin/books"]),
        (SUPERVISOR, [*reports, "/closing/2026-03-01", "/closing", "/boxes", "/markers/1", "/log"]),
    ):
        visitor = site(actor)
        pages = (
            reviewer.crawl(visitor, start, 2)
            if actor is CASHIER
            else [reviewer.read(visitor.get(a)) for a in start]
        )
        send_every_form(reviewer, visitor, pages)
    reviewer.read(site(AUDITOR).get("/tables/T1/boxes/2"))
    assert not reviewer.found, "\n".join(f"{at}: {text}" for text, at in reviewer.found.items())
    drawn = {name for _loader, name in site.app.jinja_env.cache}
    assert set(filter(READ_WITH_THE_BOOKS.search, site.app.jinja_env.list_templates())) <= drawn


def test_nothing_on_a_finding_or_its_case_is_unmarked(watch, site, monkeypatch):
    speak_pseudo(monkeypatch)
    watch.seat(3, "88001", "Ann Lee")
    watch.know_the_first_card()
    for _ in range(4):
        watch.correct(100, 5000)
    eye, reviewer = site(EYE), Reviewer(site)
    for finding in watch.findings():
        case = eye.submit(f"/protection/findings/{finding.id}/case").location
        for address in (f"/protection/findings/{finding.id}", f"{case}/evidence", "/protection"):
            reviewer.read(eye.get(address))
        send_every_form(reviewer, eye, [reviewer.read(eye.get(case))])
    reviewer.read(eye.get("/protection/cases"))
    assert len(watch.findings()) == 2
    assert reviewer.found == {}


def test_a_word_that_the_catalogue_lacks_is_found(site, monkeypatch):
    speak_pseudo(monkeypatch)
    page = site().get("/login").text
    assert unmarked(page) == set()
    catalogue = language.DEFAULT.catalogue
    translate = catalogue.gettext
    monkeypatch.setattr(catalogue, "gettext", lambda m: m if m == "Name" else translate(m))
    assert unmarked(site().get("/login").text) == {"Name"}


@pytest.mark.parametrize("address", ["/", "/tables/T1/console"])
def test_what_was_drawn_in_one_language_is_not_kept_for_another(pit, site, monkeypatch, address):
    pit.play(BANKER_WINS, (1, "banker", 100))
    dealer = site(DEALER)
    english = dealer.read(address)
    with monkeypatch.context() as patch:
        speak_pseudo(patch)
        assert unmarked(dealer.get(address).text, DATA) == set()
        with dealer.watch(f"{address.rstrip('/')}/stream") as stream:
            assert unmarked(stream.until("html"), DATA) == set()
            pit.next_round()
            assert unmarked(stream.until("html"), DATA) == set()
    assert "⟦" not in english + dealer.read(address)
