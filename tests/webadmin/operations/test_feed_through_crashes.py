"""The web process is killed under its subscribers, while two shoes go on dealing."""

from contextlib import ExitStack, closing
from itertools import cycle

from domain.application import staff
from tests.pit import ADMIN, AUDITOR, DEALER
from tests.waiting import eventually
from tests.webadmin.operations.service import ShoeOnLoopback
from tests.webadmin.operations.subscriber import Subscriber

HANDS = "KS 9H 7D KC", "9H KS QD 5C", "8S 8H KD QC", "2H 7C 3D KC 9S", "4D 6S 3H JS"
KILLS, HANDS_A_TIME = 3, 3


def results_in(records):
    return [(r["id"], r["winner"], sorted(r["player"] + r["banker"])) for r in records]


def results_told(subscriber, table):
    """Each result, with the faces that came before it as cards."""
    results, faces = [], []
    for name, data in list(subscriber.messages):
        if data["table"] == table and name == "card":
            faces.append(data["face"])
        elif data["table"] == table and name == "result":
            results.append((data["round"], data["winner"], sorted(faces)))
            faces = []
    return results


def test_each_subscriber_ends_with_exactly_the_logs_results(make_pit, start, database_url):
    pit, hands = make_pit(database_url=database_url), cycle(HANDS)
    auditor, dealer = (staff.add_token(pit.casino, ADMIN, who.name) for who in (AUDITOR, DEALER))
    with ExitStack() as stack:
        shoes = [stack.enter_context(closing(ShoeOnLoopback(pit.casino, t))) for t in ("A", "B")]
        start("floor", "--data", pit.folder)
        web = start("web", "--data", pit.folder, "--port", 0)
        port = web.port
        wanted = [(auditor, "", "AB"), (dealer, "?after=0", "AB"), (dealer, "?table=B", "B")]
        subscribers = [
            (stack.enter_context(closing(Subscriber(port, token, query))), tables)
            for token, query, tables in wanted
        ]
        eventually(lambda: all(shoe.outlet.connected for shoe in shoes))

        def deal():
            for _ in range(HANDS_A_TIME):
                for shoe in shoes:
                    shoe.send(shoe.frames(next(hands)))

        for life in range(1, KILLS + 1):
            eventually(
                lambda n=life: all(s.connections == n and s.is_following for s, _ in subscribers)
            )
            heard = len(subscribers[0][0].messages)
            deal()
            eventually(lambda n=heard: len(subscribers[0][0].messages) > n)
            web.process.kill()
            web.process.wait(30)
            deal()
            web = start("web", "--data", pit.folder, "--port", port)
        deal()

        dealt = (2 * KILLS + 1) * HANDS_A_TIME
        eventually(lambda: all(len(shoe.rounds()) == dealt for shoe in shoes))
        logged = {shoe.table: results_in(shoe.rounds()) for shoe in shoes}
        for subscriber, tables in subscribers:
            eventually(
                lambda s=subscriber, ts=tables: all(len(results_told(s, t)) >= dealt for t in ts)
            )
            told = {table: results_told(subscriber, table) for table in "AB"}
            assert told == {table: logged[table] if table in tables else [] for table in "AB"}
            assert (subscriber.connections, subscriber.refusals) == (KILLS + 1, [])
