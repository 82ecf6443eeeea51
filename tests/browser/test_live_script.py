"""live.js in a real browser, against a small event server on loopback."""

import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from tests.browser.held import HeldRequests
from tests.waiting import eventually

PAGE = """<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="/sabot.css">
<script type="module" src="/live.js"></script><body class="dark"><main data-stream="/stream">"""
COUNTING = """
  Object.assign(window, { streams: 0, beats: 0, errors: 0 });
  window.EventSource = class extends EventSource {
    constructor(url) {
      super(url);
      streams++;
      this.addEventListener("beat", () => beats++);
      this.addEventListener("error", () => errors++);
    }
  };"""
TYPES = {"/language.js": "text/javascript", "/live.js": "text/javascript", "/sabot.css": "text/css"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        is_stream = self.path == "/stream?patches=1"
        site.requests += is_stream
        self.send_response(site.status if is_stream else 200)
        kind = "text/event-stream" if is_stream else TYPES.get(self.path, "text/html")
        self.send_header("Content-Type", kind)
        self.send_header("Content-Security-Policy", "default-src 'self'")
        self.end_headers()
        if self.path in TYPES:
            self.wfile.write(files("webadmin").joinpath("static" + self.path).read_bytes())
        elif not is_stream:
            self.wfile.write(PAGE.encode())
        elif site.status == 200:
            site.outbox = outbox = queue.Queue(10)
            outbox.put(("html", site.html))
            while event := outbox.get():
                self.wfile.write("event: {}\ndata: {}\n\n".format(*event).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.html, server.requests = 200, "<p>first</p>", 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def page(browser, site):
    with browser.new_page() as page:
        page.goto(f"http://127.0.0.1:{site.server_port}/")
        expect(page.locator("main")).to_have_text("first")
        yield page


def push(page, site, html):
    waiting = "new Promise(done => addEventListener('sabot:updated', () => done()))"
    page.evaluate(f"() => {{window.updated = {waiting}}}")
    site.outbox.put(("html", html))
    page.evaluate("() => window.updated")


def test_typing_focus_and_open_parts_survive(page, site):
    form = '<div><form><input name="id"><input id="stake" value="{}"></form></div>'
    rest = "<details><summary>raw</summary>x</details><p id=k data-keep>{}</p>"
    push(page, site, form.format(1) + rest.format("mine"))
    page.click("summary")
    page.fill("#stake", "17")
    push(page, site, "<div>notice</div>" + rest.format("theirs") + form.format(2))
    page.keyboard.type(".08")
    expect(page.locator("#stake")).to_have_value("17.08")
    expect(page.locator("details")).to_have_attribute("open", "")
    expect(page.locator("#k")).to_have_text("mine")


def test_a_tap_in_progress_lands(page, site):
    push(page, site, "<p id=a>a</p><div><button id=b><span>Bet 5</span></button></div>")
    page.evaluate("() => {b.onclick = () => document.title = 'tapped'}")
    page.hover("#b span")
    page.mouse.down()
    push(page, site, "<div><button id=b><span>Bet 10</span></button></div> <p id=a>a</p>")
    page.hover("#b span")
    page.mouse.up()
    assert page.title() == "tapped"


def test_a_modal_dialog_stays_modal(page, site):
    push(page, site, "<p>a</p><dialog id=d><input id=i></dialog>")
    page.evaluate("() => d.showModal()")
    push(page, site, "<dialog id=d><b>new</b><input id=i></dialog><p>a</p>")
    assert page.evaluate("() => d.matches(':modal')")


def test_any_morph_ends_as_the_server_sent_it(page):
    assert (
        page.evaluate("""async () => {
      const {morph} = await import('/live.js');
      let seed = 1; const pick = n => (seed = seed * 48271 % 2147483647) % n;
      const make = (depth, ids) => Array.from({length: pick(6)}, () => {
        if (!pick(4)) return 't' + pick(3);
        const tag = ['div', 'span', 'section'][pick(3)], id = 'n' + pick(12);
        const named = pick(2) && !ids.has(id) && ids.add(id) ? ` id="${id}"` : '';
        const inner = depth ? make(depth - 1, ids) : '';
        return `<${tag}${named} tabindex="0" class="c${pick(3)}">${inner}</${tag}>`;
      }).join('');
      const live = document.querySelector('main'), model = live.cloneNode();
      for (let n = 0; n < 1000; n++) {
        const all = live.querySelectorAll('*'); all[pick(all.length || 1)]?.focus();
        morph(live, model.innerHTML = make(2, new Set()));
        if (!live.isEqualNode(model)) return model.innerHTML;
      }
    }""")
        is None
    )


@pytest.fixture
def paused(browser, site):
    """A page whose time passes only when the test says so, and which counts what it hears."""
    with browser.new_page() as page:
        page.add_init_script(COUNTING)
        page.clock.install(time=0)
        page.clock.pause_at(3600)
        page.goto(f"http://127.0.0.1:{site.server_port}/")
        expect(page.locator("main")).to_have_text("first")
        yield page


def heard(page, what, times):
    eventually(lambda: page.evaluate(what) == times)


def test_it_goes_offline_and_outlasts_error_replies(paused, site):
    site.status = 503
    site.outbox.put(None)
    expect(paused.locator(".offline-banner")).to_be_visible()
    expect(paused.locator("main")).to_have_class("stale")
    for errors in (2, 3):
        paused.clock.run_for(1500)
        heard(paused, "errors", errors)
    site.status, site.html = 200, "<p>second</p>"
    paused.clock.run_for(1500)
    expect(paused.locator("main:not(.stale)")).to_have_text("second")
    expect(paused.locator(".offline-banner")).to_have_count(0)
    assert site.requests == 4


def test_beats_keep_it_online_and_silence_does_not(paused, site):
    for beats in (1, 2, 3):
        paused.clock.run_for(2000)
        site.outbox.put(("beat", "."))
        heard(paused, "beats", beats)
    paused.clock.run_for(4900)
    assert (paused.evaluate("streams"), paused.locator(".offline-banner").count()) == (1, 0)
    paused.clock.run_for(200)
    expect(paused.locator(".offline-banner")).to_be_visible()


def test_an_ended_stream_blanks_the_page_and_stops(paused, site):
    site.outbox.put(("ended", "<b>Link revoked</b>"))
    site.outbox.put(None)
    expect(paused.locator("main")).to_have_text("<b>Link revoked</b>Sign in")
    expect(paused.get_by_role("link")).to_have_attribute("href", "/login")
    paused.clock.run_for(60_000)
    assert (paused.evaluate("streams"), paused.evaluate("errors")) == (1, 0)


def test_a_patch_is_applied_to_what_came_before(page, site):
    push(page, site, "<p>one</p>\ndata: <p>two</p>\ndata: <p>three</p>")
    site.outbox.put(("patch", '[[1, 2], "<p>four</p>"]'))
    site.outbox.put(("patch", '["<p>five</p>", [2, 1], [0, 1]]'))
    expect(page.locator("main p")).to_have_text(["five", "four", "two"])


def test_the_stream_waits_for_the_pages_slowest_script(browser, site):
    """A console's script found nothing to work on when its session had ended meanwhile."""
    slow = '<script type="module" src="/slow.js"></script>as it was sent'
    with browser.new_page() as page:
        page.add_init_script(COUNTING)
        held = HeldRequests(page, "**/slow.js")
        page.route(
            "**/page", lambda route: route.fulfill(body=PAGE + slow, content_type="text/html")
        )
        page.goto(f"http://127.0.0.1:{site.server_port}/page", wait_until="commit")
        page.evaluate("async () => void (await import('/live.js'))")
        assert page.evaluate("streams") == 0
        script = "document.title = document.querySelector('main').textContent"
        held.next().fulfill(body=script, content_type="text/javascript")
        expect(page.locator("main")).to_have_text("first")
        assert page.title() == "as it was sent"
