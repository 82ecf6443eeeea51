"""Prometheus metrics. All but the streams come from the database, so any web process will do."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from flask import Blueprint, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import CounterMetricFamily as Counter
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.core import HistogramMetricFamily as Histogram
from prometheus_client.core import Metric
from prometheus_client.registry import Collector

from domain.application.audit.queries import present_vitals
from domain.errors import NotSignedIn
from domain.model.situation import LinkState
from domain.views.vitals import Vitals
from webadmin.api.callers import identify
from webadmin.live import streams as live
from webadmin.site.context import run

blueprint = Blueprint("metrics", __name__)


@blueprint.get("/metrics")
def metrics() -> Response:
    identify()
    scrape = _Scrape(run(present_vitals), live.hub().open_streams)
    return Response(generate_latest(scrape), content_type=CONTENT_TYPE_PLAIN_0_0_4)


@blueprint.errorhandler(NotSignedIn)
def unknown_caller(error: NotSignedIn) -> Response:
    """A scraper must not be sent to the sign-in page."""
    return Response(f"{error}\n", 401, {"WWW-Authenticate": "Bearer"}, mimetype="text/plain")


@dataclass
class _Scrape(Collector):
    vitals: Vitals
    streams: int

    def collect(self) -> Iterator[Metric]:
        yield Counter("sabot_events", "Events in the log.", self.vitals.events)
        yield Gauge("sabot_open_alerts", "Alerts that are not closed.", self.vitals.open_alerts)
        yield Gauge("sabot_streams", "Live screens and feeds on this web process.", self.streams)
        yield Gauge("sabot_streams_limit", "The most that it takes.", live.most_streams())
        yield from self._of_tables()
        yield from self._of_floors()

    def _of_tables(self) -> Iterator[Metric]:
        link = Gauge("sabot_link_state", "1 for the link's state.", labels=["table", "state"])
        held = Gauge("sabot_held_rounds", "Rounds that wait for a ruling.", labels=["table"])
        for table in self.vitals.tables:
            held.add_metric([table.name], table.held_rounds)
            for state in LinkState:
                link.add_metric([table.name, state.value], int(state is table.link))
        yield from (link, held)

    def _of_floors(self) -> Iterator[Metric]:
        each = ["floor", "table"]
        up = Gauge("sabot_floor_up", "1 while the floor's heartbeat is fresh.", labels=["floor"])
        backlog = Gauge("sabot_journal_backlog_bytes", "Journalled, not yet stored.", labels=each)
        bad = Counter("sabot_bad_frames", "Noise, and frames damaged or missed.", labels=each)
        commits = Histogram("sabot_commit_seconds", "From journal to commit.", labels=["floor"])
        bounds = [*map(str, self.vitals.commit_bounds_seconds), "+Inf"]
        for name, floor in self.vitals.floors.items():
            up.add_metric([name], int(floor is not None))
            if floor is None:
                continue
            for table, size in floor.backlog_bytes.items():
                backlog.add_metric([name, table], size)
            for table, count in floor.bad_frames.items():
                bad.add_metric([name, table], count)
            buckets = list(zip(bounds, accumulate(floor.commits.counts), strict=True))
            commits.add_metric([name], buckets, floor.commits.total_seconds)
        yield from (up, backlog, bad, commits)
