from domain.application import patrons, staff
from domain.model.book import Chair
from tests.desk import BANKER_WINS, MARKED, Desk
from tests.pit import ADMIN, AUDITOR, DEALER, PASSWORD, RELIEF, SUPERVISOR
from tests.webadmin.visitor import text_of

TRAY = "/tables/T1/tray"
BY_THE_DEALER = {"signer": "dealer", "password": PASSWORD}


def test_a_supervisor_opens_and_closes_with_the_dealers_signature(pit, site):
    pit.give_password(DEALER)
    supervisor = site(SUPERVISOR)
    assert "never been counted" in supervisor.read(TRAY)
    opening = {"purpose": "open", "period": 0, "count-10000": "1,000", **BY_THE_DEALER}
    for fault, reason in (({"password": "wrong"}, "do not match"), ({"count-500": "1.5"}, "whole")):
        refused = supervisor.submit(f"{TRAY}/count", **opening | fault)
        assert (refused.status_code, 'value="1,000"' in refused.text) == (400, True)
        assert reason in text_of(refused)
    supervisor.submit(f"{TRAY}/count", **opening)
    Desk(pit).buy_in(1, 500)
    pit.play(BANKER_WINS, (1, "banker", 25))
    assert "−500.00 Win by settled bets −23.75 The tray should hold 99,476.25" in (
        supervisor.read(TRAY)
    )
    closing = {"purpose": "close", "period": 2, "count-10000": "993", "count-1": "$76.25"}
    supervisor.submit(f"{TRAY}/count", **closing, **BY_THE_DEALER)
    assert "The tray is 100.00 short." in supervisor.read(TRAY)
    sheet = site(AUDITOR).read(f"{TRAY}/2")
    assert "100 993 99,300.00 Small change 76.25 Total 99,376.25" in sheet
    assert "Variance 100.00 short" in sheet
    assert supervisor.get(f"{TRAY}/3").status_code == 404


def test_the_expected_tray_follows_the_table_live(pit, site):
    desk = Desk(pit).open(10_000)
    with site(AUDITOR).watch(f"{TRAY}/stream") as stream:
        stream.until("html", "10,000.00")
        desk.buy_in(1, 250)
        assert "9,750.00" in stream.until("html", "250.00")


def test_a_slip_is_requested_confirmed_printed_and_voided(pit, site):
    pit.give_password(DEALER)
    desk, dealer, supervisor = Desk(pit).open(10_000), site(DEALER), site(SUPERVISOR)
    for _ in range(2):
        sent = dealer.submit(f"{TRAY}/slips", kind="fill", key="k", **{"slip-50000": "4"})
        assert sent.location == "/slips/1"
    assert dealer.submit("/slips/1/confirm").status_code == 403
    supervisor.submit("/slips/1/confirm")
    assert "Fill slip 1 Confirmed From the cage to T1" in supervisor.read("/slips/1")
    assert "2,000.00" in supervisor.read("/slips?table=t1&day=2026-03-01&status=confirmed")
    supervisor.submit("/slips/1/void", reason="<b>Never came", **BY_THE_DEALER)
    assert "Void. <b>Never came" in supervisor.read("/slips/1")
    assert desk.tray.expected == 10_000_00
    assert "supervisor voided the slip, with dealer" in supervisor.read("/log?kind=slip")


def test_a_buy_in_is_voided_and_commission_cleared_from_the_tray_page(make_pit, site_of):
    desk = Desk(make_pit(rules=MARKED)).open(10_000)
    desk.pit.give_password(DEALER)
    site, cash = site_of(desk.pit), desk.buy_in(1, 5000)
    supervisor = site(SUPERVISOR)
    desk.pit.play(BANKER_WINS, (1, "banker", 100), (2, "banker", 40))
    assert "Commission not yet collected −7.00" in supervisor.read(TRAY)
    assert "5,000.00 at T1, seat 1" in supervisor.read(f"/buy-ins/{cash}/void")
    supervisor.submit(f"/buy-ins/{cash}/void", reason="Mistyped", **BY_THE_DEALER)
    supervisor.submit(f"{TRAY}/commission", seat="2", slot=1, amount="2.00", reason="A courtesy")
    site(DEALER).submit(f"{TRAY}/commission", seat="1", slot=1, amount="5.00")
    assert "Commission waived −2.00 The tray should hold 9,865.00" in supervisor.read(TRAY)


def test_yen_are_shown_without_decimals(make_pit, site_of):
    desk = Desk(make_pit(currency="JPY")).open(1_000_000)
    desk.buy_in(1, "30,000")
    assert "should hold 970,000 " in site_of(desk.pit)(DEALER).read(TRAY)


def test_a_patrons_page_is_named_by_a_supervisor_and_erased_by_an_admin(pit, site):
    desk, supervisor, admin = Desk(pit).open(), site(SUPERVISOR), site(ADMIN)
    url = f"/patrons/{desk.seat(1)}"
    desk.buy_in(1, 12_000)
    played = pit.play(BANKER_WINS, (1, "player", 1000))
    supervisor.submit(f"{url}/name", member_number="Z1042", name="张三")
    page = supervisor.get(url)
    assert "Turnover 1,000.00 House win +1,000.00 Theo 12.35" in text_of(page)
    assert "Over the threshold of 10,000 12,000.00" in text_of(page)
    assert f'href="/rounds/{played.id}"' in page.text
    assert "张三 Z1042" in supervisor.read("/patrons?search=z10")
    assert admin.submit(f"{url}/erase").status_code == 400
    admin.submit(f"{url}/erase", sure="on")
    assert "张三" not in admin.read(url)
    assert "admin erased the details" in admin.read("/log?kind=patron")


def test_names_reach_the_back_office_and_the_tables_own_dealer_only(pit, site):
    desk = Desk(pit).open()
    desk.seat(1, "1042", "张三")
    desk.buy_in(1, 100)
    round_url = f"/rounds/{pit.play(BANKER_WINS, (1, 'player', 100)).id}"
    pit.next_round()
    console = ["/tables/T1/console", "/tables/T1/console/money"]
    display = f"/display/{staff.add_display_link(pit.casino, ADMIN, 'T1')}"

    def naming(actor, urls):
        visitor = site(actor)
        return [url for url in urls if "张三" in visitor.read(url)]

    assert naming(AUDITOR, [round_url, TRAY, display]) == [round_url, TRAY]
    assert naming(DEALER, [round_url, TRAY, *console]) == console
    assert naming(RELIEF, [round_url, TRAY, *console]) == []


def test_rounds_and_their_exports_are_found_by_a_member_number(pit, site):
    patrons.seat(pit.casino, DEALER, pit.table, Chair("1"), "1042", "")
    theirs = pit.play(BANKER_WINS, (1, "banker", 25), (2, "player", 50))
    other = pit.play(BANKER_WINS, (2, "player", 50))
    auditor = site(AUDITOR)
    found = auditor.get("/rounds?patron=1042").text
    assert (theirs.id in found, other.id in found) == (True, False)
    assert auditor.get("/export?format=jsonl&of=bets&patron=1042").text.count('"seat": "1"') == 1
    assert "No round matches" in auditor.read("/rounds?patron=1043")
