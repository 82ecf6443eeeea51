import pytest

from tests.webadmin.api.clients import Api
from webadmin.live import feeds, hub
from webadmin.live import streams as live


@pytest.fixture
def api_of(monkeypatch):
    """Serves a pit's installation."""
    monkeypatch.setattr(hub, "BEAT_SECONDS", 0.02)
    monkeypatch.setattr(feeds, "CHECKS_BETWEEN_BEATS", 1)
    served = []

    def serve(pit):
        served.append(Api(pit))
        return served[-1]

    yield serve
    for each in served:
        live.close(each.app)


@pytest.fixture
def api(api_of, pit):
    return api_of(pit)


@pytest.fixture
def round_url(pit):
    """Of a round that is open for bets."""
    return f"/rounds/{pit.next_round()}"
