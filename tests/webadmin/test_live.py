"""Streams: what wakes them, and what ends them."""

import json
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.application import staff
from domain.application.rounds import dealing
from domain.application.tables.branding import set_brand
from domain.errors import StoreUnavailable
from domain.model.staff import Role
from tests.desk import Desk
from tests.pit import ADMIN, AUDITOR, DEALER, RELIEF, SUPERVISOR
from webadmin.drawing.canvas import Canvas
from webadmin.live import hub, screens
from webadmin.live import streams as live
from webadmin.live.patches import patch
from webadmin.live.screens import Drawing, Drawings


@pytest.fixture(autouse=True)
def quick_beats(monkeypatch):
    monkeypatch.setattr(hub, "BEAT_SECONDS", 0.05)


def test_a_stream_opens_with_the_page_and_then_follows_the_cards(pit, site):
    with site(AUDITOR).watch("/tables/t1/stream") as stream:
        assert stream.next()[0] == "html"
        pit.play("9H KS QD 5C")
        assert "9 of hearts" in stream.until("html", "Player wins 9 to 5")


def test_a_change_that_does_not_show_sends_only_beats(pit, site):
    with site(AUDITOR).watch("/alerts/stream") as stream:
        stream.until("html", "No open alerts")
        pit.play("9H KS QD 5C")
        assert [stream.next() for _ in range(2)] == [("beat", "ok")] * 2


def test_a_screen_hears_something_every_three_seconds_and_no_beat_just_after_news(monkeypatch):
    clock, shown = SimpleNamespace(now=0.0), ["a"]
    monkeypatch.setattr(screens, "time", SimpleNamespace(monotonic=lambda: clock.now))
    drawing = Drawing("key", None, lambda: shown[0], 0)
    screen = screens.Screen(None, b"", Drawings(), drawing, takes_patches=False)
    screen.join()
    heard = {}
    for clock.now in (half / 2 for half in range(17)):
        if clock.now in (0.5, 3.5):
            shown[0] += "a"
            screens.redraw_all([drawing])
        if clock.now in (2, 4, 6, 8):
            screen.beat()
        if chunk := screen.take():
            heard[clock.now] = chunk.split()[1].decode()
    assert heard == {0: "html", 0.5: "html", 2: "beat", 3.5: "html", 6: "beat", 8: "beat"}


def test_a_floor_that_falls_silent_shows_although_it_writes_nothing(pit, site):
    with site(AUDITOR).watch("/tables/T1/stream") as stream:
        stream.until("html", "Shoe connected")
        pit.clock.advance(4)
        assert "Shoe connected" not in stream.until("html")


def test_a_stalled_screen_holds_up_nobody_and_skips_to_the_present(pit, site):
    visitor = site(AUDITOR)
    with visitor.watch("/tables/T1/stream") as stalled:
        stalled.until("html")
        with visitor.watch("/tables/T1/stream") as healthy:
            pit.play("9H KS QD 5C")
            pit.play("KH 8S QD KC")
            healthy.until("html", "Banker wins 8 to 0")
        assert "Banker wins 8 to 0" in stalled.until("html")


def test_screens_share_one_view_of_a_table_until_it_changes(pit, site):
    with site.app.test_request_context():
        first = live.table("T1")
        assert live.table("t1") is first
        dealing.sign_out(pit.casino, DEALER, "T1")
        assert (first.dealer, live.table("T1").dealer) == ("dealer", None)


@pytest.mark.parametrize("cause", ["disabled", "demoted", "signed out", "idle"])
def test_a_stream_ends_with_its_viewers_right_to_watch(pit, site, cause):
    visitor = site(SUPERVISOR)
    with visitor.watch("/alerts/stream") as stream:
        stream.until("html")
        {
            "disabled": lambda: staff.change_user(
                pit.casino, ADMIN, "supervisor", Role.SUPERVISOR, False
            ),
            "demoted": lambda: staff.change_user(
                pit.casino, ADMIN, "supervisor", Role.DEALER, True
            ),
            "signed out": lambda: visitor.submit("/logout"),
            "idle": lambda: pit.wait(31 * 60),
        }[cause]()
        assert stream.until("ended") == "You have been signed out."
        assert stream.next() is None
    with visitor.watch("/alerts/stream") as again:
        assert again.next() == ("ended", "You have been signed out.")


def test_one_stream_too_many_is_refused_until_another_closes(site, monkeypatch):
    monkeypatch.setattr(live, "MAX_STREAMS_ON_THREADS", 1)
    visitor = site(AUDITOR)
    assert visitor.get("/tables/nowhere/stream").status_code == 404  # and takes no place
    with visitor.watch("/stream"), visitor.watch("/stream") as refused:
        assert refused.response.status_code == 503
        assert "live screens" in refused.response.text
        assert visitor.get("/").status_code == 200
    with visitor.watch("/stream") as stream:
        assert stream.next()[0] == "html"


def test_stopping_the_site_closes_streams_without_signing_anybody_out(site):
    with site(AUDITOR).watch("/tables/T1/stream") as stream:
        stream.until("html")
        live.close(site.app)
        assert stream.next() is None


def patched(lines, patch):
    """As static/live.js does it."""
    runs = ([step] if isinstance(step, str) else lines[step[0] : sum(step)] for step in patch)
    return [line for run in runs for line in run]


SECTIONS = st.lists(st.sampled_from(["", "</p>", "é" * 30, "b" * 30, "c" * 30]))


@given(st.lists(st.tuples(SECTIONS, SECTIONS) | SECTIONS.map(lambda same: (same, same))))
def test_a_patch_makes_any_drawing_from_any_other(sections):
    old, new = ([pair[which] for pair in sections] for which in (0, 1))
    assert patched([*chain(*old)], json.loads(patch(old, new))) == [*chain(*new)]


def test_a_screen_that_asks_is_sent_only_what_changed(pit, site):
    pit.next_round()
    dealer = site(DEALER)
    with dealer.watch("/tables/T1/console/stream?patches=1") as stream:
        whole = stream.until("html")
        pit.bet(3, "banker", 775)
        changes = stream.until("patch", "775")
        with dealer.watch("/tables/T1/console/stream") as another:
            assert patched(whole.split("\n"), json.loads(changes)) == another.until("html").split(
                "\n"
            )
    assert len(changes) < len(whole) / 10


def test_screens_that_share_a_drawing_are_each_sent_its_patch(pit, site):
    pit.next_round()
    dealer, address = site(DEALER), "/tables/T1/console/stream?patches=1"
    with dealer.watch(address) as one, dealer.watch(address) as other:
        assert one.until("html") == other.until("html")
        pit.bet(3, "banker", 775)
        assert one.until("patch", "775") == other.until("patch", "775")


def test_no_more_bets_shuts_every_spot_without_sending_any(pit, site):
    round_id = pit.next_round()
    pit.bet(3, "banker", 775)
    with site(DEALER).watch("/tables/T1/console/stream?patches=1") as stream:
        stream.until("html", 'data-do="spot"')
        dealing.close_betting(pit.casino, DEALER, round_id)
        changes = stream.until("patch", "seats closed")
    assert "spot-" not in changes


def test_cards_are_shown_first_and_never_keep_the_rest_from_their_turn(pit, monkeypatch):
    monkeypatch.setattr(hub, "_POLL_SECONDS_PER_TABLE", 0)  # so the next frame is always due
    floor, steps = hub.Hub(pit.casino), []
    floor.catch_up()

    def draw(table):
        steps.append(table)
        return str(len(steps))

    for table in "abcdefg":
        screen = SimpleNamespace(takes_patches=False, wake=partial(steps.append, table.upper()))
        floor.drawings.add(screen, Drawing(table, table, partial(draw, table), 0))

    def frame(bets="", cards=""):
        """A table's letter when it is drawn, and its capital when that is shown."""
        floor.drawings.outdate({table: {"Round.BetsChanged"} for table in bets})
        floor.drawings.outdate({table: {"Round.CardDrawn"} for table in cards})
        before = len(steps)
        floor._follow()
        return "".join(steps[before:])

    assert frame(bets="abcde") == "aA"
    assert frame(cards="fg") == "fgFGbcBC"
    assert frame(cards="e") == "eEdD"
    assert frame() == ""


def test_news_that_a_failed_reading_took_from_the_log_is_drawn_even_so(pit, monkeypatch):
    floor, read = hub.Hub(pit.casino), pit.casino.store.read
    floor.catch_up()
    drawing = Drawing("key", "t1", lambda: str(floor.views.view("T1").dealer), 0)
    floor.drawings.add(SimpleNamespace(takes_patches=False, wake=list), drawing).draw()
    dealing.sign_out(pit.casino, DEALER, "T1")

    @contextmanager
    def failing_at_its_end():
        with read() as cache:
            yield cache
        raise StoreUnavailable("The connection was lost.")

    monkeypatch.setattr(pit.casino.store, "read", failing_at_its_end)
    with pytest.raises(StoreUnavailable):
        floor.catch_up()  # as a page's request does
    monkeypatch.setattr(pit.casino.store, "read", read)
    assert drawing.edition.sections == [["dealer"]]
    floor._follow()
    assert drawing.edition.sections == [["None"]]


def test_a_result_sends_a_display_only_its_new_marks(pit, site):
    for _ in range(6):
        pit.play("9H KS QD 5C")
    link = staff.add_display_link(pit.casino, ADMIN, "T1")
    pit.next_round()
    with site().watch(f"/display/{link}/stream?patches=1") as stream:
        before = stream.until("html")
        # One commit makes one drawing. A screen that had missed one would be sent the whole.
        pit.deal("KH 8S QD KC", store=False)
        pit.receiver.catch_up()
        changes = stream.until("patch", "mark-newest")
    assert (before.count("mark-bead"), changes.count("mark-bead")) == (6, 2)


@pytest.fixture
def drawn(monkeypatch):
    """The kind of each screen that is drawn."""
    kinds, draw = [], Canvas.draw

    def note(canvas, lay_out, *given):
        kinds.append(lay_out.__name__)
        return draw(canvas, lay_out, *given)

    monkeypatch.setattr(Canvas, "draw", note)
    return kinds


def test_displays_share_one_drawing_for_each_language(pit, site, drawn):
    links = [staff.add_display_link(pit.casino, ADMIN, "T1") for _ in range(3)]
    with ExitStack() as stack:
        streams = [
            stack.enter_context(site().watch(f"/display/{link}/stream?lang={language}"))
            for link in links
            for language in ("en", "zh")
        ]
        before = [stream.until("html") for stream in streams]
        drawn.clear()
        dealing.new_shoe(pit.casino, DEALER, "T1", "B1")
        after = [stream.until("html") for stream in streams]
    assert (len(set(before)), len(set(after))) == (2, 2)
    assert drawn == ["display"] * 2


def test_a_bet_redraws_the_console_and_leaves_the_display_alone(pit, site, drawn):
    link = staff.add_display_link(pit.casino, ADMIN, "T1")
    pit.next_round()
    with (
        site().watch(f"/display/{link}/stream") as display,
        site(DEALER).watch("/tables/T1/console/stream") as console,
    ):
        console.until("html")
        display.until("html")
        drawn.clear()
        pit.bet(1, "banker", 175)
        console.until("html", "175")
        pit.bet(2, "banker", 225)
        console.until("html", "225")
        assert set(drawn) == {"console"}
        pit.draw("9H")
        display.until("html", "9 of hearts")


def test_a_console_that_was_open_throughout_shows_what_a_new_one_does(pit, site):
    """Its parts are kept from one drawing to the next, and none may outlast what it shows."""
    desk, dealer = Desk(pit), site(DEALER)
    steps = [
        pit.next_round,
        lambda: desk.seat(1, "88001", "Ada Wong"),
        lambda: pit.bet(1, "banker", 175),
        lambda: pit.bet(1, "tie", 25),
        lambda: dealing.close_betting(pit.casino, DEALER, pit.view.round.id),
        lambda: dealing.reopen_betting(pit.casino, DEALER, pit.view.round.id),
        lambda: pit.play("9H KS QD 5C"),
        lambda: pit.rule("void"),
        pit.next_round,
        lambda: pit.bet(2, "player", 100),
        lambda: desk.leave(1),
        lambda: desk.seat(2, "88002", "Bo Chan"),
        lambda: pit.play("KH 8S QD KC"),
        lambda: dealing.sign_out(pit.casino, DEALER, "T1"),
    ]
    with dealer.watch("/tables/T1/console/stream") as console:
        for step in steps:
            step()
            page = dealer.get("/tables/T1/console").text
            fresh = page.partition('hand-over">')[2].partition("</main>")[0]
            assert 'id="prompt"' in fresh
            console.until("html", fresh)


def test_a_display_takes_up_a_new_look_without_waiting_for_a_card(pit, site):
    link = staff.add_display_link(pit.casino, ADMIN, "T1")
    with site().watch(f"/display/{link}/stream") as display:
        assert "Lisboa" not in display.until("html")
        set_brand(pit.casino, ADMIN, "Lisboa", "#161f29", "#dcc48e")
        display.until("html", "Lisboa")


def test_consoles_of_different_people_are_drawn_apart(pit, site):
    Desk(pit).seat(1, "88001", "Ada Wong")
    pit.next_round()
    address = "/tables/T1/console/stream"
    with site(DEALER).watch(address) as own, site(RELIEF).watch(address) as other:
        assert ("Ada Wong" in own.until("html"), "Ada Wong" in other.until("html")) == (True, False)
