"""What ten times the rounds costs: the time of pages and of start-up, and the peak of memory."""

import time
from contextlib import ExitStack, closing
from functools import partial
from itertools import cycle

from domain.application import staff
from domain.application.access import Actor
from domain.application.installation import open_installation
from domain.model.staff import Role, Staff
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.search import round_page
from shoe_driver.feed import open_casino
from tests.benchmarks.harness import Figure, interleaved
from tests.benchmarks.serving import Serving, cookies_for
from tests.benchmarks.stores import days_alike, larger_and_smaller, peak_mb, rounds_by_day

_AUDITOR = Actor("Benchmark auditor", Role.AUDITOR)
_ROUNDS_VISITED = 50
PAGES = {
    "Floor view": "/",
    "Search, newest": "/rounds",
    "Search, a table's ties in a day": "/rounds?table=T2&winner=tie&day={day}",
    "Search, large stakes on a tie": "/rounds?kind=tie&min_stake=100",
    "Search that finds nothing": "/rounds?status=void",
    "Round page": "/rounds/{round}",
    "A day's report": "/reports?day={day}",
}


def pages(run):
    stores = larger_and_smaller(run)
    days = days_alike(*stores)
    sites = [_Site(run, store, day) for store, (day, _) in zip(stores, days, strict=True)]
    sizes = " against ".join(f"{sum(rounds_by_day(store).values()):,}" for store in stores)
    day_sizes = "Days of {:,} and {:,} rounds".format(*(rounds for _, rounds in days))
    start_up = interleaved(5, *(site.start_up_ms for site in sites))
    yield Figure(f"Start-up, {sizes} rounds", "ms", *start_up, at_most=1.5)
    with ExitStack() as stack:
        servers = [stack.enter_context(closing(site.serve())) for site in sites]
        for name, path in PAGES.items():
            visits = (partial(s.page_ms, on, path) for s, on in zip(sites, servers, strict=True))
            both, note = interleaved(_ROUNDS_VISITED - 1, *visits), day_sizes * ("{day}" in path)
            yield Figure(name, "ms", *both, at_most=1.5, note=note)


def peaks(run):
    stores = larger_and_smaller(run)
    sizes = " against ".join(f"{store.rounds:,}" for store in stores)
    name = f"Peak memory, {sizes} rounds: simulate"
    yield Figure(name, "MB", *(store.peak_mb for store in stores), at_most=1.3)
    for command in (["verify"], ["export", "--format=csv"], ["rebuild"]):
        both = (peak_mb(*command, "--data", store.folder) for store in stores)
        yield Figure(f"Peak memory: {command[0]}", "MB", *both, at_most=1.3)


class _Site:
    def __init__(self, run, store, day):
        self.store, self.day = store, day
        self._log = run.new_folder() / "serve.log"
        with open_casino(open_installation(store.folder)) as casino:
            with casino.store.read() as cache:
                known = cache.find(Staff, Staff.id_of(_AUDITOR.name)) is not None
            if not known:
                staff.add_user(casino, Actor.system(), _AUDITOR.name, _AUDITOR.role, None)
            (self._cookie,) = cookies_for(casino, [_AUDITOR])
            with casino.store.query() as sql:
                # Each visit is to another round, and they are spread over the whole history.
                shoes = sql.execute("SELECT MAX(shoe) FROM rounds")[0][0]
                self._rounds = cycle(
                    [_a_round(sql, shoes, visit) for visit in range(_ROUNDS_VISITED)]
                )

    def serve(self):
        return Serving(self.store.folder, self._log)

    def start_up_ms(self):
        """From the command to the first floor view."""
        with closing(self.serve()) as server:
            server.get("/", self._cookie)
            return 1000 * server.age

    def page_ms(self, server, path):
        path = path.format(day=self.day, round=next(self._rounds))
        began = time.perf_counter()
        server.get(path, self._cookie)
        return 1000 * (time.perf_counter() - began)


def _a_round(sql, shoes, visit):
    wanted = RoundFilter(shoe=1 + (shoes - 1) * visit // _ROUNDS_VISITED, number=1 + visit)
    return round_page(sql, wanted).records[0]["id"]
